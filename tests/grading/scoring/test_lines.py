"""Each mistake costs only its own line, and what can't be told goes to a person."""

import re
import sys
from functools import cache

import pytest
import submissions
from conftest import ROOT
from real_grader import graded, graded_quickly, lost, quick_if
from submissions import CORRECT, DIFFERENT, HANDOUT, PROBLEM, SCRIPT, SEARCH, WRONG

from grading.grader import grade
from self_check.definition.assignment import AUTOMATIC
from self_check.names import EDITION_LINE


@cache
def graded_wrong(edit):
    if "corridor.maz" in edit[-1]:  # with no id, the maze might be from another starter
        return graded(edit, (SCRIPT, "", f"{EDITION_LINE.format(HANDOUT.edition)}\n"))
    return graded(edit, seconds=8 if "while True" in edit[-1] else 60)


def assert_costs_only(line, words, report):
    assert lost(report) == [line], str(report)
    assert words in str(report.lines[line])
    charged = sum(map(float, re.findall(r"\(-([\d.]+)\)$", str(report), re.M)))
    assert report.total + charged == report.possible and report.total * 4 % 1 == 0


@pytest.mark.parametrize(("line", "words", "edit"), WRONG, ids=[each[1] for each in WRONG])
@pytest.mark.slow
def test_a_mistake_costs_only_its_own_line(line, words, edit):
    assert_costs_only(line, words, graded_wrong(edit))


@pytest.mark.parametrize("line", [line for line in AUTOMATIC if line != "astar"])
def test_each_line_can_be_lost_alone(line):
    """Checking an A* takes seconds, so that line is left to the test above."""
    words, edit = next((words, edit) for name, words, edit in WRONG if name == line)
    assert_costs_only(line, words, graded_quickly(edit))


@pytest.mark.parametrize("style", DIFFERENT)
@pytest.mark.slow
def test_correct_solutions_get_full_marks(style):
    report = graded(*DIFFERENT[style])
    assert report.total == report.possible, str(report)
    assert "One move can merge" in report.answers and "four hours" in report.feedback


@pytest.mark.slow
def test_a_missing_problem_file_is_not_replaced_by_ours():
    assert lost(graded((PROBLEM,))) == ["is_goal", "get_successors", "heuristics"]


NOTEBOOK = '{"cells": [{"cell_type": "code", "source": ["x = 1"]}]}'


METHODS = ["is_goal", "get_successors", "heuristics"]


@pytest.mark.parametrize(
    ("edit", "lines", "cause"),
    [
        quick_if(n == 0, *each, id=str(n))
        for n, each in enumerate(
            [
                ((PROBLEM, "state):", "state)"), METHODS, "syntax error"),
                ((PROBLEM, "\n", "get_ipython().system('ls')\n"), METHODS, "line for notebooks"),
                ((PROBLEM, CORRECT[PROBLEM], NOTEBOOK), METHODS, "notebook that has been renamed"),
                ((SEARCH, "while frontier:", "while frontier"), ["astar"], "syntax error"),
                ((SCRIPT, "big = ", "%cd work\nbig = "), [], "line for notebooks"),
                ((SCRIPT, "big = ", "get_ipython()\nbig = "), [], "line for notebooks"),
                ((SCRIPT, CORRECT[SCRIPT], NOTEBOOK), [], "notebook that has been renamed"),
            ]
        )
    ],
)
def test_work_that_does_not_load_goes_to_a_person(edit, lines, cause):
    report = graded_quickly(edit) if edit[0] == PROBLEM else graded(edit)
    assert [name for name, line in report.lines.items() if line.review] == [*lines, "experiments"]
    assert lost(report) == [*lines, "experiments"] and cause in report.review


@pytest.mark.slow
def test_exploring_twice_is_charged_once():
    report = graded((SEARCH, "if state in done: continue", "pass"))
    assert [each[0] for each in report.lines["astar"].failures] == [
        "A* explores each state at most once."
    ]


@pytest.mark.slow
def test_the_smallest_case_is_drawn():
    text = str(graded_quickly((PROBLEM, submissions.AFTER, submissions.IN_PLACE)))
    assert re.search(r"state +expected after \w+ +actual", text)
    assert re.search(r"get_successors\(frozenset\({\(\d, \d\), \(\d, \d\)}\)\)", text)


