"""Run the student's A* once, with a progress line and a limit on memory, and replay its plan."""

from __future__ import annotations

import math
import sys
import time
from collections.abc import Callable
from importlib import import_module
from itertools import islice
from typing import Any

from maze import BeliefState, Square
from maze_player.page import notebook
from search_solution import SearchSolution
from self_check.checks.astar import replay
from self_check.failures import Failure, ask_to_fix, stop
from self_check.layout import ProgressLine
from self_check.options import say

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


class Progress:
    """On a terminal, one line is kept up to date. Elsewhere, one is added now and then."""

    def __init__(self, title: str) -> None:
        self.title, self.explored = title, 0
        self._due, self.line = time.monotonic() + 2, ProgressLine(sys.stdout)

    def tick(self) -> None:
        """Count a state, and say how far the search has got if that is due."""
        self.explored += 1
        if time.monotonic() < self._due:
            return
        way_out = "Interrupt to stop" if notebook() else "Ctrl-C stops"
        line = f"  Searching {self.title}: {self.explored:,} explored. {way_out}."
        if self.line.is_live:
            self.line.show(line)
            self._due = time.monotonic() + 0.2
        else:
            say(line)
            self._due = time.monotonic() + 4


def search(
    watched: Watched, heuristic: Callable[[BeliefState], float], progress: Progress
) -> SearchSolution | None:
    """A solution whose plan works, or None if memory ran short."""
    try:
        solution = import_module("astar_search").astar_search(watched, heuristic)
    except (TooMuchMemory, MemoryError):
        return None
    except KeyboardInterrupt:
        explored = f"after {progress.explored:,} belief states"
        raise KeyboardInterrupt(f"Stopped the search of {progress.title} {explored}.") from None
    finally:
        progress.line.wipe()
        watched.finish()
    try:
        replay(watched, solution)
    except Failure as failure:
        requirement = f"The plan for {progress.title} works."
        stop(ask_to_fix("astar_search in astar_search.py", requirement, failure))
    return solution
