"""The assignment's A* as a planner: the search is unchanged, and the problem watches the limits."""

from __future__ import annotations

from collections.abc import Callable

from astar_search import astar_search
from blindrobot.planners.belief_bits import NAMES, size
from blindrobot.planners.pairs import pair_heuristic
from blindrobot.planners.planning import Planning, Stop, TooLarge
from maze import BeliefState
from search_solution import SearchSolution
from self_check.running.watching import TooMuchMemory, Watched
from sensorless_problem import SensorlessProblem

HEURISTICS = ("null", "size", "box", "pair")
_FEW_SQUARES = 16  # up to here, let A* find out for itself that there is no plan, as in Part 4
_MAX_SQUARES = 100_000
_MEGABYTES = 950

Heuristic = Callable[[BeliefState], float]


def named_heuristic(
    name: str, problem: SensorlessProblem, tick: Callable[[], None] = lambda: None
) -> Heuristic:
    """One of HEURISTICS, for this problem. tick may raise, to stop a long set-up."""
    if name == "pair":
        return pair_heuristic(problem, tick)
    simple: dict[str, Heuristic] = {
        "null": lambda state: 0,
        "size": problem.size_heuristic,
        "box": problem.bounding_box_heuristic,
    }
    return simple[name]


def search_within_limits(
    problem: SensorlessProblem, heuristic: Heuristic, tick: Callable[[], None]
) -> SearchSolution:
    """A*, until it needs too much memory or tick stops it."""
    try:
        return astar_search(Watched(problem, _MEGABYTES, tick), heuristic)
    except TooMuchMemory:
        raise TooLarge(Stop.ASTAR_MEMORY) from None


def run_astar(planning: Planning, heuristic: str) -> None:
    """Search, and offer the plan. Only a consistent heuristic proves it shortest."""
    if planning.why_impossible and size(planning.bits.floor) > _FEW_SQUARES:
        return
    if size(planning.bits.floor) > _MAX_SQUARES:
        raise TooLarge(Stop.ASTAR_SIZE)

    def count_a_state() -> None:
        planning.tick()
        planning.explored += 1

    problem = SensorlessProblem(planning.maze, planning.goal)
    problem.start_state = planning.bits.unpack(planning.start)
    estimate = named_heuristic(heuristic, problem, planning.tick)
    solution = search_within_limits(problem, estimate, count_a_state)
    path, planning.explored = solution.path, solution.nodes_visited
    if not path:
        return
    planning.offer([NAMES.index(str(move)) for move in planning.maze.move_names(path)])
    if heuristic != "size":  # the others are consistent
        planning.prove(len(path) - 1)
