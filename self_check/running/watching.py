"""Count and limit a search by wrapping its problem. A* doesn't notice the difference."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable
from itertools import islice
from typing import Any

from maze import BeliefState, Square

_KEPT = 2000
_ENTRY = 300  # bytes for a frontier entry, and the dictionaries that lead to it


class TooMuchMemory(BaseException):
    """Not an Exception, so that an A* of the student's own lets it through."""


class Watched:
    """A problem that gives up before memory runs short.

    tick is called for each state explored. It may count, show progress, or raise to stop A*.
    """

    def __init__(self, problem: Any, megabytes: float | None, tick: Callable[[], None]) -> None:
        self._problem, self._tick = problem, tick
        self.start_state, self.goal = problem.start_state, getattr(problem, "goal", None)
        self.met: list[BeliefState] = []  # once the search is finished
        self._bytes_left = (megabytes or math.inf) * 2**20
        self._states: dict[BeliefState, BeliefState] = {}
        self._squares: dict[Square, Square] = {}

    def __getattr__(self, name: str) -> Any:
        return getattr(self._problem, name)

    def __str__(self) -> str:
        return str(self._problem)

    def is_goal(self, state: BeliefState) -> bool:
        return self._problem.is_goal(state)

    def get_successors(self, state: BeliefState) -> list[tuple[float, BeliefState]]:
        """A* asks this once for each state that it explores."""
        if self._bytes_left < 0:
            raise TooMuchMemory
        self._tick()
        return [(cost, self._stored(after)) for cost, after in self._problem.get_successors(state)]

    def finish(self) -> None:
        """Keep the first few belief states, let go of the rest, and stop watching."""
        self.met += islice(self._states, _KEPT)
        self._states.clear()
        self._bytes_left, self._tick = math.inf, lambda: None

    def _stored(self, state: BeliefState) -> BeliefState:
        """One copy of each state and square. That halves the memory, and makes it countable."""
        self._bytes_left -= _ENTRY
        if (stored := self._states.get(state)) is None:
            # A frozenset that is made from a set takes no more room than it needs.
            stored = frozenset(set(map(self._squares.setdefault, state, state)))
            self._states[stored] = stored
            self._bytes_left -= sys.getsizeof(stored)
        return stored
