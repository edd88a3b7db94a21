"""One way of reading a picture: its floor, outline and ends, and the doubts about a route in it."""

from __future__ import annotations

from collections.abc import Iterator
from math import dist, inf

import numpy as np
from PIL import Image
from scipy import ndimage

from blindrobot.routes.pictures.cracks import find_cracks
from blindrobot.routes.pictures.masks import TOUCHING, grow, run_length
from blindrobot.routes.pictures.maze_walls import hull
from blindrobot.routes.pictures.outline import edge_to_edge, find_outline
from blindrobot.routes.pictures.picture import Picture
from blindrobot.routes.problem import STEPS, Ground, Mask, Point, mask_of
from blindrobot.routes.search import breadth_first

_MOST_DOORWAY = 5  # corridor widths, in all the openings together
_COLOURS = np.array([(20, 20, 20), (255, 255, 255), (175, 205, 235), (255, 140, 0)], np.uint8)


class Reading:
    """A picture with some of its cracks closed, and the outline and ends that follow from that."""

    def __init__(
        self, picture: Picture, cracks: Mask | None, left_open: Mask | None = None
    ) -> None:
        self.picture, self.cracks, self._left_open = picture, cracks, left_open
        self.floor = picture.floor if cracks is None else picture.floor & ~cracks
        self.ends: list[Point] = []
        self.outline = find_outline(self.floor)
        self.corridor = run_length(self.floor, 30)  # a wide margin would swell the median

    def notes(self) -> list[str]:
        """What was done to the picture."""
        if self.cracks is None:
            return [*self.picture.notes]
        ys, xs = np.nonzero(self.cracks)
        patches = ndimage.label(self.cracks, TOUCHING)[0]
        in_maze = grow(self.outline.rooms > 0, 2)[ys, xs] if self.outline else slice(None)
        count = len(np.unique(patches[ys, xs][in_maze]))  # not the gaps in a caption's letters
        if count == 0:
            return [*self.picture.notes]
        closed = "1 crack" if count == 1 else f"{count:,} cracks"
        note = f"Closed {closed} in the walls; --keep-cracks leaves them open."
        return [*self.picture.notes, note]

    def missing(self, ground: Ground | None) -> list[str]:
        """Reasons to think that part of the maze was not seen. With no route, give no ground."""
        rooms = self.outline.rooms > 0 if self.outline else self.floor
        for y, x in np.argwhere(grow(rooms, self.corridor) & self.picture.shadow)[:1]:
            return [f"the dark area at {x},{y} may be a shadow that hides part of the maze"]
        if self.outline is None:
            return []
        if self.outline.doors.sum() > _MOST_DOORWAY * self.corridor:
            return ["much of the outer wall is missing, so other walls may be too"]
        for x, y in self.outline.openings():
            if self._fades(x, y) and (x, y) not in self.picture.mark_areas:
                return [f"the gap at {x},{y} may be a wall that fades (try a higher --threshold)"]
        ends = mask_of(rooms.shape, self.ends)
        if ground and rooms[ends].all():
            return []
        # Short walls are taken for text, so the outline can leave out a corner of the maze.
        ours = _steps(ground.floor, *self.ends) if ground else inf
        maze = rooms | ends | (grow(rooms, self.corridor + 1) & ~self.floor)
        if _steps(self.floor & hull(maze), *self.ends) < 0.98 * ours:
            return ["there is a short cut through what was taken for the margin"]
        return []

    def doubts(self, path: list[Point], anywhere: bool, ends_found: bool) -> list[str]:
        """Reasons to think that a route is right only for the picture as it was misread."""
        corridor = self.corridor
        # An arrow or a letter often stands in a doorway.
        xs, ys = np.array(path[2 * corridor : len(path) - 2 * corridor], int).reshape(-1, 2).T
        # A maze drawn to the very edges needs no outer wall. In a photograph, a desk reaches them.
        fills_the_picture = not self.picture.notes and edge_to_edge(~self.floor)
        found = []
        if not (anywhere or self.outline or fills_the_picture):
            found.append("the route may go round the outside")
        openings = self.outline.openings() if self.outline and ends_found else []
        gaps = [dist(opening, end) for opening in openings for end in self.ends]
        if len(openings) == 2 and min(gaps) > 3 * corridor:
            found.append("the ends are coloured marks, but there are two openings elsewhere")
        if (roomy := self._is_in_the_open(xs, ys)).sum() > len(path) / 5:
            found.append(f"the route crosses open space, as at {xs[roomy][0]},{ys[roomy][0]}")
        for what, test in (
            ("squeezes through a narrow gap", self._is_pinched),
            ("crosses a faint line", self._is_faint),
            ("crosses a coloured patch that may be a wall", self._is_erased),
        ):
            for at in np.flatnonzero(test(xs, ys))[:1]:
                found.append(f"the route {what} at {xs[at]},{ys[at]}")
        if self._left_open is not None and not found:
            inside = path[corridor // 2 : len(path) - corridor // 2]
            for x, y in [(x, y) for x, y in inside if self._left_open[y, x]][:1]:
                found.append(f"the route squeezes through a narrow gap at {x},{y}")
        return found

    def _fades(self, x: int, y: int) -> bool:
        """A wall that fades away, as it does out of focus, leaves what looks like an opening."""
        if self.picture.pale is None:
            return False
        reach = 3 * self.corridor
        near = tuple(slice(max(at - reach, 0), at + reach) for at in (y, x))
        walls = ~self.floor[near]
        fading = ndimage.binary_propagation(walls, mask=self.picture.pale[near])
        fading &= ~grow(walls, self.corridor // 4 + 2)  # every wall has a soft edge
        return bool(fading.sum() > self.corridor**2 / 5)

    def _is_pinched(self, xs: np.ndarray, ys: np.ndarray) -> Mask:
        narrow = self.corridor // 4 if self.corridor >= 6 else 0
        up, right, down, left = (_run(self.floor, xs, ys, *way, narrow) for way in STEPS[:4])
        return np.minimum(right + left, down + up) < narrow

    def _is_in_the_open(self, xs: np.ndarray, ys: np.ndarray) -> Mask:
        """In a corridor one can see far in two directions at most. In a margin, in more."""
        if not self.outline or self.corridor < 6:
            return np.zeros(len(xs), bool)
        far, step = 3 * self.corridor, self.corridor // 2
        views = sum(_run(self.floor, xs[::step], ys[::step], *way, far) == far for way in STEPS)
        return (np.repeat(views, step)[: len(xs)] > 3) & (self.outline.rooms[ys, xs] > 0)

    def _is_erased(self, xs: np.ndarray, ys: np.ndarray) -> Mask:
        """On a mark that joins a wall, other than the marks of the route's own ends."""
        if self.picture.erased is None:
            return np.zeros(len(xs), bool)
        patches = ndimage.label(self.picture.erased, TOUCHING)[0]
        at_walls = np.unique(patches[grow(~self.floor, 2)])
        suspects = np.setdiff1d(at_walls, [0, *(patches[y, x] for x, y in self.ends)])
        return np.isin(patches[ys, xs], suspects)

    def _is_faint(self, xs: np.ndarray, ys: np.ndarray) -> Mask:
        """On a pale line that leads out into the corridor, unlike the soft edge of a wall."""
        found, length = np.zeros(len(xs), bool), max(self.corridor // 3, 4)
        if (faint := self.picture.faint) is not None:
            on = np.flatnonzero(faint[ys, xs])
            for dx, dy in STEPS:
                far = (xs[on] + dx * length, ys[on] + dy * length)
                clear = [_run(self.floor, *far, *way, length - 1) == length - 1 for way in STEPS]
                is_line = _run(faint, xs[on], ys[on], dx, dy, length) == length
                found[on] |= is_line & np.all(clear, 0)
        return found

    def drawn(self) -> Image.Image:
        """Walls black, floor white, the outside blue, and closed cracks orange."""
        kinds = self.floor.astype(np.uint8)
        if self.outline:
            kinds += self.floor & (self.outline.rooms == 0)
        if self.cracks is not None:
            kinds[grow(self.cracks, 1)] = 3
        image = Image.fromarray(kinds)
        image.putpalette(_COLOURS.tobytes())
        return image.convert("RGB")


def _steps(floor: Mask, start: Point, goal: Point) -> float:
    return len(breadth_first(Ground(floor), start, mask_of(floor.shape, [goal])).path) or inf


def _run(mask: Mask, xs: np.ndarray, ys: np.ndarray, dx: int, dy: int, most: int) -> np.ndarray:
    """For each point, how many pixels of a mask follow it in one direction, up to a limit."""
    steps, (height, width) = np.arange(1, most + 1)[:, None], mask.shape
    ahead = mask[np.clip(ys + dy * steps, 0, height - 1), np.clip(xs + dx * steps, 0, width - 1)]
    return np.logical_and.accumulate(ahead).sum(axis=0)


def readings(picture: Picture, keep_cracks: bool) -> Iterator[Reading]:
    """With the cracks closed. Then with them open, since some doors are narrow."""
    cracks = None if keep_cracks else find_cracks(picture.floor)
    if cracks is not None:
        yield Reading(picture, cracks)
    yield Reading(picture, None, left_open=cracks)
