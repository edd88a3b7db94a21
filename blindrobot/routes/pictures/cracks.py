"""Close the cracks that a scan leaves: a gap far narrower than the corridors is no door."""

from __future__ import annotations

import numpy as np
from scipy import ndimage

from blindrobot.routes.pictures.masks import TOUCHING, grow, run_length, spread
from blindrobot.routes.pictures.maze_walls import surround
from blindrobot.routes.problem import Mask

_NARROWER = 5  # times narrower than the corridors


def find_cracks(floor: Mask) -> Mask | None:
    """The pixels that would close every crack, or None if there is none."""
    corridor, walls = run_length(floor, 30), ~floor  # a wide margin would swell the median
    if corridor < _NARROWER + 1:
        return None
    widest = min(corridor // _NARROWER, 2 * run_length(walls) + 1)
    cracks = np.zeros_like(floor)
    # Neatly where the wall is straight, and then where it slants and a gap is wider than it seems.
    for gap, reach in ((widest, 0), ((widest + 1) // 2, widest // 4 + 1)):
        bridges = _bridges(walls, gap, reach, 0) | _bridges(walls, gap, reach, 1)
        if bridges.any():
            _keep_dividers(bridges, walls, widest, cracks)
            walls = walls | cracks
    if cracks.any():  # a caption may nearly join the maze to a frame
        cracks &= ~grow(surround(floor), widest + 1)
    return cracks & floor if cracks.any() else None


def _bridges(walls: Mask, widest: int, reach: int, axis: int) -> Mask:
    """Gaps along one axis, whose two sides may be out of line by twice the reach."""
    gaps = _between(grow(walls, reach, (1 - axis,)), widest, axis)
    if not (reach and gaps.any()):
        return gaps
    bridges = grow(gaps, 1, (axis,))
    return bridges | _between(bridges | walls, reach, 1 - axis) & grow(bridges, reach, (1 - axis,))


def _keep_dividers(bridges: Mask, walls: Mask, widest: int, cracks: Mask) -> None:
    """Add to cracks each patch of bridge that parts the floor. Others only fill a corner."""
    patches, _ = ndimage.label(bridges, TOUCHING)
    for label, box in enumerate(ndimage.find_objects(patches), start=1):
        around = tuple(slice(max(s.start - widest - 2, 0), s.stop + widest + 2) for s in box)
        patch, floor = patches[around] == label, ~walls[around]
        if _ways_out(floor & ~patch) > _ways_out(floor):
            cracks[around] |= patch


def _between(mask: Mask, widest: int, axis: int) -> Mask:
    """The runs of at most this many pixels that have the mask at both ends."""
    padded = np.pad(mask, [(widest + 1,) * 2 if each == axis else (0, 0) for each in (0, 1)])
    clear = np.flip(~spread(padded, widest + 1, axis), axis)  # where a longer run ends
    longer = np.flip(spread(clear, widest + 1, axis), axis)
    return ~mask & ~np.take(longer, range(widest + 1, widest + 1 + mask.shape[axis]), axis)


def _ways_out(floor: Mask) -> int:
    """How many separate parts of some floor reach its edge."""
    parts, _ = ndimage.label(floor)
    return len({*parts[[0, -1]].flat, *parts[:, [0, -1]].flat} - {0})
