"""One line on a terminal, kept up to date during long work."""

from __future__ import annotations

import shutil
from typing import TextIO

from maze_drawing.notebook import notebook


class ProgressLine:
    """It writes nothing unless its stream is a terminal, or a notebook's."""

    def __init__(self, stream: TextIO | None) -> None:
        self._stream, self._width = stream, 0
        self.is_live = bool(stream and (stream.isatty() or notebook()))

    def show(self, text: str) -> None:
        if self.is_live:
            text = text[: shutil.get_terminal_size().columns - 1]
            self._width = max(self._width, len(text))
            print(f"\r{text:{self._width}}", end="", file=self._stream, flush=True)

    def wipe(self) -> None:
        if self._width:  # and two more, for the ^C that may have been typed
            print("\r" + " " * (self._width + 2) + "\r", end="", file=self._stream, flush=True)
