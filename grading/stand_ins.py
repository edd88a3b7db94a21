"""Put our code in place of a student's while their script runs, for two reasons.

A mistake that another rubric line has charged for must not break the script too. And a search
that could take minutes is cut short, and answered by a fast planner.
"""

from __future__ import annotations

import math
import sys
from collections.abc import Callable, Collection
from functools import cache
from importlib import import_module
from typing import Any

from astar_search import astar_search
from blindrobot.planners import Plan, find_plan
from maze import BeliefState, Maze, Square
from search_solution import SearchSolution
from sensorless_problem import SensorlessProblem

_METHODS = {
    "is_goal": ["is_goal"],
    "get_successors": ["get_successors"],
    "heuristics": ["size_heuristic", "bounding_box_heuristic"],
}
_LONG_SEARCH = 100_000  # squares moved; the provided tests stay below this


class _CutShort(BaseException):
    """Not an Exception, so that the student's own try blocks let it through."""


def replace(owner: object, **members: object) -> None:
    for name, member in members.items():
        setattr(owner, name, member)


class StandIns:
    """broken names the rubric lines that lost points, and the files that can't be imported."""

    def __init__(self, broken: Collection[str], hurry: bool) -> None:
        self.hurried = False  # whether any search was cut short
        self._broken, self._hurry = broken, hurry
        self._squares_left = math.inf
        self._twins: dict[int, SensorlessProblem] = {}  # our problem for each of theirs, by id

    def install(self) -> None:
        for name in ("sensorless_problem", "astar_search"):
            if f"{name}.py" not in self._broken:
                del sys.modules[name]  # ours, so that the import finds theirs
        self._mend_problem(import_module("sensorless_problem").SensorlessProblem)
        module = import_module("astar_search")
        search = _our_search if "astar" in self._broken else module.astar_search
        replace(module, astar_search=self._hurried(search))

    def _mend_problem(self, theirs: Any) -> None:
        is_ours = theirs is SensorlessProblem
        if is_ours:  # leave the class itself alone, since the twins need it
            theirs = type("SensorlessProblem", (SensorlessProblem,), {})
            replace(sys.modules["sensorless_problem"], SensorlessProblem=theirs)
        broken_lines = _METHODS.keys() & self._broken
        for line in broken_lines:
            replace(theirs, **{method: self._our_method(method) for method in _METHODS[line]})
        initialise, get_successors = theirs.__init__, theirs.get_successors

        def initialise_with_twin(problem: Any, *args: Any, **kwargs: Any) -> None:
            twin = self._twins[id(problem)] = _our_problem([*args, *kwargs.values()])
            try:
                initialise(problem, *args, **kwargs)
            except Exception:
                if not (is_ours or broken_lines):
                    raise
                vars(problem).update(vars(twin))
            if "get_successors" in broken_lines:
                problem.start_state = twin.start_state

        def counted_successors(problem: Any, *args: Any, **kwargs: Any) -> Any:
            self._squares_left -= len([*args, *kwargs.values()][0])
            if self._squares_left < 0:
                raise _CutShort(self._twins[id(problem)])
            return get_successors(problem, *args, **kwargs)

        replace(theirs, __init__=initialise_with_twin, get_successors=counted_successors)

    def _our_method(self, name: str) -> Callable[[Any, BeliefState], Any]:
        return lambda problem, state: getattr(self._twins[id(problem)], name)(frozenset(state))

    def _hurried(self, search: Callable[..., Any]) -> Callable[..., Any]:
        def hurried_search(*args: Any, **kwargs: Any) -> Any:
            self._squares_left = _LONG_SEARCH if self._hurry else math.inf
            try:
                return search(*args, **kwargs)
            except _CutShort as cut:
                self.hurried = True
                return _quick_solution(cut.args[0])
            finally:
                self._squares_left = math.inf

        return hurried_search


def _our_search(*args: Any, **kwargs: Any) -> SearchSolution:
    """Our A*, whatever the student calls its parameters."""
    problem, heuristic = sorted([*args, *kwargs.values()][:2], key=callable)
    return astar_search(problem, heuristic)


def _our_problem(arguments: list[Any]) -> SensorlessProblem:
    """Our problem for the maze and goal among the arguments to the student's constructor."""
    problem = SensorlessProblem(next(each for each in arguments if isinstance(each, Maze)))
    # Set afterward, because the handout lets a student's constructor accept a goal on a wall.
    goals = ((each[0], each[1]) for each in arguments if isinstance(each, (tuple, list)))
    problem.goal = next(goals, None)
    return problem


def _quick_solution(problem: SensorlessProblem) -> SearchSolution:
    solution = SearchSolution(problem, "a fast planner")
    solution.nodes_visited = _LONG_SEARCH
    if problem.goal is None or problem.maze.is_floor(*problem.goal):
        solution.path = _quick_plan(str(problem.maze), problem.goal).path
        solution.cost = max(len(solution.path) - 1, 0)
    return solution


@cache
def _quick_plan(picture: str, goal: Square | None) -> Plan:
    return find_plan(Maze.from_text(picture), goal, seconds=0.5)
