"""Shortest plans, with proof: search forward from the start and backward from the end.

A plan of i + j moves exists just when a belief state reached in i moves fits inside a set
that j moves bring to one square. Small forward sets and large backward sets fit best, so
others can be dropped. So can any set that the moves still left could not complete.
"""

from __future__ import annotations

import math
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate

from blindrobot.planners.belief_bits import Bits, Move, cells_of, size
from blindrobot.planners.pairs import PairTable
from blindrobot.planners.planning import Planning, Stop, TooLarge
from blindrobot.planners.stragglers import Conflict, Stragglers, TripleTable
from blindrobot.planners.subset_index import (
    Index,
    blocks,
    chosen,
    find_subset,
    mostly_maximal,
    mostly_minimal,
)
from maze import MOVES

MAX_SQUARES = 4_500  # of floor
MAX_LENGTH = 20_000  # bits to a set, for the box round the floor
_MAX_FOR_TABLES = 300  # floor squares; past that, they cost more time than they save
_INDEX_BITS = 5_000_000  # sets times squares in one pruning index, which keeps each & quick
_MEMORY = 1_000_000_000  # bytes
_FORWARD_PER_BACKWARD = 2  # a backward set costs about this many forward ones
_NEAR = 14  # moves between the bounds, within which a proof is worth aiming for
_CHEAP = 12_000  # sets to explore for a length that is tried only in passing
_FIRST_WIDTH, _WIDER = 150, 3  # of the first backward beam, and how many times wider the next is
_FORWARD_WIDER = 3  # times a backward beam, since a forward one that fails does so soon
_BEAM_MEMORY = 0.1  # of _MEMORY
_BEAM_LEAD = 2  # times the proof's time, which the beams have at first
_BEAM_SHARE, _BEAM_EXTRA = 0.08, 1.2  # of the proof's time, and seconds more, which they have later
_FAVOURED_SHARE = 0.5  # in place of _BEAM_SHARE, when a short plan matters more than a proof

Clock = Callable[[], float]  # in seconds
Layers = list[list[Bits]]
Expand = Callable[[Sequence[Bits]], list[Bits]]


def prove_shortest(
    planning: Planning, clock: Clock = time.monotonic, favour_beams: bool = False
) -> Iterator[None]:
    """Bring the bounds together. Pauses (yields) after every layer.

    Beams and the proof take turns by the clock. One that counts work makes every run alike.
    """
    search = _Search(planning)
    if size(planning.start) == 1:  # a lone robot's plan can't be padded, and needs no search
        planning.offer(planning.routes.to_root(planning.start.bit_length() - 1))
    yield from search.build_tables()
    proof = _raise_the_bound(planning, search)
    share = _FAVOURED_SHARE if favour_beams else _BEAM_SHARE
    while not planning.proved:
        yield from _take_turns(planning, proof, search.beams(_last(planning)), share, clock)


def _take_turns(
    planning: Planning, proof: Iterator[None], beams: Iterator[None], share: float, clock: Clock
) -> Iterator[None]:
    """Until there is a shorter plan, or a proof that there is none.

    Each move that a beam saves spares most of the proof's work, but only if it comes early. So
    the beams have most of the time at first, and then only their share.
    """
    best, spent = planning.upper_bound, {proof: 0.0, beams: 0.0}
    while planning.upper_bound == best and not planning.proved:
        allowed = min(_BEAM_LEAD * spent[proof], share * spent[proof] + _BEAM_EXTRA)
        turn = beams if spent[beams] < allowed else proof
        began = clock()
        try:
            next(turn)
            spent[turn] += clock() - began
        except StopIteration:
            spent[turn] = math.inf  # so it gets no more turns
        yield


def _raise_the_bound(planning: Planning, search: _Search) -> Iterator[None]:
    """A little at a time while that is cheap, or all that we can do. Then go to the last length."""
    is_near = False
    while not planning.proved:
        length = _last(planning) if is_near else min(planning.lower_bound + 2, _last(planning))
        for explored in accumulate(search.settle(length)):
            is_near = is_near or (explored > _CHEAP and _last(planning) - length <= _NEAR)
            if is_near and length < _last(planning):
                break
            yield


def _last(planning: Planning) -> int:
    """Ruling out this length rules out every shorter one, and ends the proof."""
    return sys.maxsize if planning.best is None else len(planning.best) - 1


