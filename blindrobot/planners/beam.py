"""Short plans, without proof: search backward from the end, keeping only the largest sets.

A backward set holds all the squares that the plan's last few moves bring to one square.
Once such a set holds the whole start state, those moves are a plan.
"""

from __future__ import annotations

import random
from array import array
from collections.abc import Iterator, Sequence

from blindrobot.planners.belief_bits import Bits, Move, cells_of, size
from blindrobot.planners.planning import Planning

_MEMORY = 100_000_000  # bytes, for one layer's candidates and again for the trail of choices
_PATIENCE = 20  # a beam ends after this many maze widths of moves with no larger set


def improve_with_beams(planning: Planning) -> Iterator[int]:
    """Shorten the best plan with ever wider beams, pausing after each layer to yield the width.

    A wider beam is not always luckier, so each width is tried in three ways.
    """
    chance = random.Random(0)
    most = max(_MEMORY // (planning.bits.length // 2 + 500), 4)  # four preimages to each set
    width = 2
    while not planning.proved:
        best = planning.best or []
        limit = max(min(width, most, _MEMORY // (4 * len(best))), 2)
        ends = _ends(planning, chance, most)
        yield from (width for _ in _beam(planning, ends, [], limit))
        if len(ends) > 1:  # the largest sets soon crowd round one end, which may be the wrong one
            quarter = (ends + ends)[chance.randrange(len(ends)) :][: len(ends) // 4 + 1]
            yield from (width for _ in _beam(planning, quarter, [], limit // 2))
        best = planning.best or []  # keep its last moves, and search again for the rest
        tail = best[len(best) - int(len(best) * chance.uniform(0.05, 0.6)) :]
        yield from (width for _ in _beam(planning, [_gathered_by(planning, tail)], tail, limit))
        # Narrow beams cost almost nothing, so skip through them; then go gently, for more tries.
        width = min(int(width * (3 if width < 50 else 1.6)), 10**9)
        yield width


def _ends(planning: Planning, chance: random.Random, most: int) -> list[Bits]:
    """Squares that a plan might end on, each as a set."""
    if planning.goal is not None:
        return [planning.bits.pack([planning.goal])]
    cells = cells_of(planning.bits.floor)
    return [1 << cell for cell in sorted(chance.sample(cells, min(len(cells), most)))]


def _gathered_by(planning: Planning, tail: Sequence[Move]) -> Bits:
    """The squares that the best plan's last moves bring to its end."""
    gathered = planning.bits.after(planning.start, planning.best or [])
    for move in reversed(tail):
        gathered = planning.bits.preimages([gathered])[move]
    return gathered


def _beam(
    planning: Planning, layer: list[Bits], tail: Sequence[Move], width: int
) -> Iterator[None]:
    """Look for moves that take the start state into a set of this layer; the tail does the rest."""
    start = planning.start
    trail: list[tuple[int, array[int]]] = []  # per depth: the layer's length, and who was kept
    largest, give_up_at = 0, 1
    while layer and len(trail) < give_up_at and len(trail) + len(tail) + 1 < planning.upper_bound:
        planning.tick()
        planning.explored += len(layer)
        origin = dict(zip(planning.bits.preimages(layer), range(4 * len(layer))))
        for bits in layer:
            origin.pop(bits, None)  # a set that we already had is no progress
        kept = sorted(origin, key=size, reverse=True)[:width]
        trail.append((len(layer), array("i", map(origin.__getitem__, kept))))
        layer = kept
        for index, bits in enumerate(layer[:1] if start == planning.bits.floor else layer):
            if bits & start == start:
                planning.offer([*_moves_along(trail, index), *tail])
                return
        if layer and size(layer[0]) > largest:  # a narrow beam can wander for ever without growing
            largest, give_up_at = size(layer[0]), len(trail) + _PATIENCE * planning.bits.stride
        yield


def _moves_along(trail: list[tuple[int, array[int]]], index: int) -> Iterator[Move]:
    """Follow a set of the last layer back to the first, which spells the plan forward."""
    for layer_length, origins in reversed(trail):
        move, index = divmod(origins[index], layer_length)
        yield move
