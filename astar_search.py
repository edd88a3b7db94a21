"""A* search, for any problem that has start_state, is_goal and get_successors."""

from __future__ import annotations

from collections.abc import Callable
from heapq import heappop, heappush
from typing import Any

from search_solution import SearchSolution


def astar_search(problem: Any, heuristic: Callable[[Any], float]) -> SearchSolution:
    """Find a path from the start to a goal: a cheapest one, if the heuristic is consistent."""
    heuristic_name = getattr(heuristic, "__name__", "a heuristic")  # not every one has a name
    solution = SearchSolution(problem, f"A* with {heuristic_name}")
    start = problem.start_state

    # An entry is (priority, steps, count, path cost, state, parent state). Among equal priorities,
    # fewer steps win. No two counts are equal, so heapq never has to compare states.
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

        # Test for the goal here, not on push: until now a cheaper way to it could turn up.
        if problem.is_goal(state):
            solution.path = backchain(start, state, explored)
            solution.cost = path_cost
            return solution

        for cost, next_state in problem.get_successors(state):
            if next_state in explored:
                continue
            # Many entries may hold equal states. To save memory, they all share the first copy.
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
