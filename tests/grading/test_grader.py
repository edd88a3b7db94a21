import errno
import os
import re
import sys
import time
from functools import cache

import pytest
import submissions
from conftest import ROOT
from submissions import CORRECT, DIFFERENT, END, PROBLEM, SCRIPT, SEARCH, WRONG, edited

from grading.grader import grade
from grading.running.job import Outcome
from grading.scoring import processes, sandbox
from grading.scoring.processes import Workers


def graded(*edits, seconds=60, sandboxed=None):
    return grade(
        {name: text.encode() for name, text in edited(*edits).items()}, seconds, sandboxed=sandboxed
    )


def lost(report):
    return [name for name, line in report.lines.items() if line.share != 1]


@cache
def graded_wrong(edit):
    return graded(edit, seconds=8 if "while True" in edit[-1] else 60)


def quick_if(quick, *values, id):
    return pytest.param(*values, id=id, marks=[] if quick else pytest.mark.slow)


FIRST_OF_EACH_LINE = {line: edit for line, _, edit in reversed(WRONG)}.values()


@pytest.mark.parametrize(
    ("line", "words", "edit"),
    [quick_if(each[2] in FIRST_OF_EACH_LINE, *each, id=each[1]) for each in WRONG],
)
def test_a_mistake_costs_only_its_own_line(line, words, edit):
    report = graded_wrong(edit)
    assert lost(report) == [line], str(report)
    assert words in str(report.lines[line])
    charged = sum(map(float, re.findall(r"\(-([\d.]+)\)$", str(report), re.M)))
    assert report.total + charged == report.possible and report.total * 4 % 1 == 0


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
    report = graded(edit)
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
    text = str(graded((PROBLEM, submissions.AFTER, submissions.IN_PLACE)))
    assert re.search(r"state +expected after \w+ +actual", text)
    assert re.search(r"get_successors\(frozenset\({\(\d, \d\), \(\d, \d\)}\)\)", text)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc and a memory limit")
@pytest.mark.slow
def test_memory_is_limited_and_no_process_is_left(tmp_path):
    program = """import subprocess
print(subprocess.Popen(["sleep", "60"]).pid)
bytearray(3 * 2**30)"""
    report = graded((SCRIPT, END, program), sandboxed=False)
    assert "out of memory" in str(report)
    time.sleep(0.2)
    stat = f"/proc/{int(report.printed)}/stat"
    if os.path.exists(stat):
        with open(stat) as file:
            assert file.read().split()[2] == "Z"


@pytest.mark.slow
def test_pytest_grades_the_students_files(python, tmp_path):
    folder = submissions.write(tmp_path / "s", edited((PROBLEM, "len(state) - 1", "len(state)")))
    result = python("-m", "pytest", ROOT / "grading", "--submission", folder)
    assert "1 failed, 4 passed, 1 skipped" in result.stdout
    assert "Subtract 1" in result.stdout and "One move can merge" in result.stdout
    assert sorted(path.name for path in folder.iterdir()) == sorted(CORRECT)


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
    assert graded(*edits).lines[line].share <= 0.25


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
def test_a_search_too_slow_to_try_is_for_review():
    report = graded((SEARCH, "done.add(state)", "done = {*done, state}"))
    assert report.total is None and "too slow" in report.review


@pytest.mark.slow
def test_a_short_limit_for_scripts_leaves_the_search_its_time():
    works = "import time\nwhile time.process_time() < 3: pass\n"
    report = grade({SEARCH: (works + CORRECT[SEARCH]).encode()}, seconds=1)
    assert report.lines["astar"].share == 1, str(report)


@pytest.mark.slow
def test_missing_methods_are_named():
    text = str(graded((PROBLEM, "def size_h", "def a"), (PROBLEM, "def bounding_box_h", "def b")))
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


@pytest.mark.slow
def test_a_slow_start_costs_nothing(monkeypatch, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import time; time.sleep(2.5)")
    monkeypatch.setitem(sandbox._SETTINGS, "PYTHONPATH", str(tmp_path))
    files = {PROBLEM: CORRECT[PROBLEM].replace("    def size", "    def a").encode()}
    assert grade(files, seconds=1, sandboxed=False).lines["get_successors"].share == 1


@pytest.mark.slow
def test_waiting_is_not_working():
    waits = "import threading; threading.Event().wait(2.5)\nclass"
    files = {PROBLEM: CORRECT[PROBLEM].replace("class", waits).encode()}
    assert grade(files, seconds=1).lines["is_goal"].share == 1


def test_a_wait_is_tried_again_before_it_counts(monkeypatch):
    first, really = [Outcome(review="It waited.", waited=True)], Workers._run_once
    monkeypatch.setattr(Workers, "_run_once", lambda *each: first.pop() if first else really(*each))
    assert graded((PROBLEM, "\n", "# Once more.\n")).total == 80 and not first


def test_a_fault_of_the_machine_is_no_grade(monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space left"):
        patch.setattr("tempfile.mkdtemp", full)
        graded(sandboxed=False)
    monkeypatch.setattr(processes, "_WORKER", "our_lost_module")
    with pytest.raises(OSError, match="our_lost_module"):
        graded()
