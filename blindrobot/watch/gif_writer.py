"""Encode frames as an animated GIF, in memory."""

from __future__ import annotations

import io
from collections.abc import Iterable, Sequence

from PIL import Image

_HOLD = 2500  # milliseconds for the last frame


def with_one_palette(
    frames: Iterable[Image.Image], sample: Image.Image, colours: int = 32
) -> list[Image.Image]:
    """Reduce RGB frames to the colours of a sample that shows them all."""
    palette = sample.quantize(colours, Image.Quantize.MAXCOVERAGE)
    return [frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames]


def encode_gif(frames: Sequence[Image.Image], milliseconds: int) -> bytes:
    """With one palette for all the frames, Pillow stores only what changes between them."""
    durations = [milliseconds] * (len(frames) - 1) + [_HOLD]
    file = io.BytesIO()
    frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0)
    return file.getvalue()
