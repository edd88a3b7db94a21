"""Like the pair heuristic, but for three squares. It prunes the exact search far harder."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations_with_replacement

from blindrobot.planners.belief_bits import Bits, Cell, cells_of
from blindrobot.planners.planning import Planning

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
