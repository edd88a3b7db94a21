"""The page that --html asks for: all that the terminal said, with each plan in its place."""

from __future__ import annotations

import atexit
import sys
import time
from collections.abc import Callable
from html import escape
from typing import Any, TextIO

from maze_drawing import page
from maze_drawing.shown import Shown
from self_check.running.table import table


class _Tee:
    """A stream that also tells someone what is written."""

    def __init__(self, stream: TextIO, *listeners: Callable[[str], None]) -> None:
        self._stream, self._listeners = stream, listeners

    def write(self, text: str) -> int:
        for listener in self._listeners:
            listener(text)
        return self._stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


class RunPage:
    def __init__(self) -> None:
        self._filename = ""  # while a run is being recorded
        self._sections: list[str] = []
        self._said: list[str] = []  # since the last plan
        self._errors: list[str] = []
        self._streams = sys.stdout, sys.stderr
        # For a script that has no main, or crashes outside it. Python keeps its last error.
        atexit.register(lambda: self.write(is_stopped=hasattr(sys, "last_value")))

    def begin(self, filename: str) -> None:
        if self._filename:
            return
        self._filename, self._streams = filename, (sys.stdout, sys.stderr)
        sys.stdout = _Tee(sys.stdout, self._said.append)
        sys.stderr = _Tee(sys.stderr, self._said.append, self._errors.append)

    def add(self, plan: Shown) -> None:
        if self._filename:
            heading = f"<h2>{escape(plan.title or plan.maze.name)}</h2>"
            self._sections += [_take(self._said), heading, page.player(plan)]

    def write(self, is_stopped: bool, message: str = "") -> None:
        """However the run ended, so that an earlier page can't pass for it. message is why."""
        if not self._filename:
            return
        filename, self._filename = self._filename, ""
        sys.stdout, sys.stderr = self._streams
        top = [f"<p>Run on {time.strftime('%Y-%m-%d at %H:%M:%S')}.</p>"]
        self._said.append(f"\n{message}")
        self._errors.append(f"\n{message}")
        why = _take(self._errors)
        if is_stopped:
            top.append(f'<div class="stop"><h2>The run stopped early</h2>{why}</div>')
        if table.rows:
            top.append(f'<pre class="table" tabindex="0">{escape(str(table))}</pre>')
            self._said[:] = ["".join(self._said).replace(f"{table}\n", "")]  # once is enough
        rest = _take(self._said)
        ending = [] if is_stopped and rest == why else [rest]
        body, self._sections = "\n".join([*top, *self._sections, *ending]), []
        try:
            page.write_page(filename, "Blind Robot: experiments", body)
            print(f"\nWrote {filename}. Open it in a browser.")
        except (OSError, ValueError) as error:
            print(f"\nCould not write {filename}: {error}", file=sys.stderr)


def _take(pieces: list[str]) -> str:
    """Empty a list of printed text into HTML. As on a terminal, \\r starts a line again."""
    lines = "".join(pieces).replace("\r\n", "\n").split("\n")
    text = "\n".join(line.rpartition("\r")[2] for line in lines).strip("\n")
    pieces.clear()
    return f"<pre><samp>{escape(text)}</samp></pre>" if text.strip() else ""


run_page = RunPage()
