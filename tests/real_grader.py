"""Put an edited submission through the real grader."""

import pytest
from submissions import END, QUICK, SCRIPT, SEARCH, edited

from grading.grader import grade


def graded(*edits, seconds=60, sandboxed=None):
    return grade(
        {name: text.encode() for name, text in edited(*edits).items()}, seconds, sandboxed=sandboxed
    )


def lost(report):
    return [name for name, line in report.lines.items() if line.share != 1]


def quick_if(quick, *values, id):
    return pytest.param(*values, id=id, marks=[] if quick else pytest.mark.slow)


def tries(code, sandboxed):
    """Without an A* of its own, which is quicker."""
    files = edited((SCRIPT, END, code), (SEARCH,))
    return grade({n: text.encode() for n, text in files.items()}, asked=QUICK, sandboxed=sandboxed)
