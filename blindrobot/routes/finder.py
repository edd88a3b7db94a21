"""Find a route through a maze picture or a terrain map: find_route("maze.png")."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from blindrobot.routes.drawing import save_reading
from blindrobot.routes.pictures.ends import Unclear, find_ends, off_the_wall
from blindrobot.routes.pictures.marks import clear_marks
from blindrobot.routes.pictures.outline import keep_inside
from blindrobot.routes.pictures.picture import Picture, read_picture
from blindrobot.routes.pictures.reading import Reading, readings
from blindrobot.routes.pictures.wall_pieces import solve_by_walls
from blindrobot.routes.problem import Ground, Mask, NoRoute, Point, RouteGaveUp
from blindrobot.routes.route import Route
from blindrobot.routes.search import Method, Search
from blindrobot.routes.terrain import read_map
from maze import find_file

__all__ = ["NoRoute", "Route", "RouteGaveUp", "find_route"]

_LOOK = "--show-walls FILE draws how the picture was read"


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
    keep_cracks: bool = False,
    show_walls: str | Path | None = None,
) -> Route:
    """The options are those of blindrobot route. Raises NoRoute, RouteGaveUp or ValueError."""
    path = find_file(path)
    is_map = path.suffix.lower() == ".map"
    way = Method.choose(method, heuristic, weight, moves, is_map)
    ends = [(x, y) for x, y in filter(None, (start, goal))]
    if len(ends) == 1 or (is_map and not ends):
        raise ValueError("give both --from X,Y and --to X,Y")
    if not is_map:
        picture = read_picture(path, threshold, invert, way.check_size)
        _check_within(picture.floor, ends, "picture")
        if ends:
            clear_marks(picture.image, picture.floor, under=ends)
        return _Attempts(ends, way, cut_corners, anywhere).best(picture, keep_cracks, show_walls)
    if threshold is not None or invert or keep_cracks or show_walls or way.name == "walls":
        raise ValueError("the options for pictures, and --method walls, do not apply to a map")
    return _across_map(path, ends, way, cut_corners)


def _across_map(path: str | Path, ends: list[Point], way: Method, cut_corners: bool) -> Route:
    floor, water = read_map(path)
    way.check_size(floor.size)
    _check_within(floor, ends, "map")
    for x, y in ends:
        if not floor[y, x]:
            raise ValueError(f"{x},{y} is in a wall: that terrain is not passable")
    ground = Ground(floor, way.moves, 0 if cut_corners else 2, water)
    return Route(way.name, not way.caveats, None, way.caveats, ground, way.search(ground, *ends))


def _check_within(floor: Mask, points: list[Point], what: str) -> None:
    height, width = floor.shape
    for x, y in points:
        if not (0 <= x < width and 0 <= y < height):
            raise ValueError(f"{x},{y} is outside the {what}, which is {width} by {height}")


@dataclass
class _Attempts:
    """What was asked for, to be tried on each reading of a picture."""

    ends: list[Point]  # empty if they are to be found
    way: Method
    cut_corners: bool
    anywhere: bool

    def best(self, picture: Picture, keep_cracks: bool, show_walls: str | Path | None) -> Route:
        """The route in the first reading that has one. Otherwise, why the first had none."""
        failures: list[tuple[Exception, Reading]] = []
        for reading in readings(picture, keep_cracks):
            try:
                route = self._through(reading)
            except (NoRoute, RouteGaveUp, Unclear) as why:
                failures.append((why, reading))
            else:
                save_reading(reading, show_walls)
                return route
        failure, reading = failures[0]
        save_reading(reading, show_walls)
        notes = [f"{failure}.", *reading.notes()]
        if isinstance(failure, NoRoute) and (doubts := reading.missing(None)):
            raise RouteGaveUp(" ".join([*notes, f"Doubtful: {doubts[0]}.", _LOOK]))
        raise type(failure)(" ".join([*notes, _LOOK]))

    def _through(self, reading: Reading) -> Route:
        """Find the ends, keep the ground to the maze's inside, and search it."""
        picture, floor, way = reading.picture, reading.floor, self.way
        notes: list[str] = []
        reading.ends = self.ends or find_ends(picture, reading.outline)
        start, goal = reading.ends = [off_the_wall(floor, end, notes) for end in reading.ends]
        # Even when cutting corners, don't squeeze between the pixels of a thin, slanting wall.
        ground, ways_in = Ground(floor, way.moves, 1 if self.cut_corners else 2), [[start], [goal]]
        if self.anywhere:
            reading.outline = None
        else:
            ground, ways_in = keep_inside(ground, reading.outline, start, goal)
            if ground.floor is floor:
                reading.outline = None
                notes.append("No outer wall was found, so the route may use the whole picture.")
            if outside := sum(len(each) - 1 for each in ways_in):
                notes.append(
                    f"{outside:,} of the steps lie in the margin, on the way to an opening."
                )
        corridor = None
        if way.name == "walls":
            seam, corridor = solve_by_walls(floor, ground.floor, ways_in)
            search = Search(seam, np.zeros(0, int))
        else:
            search = way.search(ground, start, goal)
        doubts = reading.doubts(search.path, self.anywhere, not self.ends) + reading.missing(ground)
        notes += reading.notes() + way.caveats
        if doubts:
            notes.append(f"Doubtful: {'; '.join(doubts)}. {_LOOK}.")
        summary = (way.name, not (way.caveats or doubts), picture.threshold, notes)
        return Route(*summary, ground, search, picture.image, corridor, bool(doubts))
