"""Put an edited submission through the real grader."""

import pytest
from submissions import PROBLEM, QUICK, SCRIPT, SEARCH, citing, edited, encoded

from grading.grader import grade
from grading.scoring import sandbox


def any_machine():
    """The options with which a command grades our own made-up work, and asks nothing."""
    return [] if sandbox.bubblewrap() else ["--no-sandbox"]


def graded(*edits, seconds=60, sandboxed=None):
    return grade(encoded(edited(*edits)), seconds, sandboxed=sandboxed)


def lost(report):
    return [name for name, line in report.lines.items() if line.share != 1]


def quick_if(quick, *values, id):
    return pytest.param(*values, id=id, marks=[] if quick else pytest.mark.slow)


def graded_quickly(*edits):
    """For a test that is not about A* or maze2."""
    return grade(encoded(citing(edited(*edits))), asked=QUICK)


def tries(code, sandboxed):
    """A script alone, which runs some code before its searches."""
    files = edited((SCRIPT, "big = ", f"{code}\nbig = "), (SEARCH,), (PROBLEM,))
    return grade(encoded(files), asked=QUICK, sandboxed=sandboxed)
