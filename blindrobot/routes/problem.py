"""A robot that can see, as a problem for the same astar_search. (0, 0) is the top left here."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Point = tuple[int, int]
Mask = NDArray[np.bool_]  # indexed [y, x]

MAX_PIXELS = 50_000_000
STEPS = [(0, -1), (1, 0), (0, 1), (-1, 0), (1, -1), (1, 1), (-1, 1), (-1, -1)]

HEURISTICS: dict[str, Callable[[int, int], float]] = {  # of the distances across and down
    "null": lambda dx, dy: 0,
    "manhattan": lambda dx, dy: dx + dy,
    "euclidean": math.hypot,
    "octile": lambda dx, dy: max(dx, dy) + (math.sqrt(2) - 1) * min(dx, dy),
    "squared-euclidean": lambda dx, dy: dx * dx + dy * dy,
}


class NoRoute(Exception):
    """There is no route. The message says why."""


class RouteGaveUp(Exception):
    """This method can't find a route, though there may be one."""


def mask_of(shape: tuple[int, ...], points: list[Point]) -> Mask:
    """A mask that is True at just these points."""
    mask = np.zeros(shape, bool)
    mask[[y for _, y in points], [x for x, _ in points]] = True
    return mask


def shifted(mask: Mask, dx: int, dy: int) -> Mask:
    """At each point, the mask's value one step away. It is False past the edge."""
    height, width = mask.shape
    return np.pad(mask, 1)[1 + dy : 1 + dy + height, 1 + dx : 1 + dx + width]


@dataclass(frozen=True)
class Ground:
    """Where a robot may stand, and the rules for its steps."""

    floor: Mask
    moves: int = 4
    free_sides: int = 2  # how many of the two cells beside a diagonal step must be free
    water: Mask | None = None  # floor that can't be entered from land

    def allowed(self, dx: int, dy: int) -> Mask:
        """The points from which this step can be taken."""
        allowed = self.floor & self._enterable(dx, dy)
        if dx and dy and self.free_sides:
            across, down = self._enterable(dx, 0), self._enterable(0, dy)
            allowed &= across & down if self.free_sides == 2 else across | down
        return allowed

    def _enterable(self, dx: int, dy: int) -> Mask:
        ahead = shifted(self.floor, dx, dy)
        return ahead if self.water is None else ahead & (self.water | ~shifted(self.water, dx, dy))


class RouteProblem:
    """A state is an (x, y) point. A straight step costs 1, and a diagonal one √2."""

    def __init__(self, ground: Ground, start: Point, goal: Point) -> None:
        self.start_state, self.goal = start, goal
        steps = STEPS[: ground.moves]
        self._steps = [(math.hypot(dx, dy), dx, dy, 1 << bit) for bit, (dx, dy) in enumerate(steps)]
        exits = np.zeros(ground.floor.shape, np.uint8)  # one bit for each step that is allowed
        for _, dx, dy, bit in self._steps:
            exits[ground.allowed(dx, dy)] |= bit
        self._exits = [bytes(row) for row in exits]  # quicker to index than an array

    def is_goal(self, state: Point) -> bool:
        return state == self.goal

    def get_successors(self, state: Point) -> list[tuple[float, Point]]:
        x, y = state
        exits = self._exits[y][x]
        return [(cost, (x + dx, y + dy)) for cost, dx, dy, bit in self._steps if exits & bit]

    def heuristic(self, name: str, weight: float = 1) -> Callable[[Point], float]:
        """One of HEURISTICS, as a function of a state."""
        distance, (goal_x, goal_y) = HEURISTICS[name], self.goal
        return lambda state: weight * distance(abs(state[0] - goal_x), abs(state[1] - goal_y))


def can_overestimate(name: str, weight: float, moves: int) -> bool:
    """Whether a weighted heuristic may be inadmissible with this many directions."""
    if name == "manhattan" and moves == 8:
        return 2 * weight > math.sqrt(2)  # it counts a diagonal step as two
    return name == "squared-euclidean" or (name != "null" and weight > 1)
