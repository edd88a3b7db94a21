"""Printing to a terminal: columns, a line of progress, and what may go wrong there."""

from __future__ import annotations

import errno
import io
import os
import shutil
import sys
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import TextIO

from maze_player.page import notebook


def table_row(cells: Iterable[object], layouts: Iterable[str]) -> str:
    """Each cell has a layout such as "<8" or ">12", so a row can be printed before the rest."""
    return "".join(f"{cell!s:{layout}}" for cell, layout in zip(cells, layouts)).rstrip()


def side_by_side(panels: Iterable[tuple[str, str]], gap: int = 4) -> str:
    """Pictures in a row, each under its title."""
    columns: list[Sequence[str]] = [[title, *picture.splitlines()] for title, picture in panels]
    layouts = [f"<{max(map(len, column)) + gap}" for column in columns]
    return "\n".join(table_row(row, layouts) for row in zip_longest(*columns, fillvalue=""))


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


def escape_what_cannot_be_printed() -> None:
    """Windows may lack a letter of some folder's name, and that must not stop the work."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def reader_has_left(error: Exception) -> bool:
    """Whether printing failed as it does after "| head". If so, nothing more is printed."""
    closed_pipe = (errno.EPIPE, errno.EINVAL)  # the second is how Windows says it
    if isinstance(error, OSError) and error.errno in closed_pipe and not error.filename:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return True
    return False
