"""Subset questions about thousands of sets at a time, for the exact planner.

The trick is to turn the table of sets on its side. A column is one big integer with a bit for
each set, saying which sets hold a given square. One & of two columns looks at every set at once.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, reduce
from itertools import compress
from operator import and_, getitem, not_, or_
from typing import Any

from blindrobot.planners.belief_bits import Bits, Cell, cells_of, size

_BLOCK = 4096  # sets to an index: more make each & slower, fewer make more indexes to ask
_SAMPLE = 300  # sets, by which to choose a square that divides them
_EARLIER = [(1 << place) - 1 for place in range(_BLOCK)]  # for each set, those before it
_DIGITS = [bytes(b"01"[byte >> bit & 1] for byte in range(256)) for bit in range(8)]


def _table(plane: bytes) -> list[int]:
    """Given one byte of each set: for each value of a byte, the column of sets that hold it."""
    table, backward = [(1 << len(plane)) - 1], plane[::-1]
    for digits in _DIGITS:
        column = int(backward.translate(digits), 2)
        table += [holders & column for holders in table] if column else [0] * len(table)
    return table


class Index:
    """For each byte of squares and each value of it, the column of sets that hold them all."""

    def __init__(self, sets: Sequence[Bits], floor: Bits) -> None:
        self._width = (floor.bit_length() + 7) // 8
        self.everyone = (1 << len(sets)) - 1
        rows = b"".join([bits.to_bytes(self._width, "little") for bits in sets])
        self._tables = [_table(rows[byte :: self._width]) for byte in range(self._width)]

    def column(self, cell: Cell) -> int:
        """The column of the sets that hold one square."""
        return self._tables[cell // 8][1 << cell % 8]

    def holders(self, bits: Bits) -> int:
        """The column of the sets that contain this one."""
        return reduce(and_, map(getitem, self._tables, bits.to_bytes(self._width, "little")))


def chosen(sets: Sequence[Bits], column: int) -> list[Bits]:
    """The sets whose bits are on in a column."""
    return list(compress(sets, map("1".__eq__, bin(column)[::-1])))


def blocks(sets: list[Any], tick: Callable[[], None], each: int = _BLOCK) -> Iterator[list[Any]]:
    """The sets a few thousand at a time, with a look at the clock before each block."""
    for first in range(0, len(sets), each):
        tick()
        yield sets[first : first + each]


def mostly_maximal(
    sets: Iterable[Bits], floor: Bits, tick: Callable[[], None], orders: int = 4
) -> list[Bits]:
    """Drop nearly all the sets that are inside another, in linear time.

    A set and its superset are usually alike, so they are usually near in sorted order. We compare
    only within blocks, in a few different orders. A set that slips through just costs some time.
    """
    kept = sorted(set(sets), reverse=True)  # in each order, a superset comes before its subsets
    for share in (1, 0.5, 0.75, 0.25)[:orders]:  # how much of the maze, from the bottom, to sort by
        if share < 1:
            lower_squares = (1 << int(floor.bit_length() * share)) - 1
            kept.sort(key=lower_squares.__and__, reverse=True)
        candidates = kept
        kept = [bits for block in blocks(candidates, tick) for bits in _maximal(block)]
        if len(candidates) <= _BLOCK or len(kept) > 0.8 * len(candidates):
            break
    return kept


def _maximal(block: list[Bits]) -> Iterator[Bits]:
    """The sets that no earlier one contains. Each & is done for the whole block by one map."""
    holders: Iterable[int] = _EARLIER
    for plane in _planes(block):
        holders = map(and_, holders, map(_table(plane).__getitem__, plane))
    return compress(block, map(not_, holders))


def _planes(block: list[Bits]) -> list[bytes]:
    """A byte of each set, then the next, and so on. Squares that all sets agree on are left out."""
    telling = reduce(or_, block) ^ reduce(and_, block)
    width = (max(block).bit_length() + 7) // 8
    rows = b"".join([bits.to_bytes(width, "little") for bits in block])
    planes = []
    for masks in _shelved(telling.to_bytes(width, "little")):
        plane = used = 0
        for byte, mask in masks:
            plane |= int.from_bytes(rows[byte::width].translate(_packing(mask, used)), "little")
            used += size(mask)
        planes.append(plane.to_bytes(len(block), "little"))
    return planes


def _shelved(masks: bytes) -> list[list[tuple[int, int]]]:
    """The masks, with their places, in groups that have at most 8 bits between them."""
    shelves: list[list[tuple[int, int]]] = []
    for byte, mask in enumerate(masks):
        for shelf in shelves:
            if size(mask) + sum(size(other) for _, other in shelf) <= 8:
                shelf.append((byte, mask))
                break
        else:
            shelves.append([(byte, mask)])
    return shelves


@cache
def _packing(mask: int, first: int) -> bytes:
    """A table for translate, which moves a mask's bits together, starting at a given bit."""
    places = [bit for bit in range(8) if mask >> bit & 1]
    return bytes(
        sum((value >> bit & 1) << new for new, bit in enumerate(places, first))
        for value in range(256)
    )


def mostly_minimal(sets: Iterable[Bits], floor: Bits, tick: Callable[[], None]) -> list[Bits]:
    """Drop most of the sets that have another inside them. They are few, so one order will do."""
    complements = (floor ^ bits for bits in sets)
    return [floor ^ bits for bits in mostly_maximal(complements, floor, tick, orders=1)]


def find_subset(
    inner: Sequence[Bits], outer: Sequence[Bits], floor: Bits, tick: Callable[[], None]
) -> tuple[Bits, Bits] | None:
    """An inner set and an outer set that contains it, if there are such. This one misses none."""
    smallest = min(map(size, inner), default=floor.bit_length() + 1)
    waiting = [(inner, [bits for bits in outer if size(bits) >= smallest])]
    while waiting:
        tick()
        inner, outer = waiting.pop()
        if min(len(inner), len(outer)) > _BLOCK and (square := _divider(inner, outer, floor)):
            # Outer sets that lack this square need meet only the inner sets that lack it too.
            waiting.append((inner, [bits for bits in outer if bits & square]))
            waiting.append((_lacking(inner, square), _lacking(outer, square)))
        elif meeting := _meeting(inner, outer, floor, tick):
            return meeting
    return None


def _lacking(sets: Sequence[Bits], square: Bits) -> list[Bits]:
    return [bits for bits in sets if not bits & square]


def _divider(inner: Sequence[Bits], outer: Sequence[Bits], floor: Bits) -> Bits:
    """The square that rules out most pairs in a sample, as a set. It is empty if none does."""
    some_inner = Index(inner[:: len(inner) // _SAMPLE + 1], floor)
    some_outer = Index(outer[:: len(outer) // _SAMPLE + 1], floor)

    def ruled_out(cell: Cell) -> int:
        return size(some_inner.column(cell)) * size(some_outer.everyone ^ some_outer.column(cell))

    best = max(cells_of(floor), key=ruled_out)
    return 1 << best if ruled_out(best) else 0


def _meeting(
    inner: Sequence[Bits], outer: Sequence[Bits], floor: Bits, tick: Callable[[], None]
) -> tuple[Bits, Bits] | None:
    """Look up each inner set in an index of each block of outer ones."""
    for block in blocks(sorted(outer), tick):
        holders, union = Index(block, floor).holders, reduce(or_, block)
        for batch in blocks([bits for bits in inner if bits | union == union], tick):
            for bits in filter(holders, batch):
                return bits, chosen(block, holders(bits))[0]
    return None
