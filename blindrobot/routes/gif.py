"""Replay a recorded search as a GIF: the explored region, the frontier, and at last the route."""

from __future__ import annotations

import io

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from blindrobot.routes.drawing import background, draw_ends, draw_line
from blindrobot.routes.problem import STEPS
from blindrobot.routes.route import Route

MAX_BYTES = 4_900_000
_NEVER = np.iinfo(np.int32).max
_SHADES = 4  # of grey, and as many of blue for what has been explored
_PALETTE = [
    *np.linspace((50, 60, 77), (255, 253, 248), _SHADES),
    *np.linspace((25, 50, 110), (145, 195, 255), _SHADES),
    (255, 150, 0),
]
_FRONTIER = len(_PALETTE) - 1


def search_gif(route: Route) -> bytes:
    """At most 60 frames of at most 900 pixels a side, and fewer and smaller if it needs to be."""
    side, count = 900, 60
    while len(gif := _encoded(search_frames(route, side, count))) > MAX_BYTES:
        side, count = side * 4 // 5, max(count * 4 // 5, 10)
    return gif


def search_frames(route: Route, side: int, count: int, total: int = 0) -> list[Image.Image]:
    """count frames, spread over total explored points (by default, the route's own)."""
    grey = background(route).convert("L")
    scale = side // max(grey.size) or side / max(grey.size)  # enlarge by whole numbers only
    size = (max(round(grey.width * scale), 1), max(round(grey.height * scale), 1))
    grey = grey.resize(size, Image.Resampling.NEAREST if scale >= 1 else Image.Resampling.LANCZOS)
    shades = np.rint(np.asarray(grey) / 255 * (_SHADES - 1)).astype(np.uint8)
    explored, found, cleared = _times(route, size)
    frames, finish = [], max(route.explored, 1)
    for time in np.linspace(0, total or finish, count).round():
        colours = np.where(explored < time, shades + _SHADES, shades)
        frontier = (found < time) & (time <= cleared)
        colours[ndimage.maximum_filter(frontier, 3 if scale < 3 else 1)] = _FRONTIER
        frame = Image.fromarray(colours)
        frame.putpalette(np.array(_PALETTE, np.uint8).tobytes())
        if time >= finish:
            draw_line(frame, route.path, scale)
        draw_ends(frame, route.path, scale)
        frames.append(frame)
    return frames


def _times(route: Route, size: tuple[int, int]) -> list[NDArray[np.int32]]:
    """For each pixel of a frame: when it is explored, and joins and leaves the frontier."""
    ground = route.ground
    explored = np.full(ground.floor.shape, _NEVER, np.int32)
    explored.flat[route.search.explored] = np.arange(route.explored)
    found = np.full_like(explored, _NEVER)  # when its first neighbour was explored
    for dx, dy in STEPS[: ground.moves]:
        reaching = np.where(ground.allowed(dx, dy), explored, _NEVER)
        np.minimum(found, np.roll(reaching, (dy, dx), axis=(0, 1)), out=found)
    if route.corridor is not None:
        explored[route.corridor] = -1
    cleared = np.where(found < _NEVER, explored, -1)
    pooled = [(explored, np.minimum), (found, np.minimum), (cleared, np.maximum)]
    return [_resize(times, size, combine) for times, combine in pooled]


def _resize(
    times: NDArray[np.int32], size: tuple[int, int], combine: np.ufunc
) -> NDArray[np.int32]:
    """Where several points share a pixel, combine them, so that no thin corridor is lost."""
    for axis, length in enumerate(size[::-1]):
        times = combine.reduceat(times, np.arange(length) * times.shape[axis] // length, axis)
    return times


def _encoded(frames: list[Image.Image]) -> bytes:
    file, durations = io.BytesIO(), [80] * (len(frames) - 1) + [2500]  # in milliseconds
    frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0)
    return file.getvalue()