def body(method, new):
    """An edit that makes a method return at once."""
    return (PROBLEM, f"def {method}(self, state):", f"def {method}(self, state):\n        {new}")


SEARCH_START = "    frontier, done"


@pytest.mark.parametrize(
    ("line", "edits"),
    [
        *[("is_goal", [body("is_goal", f"return {each}")]) for each in (None, True, False)],
        *[
            ("get_successors", [body("get_successors", f"return {each}")])
            for each in ("[(1, state)] * 4", [], None)
        ],
        *[
            (
                "heuristics",
                [body(m, f"return {each}") for m in ("size_heuristic", "bounding_box_heuristic")],
            )
            for each in (0, 1, None)
        ],
        ("astar", [(SEARCH, SEARCH_START, f"    return result\n{SEARCH_START}")]),
        (
            "experiments",
            [
                (
                    SCRIPT,
                    "from astar_search import astar_search",
                    "astar_search = lambda *_: type('S', (), {'path': [], 'cost': 6})",
                )
            ],
        ),
    ],
)
@pytest.mark.slow
def test_doing_nothing_gets_a_quarter_at_most(line, edits):
    report = graded(*edits) if line == "astar" else graded_quickly(*edits)
    assert report.lines[line].share <= 0.25


@pytest.mark.slow
def test_one_slip_gets_more_than_nothing():
    small = [
        (line, edit) for line, words, edit in WRONG if line in ("heuristics", "get_successors")
    ]
    for line, edit in small:
        if edit[1] != "result = []" and edit[2] not in ("state", "MOVES"):  # those do nothing
            assert graded_wrong(edit).lines[line].share > 0.25, edit
    slip = graded((PROBLEM, "len(state) - 1", "len(state)"))
    assert slip.total > graded((PROBLEM, "def size_heuristic", "def sighs")).total
    assert graded((SEARCH, "g + cost + h(after)", "h(after)")).lines["astar"].points <= 10


@pytest.mark.slow
def test_an_empty_problem_file_is_no_endless_loop():
    assert "has no SensorlessProblem" in str(graded((PROBLEM, CORRECT[PROBLEM], "")))


@pytest.mark.parametrize(
    ("version", "line"),
    [
        ((3, 12), 'x = f"{ {"a": 1}["a"] }"'),
        quick_if(False, (3, 12), "type Square = tuple", id="type"),
        quick_if(False, (3, 14), 'x = t"a"', id="template"),
    ],
)
def test_newer_syntax_is_for_review(version, line):
    report = grade({PROBLEM: f"{line}\n{CORRECT[PROBLEM]}".encode()})
    if sys.version_info >= version:
        assert report.lines["is_goal"].share == 1
    else:
        assert f"Python 3.{sys.version_info.minor} finds" in report.lines["is_goal"].review


@pytest.mark.slow
def test_missing_methods_are_named():
    text = str(
        graded_quickly((PROBLEM, "def size_h", "def a"), (PROBLEM, "def bounding_box_h", "def b"))
    )
    assert "no method size_heuristic" in text and "no method bounding_box_heuristic" in text


@pytest.mark.slow
def test_provided_mazes_are_known_by_their_pictures():
    copy = graded(("c.maz", "..\n.#", (ROOT / "mazes/maze1.maz").read_text()))
    assert "c.maz (a copy of maze1.maz)" in str(copy.lines["experiments"])
    other = graded(("maze2.maz", "", ".\n.\n."))
    assert "maze2.maz (not the provided one)" in str(other.lines["experiments"])


@pytest.mark.parametrize(
    ("edits", "why"),
    [
        ([(SCRIPT, "big = ", "import no_such_library\nbig = ")], "no_such_library"),
        (
            [(SEARCH,), (SCRIPT, "# It took", "# I used a search from somewhere.\n# It took")],
            "somewhere",
        ),
        ([(SCRIPT, "big = ", "if input() != 'go': raise SystemExit\nbig = ")], "typed"),
    ],
)
@pytest.mark.slow
def test_what_cannot_be_told_is_left_empty(edits, why):
    report = graded(*edits)
    assert report.total is None and why in report.review
    assert all(line.share in (1, None) for line in report.lines.values())
