"""Run the assignment's A* within limits. In a starter, that code is the student's own.

Nothing of it is loaded until it is needed, or used until the self-check has passed it.
"""

from __future__ import annotations

import io
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import cache
from typing import Any

from blindrobot.planners.belief_bits import NAMES, size
from blindrobot.planners.pairs import pair_heuristic
from blindrobot.planners.planning import GiveUp, Planning, Stop, TooLarge, check_goal
from maze import BeliefState, Maze, Square
from search_solution import SearchSolution
from self_check.checks.cases import make_problem
from self_check.definition.manifest import assignment, in_starter
from self_check.experiments import what_is_wrong
from self_check.experiments.search import TooMuchMemory, Watched
from self_check.failures import Failure, attempt, describe, load
from self_check.names import PROBLEM, SEARCH
from self_check.options import Options
from self_check.rubric import to_write

HEURISTICS = ("null", "size", "box", "pair")
_FEW_SQUARES = 16  # up to here, let A* find out for itself that there is no plan, as in Part 4
_MAX_SQUARES = 100_000
_MEGABYTES = 950

Heuristic = Callable[[BeliefState], float]
# Checks on examples can miss a mistake, so in a starter no proof may rest on that code.
IN_STARTER = in_starter()


class NeedsWork(ValueError):
    """A method is blank or wrong. The message is the self-check's."""


@cache
def require(*methods: str) -> None:
    """Raise NeedsWork for the first of these methods that fails its checks."""
    for method in methods:
        with redirect_stdout(io.StringIO()):  # its file may print as it is loaded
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
        is_checked = name in to_write(assignment())
        if is_checked:
            require(name)
        if self._theirs is None:
            try:
                theirs = load(PROBLEM, "SensorlessProblem")
                self._theirs = attempt(lambda: make_problem(theirs, self.maze, self.goal))
            except Failure as failure:
                raise NeedsWork(f"Fix {PROBLEM}.\n{failure.case}") from None
        if is_checked:
            setattr(self, name, getattr(self._theirs, name))  # so that A* needn't come here again
        return getattr(self._theirs, name)


def named_heuristic(
    name: str, problem: CheckedProblem, tick: Callable[[], None] = lambda: None
) -> Heuristic:
    """One of HEURISTICS, or a method. tick may raise, to stop a long set-up."""
    if name == "pair":
        return pair_heuristic(problem, tick)
    if name == "null":
        return lambda state: 0
    return getattr(
        problem, {"size": "size_heuristic", "box": "bounding_box_heuristic"}.get(name, name)
    )


def search_within_limits(
    search: Callable[..., SearchSolution],
    problem: Any,
    heuristic: Heuristic,
    tick: Callable[[], None],
) -> SearchSolution:
    """A*, until it needs too much memory or tick stops it."""
    try:
        return search(Watched(problem, _MEGABYTES, tick), heuristic)
    except TooMuchMemory:
        raise TooLarge(Stop.ASTAR_MEMORY) from None
    except (GiveUp, ValueError, MemoryError):
        raise
    except Exception as error:
        raise ValueError(f"the search failed: {describe(error, Options.folder)}") from error


def run_astar(planning: Planning, heuristic: str) -> None:
    """Search, and offer the plan. Only a consistent heuristic proves it shortest."""
    if planning.why_impossible and size(planning.bits.floor) > _FEW_SQUARES:
        return
    if size(planning.bits.floor) > _MAX_SQUARES:
        raise TooLarge(Stop.ASTAR_SIZE)

    def count_a_state() -> None:
        planning.tick()
        planning.explored += 1

    require("is_goal", "get_successors")
    problem = CheckedProblem(planning.maze, planning.goal)
    problem.start_state = planning.bits.unpack(planning.start)
    estimate = named_heuristic(heuristic, problem, planning.tick)
    solution = search_within_limits(checked_search(), problem, estimate, count_a_state)
    path, planning.explored = solution.path, solution.nodes_visited
    if not path and planning.why_impossible:
        return
    moves = [NAMES.index(move) for move in planning.maze.move_names(path or []) if move]
    if not planning.is_finished(planning.bits.after(planning.start, moves)):
        raise ValueError("A* gave no plan that works here: look at it, and at the methods it calls")
    planning.offer(moves)
    if heuristic != "size" and not IN_STARTER:
        planning.prove(len(moves))