class _Search:
    """Looks for a plan of a given length. If there is none, then there is no shorter one.

    That is because any plan can be padded. Its last merge has a robot bump into a wall, so that
    move can be repeated for nothing.
    """

    def __init__(self, planning: Planning) -> None:
        self._planning, self._bits, self._tick = planning, planning.bits, planning.tick
        if size(self._bits.floor) > MAX_SQUARES or self._bits.length > MAX_LENGTH:
            raise TooLarge(Stop.PROOF_SIZE)
        self._pairs = pairs = PairTable(self._bits, planning.goal, self._tick)
        planning.prove(pairs.farthest([pairs.number[cell] for cell in cells_of(planning.start)]))
        cells = pairs.cells if planning.goal is None else [self._bits.cell(planning.goal)]
        self._ends = [1 << cell for cell in cells]
        self._set_bytes = self._bits.length // 7 + 48  # 30 bits take 4 bytes, after a header
        self._conflicts: Callable[[int], Iterable[Conflict]] = pairs.conflicts
        self._stragglers: Stragglers | None = None
        self._aim = -1  # the length being settled, of which there is none yet
        self._sides: tuple[Layers, Layers] = ([], [])  # and its layers

    def build_tables(self) -> Iterator[None]:
        if len(self._pairs.cells) <= _MAX_FOR_TABLES and not self._planning.proved:
            triples = TripleTable(self._planning)
            yield from triples.build()
            self._conflicts = triples.conflicts
            if self._bits.length <= 2 * _MAX_FOR_TABLES:  # its table has room for the walls too
                self._stragglers = Stragglers(self._planning, self._pairs)

    def beams(self, length: int) -> Iterator[None]:
        """Try ever wider beams from each end, since often only one end finds a plan.

        They prove nothing. Aiming at a length lets the tables drop the sets that are hopeless.
        """
        if self._stragglers is None or self._planning.best is None:
            return
        width, widest = _FIRST_WIDTH, _BEAM_MEMORY * _MEMORY / (length * self._set_bytes + 1)
        while _FORWARD_WIDER * width <= widest:
            yield from self._beam(length, _FORWARD_WIDER * width, is_forward=True)
            yield from self._beam(length, width, is_forward=False)
            width *= _WIDER

    def _beam(self, length: int, width: int, is_forward: bool) -> Iterator[None]:
        """Carry one of the proof's sides on to the other, with only its most promising sets."""
        forward, backward = self._sides_for(length)
        side, expand = (forward, self._later) if is_forward else (backward, self._earlier)
        rank = self._spread if is_forward else lambda bits: -size(bits)
        while side[-1] and length < self._planning.upper_bound:
            side[-1] = sorted(side[-1], key=rank)[:width]
            gap = length + 2 - len(forward) - len(backward)
            is_cheap = max(len(forward[-1]), len(backward[-1])) <= len(MOVES) * width
            if gap <= 2 or is_cheap:  # meeting early gives a still shorter plan
                self._join(forward, backward)
            if gap <= 0:
                return
            yield
            side.append(expand(side[-1], length - len(side)))

    def _spread(self, bits: Bits) -> int:
        """How many squares are near a set's own. It tells more than size: huddles soon merge."""
        for shift in (1, 2, self._bits.stride, 2 * self._bits.stride):
            bits |= bits << shift
        return size(bits)

    def _sides_for(self, length: int) -> tuple[Layers, Layers]:
        """The forward and backward layers to go on from.

        Those pruned for a greater length hold all that this one needs. For a lesser, they may not.
        """
        if length > self._aim:
            return [[self._planning.start]], [self._ends]
        forward, backward = (side.copy() for side in self._sides)  # a beam narrows only its own
        while len(forward) + len(backward) - 2 > length:
            longer = max(forward, backward, key=len)
            longer.pop()
        return forward, backward

    def settle(self, length: int) -> Iterator[int]:
        """Find a plan of this length, or prove that there is none. Yields each layer's size."""
        forward, backward = self._sides_for(length)
        self._aim, self._sides = length, (forward, backward)
        yield from self._breadth_first(forward, backward, length)
        if self._planning.upper_bound > length:
            self._planning.prove(length + 1)

    def _breadth_first(self, forward: Layers, backward: Layers, length: int) -> Iterator[int]:
        """Add a layer to the cheaper side, until the two have this many moves between them."""
        while len(forward) + len(backward) - 2 < length:
            is_forward = len(forward[-1]) <= _FORWARD_PER_BACKWARD * len(backward[-1])
            side, expand = (forward, self._later) if is_forward else (backward, self._earlier)
            if len(side[-1]) > self._room(forward + backward):
                yield from self._depth_first(forward, backward, length)
                return
            yield len(side[-1])
            if not side[-1] or self._planning.upper_bound <= length:  # a beam may have got there
                return
            side.append(expand(side[-1], length - len(side)))
        self._join(forward, backward)

    def _depth_first(self, forward: Layers, backward: Layers, length: int) -> Iterator[int]:
        """Memory is short, so go on with a few forward sets at a time. Each depth gets a share."""
        depths = length + 2 - len(forward) - len(backward)
        few = max(self._room([]) // (2 + depths // 2), 1)
        waiting = [(forward[:-1], forward[-1])]  # earlier layers, and sets that they lead to
        while waiting and length < self._planning.upper_bound:
            earlier, sets = waiting.pop()
            if len(earlier) + len(backward) - 1 == length:
                self._join([*earlier, sets], backward)
            elif sets:
                layers = [*earlier, sets[:few]]
                yield len(layers[-1])
                waiting.append((earlier, sets[few:]))
                waiting.append((layers, self._later(layers[-1], length - len(layers))))

    def _room(self, layers: Layers) -> int:
        """How many sets can be expanded at once, while these layers are kept."""
        candidates = 4 * (3 * self._set_bytes + 80)  # with complements, sort keys and a table
        return (_MEMORY - sum(map(len, layers)) * self._set_bytes) // candidates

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
            head = self._moves_to(meeting[0], forward, self._bits.images)
            tail = self._moves_to(meeting[1], backward, self._bits.preimages)
            self._planning.offer(head[::-1] + tail)

    def _moves_to(self, bits: Bits, layers: Layers, expand: Expand) -> list[Move]:
        """The moves that led to a set of the last layer, latest first."""
        moves = []
        for layer in reversed(layers[:-1]):
            self._tick()
            move, index = divmod(expand(layer).index(bits), len(layer))
            moves.append(move)
            bits = layer[index]
        return moves
