"""Choose a picture's two ends: its marks, or else its openings."""

from __future__ import annotations

import math

import numpy as np

from blindrobot.routes.pictures.marks import prominent
from blindrobot.routes.pictures.outline import Outline
from blindrobot.routes.pictures.picture import Picture
from blindrobot.routes.problem import Mask, Point

_SNAP = 3  # a point this many pixels into a wall is taken for a near miss
_AT_AN_OPENING = 2  # corridor widths


class Unclear(ValueError):
    """The picture, as it was read, doesn't give two ends on the floor."""


def find_ends(picture: Picture, outline: Outline | None) -> list[Point]:
    openings = outline.openings() if outline else []
    areas = _on_the_maze(picture.mark_areas, outline, openings) if outline else picture.mark_areas
    marks = prominent(areas)
    if len(marks) == 2:
        return marks
    if len(openings) != 2:
        found = f"openings: {len(openings)}, coloured marks: {len(marks)}"
        raise Unclear(f"can't tell the ends ({found}); give --from X,Y and --to X,Y")
    return openings


def _on_the_maze(
    marks: dict[Point, int], outline: Outline, openings: list[Point]
) -> dict[Point, int]:
    """The marks in the maze, and at each opening the nearest. Any others are a logo, or art."""
    kept = {(x, y) for x, y in marks if outline.rooms[y, x]}
    if marks and len(prominent({point: marks[point] for point in kept})) < 2:
        for opening in openings:
            # A mark's own size counts, since an arrow's middle is well behind its point.
            gaps = [(math.dist(each, opening) - math.sqrt(marks[each]) / 2, each) for each in marks]
            gap, nearest = min(gaps)
            if gap <= _AT_AN_OPENING * outline.corridor + _SNAP:
                kept.add(nearest)
    return {point: area for point, area in marks.items() if point in kept}


def off_the_wall(floor: Mask, point: Point, notes: list[str]) -> Point:
    """The point, moved out of a wall if it is a near miss. A move is added to the notes."""
    x, y = point
    if floor[y, x]:
        return (x, y)
    top, left = max(y - _SNAP, 0), max(x - _SNAP, 0)
    near = np.argwhere(floor[top : y + _SNAP + 1, left : x + _SNAP + 1]) + [top, left]
    if not len(near):
        raise Unclear(f"{x},{y} is deep in a wall; if the walls are the light part, add --invert")
    new_y, new_x = min(near.tolist(), key=lambda each: math.dist(each, (y, x)))
    notes.append(f"{x},{y} is just inside a wall, so {new_x},{new_y} was used.")
    return (new_x, new_y)
