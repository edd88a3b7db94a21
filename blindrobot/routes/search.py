"""Three searches for a route. Each returns its path, and the points it explored, in order."""

from __future__ import annotations

import math
from array import array
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csgraph, csr_matrix

from astar_search import astar_search
from blindrobot.routes.problem import (
    HEURISTICS,
    STEPS,
    Ground,
    Mask,
    NoRoute,
    Point,
    RouteGaveUp,
    RouteProblem,
    can_overestimate,
    mask_of,
)

METHODS = ("bfs", "astar", "greedy", "walls")
MAX_EXPLORED = 5_000_000  # for astar_search, which needs some 300 bytes for each
MAX_FOR_DIAGONALS = 16_000_000  # points, for Dijkstra's method, which needs some 130 for each


@dataclass(frozen=True)
class Search:
    """What a search found, and where it looked."""

    path: list[Point]  # empty if there is no route
    explored: NDArray[np.integer]  # each point as y * width + x


@dataclass(frozen=True)
class Method:
    """How to search, with the defaults filled in."""

    name: str
    heuristic: str
    weight: float
    moves: int

    @classmethod
    def choose(
        cls, name: str | None, heuristic: str | None, weight: float, moves: int | None, is_map: bool
    ) -> Method:
        """Fill in what the user left out, and refuse what doesn't go together."""
        informed = heuristic is not None or weight != 1
        name = name or ("astar" if is_map or informed else "bfs")
        moves = moves or (8 if is_map else 4)
        if name not in METHODS:
            raise ValueError(f"unknown method {name!r}; choose from {', '.join(METHODS)}")
        if heuristic is not None and heuristic not in HEURISTICS:
            raise ValueError(
                f"unknown heuristic {heuristic!r}; choose from {', '.join(HEURISTICS)}"
            )
        if informed and name in ("bfs", "walls"):
            raise ValueError(f"--heuristic and --weight are for astar and greedy, not {name}")
        if moves not in (4, 8):
            raise ValueError("--moves must be 4 or 8")
        return cls(name, heuristic or ("manhattan" if moves == 4 else "octile"), weight, moves)

    @property
    def caveats(self) -> list[str]:
        """Why the route may not be a shortest one. Empty if it must be."""
        if self.name == "walls":
            return ["The walls method finds the corridor, but not the shortest way along it."]
        if self.name == "greedy":
            return ["Greedy search ignores the cost so far, so a shorter route may exist."]
        if self.name == "astar" and can_overestimate(self.heuristic, self.weight, self.moves):
            how = f"times {self.weight:g} can overestimate with {self.moves} directions"
            return [f"The heuristic {self.heuristic} {how}, so a shorter route may exist."]
        return []

    def check_size(self, points: int) -> None:
        """Refuse what would not fit in memory."""
        if self.name == "bfs" and self.moves == 8 and points > MAX_FOR_DIAGONALS:
            limit = f"{MAX_FOR_DIAGONALS // 10**6} million points"
            raise ValueError(f"bfs with 8 moves is limited to {limit}; try --moves 4")

    def search(self, ground: Ground, start: Point, goal: Point) -> Search:
        """Search by any method but walls, or raise NoRoute."""
        if self.name == "bfs":
            found = breadth_first(ground, start, mask_of(ground.floor.shape, [goal]))
        else:
            problem = RouteProblem(ground, start, goal)
            recorder = _Recorder(problem, ground.floor.shape[1], greedy=self.name == "greedy")
            solution = astar_search(recorder, problem.heuristic(self.heuristic, self.weight))
            found = Search(solution.path, np.array(recorder.explored))
        if not found.path:
            raise NoRoute(f"nothing joins {start[0]},{start[1]} to {goal[0]},{goal[1]}")
        return found


class _Recorder:
    """Wraps a problem to see what A* explores, since A* asks is_goal once of each such state."""

    def __init__(self, problem: RouteProblem, width: int, greedy: bool) -> None:
        self.start_state = problem.start_state
        self.explored = array("i")
        self._problem, self._width, self._greedy = problem, width, greedy

    def is_goal(self, state: Point) -> bool:
        if len(self.explored) == MAX_EXPLORED:
            raise RouteGaveUp(f"A* stops after {MAX_EXPLORED:,} points; use --method bfs")
        self.explored.append(state[1] * self._width + state[0])
        return self._problem.is_goal(state)

    def get_successors(self, state: Point) -> list[tuple[float, Point]]:
        successors = self._problem.get_successors(state)
        # If steps are free, the priority is the heuristic alone: A* becomes greedy search.
        return [(0, after) for _, after in successors] if self._greedy else successors


def breadth_first(ground: Ground, start: Point, goals: Mask) -> Search:
    """A shortest route to the nearest goal, by SciPy. With diagonals that needs Dijkstra."""
    width = ground.floor.shape[1]
    source, graph = start[1] * width + start[0], _graph(ground)
    if ground.moves == 4:
        order, parents = csgraph.breadth_first_order(graph, source)
    else:
        costs, parents = csgraph.dijkstra(graph, indices=source, return_predecessors=True)
        order = np.argsort(costs)[: np.isfinite(costs).sum()]
    arrivals = np.flatnonzero(goals.ravel()[order])
    if not len(arrivals):
        return Search([], order)
    nodes = [order.item(arrivals[0])]
    while nodes[-1] != source:
        nodes.append(parents.item(nodes[-1]))
    path = [(node % width, node // width) for node in reversed(nodes)]
    return Search(path, order[: arrivals[0] + 1])


def _graph(ground: Ground) -> csr_matrix:
    """Every point is a node, with one edge per step. A blocked step leads back to the node."""
    steps, width, size = STEPS[: ground.moves], ground.floor.shape[1], ground.floor.size
    targets = np.empty((size, len(steps)), np.int32)
    nodes = np.arange(size, dtype=np.int32)
    for column, (dx, dy) in enumerate(steps):
        ahead = nodes + (dy * width + dx)
        targets[:, column] = np.where(ground.allowed(dx, dy).ravel(), ahead, nodes)
    lengths = [math.hypot(dx, dy) for dx, dy in steps]
    # Equal costs can all share one number's memory.
    costs = np.tile(lengths, size) if len(steps) == 8 else np.broadcast_to(1.0, targets.size)
    firsts = np.arange(0, targets.size + 1, len(steps), dtype=np.int32)
    return csr_matrix((costs, targets.ravel(), firsts), shape=(size, size))
