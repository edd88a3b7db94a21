"""Run the student's A* once, within limits, and see what that shows besides a plan.

It may show a heuristic's faults, though finding none proves nothing, or why there is no plan.
"""

from __future__ import annotations

import inspect
import math
import sys
import textwrap
import time
from collections.abc import Callable, Iterator
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import Any

from maze import MOVES, BeliefState, Maze, Square, find_file
from maze_player.page import notebook
from search_solution import SearchSolution
from self_check.checks.astar import path_of, replay
from self_check.failures import Failure, ask_to_fix, stop
from self_check.layout import ProgressLine, side_by_side
from self_check.names import LAUNCHER
from self_check.options import is_under_a_cell, options, say

_KEPT = 2000
_ENTRY = 300  # bytes for a frontier entry, and the dictionaries that lead to it
Estimate = Callable[[BeliefState], float]
Fault = tuple[str, list[BeliefState]]  # what is wrong, and the belief states that show it

_ROUNDING = 1e-9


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
        replay(watched, path_of(solution))
    except Failure as failure:
        requirement = f"The plan for {progress.title} works."
        stop(ask_to_fix("astar_search in astar_search.py", requirement, failure))
    return solution


def first_fault(watched: Watched, estimate: Estimate, plan: list[BeliefState]) -> Fault | None:
    """An overestimate on the plan, or else an inconsistency among the states that A* met."""
    fault = next(_overestimates(estimate, plan), None)
    return fault or next(_inconsistencies(watched, estimate, plan + watched.met), None)


def _overestimates(estimate: Estimate, plan: list[BeliefState]) -> Iterator[Fault]:
    for left, state in enumerate(reversed(plan)):
        if (h := float(estimate(state))) > left + _ROUNDING:
            yield f"overestimates: it says {h:g} where the moves left are {left}", [state]


def _inconsistencies(
    problem: Watched, estimate: Estimate, states: list[BeliefState]
) -> Iterator[Fault]:
    for state in sorted(states, key=len):
        before = float(estimate(state))
        for cost, following in problem.get_successors(state):
            if before > cost + (after := float(estimate(following))) + _ROUNDING:
                why = f"is inconsistent: it falls from {before:g} to {after:g} in one move"
                yield why, [state, following]


def check_command(maze: Maze, goal: Square | None, heuristic: Callable[..., float]) -> str:
    """The command that draws a heuristic's faults, or "" if there is none that could."""
    source = getattr(inspect.unwrap(heuristic), "__code__", None)
    if is_under_a_cell() or not source or "<" in heuristic.__qualname__:  # as in <lambda>
        return ""
    path, folder = Path(source.co_filename), options().folder
    if not (path.is_file() and (folder / LAUNCHER).is_file() and _is_saved(maze)):
        return ""
    name = f"{path.name}:{heuristic.__name__}"
    command = f'python blindrobot.py check "{maze.name}" --heuristic {name}'
    return command if goal is None else f"{command} --goal {goal[0]},{goal[1]}"


def _is_saved(maze: Maze) -> bool:
    try:
        return find_file(maze.name).is_file()
    except (OSError, ValueError):
        return False


def drawn(maze: Maze, states: list[BeliefState]) -> str:
    """A fault's belief states, for when no command can draw them."""
    panels = zip(("here", "after the move"), map(maze.picture, states))
    return textwrap.indent(side_by_side(panels), "      ")


def kept_apart(
    maze: Maze, start: BeliefState, goal: Square | None
) -> tuple[BeliefState, str] | None:
    """The robots to draw, and a sentence about them. None if walls cut nobody off."""
    first = min(start)
    part = _joined_to(maze, first)
    if others := start - part:
        both = f"{first} and {min(others)}"
        return frozenset({first, min(others)}), f"The robots on {both} can never meet."
    if goal is not None and tuple(goal) not in part:
        return frozenset({first}), f"The robot on {first} can never reach the goal."
    return None


def _joined_to(maze: Maze, square: Square) -> set[Square]:
    floor, part, waiting = maze.floor_squares(), {square}, [square]
    while waiting:
        x, y = waiting.pop()
        beside = {(x + dx, y + dy) for dx, dy in MOVES.values()} & floor
        waiting += beside - part
        part |= beside
    return part
