"""Tell a pictured maze's inside from its margin, so that no route walks round the outside.

Slide a square, too wide for any corridor, in from the picture's edge. Whatever it can cover is
outside. That follows a concave outline closely, where a convex hull would not.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from scipy.sparse import coo_matrix, csgraph
from scipy.spatial import KDTree

from blindrobot.routes.pictures.masks import areas, central_point, grow, run_length
from blindrobot.routes.pictures.maze_walls import maze_walls
from blindrobot.routes.problem import STEPS, Ground, Mask, NoRoute, Point, mask_of, shifted
from blindrobot.routes.search import MAX_FOR_DIAGONALS, breadth_first

_MOST_OPEN = 0.25  # of the rim of a zig-zag outer wall, with the notches beside its openings


@dataclass(frozen=True)
class Outline:
    """The inside of a maze, as against its margin, and the ways in."""

    rooms: NDArray[np.uint8]  # labels each large area of floor inside, from 1 for the largest
    doors: Mask  # where a room meets the outside
    corridor: int  # the typical width of one

    def openings(self) -> list[Point]:
        """The middle of each gap in the outer wall, in reading order."""
        points = np.column_stack(np.divmod(np.flatnonzero(self.doors), self.doors.shape[1]))
        points = points[self.rooms[tuple(points.T)] == 1]  # not those of clip art
        # An arrow drawn in a gap splits it in two, so join doors that are very close.
        close = KDTree(points).query_pairs(
            2 * (self.corridor // 4) + 1, np.inf, output_type="ndarray"
        )
        links = coo_matrix((np.ones(len(close)), close.T), (len(points),) * 2)
        count, labels = csgraph.connected_components(links, directed=False)
        return [central_point(points[labels == label]) for label in range(count)]


def find_outline(floor: Mask) -> Outline | None:
    """The maze's outline, or None if it has no outer wall."""
    choices = [_outline(floor, walls) for walls in maze_walls(floor)]
    if len(choices) == 1:
        return choices[0]
    # Only with just the maze's own walls are there two openings, and both as narrow as can be.
    fitting = [each for each in choices if each and len(each.openings()) == 2]
    return min(fitting, key=lambda each: each.doors.sum(), default=choices[0])


def _outline(floor: Mask, walls: Mask) -> Outline | None:
    corridor = run_length(~walls)
    reach = corridor + corridor // 4 + 1  # half the side of the sliding square
    solid = 0.85 if edge_to_edge(walls) else 0.6  # how much of an outer wall's rim must be wall
    while corridor:
        inside = _inside(walls, reach, grow)
        if corridor > 5 and walls.size < 10**7:  # a square's corner pokes into a slanting doorway
            inside |= _inside(walls, 7 * reach // 5, _grow_diamond)
        if np.count_nonzero(inside & floor) > np.count_nonzero(inside) / 8:  # it is hollow
            rim = inside & ~np.logical_and.reduce([shifted(inside, *step) for step in STEPS[:4]])
            is_solid = walls[rim].mean() > solid
            rooms = _rooms(inside, floor, rim, None if is_solid else corridor)
            return None if rooms is None else Outline(rooms, rim & (rooms > 0), corridor)
        if reach > min(floor.shape) / 4:
            break
        reach *= 2
    return None


def _rooms(inside: Mask, floor: Mask, rim: Mask, notch: int | None) -> NDArray[np.uint8] | None:
    """Label the large areas of floor. With a notch, the outer wall may zig-zag about that deeply.

    Then the result is None if much of the rim leads deeper in, for that is no outer wall at all.
    """
    parts, count = ndimage.label(inside & floor)
    sizes = areas(parts, count)
    if notch is not None:
        deep = ~grow(np.pad(~inside, 1, constant_values=True), max(3 * notch // 4, 1))[1:-1, 1:-1]
        leads_in = np.bincount(parts[deep & floor], minlength=count + 1) > 0
        if notch < 4 or not leads_in.any() or leads_in[parts[rim]].mean() > _MOST_OPEN:
            return None
        sizes[~leads_in] = 0
    large = [part for part in np.argsort(-sizes)[:50] if sizes[part] >= max(sizes.sum() / 50, 1)]
    labels = np.zeros(count + 1, np.uint8)  # mere nooks in the outer wall get none
    labels[large] = range(1, len(large) + 1)
    return labels[parts]


def keep_inside(
    ground: Ground, outline: Outline | None, start: Point, goal: Point
) -> tuple[Ground, list[list[Point]]]:
    """Cut the ground down to the maze, and each end's way into it. Return those ways too."""
    ways = [_way_in(ground, outline, end) for end in (start, goal)] if outline else []
    if outline and all(ways):
        (x1, y1), (x2, y2) = (way[-1] for way in ways)
        outside = sum(len(way) - 1 for way in ways)
        same_door = max(abs(x1 - x2), abs(y1 - y2)) <= outline.corridor
        if outline.rooms[y1, x1] == outline.rooms[y2, x2] and not (
            same_door and outside > 4 * outline.corridor
        ):
            porches = mask_of(ground.floor.shape, ways[0] + ways[1])
            porches = grow(porches, 1) & ground.floor if ground.moves == 8 else porches
            return replace(ground, floor=(outline.rooms > 0) | porches), ways
    if outline and not edge_to_edge(~ground.floor):
        advice = "--anywhere allows its margin; pale walls need a higher --threshold"
        raise NoRoute(f"nothing joins the points inside the maze ({advice})")
    return ground, [[start], [goal]]


def edge_to_edge(walls: Mask) -> bool:
    """If walls reach opposite edges, floor along an edge is more likely corridor than margin."""
    edges = [(lines[0], lines[-1]) for lines in (walls, walls.T)]
    framed = all(first.all() and last.all() for first, last in edges)
    return not framed and any(first.any() and last.any() for first, last in edges)


def _way_in(ground: Ground, outline: Outline, point: Point) -> list[Point]:
    """From a point in the margin to the nearest opening."""
    if outline.rooms[point[1], point[0]]:
        return [point]
    margin = ground.floor & ((outline.rooms == 0) | outline.doors)
    moves = ground.moves if margin.size <= MAX_FOR_DIAGONALS else 4
    return breadth_first(replace(ground, floor=margin, moves=moves), point, outline.doors).path


def _inside(walls: Mask, reach: int, widen: Callable[[Mask, int], Mask]) -> Mask:
    """What a shape can't cover, when slid in from the edge. widen draws it round each pixel."""
    pad = reach + 1
    places, _ = ndimage.label(~widen(np.pad(walls, pad), reach))  # for the shape's middle
    return ~widen(places == places[0, 0], reach)[pad:-pad, pad:-pad]


def _grow_diamond(mask: Mask, reach: int) -> Mask:
    return ndimage.distance_transform_cdt(~mask, "taxicab") <= reach
