"""Tell a pictured maze's inside from its margin, so that no route walks round the outside.

Slide a square, too wide for any corridor, in from the picture's edge. Whatever it can cover is
outside. That follows a concave outline closely, where a convex hull would not.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from blindrobot.routes.picture import TOUCHING, central_point, extents
from blindrobot.routes.problem import STEPS, Ground, Mask, NoRoute, Point, mask_of, shifted
from blindrobot.routes.search import breadth_first


@dataclass(frozen=True)
class Outline:
    rooms: NDArray[np.integer]  # labels each large, connected area of floor inside; 0 elsewhere
    doors: Mask  # where a room meets the outside
    corridor: int  # the typical width of one

    def openings(self) -> list[Point]:
        """The middle of each gap in the outer wall, in reading order."""
        largest = np.bincount(self.rooms[self.rooms > 0], minlength=1).argmax()  # not clip art
        doors = self.doors & (self.rooms == largest)
        # An arrow drawn in a gap splits it in two, so join doors that are very close.
        joined, count = ndimage.label(_grow(doors, self.corridor // 4), TOUCHING)
        points, labels = np.argwhere(doors), joined[doors]
        return [central_point(points[labels == label]) for label in range(1, count + 1)]


def outlines(floor: Mask) -> Iterator[Outline]:
    """Outlines of the maze, the tightest first. There are none if it has no outer wall."""
    walls = _long_walls(floor)
    corridor = corridor_width(~walls)
    reach, found = corridor + corridor // 4 + 1, 0  # half the side of the sliding square
    solid = 0.85 if _edge_to_edge(walls) else 0.6  # how much of an outer wall's rim must be wall
    while corridor and found < 3:
        inside = _inside(walls, reach)
        rim = inside & ~np.logical_and.reduce([shifted(inside, *step) for step in STEPS[:4]])
        hollow = np.count_nonzero(inside & floor) > np.count_nonzero(inside) / 8
        if hollow and walls[rim].mean() > solid:
            rooms, count = ndimage.label(inside & floor)
            sample = rooms.ravel()[:: rooms.size // 200_000 | 1]  # plenty for comparing areas
            areas = np.bincount(sample, minlength=count + 1)
            rooms *= (areas >= areas[1:].sum() / 50)[rooms]  # not mere nooks in the outer wall
            found += 1
            yield Outline(rooms, rim & (rooms > 0), corridor)
        elif hollow:
            return  # a wider square would only bridge more gaps
        if reach > min(floor.shape) / 4:
            return
        reach *= 2


def keep_inside(
    ground: Ground, candidates: Iterable[Outline], start: Point, goal: Point
) -> tuple[Ground, list[list[Point]]]:
    """Cut the ground down to the maze, and each end's way into it. Return those ways too."""
    enclosed = False
    for outline in candidates:
        enclosed = True
        ways = [_way_in(ground, outline, end) for end in (start, goal)]
        if not all(ways):
            continue
        (x1, y1), (x2, y2) = (way[-1] for way in ways)
        outside = sum(len(way) - 1 for way in ways)
        same_door = max(abs(x1 - x2), abs(y1 - y2)) <= outline.corridor
        if outline.rooms[y1, x1] == outline.rooms[y2, x2] and not (
            same_door and outside > 4 * outline.corridor
        ):
            porches = mask_of(ground.floor.shape, ways[0] + ways[1])
            porches = _grow(porches, 1) & ground.floor if ground.moves == 8 else porches
            return replace(ground, floor=(outline.rooms > 0) | porches), ways
    if enclosed and not _edge_to_edge(~ground.floor):
        raise NoRoute("nothing joins the points inside the maze (--anywhere allows its margin)")
    return ground, [[start], [goal]]


def _edge_to_edge(walls: Mask) -> bool:
    """If walls reach opposite edges, floor along an edge is more likely corridor than margin."""
    edges = [(lines[0], lines[-1]) for lines in (walls, walls.T)]
    framed = all(first.all() and last.all() for first, last in edges)
    return not framed and any(first.any() and last.any() for first, last in edges)


def _way_in(ground: Ground, outline: Outline, point: Point) -> list[Point]:
    """From a point in the margin to the nearest opening."""
    if outline.rooms[point[1], point[0]]:
        return [point]
    margin = ground.floor & ((outline.rooms == 0) | outline.doors)
    return breadth_first(replace(ground, floor=margin), point, outline.doors).path


def _long_walls(floor: Mask) -> Mask:
    """The walls, without text, clip art and any frame round the page."""
    pieces, _ = ndimage.label(~floor, TOUCHING)
    sizes = extents(pieces)
    long = sizes > sizes.max() / 4
    widest = sizes.argmax()
    if long.sum() > 1 and _is_frame(pieces == widest):
        long[widest] = False
    return long[pieces]


def _is_frame(piece: Mask) -> bool:
    """Whether this is an unbroken rectangle with nothing attached to it."""
    (box,) = ndimage.find_objects(piece.view(np.uint8))
    piece = piece[box]
    if not all(side.all() for side in (piece[0], piece[-1], piece[:, 0], piece[:, -1])):
        return False
    return any(not piece[hole].any() for hole in ndimage.find_objects((~piece).view(np.uint8)))


def corridor_width(floor: Mask) -> int:
    """The median length of a straight run of floor from wall to wall, or 0 if there is none."""
    runs = []
    for lines in (floor, floor.T):
        rows, columns = np.nonzero(~lines[:: len(lines) // 200 + 1])
        gaps = np.diff(columns)[np.diff(rows) == 0] - 1
        runs.append(gaps[gaps > 0])
    lengths = np.concatenate(runs)
    return int(np.median(lengths)) if len(lengths) else 0


def _inside(walls: Mask, reach: int) -> Mask:
    """What a square of side 2 * reach + 1 can't cover, when slid in from the edge."""
    pad = reach + 1
    places, _ = ndimage.label(~_grow(np.pad(walls, pad), reach))  # for the square's middle
    return ~_grow(places == places[0, 0], reach)[pad:-pad, pad:-pad]


def _grow(mask: Mask, reach: int) -> Mask:
    """Every pixel within reach of the mask, across or down."""
    return ndimage.maximum_filter(mask, size=2 * reach + 1, mode="constant")
