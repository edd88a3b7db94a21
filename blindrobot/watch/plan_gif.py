"""Film the player or a search as a GIF, with no display needed."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Iterable, Sequence

from PIL import Image
from PyQt6.QtGui import QColor, QImage, QPalette
from PyQt6.QtWidgets import QWidget

from blindrobot.planners import Plan
from blindrobot.watch.search.replay import Replay
from blindrobot.watch.search.view import SearchView
from maze import Maze, Square
from maze_player.player import Player
from maze_player.window import application

_MAX_FRAMES = 400
_FRAMES_PER_MOVE = 10  # fewer for a long plan, which then plays faster
_MAX_BYTES = 4_800_000
_EVERY_STEP, _SPREAD = 40, 40  # the first steps are all shown, and then this many of the rest
_HOLD = 2500  # milliseconds for the last frame


def plan_gif(maze: Maze, plan: Plan, goal: Square | None = None) -> bytes:
    """The bytes of a GIF of the player playing a plan."""
    if plan.moves is None:
        raise ValueError("there is no plan to film")
    start_without_a_display()
    player = Player(maze, [maze.floor_squares()])
    player.load(maze, plan.path, plan.moves, goal)
    player.controls.hide()
    player.setPalette(QPalette(QColor("white")))
    side = 540 if max(maze.width, maze.height) <= 30 else 860
    player.resize(side, max(180 + (side - 180) * min(maze.height, maze.width) // maze.width, 320))

    moves = len(plan.moves)
    count = min(moves * _FRAMES_PER_MOVE, _MAX_FRAMES)
    sample = _photograph(player, min(0.5, moves))
    positions = [0.0] * 12 + [moves * frame / count for frame in range(1, count + 1)]
    photographs = (_photograph(player, position) for position in positions)
    return encode_gif(with_one_palette(photographs, sample), 60)


def _photograph(player: Player, position: float) -> Image.Image:
    player.seek(position)
    return photograph(player)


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
    frames = with_one_palette(map(frame, sorted({*range(first), *rest})), frame(replay.last))
    while len(gif := encode_gif(frames, 1200)) > _MAX_BYTES:
        frames = [*frames[:-1:2], frames[-1]]
    return gif


def start_without_a_display() -> None:
    if sys.platform in ("win32", "darwin"):  # these always have a display, and need it for fonts
        application()
    else:
        os.environ.pop("QT_QPA_PLATFORMTHEME", None)  # a desktop's theme would want its display
        application("-platform", "offscreen")


def photograph(widget: QWidget) -> Image.Image:
    """At one size, whatever the screen's scale."""
    image = QImage(widget.size(), QImage.Format.Format_RGBX8888)
    widget.render(image)
    pixels = image.constBits()
    assert pixels is not None
    size, data = (image.width(), image.height()), pixels.asstring(image.sizeInBytes())
    return Image.frombytes("RGB", size, data, "raw", "RGBX")


def with_one_palette(frames: Iterable[Image.Image], sample: Image.Image) -> list[Image.Image]:
    """Reduce RGB frames to the colours of a sample that shows them all."""
    palette = sample.quantize(32, Image.Quantize.MAXCOVERAGE)
    return [frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames]


def encode_gif(frames: Sequence[Image.Image], milliseconds: int) -> bytes:
    """With one palette for all the frames, Pillow stores only what changes between them."""
    durations = [milliseconds] * (len(frames) - 1) + [_HOLD]
    file = io.BytesIO()
    frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0)
    return file.getvalue()
