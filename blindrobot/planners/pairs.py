"""A planner and a heuristic that work on pairs of squares, with a compact table of them."""

from __future__ import annotations

import math
from array import array
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, product
from operator import itemgetter
from typing import Any

from blindrobot.planners.belief_bits import BitMaze, Bits, Cell, Move, cells_of, size
from blindrobot.planners.planning import Planning, Stop, TooLarge
from blindrobot.planners.subset_index import blocks
from maze import BeliefState, Square

MAX_SQUARES = 10_000  # the table takes 4 bytes for each ordered pair: 400 MB
NEVER = 2**31 - 1


class PairTable:
    """distance[a][b] is the fewest moves that bring two robots together (on the goal, if any).

    Floor squares are numbered from 0 here, so that the table has no rows for walls.
    """

    def __init__(self, bits: BitMaze, goal: Square | None, tick: Callable[[], None]) -> None:
        if size(bits.floor) > MAX_SQUARES:
            raise TooLarge(Stop.PAIRS_SIZE)
        self._tick = tick
        self.cells = cells_of(bits.floor)
        self.number = {cell: number for number, cell in enumerate(self.cells)}
        self.after = [[self.number[bits.step(c, move)] for c in self.cells] for move in range(4)]
        self.distance = [array("i", [NEVER]) * len(self.cells) for _ in self.cells]
        ends = range(len(self.cells)) if goal is None else [self.number[bits.cell(goal)]]
        self._search_backward(ends)

    def _search_backward(self, ends: Sequence[int]) -> None:
        """One search, outward from the pairs that have met, fills in the whole table."""
        sources: list[list[list[int]]] = [[[] for _ in self.cells] for _ in self.after]
        for move, after in enumerate(self.after):
            for before, square in enumerate(after):
                sources[move][square].append(before)
        distance = self.distance
        for end in ends:
            distance[end][end] = 0
        layer, depth = [(end, end) for end in ends], 0
        while layer:
            previous, layer, depth = layer, [], depth + 1
            for source, block in product(sources, blocks(previous, self._tick)):
                self._tick()
                for a, b in block:
                    for before_a in source[a]:
                        row = distance[before_a]
                        for before_b in source[b]:
                            if row[before_b] == NEVER:
                                row[before_b] = distance[before_b][before_a] = depth
                                layer.append((before_a, before_b))

    def farthest(self, squares: Sequence[int]) -> int:
        """The largest distance between two of these squares."""
        pick = itemgetter(squares[0], *squares)  # it gives a tuple only for two or more
        return max(map(max, map(pick, pick(self.distance))))

    def conflicts(self, moves: int) -> Iterator[tuple[Cell, Cell, Bits]]:
        """Each square (twice, as in a TripleTable) with those it can't meet in this many moves."""
        for cell, row in zip(self.cells, self.distance):
            self._tick()
            if far := sum(1 << other for other, needed in zip(self.cells, row) if needed > moves):
                yield cell, cell, far

    def closest(self, squares: Sequence[int]) -> tuple[int, int]:
        """The two of these squares that can be merged soonest."""
        best, closest = NEVER, (squares[0], squares[1])
        for a, b in combinations(squares, 2):
            if self.distance[a][b] < best:
                best, closest = self.distance[a][b], (a, b)
                if best == 1:
                    break
        return closest

    def merging_moves(self, a: int, b: int) -> list[Move]:
        """A shortest way to merge two robots: always make a move that lowers their distance."""
        moves = []
        while self.distance[a][b] > 0:
            distances = [self.distance[after[a]][after[b]] for after in self.after]
            move = distances.index(min(distances))
            moves.append(move)
            a, b = self.after[move][a], self.after[move][b]
        return moves


def merge_pairs(planning: Planning) -> None:
    """Merge the closest two squares until one is left, then walk that one to the goal."""
    table = PairTable(planning.bits, None, planning.tick)
    squares = [table.number[cell] for cell in cells_of(planning.start)]
    planning.prove(table.farthest(squares))
    moves: list[Move] = []
    while len(squares) > 1:
        planning.tick()
        for move in table.merging_moves(*table.closest(squares)):
            squares = sorted({table.after[move][square] for square in squares})
            moves.append(move)
    if planning.goal is not None:
        moves += planning.routes.to_root(table.cells[squares[0]])
    planning.explored = len(moves) + 1
    planning.offer(moves)


def pair_heuristic(
    problem: Any, tick: Callable[[], None] = lambda: None
) -> Callable[[BeliefState], float]:
    """What the hardest pair of squares needs, or the bounding box if that is more."""
    bits, box = BitMaze(problem.maze), problem.bounding_box_heuristic
    table = PairTable(bits, problem.goal, tick)
    number = {bits.square(cell): number for cell, number in table.number.items()}

    def pair_heuristic(state: BeliefState) -> float:
        hardest = table.farthest([number[square] for square in state])
        return math.inf if hardest == NEVER else max(hardest, box(state))

    return pair_heuristic
