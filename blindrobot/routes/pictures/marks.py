"""Find the small coloured patches that may mark a maze's ends."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from blindrobot.routes.pictures.masks import TOUCHING, central_point, extents
from blindrobot.routes.problem import Mask, Point

_COLOURFUL = 45  # how far a mark's colour must be from every blend of wall and floor
_TINTED = 15  # the same, under an end that was given: a dark mark has little colour
_SPECK = 6  # pixels across: so slight a colour in so small a patch is only noise
_BLACK, _WHITE = (0, 0, 0), (255, 255, 255)


def prominent(marks: dict[Point, int]) -> list[Point]:
    """The marks that are not mere specks beside the largest."""
    return [point for point, area in marks.items() if area >= max(marks.values()) / 10]


def clear_marks(
    image: Image.Image, floor: Mask, under: list[Point] | None = None
) -> dict[Point, int]:
    """Turn small coloured patches into floor. Returns their middles and areas, greenest first.

    With under, only the patches under those points are cleared, and a slight colour is enough.
    """
    least = _TINTED if under else _COLOURFUL
    if floor.all() or not floor.any() or not _off_line(image, _BLACK, _WHITE, least).any():
        return {}
    colours = np.asarray(image)
    pieces, _ = ndimage.label(~floor, TOUCHING)
    lengths = extents(pieces)
    wall_colour = _typical(colours[pieces == lengths.argmax()])
    coloured = _off_line(image, wall_colour, _typical(colours[floor]), least)
    patches, _ = ndimage.label(coloured, TOUCHING)
    small = extents(patches) <= max(floor.shape) / 3
    if (~small[patches] & ~floor).sum() > (~floor).sum() / 10:  # the walls are of many colours,
        small[patches[lengths[pieces] > max(floor.shape) / 3]] = False  # so spare them
    if under:
        given = [patches[y, x] for x, y in under]
        small &= np.isin(np.arange(len(small)), given) & (extents(patches) > _SPECK)
    found = []
    for label, box in enumerate(ndimage.find_objects(patches), start=1):
        if small[label]:
            patch = patches[box] == label
            colour = _typical(colours[box][patch])
            if _same_hue(colour, wall_colour):
                continue  # only a bit of wall in a brighter light
            # JPEG smears a mark's colour onto the walls beside it. They must stay walls.
            likeness = [np.abs(colours[box] - each).sum(axis=2) for each in (colour, wall_colour)]
            floor[box] |= patch & (likeness[0] < likeness[1])
            middle = central_point(np.argwhere(patch) + [box[0].start, box[1].start])
            found.append((colour[0] - colour[1], patch.sum(), middle))
    return {middle: int(area) for _, area, middle in sorted(found)}


def _same_hue(first: NDArray[np.float64], second: NDArray[np.float64]) -> bool:
    a, b = first - first.mean(), second - second.mean()
    return bool(np.linalg.norm(b) > 15 and a @ b > 0.95 * np.linalg.norm(a) * np.linalg.norm(b))


def _typical(colours: NDArray[np.uint8]) -> NDArray[np.float64]:
    """The median colour, from a sample."""
    return np.median(colours[:: len(colours) // 10_000 + 1], axis=0)


def _off_line(image: Image.Image, first: object, second: object, least: int) -> Mask:
    """The pixels whose colour is more than least away from every blend of these two."""
    origin = np.array(first, float)
    across = np.linalg.svd([np.array(second) - origin])[2][1:]  # two directions off the line
    mask = np.zeros((image.height, image.width), bool)
    for direction in across:
        offset = np.asarray(image.convert("L", (*direction, 128 - direction @ origin)))
        mask |= (offset < 128 - least) | (offset > 128 + least)
    return mask
