"""Solve a pictured maze with no search at all.

A route between two openings cuts the walls into separate pieces. A dead end has the same piece
on both sides. So let each piece swallow the floor nearest to it, which closes its dead ends:
the corridor that matters is left as the seam between different pieces.
"""

from __future__ import annotations

import numpy as np
from scipy import ndimage

from blindrobot.routes.pictures.masks import TOUCHING, extents, run_length
from blindrobot.routes.problem import STEPS, Mask, Point, RouteGaveUp, mask_of


def solve_by_walls(
    floor: Mask, inside: Mask, ways_in: list[list[Point]]
) -> tuple[list[Point], Mask]:
    """A path along the seam from one way in to the other, and the corridor round it."""
    start, goal = (way[0] for way in ways_in)
    pieces, _ = ndimage.label(~floor, TOUCHING)
    width = max(run_length(floor), 1)

    def widened(mask: Mask, pixels: int) -> Mask:
        return ndimage.binary_dilation(mask, iterations=pixels, mask=inside)

    ends = mask_of(floor.shape, ways_in[0] + ways_in[1])
    # Drop specks such as text, unless a seam would then run into one and be cut.
    for speck in (2 * width, 0):
        kept = extents(pieces) > speck
        if kept.sum() > 1:
            seams = _seams(np.where(kept[pieces], pieces, 0)) & inside
            for slack in (width // 4 + 1, width):  # how far an end may lie from the seam
                parts, _ = ndimage.label(widened(seams, 1) | widened(ends, slack))
                joined = parts == parts[start[1], start[0]]
                if joined[goal[1], goal[0]] and (joined & seams).any():
                    path = _trace(joined, start, goal)
                    return path, widened(mask_of(floor.shape, path), width // 2 + 1)
    raise RouteGaveUp(
        "the walls method does not apply: it needs a route between two openings, "
        "with separate pieces of wall on its two sides"
    )


def _seams(pieces: np.ndarray) -> Mask:
    """The pixels where the nearest piece of wall changes."""
    ys, xs = ndimage.distance_transform_edt(
        pieces == 0, return_distances=False, return_indices=True
    )
    owner = pieces[ys, xs]
    return ndimage.maximum_filter(owner, 3) != ndimage.minimum_filter(owner, 3)


def _trace(corridor: Mask, start: Point, goal: Point) -> list[Point]:
    """Walk the corridor with no frontier: head straight for the goal, and go round each edge."""
    ys, xs = np.nonzero(corridor)
    free = set(zip(xs.tolist(), ys.tolist()))
    line = _straight_line(start, goal)
    progress = {point: index for index, point in enumerate(line)}
    walk = [start]
    while walk[-1] != goal:
        ahead = line[progress[walk[-1]] + 1]
        if ahead in free:
            walk.append(ahead)
            continue
        lap = _lap(free, walk[-1], ahead)
        best = max(range(len(lap)), key=lambda index: progress.get(lap[index], -1))
        walk += min(lap[: best + 1], lap[best:][::-1], key=len)[1:]
    return _without_loops(walk)


def _straight_line(start: Point, goal: Point) -> list[Point]:
    """Across and then down, whatever is in the way."""
    (x1, y1), (x2, y2) = start, goal
    across = [(x, y1) for x in range(x1, x2, 1 if x2 > x1 else -1)]
    return across + [(x2, y) for y in range(y1, y2, 1 if y2 > y1 else -1)] + [goal]


def _lap(free: set[Point], point: Point, obstacle: Point) -> list[Point]:
    """Once round an obstacle, with the left hand on it, back to the same point."""
    hand = first_hand = STEPS.index((obstacle[0] - point[0], obstacle[1] - point[1]))
    lap = [point]
    while True:
        (x, y), (side_x, side_y), (dx, dy) = lap[-1], STEPS[hand], STEPS[(hand + 1) % 4]
        if (x + dx, y + dy) not in free:
            hand = (hand + 1) % 4  # turn right
        else:
            lap.append((x + dx, y + dy))
            if (x + dx + side_x, y + dy + side_y) in free:  # turn left, round a corner
                lap.append((x + dx + side_x, y + dy + side_y))
                hand = (hand - 1) % 4
        if (lap[-1], hand) == (point, first_hand):
            return lap


def _without_loops(walk: list[Point]) -> list[Point]:
    """From each point, go on from whichever neighbour the walk visited last."""
    last_visit = {point: index for index, point in enumerate(walk)}
    path = [walk[0]]
    while path[-1] != walk[-1]:
        x, y = path[-1]
        path.append(walk[max(last_visit.get((x + dx, y + dy), -1) for dx, dy in STEPS[:4])])
    return path
