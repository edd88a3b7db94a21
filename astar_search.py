"""A* search, for any problem that has start_state, is_goal and get_successors."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from heapq import heappop, heappush
from itertools import count
from typing import Any, Protocol, TypeVar

from search_solution import SearchSolution

__all__ = ["SearchProblem", "astar_search"]

State = TypeVar("State", bound=Hashable)

# A frontier entry is (priority, steps, count, path cost, state, parent state). Among equal
# priorities, fewer steps win. No two counts are equal, so heapq never compares states.
Entry = tuple[float, int, int, float, Any, Any]

_NO_PARENT = object()  # not None, because None could be a state


class SearchProblem(Protocol[State]):
    """All that A* knows about a problem."""

    start_state: State

    def is_goal(self, state: State) -> bool: ...

    def get_successors(self, state: State) -> Iterable[tuple[float, State]]: ...


def astar_search(
    problem: SearchProblem[State], heuristic: Callable[[State], float]
) -> SearchSolution:
    """Find a path from the start to a goal: a cheapest one, if the heuristic is consistent."""
    solution = SearchSolution(problem, f"A* with {getattr(heuristic, '__name__', 'a heuristic')}")
    start, counter = problem.start_state, count()
    frontier: list[Entry] = [(heuristic(start), 0, next(counter), 0, start, _NO_PARENT)]
    explored: dict[State, Any] = {}  # state -> parent state
    copies: dict[State, State] = {}  # equal states share one copy, which saves memory

    while frontier:
        _, steps, _, path_cost, state, parent = heappop(frontier)
        if state in explored:
            continue  # a better entry for this state came out earlier
        explored[state] = parent
        solution.nodes_visited += 1

        # Test for the goal here, not on push: until now a cheaper way to it could turn up.
        if problem.is_goal(state):
            solution.path, solution.cost = _backchain(state, explored), path_cost
            break

        for cost, next_state in problem.get_successors(state):
            if next_state not in explored:
                next_state, g = copies.setdefault(next_state, next_state), path_cost + cost
                priority = g + heuristic(next_state)
                heappush(frontier, (priority, steps + 1, next(counter), g, next_state, state))

    return solution  # if the frontier ran out, the path is still empty


def _backchain(goal: State, parents: dict[State, Any]) -> list[State]:
    """The path from the start to the goal, found by following parents backward."""
    path = [goal]
    while parents[path[-1]] is not _NO_PARENT:
        path.append(parents[path[-1]])
    return path[::-1]
