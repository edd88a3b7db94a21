"""Which pieces of ink are the maze's own walls, and not text, clip art, a frame or a desk."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw
from scipy import ndimage
from scipy.spatial import ConvexHull

from blindrobot.routes.pictures.masks import TOUCHING, areas, extents
from blindrobot.routes.problem import Mask

Points = NDArray[np.integer]  # rows of [y, x]


def maze_walls(floor: Mask) -> list[Mask]:
    """The long pieces of wall; and then the same, less one more piece that may be clip art."""
    pieces, sizes, edges, owners = _pieces(floor)
    long = sizes > sizes.max() / 4
    lengths = np.where(long, np.bincount(owners, minlength=len(long)), 0)
    apart = sorted(
        np.flatnonzero(long & ~_interlocked(edges, owners, lengths)), key=lambda i: -lengths[i]
    )
    choices = [long[pieces]]
    for kept in reversed(range(min(len(apart), 3))):
        long[apart[kept:]] = False
        choices.append(long[pieces])
    return choices


def surround(floor: Mask) -> Mask:
    """The ink that is all round the page: a frame, or a desk."""
    pieces, sizes, _, _ = _pieces(floor)
    return (sizes == 0)[pieces] & ~floor


def hull(mask: Mask) -> Mask:
    """What a rubber band round the mask would hold."""
    points, image = _row_ends(mask), Image.new("1", mask.shape[::-1])
    corners = points[ConvexHull(points, qhull_options="QJ").vertices]
    ImageDraw.Draw(image).polygon(corners[:, ::-1].ravel().tolist(), 1)
    return np.asarray(image)


def _pieces(floor: Mask) -> tuple[Points, Points, Points, Points]:
    """The labelled pieces of ink; their extents, or 0 off the page; and some edges, with labels."""
    pieces, count = ndimage.label(~floor, TOUCHING)
    sizes = extents(pieces)
    step = floor.size // 30_000 | 1  # a sample of where floor meets wall tells enough of the shapes
    at = np.concatenate(
        [each for way in (1, floor.shape[1]) for each in _edges(floor.ravel(), way, step)]
    )
    edges, owners = np.column_stack(np.divmod(at, floor.shape[1])), pieces.ravel()[at]
    # A frame is large, and has little edge for its size. Without such a piece, don't look.
    is_plain = step * np.bincount(owners, minlength=count + 1) < 20 * sizes
    is_large = sizes > sizes.max() / 12
    if is_large.sum() > 1 and sizes[is_plain].max(initial=0) > sizes.max() / 4:
        inner = np.bincount(owners[_on_the_page(floor, edges)], minlength=count + 1) > 0
        if (is_large & inner).any():
            sizes[is_large & ~inner] = 0
    return pieces, sizes, edges, owners


def _edges(floor: Mask, way: int, step: int) -> tuple[Points, Points]:
    """Where, in a flattened picture, a wall has floor this far after it, and this far before."""
    here, there = floor[:-way:step], floor[way::step]
    return np.flatnonzero(there > here) * step, np.flatnonzero(here > there) * step + way


def _depths(points: Points, corners: Points) -> NDArray[np.float64]:
    """How far inside the convex hull of the corners each point is. Outside, it is negative."""
    pixel = np.array([(0, 0), (0, 0.1), (0.1, 0)])  # so that a straight line has a hull too
    sides = ConvexHull((corners[:, None] + pixel).reshape(-1, 2)).equations
    return -(points @ sides[:, :2].T + sides[:, 2]).max(axis=1)


def _row_ends(mask: Mask) -> Points:
    """The first and last pixel of each row, which are enough to give the hull."""
    ys = np.flatnonzero(mask.any(axis=1))
    firsts, lasts = mask.argmax(axis=1), mask.shape[1] - 1 - mask[:, ::-1].argmax(axis=1)
    return np.concatenate([np.column_stack([ys, xs[ys]]) for xs in (firsts, lasts)])


def _on_the_page(floor: Mask, points: Points) -> Mask:
    """The page is the hull of the largest stretch of floor. A frame or a desk is all round it."""
    parts, count = ndimage.label(floor)
    page = _row_ends(parts == areas(parts, count)[1:].argmax() + 1)
    return _depths(points, page) > max(np.ptp(page, axis=0).min() / 40, 1)


def _interlocked(edges: Points, owners: Points, lengths: Points) -> Mask:
    """The piece with the most edge, any like it, and those that reach in among these."""
    long = lengths > 0
    maze = long & (lengths >= lengths.max() / 2)
    for _ in range(3):
        if (maze == long).all() or not maze[owners].any():
            break
        within = np.bincount(owners[_depths(edges, edges[maze[owners]]) > -1], minlength=len(long))
        maze |= long & (within >= lengths / 10)
    return maze
