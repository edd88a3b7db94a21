"""Draw a route on the picture or map that it was found in."""

from __future__ import annotations

import io
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from blindrobot.routes.pictures.masks import run_length
from blindrobot.routes.pictures.reading import Reading
from blindrobot.routes.problem import Point
from blindrobot.routes.route import Route

ROUTE, START, GOAL = (230, 30, 60), (0, 165, 80), (150, 40, 220)
_CORRIDOR = (255, 200, 0)
_TERRAIN = np.array([(50, 60, 77), (255, 253, 248), (150, 200, 240)], np.uint8)  # wall, land, water


def background(route: Route) -> Image.Image:
    """The original picture, or a picture of the map with one pixel to a cell."""
    if route.image is not None:
        return route.image.copy()
    kinds = route.ground.floor.astype(np.uint8)
    if route.ground.water is not None:
        kinds[route.ground.water] = 2
    return Image.fromarray(_TERRAIN[kinds])


def draw_route(route: Route) -> Image.Image:
    """A picture keeps its size, unless it is small and so are its corridors. So does a map."""
    image, floor = background(route), route.ground.floor
    if route.corridor is not None:
        image.paste(_CORRIDOR, mask=Image.fromarray(route.corridor))
    corridor = run_length(floor) or max(image.size)
    bare, scale = _enlarged(image, route.image is None or corridor < 4)
    image = bare.copy()
    draw_line(image, route.path, scale, widest=max(corridor * scale // 2, 1))
    walls = Image.fromarray(~floor).resize(image.size, Image.Resampling.NEAREST)
    if route.ground.moves == 4:  # a route hugs the walls, and a thick line would hide them
        image.paste(bare, mask=walls)
    draw_ends(image, route.path, scale)
    return image


def _enlarged(image: Image.Image, wanted: bool) -> tuple[Image.Image, int]:
    scale = max(800 // max(image.size), 1) if wanted else 1
    size = (image.width * scale, image.height * scale)
    return image.resize(size, Image.Resampling.NEAREST), scale


def save_route(route: Route, path: str | Path) -> None:
    """Draw the route into a file, whose name gives the format."""
    _save(draw_route(route), path)


def save_reading(reading: Reading, path: str | Path | None) -> None:
    """Draw what was taken for wall, floor, outside and the ends, if there is a file to draw in."""
    if path:
        image, scale = _enlarged(reading.drawn(), run_length(reading.floor) < 4)
        if reading.ends:
            draw_ends(image, reading.ends, scale)
        _save(image, path)


def _save(image: Image.Image, path: str | Path) -> None:
    kind = Image.registered_extensions().get(Path(path).suffix.lower())
    if kind not in ("PNG", "JPEG", "GIF", "BMP"):
        raise ValueError(f"{path}: the name must end in .png, .jpg, .gif or .bmp")
    file = io.BytesIO()
    image.save(file, kind)
    Path(path).write_bytes(file.getvalue())


def _thickness(image: Image.Image) -> int:
    side = max(image.size)
    return 1 if side < 100 else max(3, round(side / 250))


def _place(point: Point, scale: float) -> Point:
    """The middle of a point in a picture that has been scaled."""
    return (int((point[0] + 0.5) * scale), int((point[1] + 0.5) * scale))


def draw_line(image: Image.Image, path: list[Point], scale: float, widest: int = 99) -> None:
    pen, points = ImageDraw.Draw(image), [_place(point, scale) for point in path]
    thickness = min(_thickness(image), (widest - 1) | 1)
    pen.line(points, ROUTE, thickness)
    half = thickness // 2
    for x, y in points:  # thick lines made of tiny steps have gaps at the joints
        pen.rectangle((x - half, y - half, x + half, y + half), ROUTE)


def draw_ends(image: Image.Image, path: list[Point], scale: float) -> None:
    radius = 2.5 * _thickness(image) - 2
    for end, colour in ((path[0], START), (path[-1], GOAL)):
        x, y = _place(end, scale)
        ImageDraw.Draw(image).ellipse((x - radius, y - radius, x + radius, y + radius), colour)
