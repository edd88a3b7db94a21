"""Where far-flung robots can have got to. This prunes the backward side of the exact search.

A backward set is of use only if the first moves of a plan can bring every robot into it. So it must
hold some pair of squares that any two of the robots can reach together, in the moves that are left.
"""

from __future__ import annotations

from collections import defaultdict
from functools import cache
from itertools import combinations

from blindrobot.planners.belief_bits import Bits, Cell, cells_of, size
from blindrobot.planners.pairs import PairTable
from blindrobot.planners.planning import Planning
from blindrobot.planners.subset_index import Index

_ROBOTS = 6
Reach = list[tuple[Bits, Bits]]  # the two robots can be on any of these squares and any of those


class Stragglers:
    """The pair (a, b) is bit a * width + b of one long number, so a move is a few shifts."""

    def __init__(self, planning: Planning, pairs: PairTable) -> None:
        self._bits = bits = planning.bits
        self._tick = planning.tick
        self._width = 8 * (bits.length // 8 + 1)
        every_row = sum(1 << (a * self._width) for a in range(self._width))
        whole_row = (1 << self._width) - 1
        self._moves = []  # for each move and robot: how far to shift, and which pairs go
        for offset, go, _ in bits.masks:
            rows = sum(whole_row << (a * self._width) for a in cells_of(go))
            self._moves.append([(offset * self._width, rows), (offset, go * every_row)])
        robots = combinations(_far_apart(cells_of(planning.start), pairs), 2)
        self._rounds = [[1 << (a * self._width + b) for a, b in robots]]
        self._cached = cache(self._reaches)

    def out_of_reach(self, moves: int, lacking: Index) -> int:
        """The column of the sets that some two robots can't both get into, in this many moves."""
        doomed = 0
        for reach in self._cached(moves):
            missed = lacking.everyone ^ doomed
            for firsts, seconds in reach:
                missed &= lacking.holders(firsts) | lacking.holders(seconds)
                if not missed:
                    break
            doomed |= missed
        return doomed

    def _after_a_move(self, reached: int) -> int:
        grown = reached
        for move in self._moves:
            after = reached
            for shift, go in move:
                going = after & go
                staying = after ^ going
                after = staying | (going << shift if shift > 0 else going >> -shift)
            grown |= after
        return reached if grown == reached else grown  # reusing the old number saves memory

    def _reaches(self, moves: int) -> list[Reach]:
        """For each two robots that are still spreading, where this many moves can take them."""
        while len(self._rounds) <= moves + 1:
            self._tick()
            self._rounds.append([*map(self._after_a_move, self._rounds[-1])])
        now, later = self._rounds[moves : moves + 2]
        return [self._unpacked(reached) for reached, more in zip(now, later) if reached != more]

    def _unpacked(self, reached: int) -> Reach:
        step = self._width // 8
        rows = reached.to_bytes(self._width * step, "little")
        firsts: dict[bytes, Bits] = defaultdict(int)
        for a in cells_of(self._bits.floor):
            firsts[rows[a * step : (a + 1) * step]] |= 1 << a
        reach = [(a, int.from_bytes(b, "little")) for b, a in firsts.items() if any(b)]
        return sorted(reach, key=lambda each: -size(each[1]))


def _far_apart(cells: list[Cell], pairs: PairTable) -> list[Cell]:
    """Take again and again the square that is hardest to merge with any so far."""
    rows = {cell: pairs.distance[pairs.number[cell]] for cell in cells}
    chosen = [max(cells, key=lambda cell: max(rows[cell]))]
    while len(chosen) < min(_ROBOTS, len(cells)):
        rest = (cell for cell in cells if cell not in chosen)
        chosen.append(max(rest, key=lambda cell: min(rows[cell][pairs.number[c]] for c in chosen)))
    return chosen
