"""The assignment's A* as a planner: the search is unchanged, and the problem watches the limits."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from blindrobot.planners.assignment import IN_STARTER, CheckedProblem, checked_search, require
from blindrobot.planners.belief_bits import NAMES, size
from blindrobot.planners.pairs import pair_heuristic
from blindrobot.planners.planning import GiveUp, Planning, Stop, TooLarge
from maze import BeliefState
from search_solution import SearchSolution
from self_check.failures import describe
from self_check.options import Options
from self_check.running.watching import TooMuchMemory, Watched

HEURISTICS = ("null", "size", "box", "pair")
_FEW_SQUARES = 16  # up to here, let A* find out for itself that there is no plan, as in Part 4
_MAX_SQUARES = 100_000
_MEGABYTES = 950

Heuristic = Callable[[BeliefState], float]


def named_heuristic(
    name: str, problem: CheckedProblem, tick: Callable[[], None] = lambda: None
) -> Heuristic:
    """One of HEURISTICS, for this problem. tick may raise, to stop a long set-up."""
    if name == "pair":
        return pair_heuristic(problem, tick)
    if name == "null":
        return lambda state: 0
    return getattr(problem, {"size": "size_heuristic", "box": "bounding_box_heuristic"}[name])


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
