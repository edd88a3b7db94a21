"""Heuristics that the assignment does not mention."""

from __future__ import annotations

from collections.abc import Callable
from itertools import combinations, product
from math import ceil, log2
from typing import NamedTuple

from maze import BeliefState, Square


class Unseen(NamedTuple):
    """A heuristic. Only an admissible one has a reason, which must hold on every maze."""

    words: str
    value: Callable[[BeliefState, Square], float]
    reason: str = ""


def distance(one: Square, other: Square) -> int:
    return abs(one[0] - other[0]) + abs(one[1] - other[1])


def distances(state: BeliefState, goal: Square) -> list[int]:
    return [distance(square, goal) for square in sorted(state)]


def widest(state: BeliefState) -> int:
    return max(distance(*pair) for pair in product(state, state))


def lines_used(state: BeliefState) -> int:
    """The number of columns that hold a square, plus the number of rows."""
    return sum(len(set(values)) for values in zip(*state))


def sides(state: BeliefState) -> list[int]:
    return [max(values) - min(values) for values in zip(*state)]


UNSEEN = (
    Unseen(
        "how many times the number of dots must be halved, rounding up, to reach 1",
        lambda state, _: ceil(log2(len(state))),
        "After a move, a square holds only the dot that stayed and the one that arrived. "
        "So at best a move halves the number of dots.",
    ),
    Unseen(
        "the largest Manhattan distance between two dots",
        lambda state, _: widest(state),
        "Two dots both move, both stay, or one moves a square. So a move lowers the distance "
        "between them by at most 1, and it must fall to 0.",
    ),
    Unseen(
        "the number of columns that hold a dot, minus 1",
        lambda state, _: len({x for x, _ in state}) - 1,
        "The leftmost and rightmost dots are at least h columns apart. They must meet, and a "
        "move brings them at most one column closer.",
    ),
    Unseen(
        "the mean of the dots' Manhattan distances to the goal",
        lambda state, goal: sum(distances(state, goal)) / len(state),
        "The mean is at most the largest, and the farthest dot must reach the goal at no more "
        "than one square a move.",
    ),
    Unseen(
        "the sum of the dots' Manhattan distances to the goal",
        lambda state, goal: sum(distances(state, goal)),
    ),
    Unseen(
        "the number of squares, walls too, in the smallest rectangle round the dots, minus 1",
        lambda state, _: (sides(state)[0] + 1) * (sides(state)[1] + 1) - 1,
    ),
    Unseen(
        "the largest Manhattan distance between two dots, plus the largest from a dot to the goal",
        lambda state, goal: widest(state) + max(distances(state, goal)),
    ),
    Unseen(
        "the number of pairs of dots whose squares share a side",
        lambda state, _: sum(distance(*pair) == 1 for pair in combinations(state, 2)),
    ),
)
