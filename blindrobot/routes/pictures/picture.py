"""Read a picture of a maze: which pixels are floor, and where its coloured marks are."""

from __future__ import annotations

import struct
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from blindrobot.routes.pictures.marks import clear_marks
from blindrobot.routes.pictures.tones import choose_threshold, deep_shadow, even_light
from blindrobot.routes.problem import MAX_PIXELS, Mask, Point


@dataclass(frozen=True)
class Picture:
    """A picture of a maze, sorted into floor, walls and coloured marks."""

    image: Image.Image  # upright, in RGB
    floor: Mask
    shadow: Mask  # too dark to tell floor from wall
    threshold: int
    mark_areas: dict[Point, int]  # the greenest first, since green usually means the start
    faint: Mask | None = None  # floor that is nearly dark enough to be wall
    notes: list[str] = field(default_factory=list)
    pale: Mask | None = None  # the faint floor, and any more that is plainly darker than paper
    erased: Mask | None = None  # dark enough to be wall, but taken for a coloured mark


def read_picture(
    path: str | Path,
    threshold: int | None = None,
    invert: bool = False,
    check_size: Callable[[int], None] = lambda pixels: None,
) -> Picture:
    """Walls are darker than the threshold; with invert, they are the other pixels.

    check_size may raise, to refuse a picture before it is decoded.
    """
    if threshold is not None and not 0 <= threshold <= 255:
        raise ValueError("--threshold must be from 0 to 255")
    image = _open(path, check_size)
    if image.mode == "RGBA":
        # A white drawing on a clear background would vanish on white.
        invert = invert or _is_white_drawing(image)
        page = Image.new("RGBA", image.size, "black" if invert else "white")
        image = Image.alpha_composite(page, image).convert("RGB")
    tones, notes = np.asarray(image.convert("L")), []
    tones = ~tones if invert else tones
    faint = pale = None
    if threshold is None:
        evened = even_light(tones)
        if np.mean(evened[::9] - 20.0 > tones[::9]) > 0.03:
            notes.append("The light was evened out first.")
        cut, is_ruled = choose_threshold(evened)
        floor, threshold = evened >= cut, 256 - cut if invert else cut
        if is_ruled:
            notes.append("A faint ruling was taken for floor.")
        else:
            paper = np.percentile(evened[:: len(evened) // 50 + 1], 90)
            faint = floor & (evened < 0.45 * cut + 0.55 * paper)
            pale = floor & (evened < 0.2 * cut + 0.8 * paper)
    else:
        floor = tones >= (256 - threshold if invert else threshold)
    dark = ~floor
    marks = clear_marks(image, floor)
    shadow = deep_shadow(tones, floor)
    return Picture(
        image, floor, shadow, threshold, marks, faint, notes, pale, dark & floor if marks else None
    )


def _open(path: str | Path, check_size: Callable[[int], None]) -> Image.Image:
    """The picture, upright and in 8-bit colour, or a ValueError that says what is wrong."""
    with open(path, "rb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about huge sizes, which we refuse, and odd metadata
        with _explained(path):
            image = Image.open(file, formats=["PNG", "JPEG", "GIF", "BMP"])
            if image.width * image.height > MAX_PIXELS:
                raise Image.DecompressionBombError
        check_size(image.width * image.height)
        with _explained(path):
            image.load()
            with suppress(Exception):  # odd EXIF data fails in many ways; the pixels are still good
                ImageOps.exif_transpose(image, in_place=True)
            return _eight_bit_colour(image)


@contextmanager
def _explained(path: str | Path) -> Iterator[None]:
    try:
        yield
    except UnidentifiedImageError:
        raise ValueError(f"{path}: not a PNG, JPEG, GIF or BMP picture, nor a .map") from None
    except Image.DecompressionBombError:
        raise ValueError(f"{path}: too large; the limit is 50 megapixels") from None
    except (OSError, SyntaxError, ValueError, EOFError, struct.error) as error:
        raise ValueError(f"{path}: the picture is truncated or damaged ({error})") from None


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
    opaque = image.getchannel("A").point(lambda alpha: 255 if alpha >= 128 else 0)
    counts = image.convert("L").histogram(opaque)
    return 0 < sum(counts) < image.width * image.height and sum(counts[:220]) < sum(counts) / 10
