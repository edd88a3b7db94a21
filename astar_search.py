"""A* search, for any problem that has start_state, is_goal and get_successors."""

from __future__ import annotations

from collections.abc import Callable
from heapq import heappop, heappush
from typing import Any

from search_solution import SearchSolution


def astar_search(problem: Any, heuristic: Callable[[Any], float]) -> SearchSolution:
    """Find a path from the start to a goal: a cheapest one, if the heuristic is consistent."""
    heuristic_name = getattr(heuristic, "__name__", "a heuristic")  # only for printing
    solution = SearchSolution(problem, f"A* with {heuristic_name}")
    start = problem.start_state

    # An entry is (priority, steps, count, path cost, state, parent state), and the least comes out
    # first. The priority is f = g + h, where g is the path cost. steps is the moves made so far,
    # and breaks ties. count is the pushes so far: no two are equal, so states are never compared.
    count = 0
    frontier = [(heuristic(start), 0, count, 0, start, None)]
    explored: dict[Any, Any] = {}  # state -> parent state
    copies: dict[Any, Any] = {}  # state -> the first copy of it that we saw

    while frontier:
        _, steps, _, path_cost, state, parent = heappop(frontier)
        if state in explored:
            continue  # a better entry for this state came out earlier
        explored[state] = parent
        solution.nodes_visited += 1

        # Test here, not on push: a goal still in the frontier may yet be reached more cheaply.
        if problem.is_goal(state):
            solution.path = backchain(start, state, explored)
            solution.cost = path_cost
            return solution

        for cost, next_state in problem.get_successors(state):
            if next_state in explored:
                continue
            # This line only saves memory: entries with equal states all share the first copy.
            next_state = copies.setdefault(next_state, next_state)
            g = path_cost + cost
            f = g + heuristic(next_state)
            count += 1
            heappush(frontier, (f, steps + 1, count, g, next_state, state))

    return solution  # the frontier ran out, so the path is still empty


def backchain(start: Any, goal: Any, parents: dict[Any, Any]) -> list[Any]:
    """The path from the start to the goal, found by following parents backward."""
    path = [goal]
    while path[-1] != start:
        path.append(parents[path[-1]])
    path.reverse()
    return path
