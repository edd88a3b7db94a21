"""Short plans, without proof: search backward from the end, keeping only the best sets.

A backward set holds all the squares that the plan's last few moves bring to one square.
Once such a set holds the whole start state, those moves are a plan.
"""

from __future__ import annotations

import random
from array import array
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice

from blindrobot.planners.belief_bits import BitMaze, Bits, Move, cells_of, size
from blindrobot.planners.planning import Planning

_MEMORY = 100_000_000  # bytes, for one layer's candidates and again for the trail of choices
_PATIENCE = 20  # a beam ends after this many maze widths of moves with no larger set
_NARROW, _SMALL = 20, 250  # a width, and a number of floor squares
_TRIES = 6  # of each kind of beam, at a width that is worth care
_SLACK = 0.03  # a beam this share of a plan behind the best one's pace rarely catches up

Score = Callable[[Bits], int]


def improve_with_beams(planning: Planning) -> Iterator[int]:
    """Shorten the best plan with ever wider beams, pausing after each layer to yield the width.

    Luck counts for as much as width, so each width is tried several times.
    """
    chance, scores = random.Random(0), _scores(planning.bits)
    most = max(_MEMORY // (planning.bits.length // 2 + 500), 4)  # four preimages to each set
    width = 2

    def beam(layer: list[Bits], tail: Sequence[Move], limit: int) -> Iterator[int]:
        score = chance.choice(scores) if _is_worth_care(planning, width) else size
        return (width for _ in _beam(planning, layer, tail, max(limit, 2), score))

    while not planning.proved:
        limit = min(width, most, _MEMORY // (4 * len(planning.best or [])))
        ends, careful = _ends(planning, chance, most), _is_worth_care(planning, width)
        yield from beam(ends, [], limit // 2 if careful else limit)
        # The largest sets soon crowd round one end, which may be the wrong one. So try others.
        for _ in range(min(len(ends) - 1, _TRIES if careful else 1)):
            yield from beam(chance.sample(ends, min(len(ends) // 4 + 1, 20)), [], limit // 2)
        for _ in range(_TRIES if careful else 1):
            best = planning.best or []  # keep its last moves, and search again for the rest
            tail = best[len(best) - int(len(best) * chance.uniform(0.05, 0.6)) :]
            yield from beam([next(islice(_gathered(planning), len(tail), None))], tail, limit)
        # Narrow beams cost almost nothing, so skip through them; then go gently, for more tries.
        width = min(int(width * (3 if width < 50 else 1.6)), 10**9)
        yield width


def _is_worth_care(planning: Planning, width: int) -> bool:
    """Narrow beams are only a first look. In a small maze, plain ones do as well, and sooner."""
    return width > _NARROW and size(planning.bits.floor) > _SMALL


def _scores(bits: BitMaze) -> list[Score]:
    """Ways to rank a set. A thin, wide one soon fills in, so squares near it count too."""
    floor, up = bits.floor, bits.stride

    def along_the_floor(squares: Bits) -> int:
        near = squares | squares << 1 & floor
        near |= near << up & floor
        near |= near >> 1 & floor
        return size(squares) + 2 * size(near | near >> up & floor)

    def through_walls(squares: Bits, first: int = 1, second: int = up) -> int:
        near = squares | squares << first
        near |= near << second
        near |= near << 2
        return size(squares) + size(near | near << 2 * up)

    has_rooms = floor & floor << 1 & floor << up & floor << up + 1
    if not has_rooms:  # among corridors, near through a wall is far
        return [size, size, along_the_floor]
    return [along_the_floor, through_walls, partial(through_walls, first=up + 1, second=up - 1)]


def _ends(planning: Planning, chance: random.Random, most: int) -> list[Bits]:
    """Squares that a plan might end on, each as a set."""
    if planning.goal is not None:
        return [planning.bits.pack([planning.goal])]
    cells = cells_of(planning.bits.floor, planning.tick)
    return [1 << cell for cell in sorted(chance.sample(cells, min(len(cells), most)))]


def _gathered(planning: Planning) -> Iterator[Bits]:
    """The squares that the best plan's last 0, 1, 2... moves bring to its end."""
    gathered = 1 << planning.end_of(best := planning.best or [])
    for move in reversed(best):
        planning.tick()
        yield gathered
        gathered = planning.bits.preimages([gathered])[move]


def _pace(planning: Planning) -> list[int]:
    """The size that a beam should have reached at each depth. Early on it is too soon to tell."""
    sizes = [*map(size, _gathered(planning))]
    pace = [0] * int(_SLACK * len(sizes) + 1) + sizes
    return [0] * (len(sizes) // 4) + pace[len(sizes) // 4 : len(sizes)]


def _beam(
    planning: Planning, layer: list[Bits], tail: Sequence[Move], width: int, score: Score
) -> Iterator[None]:
    """Look for moves that take the start state into a set of this layer; the tail does the rest."""
    start = planning.start
    trail: list[tuple[int, array[int]]] = []  # per depth: the layer's length, and who was kept
    largest, give_up_at = 0, 1
    pace = iter(_pace(planning)[len(tail) + 1 :] if _is_worth_care(planning, width) else ())
    while layer and len(trail) < give_up_at and len(trail) + len(tail) + 1 < planning.upper_bound:
        planning.tick()
        planning.explored += len(layer)
        origin = dict(zip(planning.bits.preimages(layer), range(4 * len(layer))))
        for bits in layer:
            origin.pop(bits, None)  # a set that we already had is no progress
        kept = sorted(origin, key=score, reverse=True)[:width]
        trail.append((len(layer), array("i", map(origin.__getitem__, kept))))
        layer = kept
        for index, bits in enumerate(layer[:1] if start == planning.bits.floor else layer):
            if bits & start == start:
                planning.offer([*_moves_along(trail, index), *tail])
                return
        if layer and size(layer[0]) > largest:  # a narrow beam can wander for ever without growing
            largest, give_up_at = size(layer[0]), len(trail) + _PATIENCE * planning.bits.stride
        if largest < next(pace, 0):
            return
        yield


def _moves_along(trail: list[tuple[int, array[int]]], index: int) -> Iterator[Move]:
    """Follow a set of the last layer back to the first, which spells the plan forward."""
    for layer_length, origins in reversed(trail):
        move, index = divmod(origins[index], layer_length)
        yield move
