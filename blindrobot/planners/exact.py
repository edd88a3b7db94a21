"""Shortest plans, with proof: search forward from the start and backward from the end.

A plan of i + j moves exists just when a belief state reached in i moves fits inside a set
that j moves bring to one square. Small forward sets and large backward sets fit best, so
others can be dropped. So can any set that the moves still left could not complete.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from blindrobot.planners.belief_bits import Bits, Move, cells_of, size
from blindrobot.planners.pairs import PairTable
from blindrobot.planners.planning import Planning, Stop, TooLarge
from blindrobot.planners.stragglers import Stragglers
from blindrobot.planners.subset_index import (
    Index,
    blocks,
    chosen,
    find_subset,
    mostly_maximal,
    mostly_minimal,
)
from blindrobot.planners.triple_table import Conflict, TripleTable

MAX_SQUARES, MAX_LENGTH = 4_500, 20_000  # of floor; and bits to a set, for the box round it
_MAX_FOR_TABLES = 300  # floor squares; past that, they cost more time than they save
_INDEX_BITS = 5_000_000  # sets times squares in one pruning index, which keeps each & quick
_MEMORY = 1_000_000_000  # bytes
_FEW = 20_000  # sets that are followed at a time, when memory is short
_FORWARD_PER_BACKWARD = 3  # a backward set costs about this many forward ones
_NEAR = 14  # moves between the bounds, within which a proof is worth aiming for
_CHEAP = 12_000  # sets to explore for a length that is tried only in passing
_BEAMS = ((0, 300), (30_000, 1600), (400_000, 5000))  # after this many sets explored, this wide

Layers = list[list[Bits]]


def prove_shortest(planning: Planning) -> Iterator[None]:
    """Bring the bounds together. Pauses (yields) after every layer."""
    search = _Search(planning)
    yield from search.build_tables()
    while not planning.proved:  # raise the lower bound while that is cheap, or all that we can do
        length, work = min(planning.lower_bound + 2, _last(planning)), 0
        for about_to_explore in search.settle(length):
            work += about_to_explore
            if work > _CHEAP and _last(planning) - length <= _NEAR:
                yield from _finish(planning, search)
                return
            yield


def _last(planning: Planning) -> int:
    """Ruling out this length rules out every shorter one, and ends the proof."""
    return sys.maxsize if planning.best is None else len(planning.best) - 1


def _finish(planning: Planning, search: _Search) -> Iterator[None]:
    """Go straight to the last length. The longer that takes, the wider a beam is tried beside it.

    A beam that saves a move saves much of the work, since the search then starts again.
    """
    while not planning.proved:
        length, work, beams = _last(planning), 0, [*_BEAMS]
        for about_to_explore in search.settle(length):
            work += about_to_explore
            if beams and work > beams[0][0]:
                yield from search.beam(length, beams.pop(0)[1])
            yield


class _Search:
    """Looks for a plan of a given length. Any shorter plan could be padded to that."""

    def __init__(self, planning: Planning) -> None:
        self._planning, self._bits, self._tick = planning, planning.bits, planning.tick
        if size(self._bits.floor) > MAX_SQUARES or self._bits.length > MAX_LENGTH:
            raise TooLarge(Stop.PROOF_SIZE)
        self._pairs = pairs = PairTable(self._bits, planning.goal, self._tick)
        planning.prove(pairs.farthest([pairs.number[cell] for cell in cells_of(planning.start)]))
        cells = pairs.cells if planning.goal is None else [self._bits.cell(planning.goal)]
        self._ends = [1 << cell for cell in cells]
        self._conflicts: Callable[[int], Iterable[Conflict]] = pairs.conflicts
        self._stragglers: Stragglers | None = None

    def build_tables(self) -> Iterator[None]:
        if len(self._pairs.cells) <= _MAX_FOR_TABLES and not self._planning.proved:
            triples = TripleTable(self._planning)
            yield from triples.build()
            self._conflicts = triples.conflicts
            if self._bits.length <= 3 * _MAX_FOR_TABLES:
                self._stragglers = Stragglers(self._planning, self._pairs)

    def beam(self, length: int, width: int) -> Iterator[None]:
        """Go backward all the way, with only the largest sets. This proves nothing."""
        backward, start = [self._ends], self._planning.start
        while self._stragglers and backward[-1] and len(backward) <= length:
            if backward[-1][0] & start == start:
                break
            yield
            layer = self._earlier(backward[-1], length - len(backward))
            backward.append(sorted(layer, key=size, reverse=True)[:width])
        self._join([[start]], backward)

    def settle(self, length: int) -> Iterator[int]:
        """Find a plan of this length, or prove that there is none. Yields each layer's size."""
        yield from self._meet([[self._planning.start]], [self._ends], length)
        if self._planning.upper_bound > length:
            self._planning.prove(length + 1)

    def _meet(self, forward: Layers, backward: Layers, length: int) -> Iterator[int]:
        """Offer a plan of this length, if there is one through these last two layers."""
        while forward[-1] and backward[-1] and length < self._planning.upper_bound:
            steps = len(forward) + len(backward) - 2
            if steps == length:
                self._join(forward, backward)
                return
            room = self._room(forward + backward)
            is_forward = len(forward[-1]) <= _FORWARD_PER_BACKWARD * len(backward[-1])
            yield len(forward[-1] if is_forward else backward[-1])
            if not is_forward and len(backward[-1]) <= room:
                backward.append(self._earlier(backward[-1], length - len(backward)))
            elif len(forward[-1]) <= max(room, _FEW):
                forward.append(self._later(forward[-1], length - len(forward)))
            else:  # memory is short, so follow a few sets at a time, depth first
                for part in blocks(sorted(forward[-1]), self._tick, _FEW):
                    yield from self._meet([*forward[:-1], part], [*backward], length)
                return

    def _room(self, layers: Layers) -> int:
        """How many sets can be expanded at once."""
        one_set = self._bits.length // 7 + 48  # Python keeps 30 bits in 4 bytes, after a header
        candidates = 4 * (3 * one_set + 80)  # with complements, sort keys and a table
        return (_MEMORY - sum(map(len, layers)) * one_set) // candidates

    def _later(self, layer: list[Bits], left: int) -> list[Bits]:
        """The next layer forward, without sets whose squares can't all merge in the moves left."""
        self._planning.explored += len(layer)
        conflicts = list(self._conflicts(left))

        def doomed(lacking: Index) -> int:
            hopeful = lacking.everyone
            for a, b, far in conflicts:
                safe = lacking.column(a) | lacking.column(b)
                if hopeful & safe != hopeful:
                    hopeful &= safe | lacking.holders(far)
            return lacking.everyone ^ hopeful

        images = self._bits.images(layer)
        if conflicts:
            images = self._without([*set(images)], doomed)
        return mostly_minimal(images, self._bits.floor, self._tick)

    def _earlier(self, layer: list[Bits], left: int) -> list[Bits]:
        """The next layer backward, without sets that the robots can't reach in the moves left."""
        self._planning.explored += len(layer)
        sets = mostly_maximal(self._bits.preimages(layer), self._bits.floor, self._tick)
        if self._stragglers is None or left % 2:  # what is missed now is dropped next time
            return sets
        return self._without(sets, partial(self._stragglers.out_of_reach, left))

    def _without(self, sets: list[Bits], doomed: Callable[[Index], int]) -> list[Bits]:
        """doomed is given an index of complements: a set lacks what its complement holds."""
        floor, kept = self._bits.floor, []
        for block in blocks(sets, self._tick, _INDEX_BITS // max(self._bits.length, 200)):
            lacking = Index([floor ^ bits for bits in block], floor)
            kept += chosen(block, lacking.everyone ^ doomed(lacking))
        return kept

    def _join(self, forward: Layers, backward: Layers) -> None:
        """Offer a plan, if a last forward set is inside a last backward one."""
        if meeting := find_subset(forward[-1], backward[-1], self._bits.floor, self._tick):
            head = _moves_to(meeting[0], forward, self._bits.images)
            self._planning.offer(head[::-1] + _moves_to(meeting[1], backward, self._bits.preimages))


def _moves_to(
    bits: Bits, layers: Layers, expand: Callable[[Sequence[Bits]], list[Bits]]
) -> list[Move]:
    """The moves that led to a set of the last layer, latest first."""
    moves = []
    for layer in reversed(layers[:-1]):
        move, index = divmod(expand(layer).index(bits), len(layer))
        moves.append(move)
        bits = layer[index]
    return moves
