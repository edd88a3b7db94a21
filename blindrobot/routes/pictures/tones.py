"""Tell ink from paper, in uneven light and on ruled paper."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from blindrobot.routes.pictures.masks import TOUCHING, Tones, areas, extents, grow, run_length
from blindrobot.routes.problem import Mask

# Shares of the brightest paper's tone.
_DIM = 0.85  # darker paper needs evening out
_DEEP = 0.3  # darker paper is brightened no more than this is, or its noise would become walls
_NOISE = 3  # tones that differ by no more than this are one
_LINE = 190  # after evening, a darker pixel is plainly part of a line


def histogram(tones: Tones) -> NDArray[np.float64]:
    return np.array(Image.fromarray(tones).histogram(), float)


def otsu(counts: NDArray[np.float64]) -> int:
    """The threshold that best separates dark from light (Otsu's method)."""
    dark, dark_sum = np.cumsum(counts), np.cumsum(counts * np.arange(len(counts)))
    light = dark[-1] - dark
    apart = (dark_sum[-1] * dark - dark_sum * dark[-1]) ** 2 / np.maximum(dark * light, 1)
    best = np.flatnonzero(apart >= 0.999 * apart.max())  # a clean picture has a wide choice
    return int(best[0] + best[-1]) // 2 + 1


def even_light(tones: Tones) -> Tones:
    """Divide each pixel by the paper's brightness there. An evenly lit picture is returned as is.

    The paper is what is left when everything dark and narrower than a window is painted over.
    """
    thickness = run_length(tones < otsu(histogram(tones)))
    window, step = max(4 * thickness, max(tones.shape) // 20, 9) | 1, max(tones.shape) // 200 + 1
    rough = ndimage.grey_closing(tones[::step, ::step], window // step | 1)
    brightest = float(np.percentile(rough, 98))
    if np.mean(rough < _DIM * brightest) < 0.005:
        return tones
    paper = ndimage.grey_closing(tones, window)
    below_paper = (paper - tones).astype(np.uint16)  # times 255, it would overflow a byte
    darkening = below_paper * 255 // np.maximum(paper, int(_DEEP * brightest) + 1)
    evened = (255 - darkening).astype(np.uint8)
    solid = _solid(tones, paper, evened < _LINE, brightest)
    if np.count_nonzero(solid) > 0.98 * np.count_nonzero(paper < _DIM * brightest):
        return tones
    evened[solid] = tones[solid].astype(np.uint16) * 255 // int(brightest)
    return evened


def _solid(tones: Tones, paper: Tones, lines: Mask, brightest: float) -> Mask:
    """The wide, dark areas that are wall: lines join on to them, but none runs through them.

    A shadow has lines in it, and nothing joins on to a desk.
    """
    if not lines.any():
        return np.ones_like(lines)
    ink = float(np.median(tones[lines]))
    dark, count = ndimage.label(paper < ink + (brightest - ink) / 4)
    is_plain = areas(np.where(lines, dark, 0), count) <= areas(dark, count) / 500
    is_plain[0] = False
    solid = is_plain[dark]
    pieces, count = ndimage.label(lines, TOUCHING)
    sizes = areas(pieces, count)
    joins = grow(solid, 2) & (sizes > sizes.sum() / 50)[pieces]  # not by specks along its edge
    _, places = ndimage.label(joins, TOUCHING)
    if places > 3 and sizes[np.unique(pieces[joins])].sum() > sizes.sum() / 4:
        return solid
    return np.zeros_like(solid)


def deep_shadow(tones: Tones, floor: Mask) -> Mask:
    """Where a shadow may have been read as wall, or a wall been lost in a shadow's hard edge."""
    if floor.all():
        return ~floor
    darkest, ink = np.percentile(tones[~floor], [1, 50])
    paper = np.percentile(tones[::9], 98)
    like_ink = max(2 * ink, ink + paper / 6)  # in a shadow this dark, lit ink does not stand out
    corridor = run_length(floor, 30)
    reach = max(run_length(~floor, 30), corridor // 4, 2)
    dark = np.where(floor, tones < like_ink, tones > darkest + _NOISE)  # unlike a solid wall
    patches, _ = ndimage.label(grow(~grow(~dark, reach), reach))  # less any mere line
    shadow = (extents(patches) > 3 * corridor)[patches]  # a mark is smaller
    thick = ~grow(floor, reach)
    return shadow & (grow(thick, reach) | grow(tones > (like_ink + paper) / 2, 3))


def choose_threshold(tones: Tones) -> tuple[int, bool]:
    """The tone below which a pixel is wall, and whether a faint ruling had to be set aside."""
    counts = histogram(tones)
    low, high = _three_ways(counts)
    middle = tones[tuple(slice(max(side // 2 - 250, 0), side // 2 + 250) for side in tones.shape)]
    # The soft edge of a wall is a middle tone too, but it lies right beside the wall.
    faint = (middle < high) & ~grow(middle < low, 2)
    if (
        faint.sum() > (middle < low).sum() / 10
        and 4 * _chopped(tones >= low) < _chopped(tones >= high) > 0.25
    ):
        return low, True
    return otsu(counts), False


def _three_ways(counts: NDArray[np.float64]) -> tuple[int, int]:
    """Otsu's method with two thresholds: for ink, for anything fainter, and for paper."""
    number, total = (np.cumsum([0, *each]) for each in (counts, counts * np.arange(256)))
    between = (total - total[:, None]) ** 2 / np.maximum(number - number[:, None], 1)  # [from, to]
    apart = np.triu(between[0][:, None] + between + between[:, -1], 1)
    lows, highs = np.nonzero(apart >= (1 - 1e-6) * apart.max())
    return int(np.median(lows)), int(np.median(highs))


def _chopped(floor: Mask) -> float:
    """The share of the floor that is in small, closed cells. A ruling makes it large."""
    sizes = areas(*ndimage.label(floor))
    return float(sizes[sizes < sizes.sum() / 12].sum() / max(sizes.sum(), 1))
