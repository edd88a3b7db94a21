"""A maze as bits: a belief state is one integer, so that a move is two masks and a shift.

The ways of one robot over the floor are found on the same bits.
"""

from __future__ import annotations

import re
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence

from maze import MOVES, Maze, Square

Cell = int  # the number of a square's bit
Bits = int  # a set of squares
Move = int  # an index into NAMES; move ^ 2 is the opposite move

NAMES = list(MOVES)
_CHUNK = 200_000  # bits between looks at the clock

# int.bit_count arrived in Python 3.10.
size: Callable[[Bits], int] = getattr(int, "bit_count", lambda bits: bin(bits).count("1"))


def cells_of(bits: Bits, tick: Callable[[], None] = lambda: None) -> list[Cell]:
    """The numbers of the bits that are on, lowest first. tick is called now and then."""
    cells: list[Cell] = []
    digits, one = bin(bits)[::-1], re.compile("1")
    for first in range(0, len(digits), _CHUNK):
        cells += map(re.Match.start, one.finditer(digits, first, first + _CHUNK))
        tick()
    return cells


class BitMaze:
    """Square (x, y) is bit y * stride + x. A spare wall ends each row, so no shift wraps round.

    With crop, x and y count from the floor's own corner, so that a border of walls takes no bits.
    """

    def __init__(self, maze: Maze, crop: bool = False) -> None:
        rows, self._left, self._bottom = str(maze).split()[::-1], 0, 0
        if crop:
            kinds, solid = {*rows}, "#" * maze.width
            self._left = min(row.find(".") for row in kinds - {solid})
            right, text = max(row.rfind(".") for row in kinds) + 1, "".join(rows)
            self._bottom, top = text.find(".") // maze.width, text.rfind(".") // maze.width + 1
            rows = [row[self._left : right] for row in rows[self._bottom : top]]
        self.stride = len(rows[0]) + 1
        marks = "#".join(rows)
        self.length = len(marks)
        self._marks = marks + "#" * self.stride  # walls for steps off the top, or (as -1) bottom
        self.floor: Bits = int(marks[::-1].replace(".", "1").replace("#", "0"), 2)
        self.offsets = [dy * self.stride + dx for dx, dy in MOVES.values()]
        self.masks = []  # for each move: its offset, the squares that go, the squares that stay
        for offset in self.offsets:
            go = self.floor & (self.floor >> offset if offset > 0 else self.floor << -offset)
            self.masks.append((offset, go, self.floor ^ go))

    def cell(self, square: Square) -> Cell:
        return (square[1] - self._bottom) * self.stride + square[0] - self._left

    def square(self, cell: Cell) -> Square:
        return (cell % self.stride + self._left, cell // self.stride + self._bottom)

    def pack(self, squares: Iterable[Square]) -> Bits:
        """Squares as one integer."""
        return sum(1 << self.cell(square) for square in set(squares))

    def unpack(self, bits: Bits) -> frozenset[Square]:
        return frozenset(map(self.square, cells_of(bits)))

    def step(self, cell: Cell, move: Move) -> Cell:
        """Where one robot goes."""
        ahead = cell + self.offsets[move]
        return ahead if self._marks[ahead] == "." else cell

    def steps(self, cells: list[Cell], move: Move) -> list[Cell]:
        """Where each of a few robots goes."""
        offset, marks = self.offsets[move], self._marks
        return [cell + offset if marks[cell + offset] == "." else cell for cell in cells]

    def after(self, bits: Bits, moves: Iterable[Move]) -> Bits:
        """Where a set of robots goes."""
        for move in moves:
            offset, go, stay = self.masks[move]
            bits = ((bits & go) << offset if offset > 0 else (bits & go) >> -offset) | bits & stay
        return bits

    # The next two take a whole layer of a search, since a call per set would cost more than the
    # work. Result number i comes from move i // len(layer) and set i % len(layer).

    def images(self, layer: Sequence[Bits]) -> list[Bits]:
        """Each set after each move."""
        result: list[Bits] = []
        for offset, go, stay in self.masks:
            if offset > 0:
                result += [(bits & go) << offset | bits & stay for bits in layer]
            else:
                result += [(bits & go) >> -offset | bits & stay for bits in layer]
        return result

    def preimages(self, layer: Sequence[Bits]) -> list[Bits]:
        """For each move and set, all the squares that the move takes into the set."""
        result: list[Bits] = []
        for offset, go, stay in self.masks:
            if offset > 0:
                result += [bits >> offset & go | bits & stay for bits in layer]
            else:
                result += [bits << -offset & go | bits & stay for bits in layer]
        return result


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
