"""assignment.ini is read as people type it, and a mistake in it gets one sentence."""

import re

import pytest
from clones import HEAD, INI
from conftest import ROOT

from grading.handing_out import editions, old_starters


def test_as_shipped_it_is_the_handout():
    assert editions.assignment().for_students() == old_starters.handout().for_students()
    assert [*editions.assignment().worths.values()] == [
        10,
        20,
        15,
        20,
        15,
        20,
        *[3.25, 3.5, 3.25] * 2,
    ]


def test_no_other_source_names_a_required_maze_or_a_question():
    for package in ("self_check", "maze_player", "blindrobot", "grading"):
        for path in ROOT.glob(f"{package}/**/*.py"):
            named = r"maze2|split\.maz|[\"']q\d|[Qq]uestion \d[^ ]|six (questions|answers)"
            assert not re.search(named, path.read_text("utf-8")), path


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("own_mazes = 3", "own_maze = 3", "unknown key, own_maze; did you mean own_mazes?"),
        ("own_mazes = 3", "own_mazes = 2.5", "own_mazes must be a number from 0 to 20"),
        ("astar = 15", "astar = nan", "astar must be a number"),
        ("astar = 15\n", "", "[points] needs a value for astar"),
        ("astar = 15", "astar = 15\nastar = 5", "gives astar a second time"),
        ("provided = yes", "provided = maybe", "provided must be yes or no"),
        ("[search]", "[serch]", "[serch] is unknown"),
        ("[q3]", "[q7]", "there is no [q3]"),
        ("[q3]", "[q2]", "gives [q2] a second time"),
        ("maze2.maz,", "maze3.maz,", "there is no mazes/maze3.maz; did you mean maze"),
        ("[q2]\n", "[q2]\nwhy\n", "is neither a [section] nor a key = value"),
        ("[q2]\n", "[q2]\npoints = 25\n", "leave none of the answers' 20"),
        ("\nasks = With", "\n  asks = With", "asks is indented as if part of prompt"),
        ("J = 50%", "J = half", "must be a share and some words"),
        ("= belief_states", "= states", "evidence must be belief_states or experiments"),
        ("[q6]", "".join(f"[q{n}]\nprompt = {n}\n" for n in range(6, 21)) + "[q21]", "limit is 20"),
    ],
)
def test_a_mistake_gets_one_sentence(define, old, new, said):
    with pytest.raises(ValueError) as error:
        define(INI.replace(old, new))
    assert said in str(error.value) and "\n" not in str(error.value)


def test_it_is_read_as_people_type_it(define):
    shipped = editions.assignment()
    typed = INI.replace("own_mazes = 3", "Own_Mazes: 3  # three").replace("[q1]", "[Q1]")
    define("\ufeff" + typed.replace(", split.maz", "\n  split.maz").replace("\n", "\r\n"))
    assert editions.assignment() == shipped


def test_a_question_has_its_points_and_the_others_share_the_rest(define):
    define(HEAD + "[q1]\nprompt = A\npoints = 8\n[q2]\nprompt = B\n[q3]\nprompt = C")

    def questions(**chosen):
        return [*editions.assignment().with_points(chosen).worths.values()][5:]

    assert questions() == [20, 8, 6, 6]
    assert questions(answers=10) == [10, 4, 3, 3]
    assert questions(q1=0) == [20, 0, 10, 10]
    assert questions(q1=0, q2=0, q3=0) == [0, 0, 0, 0]
