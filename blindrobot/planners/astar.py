"""The assignment's A* as a planner: the search is unchanged, and the problem watches the limits."""

from __future__ import annotations

import sys
from collections.abc import Callable

from astar_search import astar_search
from blindrobot.planners.belief_bits import NAMES, size
from blindrobot.planners.pairs import pair_heuristic
from blindrobot.planners.planning import Planning, Stop, TooLarge
from maze import BeliefState
from sensorless_problem import SensorlessProblem

HEURISTICS = ("null", "size", "box", "pair")
_FEW_SQUARES = 16  # up to here, let A* find out for itself that there is no plan, as in Part 4
_MAX_SQUARES = 100_000
_MEMORY = 1_000_000_000  # bytes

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


class _WatchedProblem(SensorlessProblem):
    def __init__(self, planning: Planning) -> None:
        super().__init__(planning.maze, planning.goal)
        self.start_state = planning.bits.unpack(planning.start)
        self._planning = planning

    def is_goal(self, state: BeliefState) -> bool:
        self._planning.tick()
        self._planning.explored += 1
        return super().is_goal(state)


def limited(heuristic: Heuristic, tick: Callable[[], None]) -> Heuristic:
    """A heuristic that also keeps A* within its time and its memory."""
    memory, stored = 0, set()

    def estimate(state: BeliefState) -> float:
        nonlocal memory  # A* asks once for each entry, and keeps one copy of each state
        memory += 300 + (0 if state in stored else sys.getsizeof(state))
        stored.add(state)
        if memory > _MEMORY:
            raise TooLarge(Stop.ASTAR_MEMORY)
        tick()
        return heuristic(state)

    return estimate


def run_astar(planning: Planning, heuristic: str) -> None:
    """Search, and offer the plan. Only a consistent heuristic proves it shortest."""
    if planning.why_impossible and size(planning.bits.floor) > _FEW_SQUARES:
        return
    if size(planning.bits.floor) > _MAX_SQUARES:
        raise TooLarge(Stop.ASTAR_SIZE)
    problem = _WatchedProblem(planning)
    estimate = named_heuristic(heuristic, problem, planning.tick)
    path = astar_search(problem, limited(estimate, planning.tick)).path
    if not path:
        return
    planning.offer([NAMES.index(str(move)) for move in planning.maze.move_names(path)])
    if heuristic != "size":  # the others are consistent
        planning.prove(len(path) - 1)
