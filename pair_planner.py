"""Challenges 2 and 3: breadth-first search over pairs of squares, as a planner and a heuristic.

n squares make 2^n belief states but only n^2 pairs, so these searches take polynomial time.
This is written to be read. blindrobot/planners/pairs.py is the same idea, written to be fast.
"""

from __future__ import annotations

import math
from collections import defaultdict, deque
from collections.abc import Callable
from itertools import combinations, product

from maze import MOVES, BeliefState, Maze, Square
from sensorless_problem import SensorlessProblem

__all__ = ["pair_heuristic", "pair_plan"]

Pair = tuple[Square, Square]

MAX_SQUARES = 10_000  # for the heuristic, whose table has an entry for every pair


def pair_plan(maze: Maze) -> list[str] | None:
    """Challenge 2: merge two squares at a time until one is left. None if there is no plan."""
    state, plan = maze.floor_squares(), []
    while len(state) > 1:
        moves = merging_moves(maze, list(combinations(sorted(state), 2)))
        if moves is None:
            return None
        for move in moves:  # every robot makes the moves, not only the two that they were for
            state = {maze.destination(square, move) for square in state}
        plan += moves
    return plan


def merging_moves(maze: Maze, pairs: list[Pair]) -> list[str] | None:
    """The fewest moves that merge any one of these pairs, by searching from all of them at once."""
    moves_to: dict[Pair, list[str]] = {pair: [] for pair in pairs}
    frontier = deque(pairs)
    while frontier:
        a, b = frontier.popleft()
        if a == b:
            return moves_to[a, b]
        for move in MOVES:
            after = (maze.destination(a, move), maze.destination(b, move))
            if after not in moves_to:
                moves_to[after] = [*moves_to[a, b], move]
                frontier.append(after)
    return None


def pair_heuristic(
    problem: SensorlessProblem, tick: Callable[[], None] = lambda: None
) -> Callable[[BeliefState], float]:
    """Challenge 3: the moves that the hardest pair needs, or the bounding box if that is larger.

    Use it as astar_search(problem, pair_heuristic(problem)). tick may raise, to stop the set-up.
    """
    if len(problem.start_state) > MAX_SQUARES:
        raise ValueError(f"a table of pairs is limited to {MAX_SQUARES:,} floor squares")
    distance = pair_distances(problem.maze, problem.goal, tick)

    def pair_heuristic(state: BeliefState) -> float:
        hardest = max(distance[a].get(b, math.inf) for a in state for b in state)
        return max(hardest, problem.bounding_box_heuristic(state))

    return pair_heuristic


def pair_distances(
    maze: Maze, goal: Square | None, tick: Callable[[], None]
) -> dict[Square, dict[Square, int]]:
    """[a][b] is the fewest moves that bring a and b together: on the goal, if there is one.

    One search fills in the whole table, by going backward from the pairs that have already met.
    """
    sources = defaultdict(list)  # (square, move) -> the squares that the move takes there
    for square, move in product(maze.floor_squares(), MOVES):
        sources[maze.destination(square, move), move].append(square)
    ends = maze.floor_squares() if goal is None else {goal}
    distance = defaultdict(dict, {end: {end: 0} for end in ends})
    frontier = deque((end, end) for end in ends)
    while frontier:
        tick()
        a, b = frontier.popleft()
        for move in MOVES:
            for earlier_a, earlier_b in product(sources[a, move], sources[b, move]):
                if earlier_b not in distance[earlier_a]:
                    distance[earlier_a][earlier_b] = distance[a][b] + 1
                    frontier.append((earlier_a, earlier_b))
    return distance
