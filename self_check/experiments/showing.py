"""What a run shows, as its options ask: each plan, Part 4's table, and the page of --html."""

from __future__ import annotations

import atexit
import re
import sys
import textwrap
import time
from collections.abc import Callable, Collection
from html import escape
from pathlib import Path
from typing import Any, TextIO

from maze import BeliefState, Maze, Square
from maze_player import page, play
from maze_player.shown import Shown
from self_check.layout import side_by_side
from self_check.options import options, say, script_is_running, under_pytest

_EXCUSE = "plans are printed (--html run.html animates them)"
_GAME = "try-it.html"
_skipping = False  # once the student has asked for no more windows


class Table:
    """Two mazes or two heuristics with one name, such as <lambda>, are kept apart."""

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        self.rows: dict[str, dict[str, str]] = {}  # row -> heuristic -> cell
        self._explored: dict[tuple[str, str], int] = {}  # by row and heuristic; 0 if it gave up
        self._pictures: dict[str, str] = {}  # by the name that each maze is given here

    def name_for(self, picture: str, name: str) -> str:
        """A maze's name, with a number if another maze has taken it."""
        free, number = name, 1
        while self._pictures.setdefault(free, picture) != picture:
            number += 1
            free = f"{name} {number}"
        return free

    def add(self, row: str, heuristic: str, cell: str, explored: int) -> None:
        self._explored[row, heuristic] = explored
        cells, column = self.rows.setdefault(row, {}), heuristic.removesuffix("_heuristic")
        while cells.setdefault(column, cell) != cell:
            column += "'"

    def __str__(self) -> str:
        return side_by_side((name, "\n".join(cells)) for name, *cells in self._columns())

    def as_html(self) -> str:
        names, *rows = zip(*([*map(escape, column)] for column in self._columns()))
        heads = "".join(f"<th>{name.replace('_', '_<wbr>')}</th>" for name in names)
        lines = [f"<caption>Each result is {names[0]}.</caption><thead><tr>{heads}</tr></thead>"]
        for row, *cells in rows:
            lines.append(f"<tr><th>{row}</th>")
            for name, cell in zip(names[1:], cells):
                kind = ' class="none"' if cell == "-" else ""
                lines.append(f'<td data-column="{name}"{kind}>{cell}</td>')
        return f'<div class="table" tabindex="0"><table>{"".join(lines)}</table></div>'

    def _columns(self) -> list[list[str]]:
        """Each is its name, and then its cells."""
        columns = [["moves / explored", *self.rows]]
        for name in {name: None for cells in self.rows.values() for name in cells}:
            columns.append([name, *(row.get(name, "-") for row in self.rows.values())])
        if {*(savings := [*map(self._saving, self.rows)])} != {"-"}:
            columns.append(["box against null", *savings])
        return columns

    def _saving(self, row: str) -> str:
        """How many times fewer belief states the box explored, if both searches finished."""
        null = self._explored.get((row, "null_heuristic"))
        box = self._explored.get((row, "bounding_box_heuristic"))
        if not (null and box):
            return "-"
        return "the same" if null == box else f"{null / box:,.1f} times fewer"


table = Table()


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
        self._has_heading = False  # whether the next plan has one already
        self._is_failing = False
        self._streams = sys.stdout, sys.stderr
        # For a script that has no main, or stops outside it. Python keeps its last error.
        atexit.register(lambda: self.write(self._is_failing or hasattr(sys, "last_value")))

    def begin(self, filename: str) -> None:
        if self._filename:
            return
        self._filename, self._streams = filename, (sys.stdout, sys.stderr)
        sys.stdout = _Tee(sys.stdout, self._said.append)
        sys.stderr = _Tee(sys.stderr, self._said.append, self._note_error)

    def _note_error(self, text: str) -> None:
        self._errors.append(text)
        # Python keeps no SystemExit. But it prints the message itself, so _Tee has no caller.
        self._is_failing |= sys._getframe(1).f_back is None

    def announce(self, experiment: str) -> None:
        """Print an experiment's name. On the page it heads its numbers and its plan."""
        earlier = _take(self._said)
        say(f"\n{experiment}")
        if self._filename:
            self._said.clear()
            self._sections += [earlier, f"<h2>{escape(experiment)}</h2>"]
            self._has_heading = True

    def add(self, plan: Shown) -> None:
        if self._filename:
            tag, self._has_heading = "p" if self._has_heading else "h2", False
            title = f"<{tag}>{escape(plan.title or plan.maze.name)}</{tag}>"
            self._sections += [_take(self._said), title, page.player(plan)]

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
            top.append(table.as_html())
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
    # Lines wrap to fit, except those with columns, which would fall apart.
    html = re.sub(r"(?m)^.*\S  +\S.*$", r"<span>\g<0></span>", escape(text))
    return f"<pre>{html}</pre>" if text.strip() else ""


run_page = RunPage()


def show(
    plan: Shown, in_full: Callable[[], None], briefly: Callable[[], None] | None = None
) -> None:
    """in_full and briefly each print it."""
    global _skipping
    if _skipping or not options().show_plans:
        return
    if options().html:
        run_page.add(plan)
    elif options().text or under_pytest():
        in_full()
    else:
        _skipping = play(plan, briefly or in_full, _EXCUSE, may_skip=True)


def try_it(filename: str) -> None:
    """Let the student drive the robots. This needs none of their code."""
    maze = Maze(filename)
    game = Shown(maze, [maze.floor_squares()], [], f"Try {Path(filename).name}", is_a_game=True)
    if page.notebook():
        page.show_in_notebook(game)
    else:
        page.write_page(_GAME, game.title, page.player(game))
        print(f"Wrote {_GAME}. Open it in a browser, and use the arrow keys.")


def show_for_script(plan: Shown, print_it: Callable[[], None]) -> bool:
    """Options such as --text apply to the script's own calls of Maze.animate too."""
    if script_is_running():
        show(plan, print_it)
    return script_is_running()


def print_briefly(maze: Maze, path: list[BeliefState], cut_off: Collection[Square]) -> None:
    """The belief states side by side, or just the robots that show why there is no plan."""
    if cut_off:
        print(textwrap.indent(maze.picture(cut_off), "  "))
        return
    titles = ["start", *(move or "?" for move in maze.move_names(path))]
    panels = [*zip((title.ljust(5) for title in titles), map(maze.picture, path))]
    across = max(78 // (max(maze.width, 5) + 2), 1)
    for first in range(0, len(panels), across):
        print(textwrap.indent(side_by_side(panels[first : first + across], gap=2), "  "))
