"""Small tools for arrays of pixels."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from blindrobot.routes.problem import Mask, Point

Tones = NDArray[np.uint8]  # from 0 to 255, with the floor at the bright end

TOUCHING = np.ones((3, 3), bool)  # wall pixels that touch at a corner are one piece


def extents(pieces: NDArray[np.integer]) -> NDArray[np.integer]:
    """The longer side of each labelled piece's bounding box, with a 0 first for label 0."""
    boxes = ndimage.find_objects(pieces)
    return np.array([0] + [max(ys.stop - ys.start, xs.stop - xs.start) for ys, xs in boxes])


def areas(pieces: NDArray[np.integer], count: int) -> NDArray[np.integer]:
    """The relative area of each labelled piece, from a sample, with a 0 first for label 0."""
    sample = pieces.ravel()[:: pieces.size // 200_000 | 1]
    return np.bincount(sample[sample > 0], minlength=count + 1)


def run_length(mask: Mask, percentile: float = 50) -> int:
    """The median length of a straight run of the mask that ends within the picture, or 0.

    For the floor, that is the width of a corridor. For the walls, it is their thickness.
    """
    runs = []
    for lines in (mask, mask.T):
        rows, columns = np.nonzero(~lines[:: len(lines) // 100 + 1])
        gaps = np.diff(columns)[np.diff(rows) == 0] - 1
        runs.append(gaps[gaps > 0])
    lengths = np.concatenate(runs)
    return int(np.percentile(lengths, percentile)) if len(lengths) else 0


def spread(mask: Mask, length: int, axis: int) -> Mask:
    """The mask, smeared forward along an axis over this many pixels, its own included."""
    result, done = np.moveaxis(mask.copy(), axis, 0), 1
    while done < length:  # each pass doubles the smear
        step = min(done, length - done)
        result[step:] |= result[:-step]
        done += step
    return np.moveaxis(result, 0, axis)


def grow(mask: Mask, reach: int, axes: tuple[int, ...] = (0, 1)) -> Mask:
    """Every pixel within reach of the mask, across or down."""
    for axis in axes:
        padded = np.pad(mask, [(0, reach) if each == axis else (0, 0) for each in (0, 1)])
        mask = np.delete(spread(padded, 2 * reach + 1, axis), slice(reach), axis)
    return mask


def central_point(points: NDArray[np.integer]) -> Point:
    """Of some [y, x] rows, the one nearest to their mean."""
    y, x = points[((points - points.mean(axis=0)) ** 2).sum(axis=1).argmin()]
    return int(x), int(y)
