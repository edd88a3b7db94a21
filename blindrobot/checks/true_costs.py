"""The true cost of any belief state, without building the graph of them.

Layer k holds the largest sets that k moves bring to a goal. A state's true cost is the first layer
with a set that contains it. maze1.maz has millions of belief states, but only 15 small layers.
"""

from __future__ import annotations

import math
from functools import cached_property

from blindrobot.planners.belief_bits import BitMaze, Bits, cells_of
from blindrobot.planners.subset_index import Index, blocks, mostly_maximal
from maze import Square

_MAX_SETS = 30_000
_MAX_LENGTH = 500  # bits to a set


def _untimed() -> None:
    pass


class TrueCosts:
    """Builds the layers for one maze and goal, as far as they fit, and looks states up in them."""

    def __init__(self, bits: BitMaze, goal: Square | None) -> None:
        self._floor = bits.floor
        self._known: dict[Bits, float | None] = {}
        self._layers: list[list[Bits]] = []
        goals = bits.floor if goal is None else bits.pack([goal])
        layer = [1 << cell for cell in cells_of(goals)]
        seen: set[Bits] = set()
        while layer and len(seen) + len(layer) <= _MAX_SETS and bits.length <= _MAX_LENGTH:
            self._layers.append(layer)
            seen.update(layer)
            fresh = set(bits.preimages(layer)) - seen if bits.floor not in seen else set()
            layer = mostly_maximal(fresh, bits.floor, _untimed)
        self._complete = not layer

    @cached_property
    def _indexes(self) -> list[tuple[int, Index]]:
        return [
            (k, Index(block, self._floor))
            for k, layer in enumerate(self._layers)
            for block in blocks(layer, _untimed)
        ]

    def of(self, state: Bits) -> float | None:
        """Infinite if no plan starts here, and None if it is beyond the layers that were built."""
        if state not in self._known:
            costs = (k for k, index in self._indexes if index.holders(state))
            self._known[state] = next(costs, math.inf if self._complete else None)
        return self._known[state]

    def __getstate__(self) -> dict[str, object]:
        """The indexes are far larger than the layers, so another process builds its own."""
        return {name: value for name, value in vars(self).items() if name != "_indexes"}
