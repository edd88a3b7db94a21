"""Read a picture of a maze: which pixels are floor, and where its coloured marks are."""

from __future__ import annotations

import warnings
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError
from scipy import ndimage

from blindrobot.routes.problem import MAX_PIXELS, Mask, Point

TOUCHING = np.ones((3, 3), bool)  # wall pixels that touch at a corner are one piece

_COLOURFUL = 45  # how far a mark's colour must be from every blend of wall and floor


@dataclass(frozen=True)
class Picture:
    image: Image.Image  # upright, in RGB
    floor: Mask
    threshold: int
    marks: list[Point]  # the greenest first, since green usually means the start


def read_picture(path: str | Path, threshold: int | None = None, invert: bool = False) -> Picture:
    """Walls are darker than the threshold; with invert, they are the other pixels."""
    if threshold is not None and not 0 <= threshold <= 255:
        raise ValueError("--threshold must be from 0 to 255")
    image = _open(path)
    if image.mode == "RGBA":
        # A white drawing on a clear background would vanish on white.
        invert = invert or _is_white_drawing(image)
        page = Image.new("RGBA", image.size, "black" if invert else "white")
        image = Image.alpha_composite(page, image).convert("RGB")
    grey = image.convert("L")
    threshold = _otsu(grey.histogram()) if threshold is None else threshold
    floor = (np.asarray(grey) >= threshold) != invert
    marks = _clear_marks(image, floor)
    return Picture(image, floor, threshold, marks)


def _open(path: str | Path) -> Image.Image:
    """The picture, upright and in 8-bit colour, or a ValueError that says what is wrong."""
    too_large = ValueError(f"{path}: too large; the limit is 50 megapixels")
    with open(path, "rb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about huge sizes, which we refuse, and odd metadata
        try:
            image = Image.open(file, formats=["PNG", "JPEG", "GIF", "BMP"])
            if image.width * image.height <= MAX_PIXELS:
                image.load()
                ImageOps.exif_transpose(image, in_place=True)
                return _eight_bit_colour(image)
        except UnidentifiedImageError:
            raise ValueError(f"{path}: not a PNG, JPEG, GIF or BMP picture, nor a .map") from None
        except Image.DecompressionBombError:
            pass
        except (OSError, SyntaxError, ValueError, EOFError) as error:
            raise ValueError(f"{path}: the picture is truncated or damaged ({error})") from None
    raise too_large


def _eight_bit_colour(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # 16-bit grey, which convert would clip and not scale
        values = np.asarray(image)
        clear = values == image.info.get("transparency", -1)
        grey = values * np.float32(255 / max(values.max(), 1))
        image = Image.fromarray(np.where(clear, 255, grey.round()).astype(np.uint8))
    mode = "RGBA" if image.has_transparency_data else "RGB"
    return image if image.mode == mode else image.convert(mode)


def _is_white_drawing(image: Image.Image) -> bool:
    """Whether the picture is part clear, and nearly all the rest is white."""
    opaque = image.getchannel("A").point(lambda alpha: 255 * (alpha >= 128))
    counts = image.convert("L").histogram(opaque)
    return 0 < sum(counts) < image.width * image.height and sum(counts[:220]) < sum(counts) / 10


def _otsu(histogram: list[int]) -> int:
    """The threshold that best separates dark from light (Otsu's method)."""
    counts = np.array(histogram, float)
    dark, dark_sum = np.cumsum(counts), np.cumsum(counts * np.arange(256))
    light = dark[-1] - dark
    spread = (dark_sum[-1] * dark - dark_sum * dark[-1]) ** 2 / np.maximum(dark * light, 1)
    best = np.flatnonzero(spread >= 0.999 * spread.max())  # a clean picture has a wide choice
    return int(best[0] + best[-1]) // 2 + 1


def extents(pieces: NDArray[np.integer]) -> NDArray[np.integer]:
    """The longer side of each labelled piece's bounding box, with a 0 first for label 0."""
    boxes = ndimage.find_objects(pieces)
    return np.array([0] + [max(ys.stop - ys.start, xs.stop - xs.start) for ys, xs in boxes])


def _clear_marks(image: Image.Image, floor: Mask) -> list[Point]:
    """Turn small coloured patches into floor, and return the middles of the prominent ones."""
    if floor.all() or not floor.any() or not _off_line(image, (0, 0, 0), (255, 255, 255)).any():
        return []
    colours = np.asarray(image)
    pieces, _ = ndimage.label(~floor, TOUCHING)
    lengths = extents(pieces)
    wall_colour = _typical(colours[pieces == lengths.argmax()])
    coloured = _off_line(image, wall_colour, _typical(colours[floor]))
    patches, _ = ndimage.label(coloured, TOUCHING)
    small = extents(patches) <= max(floor.shape) / 3
    if (~small[patches] & ~floor).sum() > (~floor).sum() / 10:  # the walls are of many colours,
        small[patches[lengths[pieces] > max(floor.shape) / 3]] = False  # so spare them
    found = []
    for label, box in enumerate(ndimage.find_objects(patches), start=1):
        if small[label]:
            patch = patches[box] == label
            colour = _typical(colours[box][patch])
            # JPEG smears a mark's colour onto the walls beside it. They must stay walls.
            likeness = [np.abs(colours[box] - each).sum(axis=2) for each in (colour, wall_colour)]
            floor[box] |= patch & (likeness[0] < likeness[1])
            found.append((colour[0] - colour[1], patch.sum(), _middle(patch, box)))
    largest = max((area for _, area, _ in found), default=0)
    return [middle for _, area, middle in sorted(found) if area >= largest / 10]


def _typical(colours: NDArray[np.uint8]) -> NDArray[np.float64]:
    """The median colour, from a sample."""
    return np.median(colours[:: len(colours) // 10_000 + 1], axis=0)


def _off_line(image: Image.Image, first: object, second: object) -> Mask:
    """The pixels whose colour is no blend of these two."""
    origin = np.array(first, float)
    across = np.linalg.svd([np.array(second) - origin])[2][1:]  # two directions off the line
    mask = np.zeros((image.height, image.width), bool)
    for direction in across:
        offset = np.asarray(image.convert("L", (*direction, 128 - direction @ origin)))
        mask |= (offset < 128 - _COLOURFUL) | (offset > 128 + _COLOURFUL)
    return mask


def _middle(patch: Mask, box: tuple[slice, slice]) -> Point:
    return central_point(np.argwhere(patch) + [box[0].start, box[1].start])


def central_point(points: NDArray[np.integer]) -> Point:
    """Of some [y, x] rows, the one nearest to their mean."""
    y, x = points[((points - points.mean(axis=0)) ** 2).sum(axis=1).argmin()]
    return int(x), int(y)
