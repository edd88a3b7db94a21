"""Where far-flung robots can have got to. This prunes both sides of the exact search.

A forward set is of use only if every three of its robots can meet in the moves that are left.
A backward set is of use only if the first moves of a plan can bring every robot into it. So it must
hold some pair of squares that any two of the robots can reach together, in the moves that are left.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import combinations, combinations_with_replacement

from blindrobot.planners.belief_bits import Bits, Cell, cells_of, size
from blindrobot.planners.pairs import PairTable
from blindrobot.planners.planning import Planning
from blindrobot.planners.subset_index import Index

_ROBOTS = 6
Reach = list[tuple[Bits, Bits]]  # the two robots can be on any of these squares and any of those
Conflict = tuple[Cell, Cell, Bits]  # no hope for a set that holds both squares and any of these


class TripleTable:
    """rounds[r][pair] holds each third square that can be merged with the pair in r moves."""

    def __init__(self, planning: Planning) -> None:
        self._planning = planning
        bits, goal = planning.bits, planning.goal
        self._pairs = list(combinations_with_replacement(cells_of(bits.floor), 2))
        ends = bits.floor if goal is None else bits.pack([goal])
        self._rounds = [[ends & 1 << a if a == b else 0 for a, b in self._pairs]]

    def build(self) -> Iterator[None]:
        """Breadth-first search, backward. Pauses (yields) after every round."""
        bits, pairs = self._planning.bits, self._pairs
        number = {order: n for n, (a, b) in enumerate(pairs) for order in ((a, b), (b, a))}
        lookups = [  # where to find, among the preimages, the pair that each move leads to
            [move * len(pairs) + number[bits.step(a, move), bits.step(b, move)] for a, b in pairs]
            for move in range(4)
        ]
        while True:
            self._planning.tick()
            last = self._rounds[-1]
            before = bits.preimages(last)
            grown = [
                old if (new := old | before[n] | before[e] | before[s] | before[w]) == old else new
                for old, n, e, s, w in zip(last, *lookups)
            ]  # reusing old saves most of the memory
            if grown == last:
                return
            self._rounds.append(grown)
            yield

    def conflicts(self, moves: int) -> Iterator[Conflict]:
        """The triples that can't be merged in this many moves. A triple may repeat a square."""
        thirds = self._rounds[min(moves, len(self._rounds) - 1)]
        partners = {a: third for (a, b), third in zip(self._pairs, thirds) if a == b}
        floor = self._planning.bits.floor
        for (a, b), third in zip(self._pairs, thirds):
            if a == b:
                far = floor & ~third
            else:  # list each triple once, and not at all if two of its squares already conflict
                far = third and partners[a] & partners[b] & ~third & (1 << a) - 1
            if far:
                yield a, b, far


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
