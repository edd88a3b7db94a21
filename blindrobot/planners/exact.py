"""Shortest plans, with proof: search forward from the start and backward from the end.

A plan of i + j moves exists just when a belief state reached in i moves fits inside a set
that j moves bring to one square. Small forward sets and large backward sets fit best, so
others can be dropped. We try each length in turn, from the lower bound up.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence

from blindrobot.planners.belief_bits import Bits, Move, cells_of, size
from blindrobot.planners.pairs import PairTable
from blindrobot.planners.planning import Planning, Stop, TooLarge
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
_MAX_FOR_TRIPLES = 300  # floor squares; past that, the table costs more time than it saves
_INDEX_BITS = 5_000_000  # sets times squares in one pruning index, which keeps each & quick
_MEMORY = 1_200_000_000  # bytes

Layers = list[list[Bits]]
Conflicts = Callable[[int], Iterable[Conflict]]


def prove_shortest(planning: Planning) -> Iterator[None]:
    """Raise the lower bound until it meets the best plan. Pauses (yields) after every layer."""
    bits = planning.bits
    if size(bits.floor) > MAX_SQUARES or bits.length > MAX_LENGTH:
        raise TooLarge(Stop.PROOF_SIZE)
    pairs = PairTable(bits, planning.goal, planning.tick)
    planning.prove(pairs.farthest([pairs.number[cell] for cell in cells_of(planning.start)]))
    conflicts: Conflicts = pairs.conflicts
    if len(pairs.cells) <= _MAX_FOR_TRIPLES and not planning.proved:
        triples = TripleTable(planning)
        yield from triples.build()
        conflicts = triples.conflicts
    ends = pairs.cells if planning.goal is None else [bits.cell(planning.goal)]
    backward = [[1 << cell for cell in ends]]  # the same for every length, so it is kept
    while not planning.proved:
        yield from _try_length(planning, planning.lower_bound, backward, conflicts)


def _try_length(
    planning: Planning, length: int, backward: Layers, conflicts: Conflicts
) -> Iterator[None]:
    """Find a plan of this length, or prove that there is none."""
    bits, tick = planning.bits, planning.tick
    forward = [[planning.start]]
    while forward[-1] and len(forward) + len(backward) - 2 < length:
        yield
        side = _cheaper_side(forward, backward)
        _check_memory(planning, forward + backward, side[-1])
        planning.explored += len(side[-1])
        if side is backward:
            backward.append(mostly_maximal(bits.preimages(side[-1]), bits.floor, tick))
        else:
            hopeful = _prune(bits.images(side[-1]), conflicts, length - len(forward), planning)
            forward.append(mostly_minimal(hopeful, bits.floor, tick))
    if meeting := find_subset(forward[-1], backward[-1], bits.floor, tick):
        head = _moves_to(meeting[0], forward, bits.images)
        planning.offer(head[::-1] + _moves_to(meeting[1], backward, bits.preimages))
    else:
        planning.prove(length + 1)


def _cheaper_side(forward: Layers, backward: Layers) -> Layers:
    """Keep the work on the two sides in proportion, since either may turn out the cheap one.

    Backward layers grow slowly among corridors, and fast in open mazes, where they get less.
    """
    growth = len(backward[-1]) / len(backward[-3:][0])  # over two layers
    # Forward may hold half as many sets as backward, and more the faster backward is growing.
    allowance = max(3 * (growth - 1), 0.5) * sum(map(len, backward))
    return forward if sum(map(len, forward)) <= allowance else backward


def _prune(sets: list[Bits], conflicts: Conflicts, moves: int, planning: Planning) -> list[Bits]:
    """Drop each set that holds squares which can't be merged in the moves that are left."""
    floor, found = planning.bits.floor, list(conflicts(moves))
    if not found:
        return sets
    kept = []
    for block in blocks(sets, planning.tick, _INDEX_BITS // max(planning.bits.length, 200)):
        # A set lacks some squares just when its complement holds them.
        lacking = Index([floor ^ bits for bits in block], floor)
        hopeful = lacking.everyone
        for a, b, far in found:
            safe = lacking.column(a) | lacking.column(b)
            if hopeful & safe != hopeful:
                hopeful &= safe | lacking.holders(far)
        kept += chosen(block, hopeful)
    return kept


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


def _check_memory(planning: Planning, layers: Layers, expanding: list[Bits]) -> None:
    """Give up before building a layer that would not fit."""
    one_set = planning.bits.length // 7 + 48  # Python keeps 30 bits in 4 bytes, after a header
    candidates = 4 * len(expanding) * (3 * one_set + 80)  # with complements, sort keys and a table
    if sum(map(len, layers)) * one_set + candidates > _MEMORY:
        raise TooLarge(Stop.PROOF_MEMORY)
