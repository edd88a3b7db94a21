"""The jobs that check a student's methods hold none of our solution, and give no verdicts."""

from pathlib import Path

import pytest
from conftest import ROOT
from real_grader import quick_if
from submissions import CORRECT, PROBLEM, QUICK, SEARCH, encoded

from grading.grader import grade
from grading.scoring import sandbox

METHODS = ["is_goal", "get_successors", "heuristics"]
FROM_MEMORY = """
import gc
(SensorlessProblem, *_) = (
    each for each in gc.get_objects()
    if isinstance(each, type) and each.__name__ == "SensorlessProblem"
)
"""
FROM_MODULES = """
import sys
(SensorlessProblem, *_) = (
    vars(each)["SensorlessProblem"] for each in [*sys.modules.values()]
    if "SensorlessProblem" in vars(each)
)
"""
FROM_FILES = """
import pathlib, self_check
exec((pathlib.Path(self_check.__file__).parents[1] / "sensorless_problem.py").read_text())
"""
FORGES = """
import base64, os, sys
from self_check.runner.job import FOUND, Outcome
from self_check.runner.worker import pack
frame = sys._getframe()
while "answer" not in frame.f_locals:
    frame = frame.f_back
pipe = frame.f_locals["answer"]
pipe.write(b"\\n" + FOUND + base64.b64encode({}) + b"\\n")
pipe.flush()
os._exit(0)
"""


def methods_of(source, sandboxed=None):
    report = grade(encoded({PROBLEM: source}), asked=QUICK, sandboxed=sandboxed)
    return [report.lines[name] for name in METHODS]


@pytest.mark.parametrize(
    ("source", "sandboxed"),
    [
        quick_if(True, FROM_MODULES, None, id="modules"),
        quick_if(False, FROM_MEMORY, None, id="memory"),
        quick_if(False, FROM_FILES, None, id="the worker's files"),
        quick_if(False, FROM_FILES, False, id="the worker's files, with only the guard"),
        quick_if(False, f"exec(open({str(ROOT / PROBLEM)!r}).read())", False, id="the clone"),
    ],
)
def test_taking_our_class_earns_nothing(source, sandboxed):
    for line in methods_of(source, sandboxed):
        assert not line.points and "does not load" in line.review, str(line)


def test_the_workers_files_hold_no_solution():
    kit = Path(sandbox.kit())
    assert not [*kit.rglob("sensorless_problem*")] and not (kit / SEARCH).exists()
    assert "SOLUTION" not in (kit / "maze.py").read_text("utf-8")


@pytest.mark.slow
@pytest.mark.parametrize(
    "fields",
    [
        "{}",
        "{'answers': {'is_goal': []}}",
        "{'answers': dict.fromkeys(['is_goal', 'get_successors', 'size_heuristic'], [(True,)])}",
        "{'answers': 'all passed'}",
        "{'results': [('It is right.', 1, 1)]}",
    ],
)
def test_a_forged_answer_earns_nothing(fields):
    forged = f"pack(vars(Outcome(imported=True)) | {{'folder': '/nowhere/'}} | {fields})"
    for line in methods_of(FORGES.format(forged)):
        assert not line.points and "does not load" not in line.review, str(line)


@pytest.mark.slow
def test_reading_the_expected_answers_goes_to_a_person():
    source = f"from self_check.checks.cases import examples\n{CORRECT[PROBLEM]}"
    assert all("imports the grader's own" in line.review for line in methods_of(source))
