"""Shortest routes for one robot that knows where it is, and the separate parts of a maze."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterator

from blindrobot.planners.belief_bits import BitMaze, Cell, Move, cells_of
from maze import Maze, Square


class Routes:
    """A breadth-first search from one square. tick is called now and then, and may raise."""

    def __init__(self, bits: BitMaze, root: Cell, tick: Callable[[], None] = lambda: None) -> None:
        self._bits = bits
        self.root = root
        self.distance = distance = array("i", [-1]) * bits.length  # -1 where there is no route
        self.reached = array("i", [root])  # nearest first
        distance[root] = 0
        for count, cell in enumerate(self.reached):
            if count % 4096 == 0:
                tick()
            for move in range(4):
                neighbour = bits.step(cell, move)
                if distance[neighbour] < 0:
                    distance[neighbour] = distance[cell] + 1
                    self.reached.append(neighbour)

    def to_root(self, cell: Cell) -> list[Move]:
        """The moves of a shortest route from a square to the root."""
        return list(self.walk(cell))

    def walk(self, cell: Cell) -> Iterator[Move]:
        """The same, one move at a time."""
        move = 0
        while cell != self.root:
            neighbour = self._bits.step(cell, move)
            if self.distance[neighbour] < self.distance[cell]:
                yield move
                cell = neighbour
            move = (move + 1) % 4  # turn when possible: zigzags push more robots into walls


def separate_parts(maze: Maze) -> list[frozenset[Square]]:
    """The floor, divided into parts that have no route between them."""
    bits = BitMaze(maze)
    parts: list[frozenset[Square]] = []
    seen: set[Cell] = set()
    for cell in cells_of(bits.floor):
        if cell not in seen:
            reached = Routes(bits, cell).reached
            seen.update(reached)
            parts.append(frozenset(map(bits.square, reached)))
    return parts
