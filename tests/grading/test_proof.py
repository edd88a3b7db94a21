"""A starter that would not work, or would give the solution away, is not written."""

import re

import pytest
from submissions import PROBLEM, SCRIPT, SEARCH


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("name", "old", "new", "said"),
    [
        ("ASSIGNMENT.md", "split.maz", "it", "ASSIGNMENT.md does not name split.maz"),
        ("ASSIGNMENT.md", "# Blind", "Use `return len(state) - 1`\n#", "ASSIGNMENT.md, line 1: "),
        ("assignment.ini", ", maze1.maz", "", r"test_sensorless.py, line \d+: .* uses maze1.maz"),
        (
            SEARCH,
            "def backchain",
            "# BEGIN SOLUTION astar_search\n# END SOLUTION\ndef backchain",
            "provided = no",
        ),
        ("assignment.ini", "open.maz, s", "maze1.maz, s", r"py, line \d+: .* free points"),
        (
            SCRIPT,
            "goal.\n# END SOLUTION",
            "goal.\n# END SOLUTION\n# 7. So.",
            "looks like an answer",
        ),
        (SCRIPT, "SOLUTION answers", "SOLUTION", "one block marked BEGIN SOLUTION answers"),
        slow(
            "mazes/maze1.maz",
            ".##.#.",
            "....#.",
            r"maze1.maz as it was.*should take 14 moves.*test_sensorless.py, line \d+",
        ),
        slow(
            "assignment.ini",
            "own_mazes = 3",
            "own_mazes = 9",
            r"py, line \d+: .* not earn experiments",
        ),
        slow(
            PROBLEM,
            "        # BEGIN SOLUTION size",
            "        return ~-len(state)\n        # BEGIN SOLUTION size",
            "untouched starter earns",
        ),
    ],
)
def test_starter_stops_and_writes_nothing(clone, name, old, new, said):
    clone.edit(name, old, new)
    status, printed = clone.run("starter", "s.zip")
    assert status == 2 and re.search(said, printed, re.S), printed
    assert not [*clone.folder.glob("s.zip"), *clone.folder.glob("grading/handed_out")]
