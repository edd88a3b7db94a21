"""Film a search as a GIF for slides."""

from __future__ import annotations

from PIL import Image
from PyQt6.QtGui import QColor, QPalette

from blindrobot.watch.camera import photograph, start_without_a_display
from blindrobot.watch.gif_writer import encode_gif, with_one_palette
from blindrobot.watch.search.replay import Replay
from blindrobot.watch.search.view import SearchView

_MAX_BYTES = 4_800_000
_EVERY_STEP, _SPREAD = 40, 40  # the first steps are all shown, and then this many of the rest


def film_search(replay: Replay) -> bytes:
    start_without_a_display()
    view = SearchView()
    view.setPalette(QPalette(QColor("white")))
    view.resize(1000, 600)
    view.load(replay)

    def frame(step: int) -> Image.Image:
        view.seek(step)
        return photograph(view)

    first = min(_EVERY_STEP, replay.last)
    rest = (first + (replay.last - first) * n // _SPREAD for n in range(_SPREAD + 1))
    frames = with_one_palette(map(frame, sorted({*range(first), *rest})), frame(replay.last), 64)
    while len(gif := encode_gif(frames, 1200)) > _MAX_BYTES:
        frames = [*frames[:-1:2], frames[-1]]
    return gif
