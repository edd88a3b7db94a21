"""The tools' one way to the assignment's code, which in a starter is the student's own.

Nothing is loaded until it is needed, and nothing is used until the self-check has passed it.
"""

from __future__ import annotations

import io
from contextlib import redirect_stdout
from functools import cache
from typing import Any

from blindrobot.planners.planning import check_goal
from maze import Maze, Square
from self_check.checks.at_home import CHECKS, what_is_wrong
from self_check.checks.cases import make_problem
from self_check.definition.manifest import in_starter
from self_check.failures import Failure, attempt
from self_check.loading import load
from self_check.names import PROBLEM, SEARCH

# Checks on examples can miss a mistake, so in a starter no proof may rest on that code.
IN_STARTER = in_starter()


class NeedsWork(ValueError):
    """A method is blank or wrong. The message is the self-check's."""


@cache
def require(*methods: str) -> None:
    """Raise NeedsWork for the first of these methods that fails its checks."""
    for method in methods:
        with redirect_stdout(io.StringIO()):  # a print in it would run for every example
            if message := what_is_wrong(method):
                raise NeedsWork(message)


def checked_search() -> Any:
    """The astar_search of astar_search.py."""
    require("astar_search")
    return load(SEARCH, "astar_search")


class CheckedProblem:
    """Stands for a SensorlessProblem, whatever that calls its maze and its goal."""

    def __init__(self, maze: Maze, goal: Square | None = None) -> None:
        self.maze, self.goal = maze, None if goal is None else check_goal(maze, goal)
        self.start_state = frozenset(maze.floor_squares())
        self._theirs = None

    def __getattr__(self, name: str) -> Any:
        if name in CHECKS:
            require(name)
        if self._theirs is None:
            try:
                theirs = load(PROBLEM, "SensorlessProblem")
                self._theirs = attempt(lambda: make_problem(theirs, self.maze, self.goal))
            except Failure as failure:
                raise NeedsWork(f"Fix {PROBLEM}.\n{failure.case}") from None
        if name in CHECKS:
            setattr(self, name, getattr(self._theirs, name))  # so that A* needn't come here again
        return getattr(self._theirs, name)
