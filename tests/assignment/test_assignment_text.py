"""ASSIGNMENT.md: its examples run, and its pictures and figures are true."""

import doctest
import re
import shutil
from itertools import combinations, product

import oracle
import pytest
from conftest import ROOT
from searches import solve

from grading.handing_out.editions import their_answers
from grading.handing_out.written_parts import filled, span_of
from grading.starter import starter_files
from maze import Maze
from self_check.definition.ini import read_assignment
from self_check.definition.manifest import assignment

TEXT = (ROOT / "ASSIGNMENT.md").read_text("utf-8")
SMALL = Maze("small.maz")


def test_the_examples():
    result = doctest.testfile(str(ROOT / "ASSIGNMENT.md"), False, encoding="utf-8")
    assert result.attempted > 10 and not result.failed


@pytest.mark.parametrize("folder", [".", "examples/own_search"])
def test_it_agrees_with_the_definition(folder, clone):
    for name in ("ASSIGNMENT.md", "assignment.ini"):
        shutil.copy(ROOT / name, clone.folder)
    if folder != ".":
        shutil.copytree(ROOT / folder, clone.folder, dirs_exist_ok=True)
    text, asked = (clone.folder / "ASSIGNMENT.md").read_text("utf-8"), read_assignment(clone.folder)
    assert span_of(text, "QUESTIONS") and span_of(text, "POINTS")
    assert all(question.text for question in asked.questions.values())
    assert filled(text, asked) == text


def test_the_example_proof_is_of_something_true():
    """On every belief state of every maze of up to 3 by 2, and of small.maz."""

    def h(state):
        return sum(len(set(line)) > 1 for line in zip(*state))

    assert "0 for one square, 1 for several squares in one row or one column, and 2 other" in TEXT
    tiny = ("{}{}{}\n{}{}{}".format(*marks) for marks in product(".#", repeat=6))
    for text in (*tiny, str(SMALL)):
        floor = oracle.floor(text)
        for size, move in product(range(len(floor)), oracle.STEP):
            for state in combinations(floor, size + 1):
                assert h(state) <= 1 + h(oracle.ends(text, [move], state))


def pictures(first):
    """The titles of a row of pictures of small.maz, and their belief states."""
    titles, *rows = map(str.split, re.search(rf"^{first} .*(\n.*){{3}}", TEXT, re.M)[0].split("\n"))
    states = []
    for picture in map("\n".join, zip(*rows)):
        assert picture.replace("*", ".") == str(SMALL)
        states.append(oracle.floor(picture.replace(".", "#").replace("*", ".")))
    return titles, states


def test_the_pictures():
    (_, *moves), states = pictures("start")
    assert states == [oracle.ends(str(SMALL), moves[:done]) for done in range(7)]
    assert states[-1] == {(0, 1)}
    (_, *moves), (before, *after) = pictures("before")
    assert after == [oracle.ends(str(SMALL), [move], before) for move in moves]
    for name in ("maze1.maz", "split.maz"):
        assert str(Maze(name)) in TEXT.replace("\n   ", "\n")


@pytest.mark.parametrize(("name", "side", "floor"), [("maze1", 6, 28), ("maze2", 10, 70)])
def test_the_sizes(name, side, floor):
    maze = Maze(f"{name}.maz")
    assert (maze.width, maze.height, len(maze.floor_squares())) == (side, side, floor)
    assert f"{side} by {side} with {floor} floor squares" in " ".join(TEXT.split())


@pytest.mark.parametrize("name", ["box", "size", pytest.param("null", marks=pytest.mark.slow)])
def test_the_table(name):
    solution = solve("maze1.maz", name, None)
    assert f"{name} | {solution.cost} | {solution.nodes_visited:,} |" in TEXT
    assert name != "null" or (solution.cost, solution.nodes_visited) == (14, 1_528_858)


def test_it_ships_and_only_what_a_student_adds_is_an_answer():
    shipped = starter_files(tools=False)["ASSIGNMENT.md"]
    assert their_answers({"ASSIGNMENT.md": shipped.encode()}, assignment()) == ""
    added = their_answers({"ASSIGNMENT.md": f"{shipped}1. Mine.".encode()}, assignment())
    assert added == "[In ASSIGNMENT.md]\n1. Mine."
