"""assignment.ini is read as people type it, and a mistake in it gets one sentence."""

import re
from textwrap import indent

import pytest
from clones import HEAD, INI
from conftest import ROOT

from grading.handing_out import editions, old_starters
from self_check.definition.ini import refuse_comments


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
        ("[q3]", "[q2]", "gives [q2] a second time"),
        ("maze2.maz,", "maze3.maz,", "there is no mazes/maze3.maz; did you mean maze"),
        ("[q2]\n", "[q2]\nwhy\n", "is neither a [section] nor a key = value"),
        ("[q2]\n", "[q2]\npoints = 25\n", "leave none of the answers' 20"),
        ("\ntext = **Count", "\n  text = **Count", "text is indented as if part of prompt"),
        ("J = 50%", "J = half", "must be a share and some words"),
        ("= belief_states", "= states", "evidence must be belief_states or experiments"),
        ("[q6]", "".join(f"[q{n}]\nprompt = {n}\n" for n in range(6, 21)) + "[q21]", "limit is 20"),
    ],
)
def test_a_mistake_gets_one_sentence(define, old, new, said):
    with pytest.raises(ValueError) as error:
        define(INI.replace(old, new))
    assert said in str(error.value) and "\n" not in str(error.value)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("never reached\n", "never reached ; answer is 2^n HERE\n", "follows the ; in prompt"),
        ("never reached\n", "never reached  # answer is 2^n HERE\n", "follows the # in prompt"),
        ("being reached?", "being reached? ; HERE", "follows the ; in text"),
        ("being reached?", "being reached? <!-- HERE -->", "follows the <!-- in text"),
        ("never reached\n", "never reached, by the\n  # of squares HERE\n", "like a comment"),
        ("being reached?", "being reached?\n    # 2^n HERE", "like a comment"),
        ("being reached?", "being reached?\n\n    #.. HERE\n    ...", "or a maze"),
        ("being reached?", "being reached?\n# HERE\n    And why?", "continues text past it"),
        ("being reached?", "being reached?\n    ``` HERE\n    ..\n##", "no indented ``` closes"),
        ("being reached?", "being reached?\n    M: 10% HERE", "M is indented"),
        ("empty set.", "empty set.\n    #HERE", "like a comment"),
        ("answers = 20", "answers = 20 # in all\n  quiz = 10 # HERE", "quiz is indented"),
        ("for (5, 0).", "for (5, 0).\n  quiz = 10 # HERE", "quiz is indented"),
        ("term =", "term =\n  quiz = 10 # HERE", "quiz is indented"),
        ("[q2]", "<<<<<<< HERE\n[q2]", "neither a [section]"),
    ],
)
def test_what_would_be_lost_or_given_away_is_refused_with_its_line(
    define, tmp_path, old, new, said
):
    typed = INI.replace(old, new)
    line = typed.partition("HERE")[0].count("\n") + 1
    with pytest.raises(ValueError, match=rf"line {line}\b.*{re.escape(said)}"):
        define(typed)
        refuse_comments(tmp_path / "definition")


def test_a_text_is_kept_as_it_was_typed(define):
    text = (
        "**Walls.** Here `#` is wall; so\nlook.\n\n```text\n#..\n; k = 1\n```\n\n"
        "- one\n  - two\n\nOr:\n\n    ###\n    .#."
    )
    define(f"{HEAD}[q1]\nprompt = A\ntext = {indent(text, '  ').lstrip()}\n\n# Mine\nJ = 5% So.")
    question = editions.assignment().questions["q1"]
    assert question.text == text and question.items == {"J": "5% So."}
    assert question.asks.startswith("Walls. Here `#` is wall; so look.")


def test_a_marker_reads_asks_if_there_is_one(define):
    define(f"{HEAD}[q1]\nprompt = A\nasks = Short?\ntext = Long?\n[q2]\nprompt = B\nasks = Old?")
    assert [each.asks for each in editions.assignment().questions.values()] == ["Short?", "Old?"]


def test_it_is_read_as_people_type_it(define):
    shipped = editions.assignment()
    typed = INI.replace("own_mazes = 3", "Own_Mazes: 3  # three").replace("[q1]", "[Q1]")
    typed = typed.replace("= yes", '= "yes"').replace("= experiments", "= EXPERIMENTS")
    define("\ufeff" + typed.replace(", split.maz", " # slow\n  split.maz").replace("\n", "\r\n"))
    assert editions.assignment() == shipped


def test_a_question_has_its_points_and_the_others_share_the_rest(define):
    define(HEAD + "[q1]\nprompt = A\npoints = 8\n[q2]\nprompt = B\n[q3]\nprompt = C")

    def questions(**chosen):
        return [*editions.assignment().with_points(chosen).worths.values()][5:]

    assert questions() == [20, 8, 6, 6]
    assert questions(answers=10) == [10, 4, 3, 3]
    assert questions(q1=0) == [20, 0, 10, 10]
    assert questions(q1=0, q2=0, q3=0) == [0, 0, 0, 0]
