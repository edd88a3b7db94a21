"""Find a route through a maze picture or a terrain map: find_route("maze.png")."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import tee
from pathlib import Path

import numpy as np
from PIL import Image

from blindrobot.routes.outline import Outline, keep_inside, outlines
from blindrobot.routes.picture import Picture, read_picture
from blindrobot.routes.problem import (
    Ground,
    Mask,
    NoRoute,
    Point,
    RouteGaveUp,
)
from blindrobot.routes.search import Method, Search
from blindrobot.routes.terrain import read_map
from blindrobot.routes.wall_pieces import solve_by_walls

__all__ = ["NoRoute", "Route", "RouteGaveUp", "find_route"]

_SNAP = 3  # a point this many pixels into a wall is taken for a near miss


@dataclass
class Route:
    method: str
    shortest: bool  # whether the method guarantees it
    threshold: int | None  # for a picture
    notes: list[str]
    # For drawing:
    ground: Ground = field(repr=False)
    search: Search = field(repr=False)
    image: Image.Image | None = field(default=None, repr=False)
    corridor: Mask | None = field(default=None, repr=False)

    @property
    def path(self) -> list[Point]:
        """The points of the route, both ends included."""
        return self.search.path

    @property
    def cost(self) -> float:
        diagonals = sum(a[0] != b[0] and a[1] != b[1] for a, b in zip(self.path, self.path[1:]))
        straights = len(self.path) - 1 - diagonals
        return straights + diagonals * math.sqrt(2) if diagonals else straights

    @property
    def explored(self) -> int:
        return len(self.search.explored)

    def __str__(self) -> str:
        cost = f"{self.cost:.6f}".rstrip("0").rstrip(".")
        (x1, y1), (x2, y2) = self.path[0], self.path[-1]
        lines = [
            f"From {x1},{y1} to {x2},{y2}: {len(self.path) - 1:,} steps, cost {cost}"
            + (", a shortest route." if self.shortest else "."),
            f"{self.method} explored {self.explored:,} points."
            + ("" if self.threshold is None else f" The threshold was {self.threshold}."),
        ]
        return "\n".join(lines + self.notes)


def find_route(
    path: str | Path,
    start: Point | None = None,
    goal: Point | None = None,
    *,
    method: str | None = None,
    heuristic: str | None = None,
    weight: float = 1,
    moves: int | None = None,
    cut_corners: bool = False,
    threshold: int | None = None,
    invert: bool = False,
    anywhere: bool = False,
) -> Route:
    """The options are those of blindrobot route. Raises NoRoute, RouteGaveUp or ValueError."""
    is_map = Path(path).suffix.lower() == ".map"
    way = Method.choose(method, heuristic, weight, moves, is_map)
    if not is_map:
        picture = read_picture(path, threshold, invert)
        return _through_picture(picture, start, goal, way, cut_corners, anywhere)
    if threshold is not None or invert or way.name == "walls":
        raise ValueError("--threshold, --invert and --method walls do not apply to a map")
    floor, water = read_map(path)
    ground, notes = Ground(floor, way.moves, 0 if cut_corners else 2, water), way.caveats
    start, goal = (_on_floor(floor, end, None, notes) for end in _ends(None, iter(()), start, goal))
    return Route(way.name, not way.caveats, None, notes, ground, way.search(ground, start, goal))


def _through_picture(
    picture: Picture,
    start: Point | None,
    goal: Point | None,
    way: Method,
    cut_corners: bool,
    anywhere: bool,
) -> Route:
    """Find the ends, keep the ground to the maze's inside, and search it."""
    floor, notes, corridor = picture.floor, list[str](), None
    # Even when cutting corners, don't squeeze between the pixels of a thin, slanting wall.
    ground = Ground(floor, way.moves, 1 if cut_corners else 2)
    for_ends, for_route = tee(outlines(floor))  # each outline is worked out once, if it is needed
    ends = _ends(picture, for_ends, start, goal)
    start, goal = (_on_floor(floor, end, picture, notes) for end in ends)
    ways_in = [[start], [goal]]
    if not anywhere:
        ground, ways_in = keep_inside(ground, for_route, start, goal)
        if ground.floor is floor:
            notes.append("No outer wall was found, so the route may use the whole picture.")
        if outside := sum(len(each) - 1 for each in ways_in):
            notes.append(f"{outside:,} of the steps lie in the margin, on the way to an opening.")
    if way.name == "walls":
        seam, corridor = solve_by_walls(floor, ground.floor, ways_in)
        search = Search(seam, np.zeros(0, int))
    else:
        search = way.search(ground, start, goal)
    summary = (way.name, not way.caveats, picture.threshold, notes + way.caveats)
    return Route(*summary, ground, search, picture.image, corridor)


def _ends(
    picture: Picture | None, candidates: Iterator[Outline], start: Point | None, goal: Point | None
) -> list[Point]:
    """The points given, or else the picture's two marks, or else its two openings."""
    if start is not None and goal is not None:
        return [start, goal]
    if picture is None or start is not None or goal is not None:
        raise ValueError("give both --from X,Y and --to X,Y")
    if len(picture.marks) == 2:
        return picture.marks
    openings = next((outline.openings() for outline in candidates), [])
    if len(openings) != 2:
        raise ValueError(
            f"can't tell the ends (openings: {len(openings)}, coloured marks: "
            f"{len(picture.marks)}); give --from X,Y and --to X,Y"
        )
    return openings


def _on_floor(floor: Mask, point: Point, picture: Picture | None, notes: list[str]) -> Point:
    """The point, moved out of a wall if it is a near miss. A move is added to the notes."""
    (x, y), (height, width) = point, floor.shape
    if not (0 <= x < width and 0 <= y < height):
        what = "picture" if picture else "map"
        raise ValueError(f"{x},{y} is outside the {what}, which is {width} by {height}")
    if floor[y, x]:
        return (x, y)
    if picture is None:
        raise ValueError(f"{x},{y} is in a wall: that terrain is not passable")
    top, left = max(y - _SNAP, 0), max(x - _SNAP, 0)
    near = np.argwhere(floor[top : y + _SNAP + 1, left : x + _SNAP + 1]) + [top, left]
    if not len(near):
        raise ValueError(
            f"{x},{y} is deep in a wall; if the walls are the light part, add --invert"
        )
    new_y, new_x = min(near.tolist(), key=lambda each: math.dist(each, (y, x)))
    notes.append(f"{x},{y} is just inside a wall, so {new_x},{new_y} was used.")
    return (new_x, new_y)
