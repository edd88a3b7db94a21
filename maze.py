"""The Maze class: load a maze, ask where its floor is, and draw belief states."""

from __future__ import annotations

import io
from collections.abc import Collection, Sequence
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from operator import index
from pathlib import Path
from typing import Any, TextIO

__all__ = ["MOVES", "BeliefState", "Maze", "Square", "why_no_window"]

Square = tuple[int, int]  # (x, y). (0, 0) is the bottom left; x grows to the east, y to the north
BeliefState = frozenset[Square]
MOVES = {"north": (0, 1), "east": (1, 0), "south": (0, -1), "west": (-1, 0)}
BUNDLED_MAZES = Path(__file__).resolve().parent / "mazes"
MAX_SQUARES = 4_000_000


class Maze:
    """A rectangle of floor squares (.) and walls (#). It never changes once loaded."""

    def __init__(self, filename: str | Path) -> None:
        """Load a maze file. A bare name that isn't in this folder is looked up in mazes/."""
        with open(find_file(filename), encoding="utf-8-sig", errors="surrogateescape") as file:
            self._load(file, str(filename))

    @classmethod
    def from_text(cls, text: str, name: str = "maze text") -> Maze:
        """Make a maze from a string that looks like a maze file."""
        maze = cls.__new__(cls)
        maze._load(io.StringIO(text.removeprefix("\ufeff"), newline=None), name)
        return maze

    def _load(self, file: TextIO, name: str) -> None:
        text = file.read(4 * MAX_SQUARES)  # which leaves room for line ends and stray spaces
        lines = (line.strip() for line in text.split("\n"))
        rows = [line for line in lines if line and line[:6] != "\\robot"]  # as in Dartmouth's files
        marks = "".join(rows)
        if file.read(1) or len(marks) > MAX_SQUARES:
            raise ValueError(f"{name}: too large; the limit is 4 million squares")
        if marks.strip(".#") or "." not in marks or len(set(map(len, rows))) > 1:
            raise ValueError(_help("not_a_maze", name, text, rows))
        self.name, self.width, self.height = name, len(rows[0]), len(rows)
        self._rows = tuple(reversed(rows))  # bottom row first, so that _rows[y] is row y

    def __str__(self) -> str:
        return "\n".join(reversed(self._rows))

    def is_floor(self, x: int, y: int) -> bool:
        """Whether (x, y) is a floor square: not a wall, and not outside the maze."""
        return 0 <= x < self.width and 0 <= y < self.height and self._rows[y][x] == "."

    def floor_squares(self) -> set[Square]:
        """A new set that holds the location of every floor square."""
        rows = enumerate(self._rows)
        return {(x, y) for y, row in rows for x, mark in enumerate(row) if mark == "."}

    def picture(self, state: Collection[Square] = ()) -> str:
        """The maze as text, with * on each square of a belief state."""
        squares = set(state)
        return "\n".join(
            "".join("*" if (x, y) in squares else mark for x, mark in enumerate(self._rows[y]))
            for y in reversed(range(self.height))
        )

    # BEGIN SOLUTION
    def destination(self, square: Square, move: str) -> Square:
        """Where one robot ends up after a move. The starter leaves this out: it is Part 1."""
        (x, y), (dx, dy) = square, MOVES[move]
        return (x + dx, y + dy) if self.is_floor(x + dx, y + dy) else square

    # END SOLUTION
    def move_names(self, path: Sequence[Collection[Square]]) -> list[str | None]:
        """The move that explains each step of a path, or None where no move does."""
        steps = zip(map(set, path), map(set, path[1:]))
        return [next((m for m in MOVES if self._explains(m, *step)), None) for step in steps]

    def _explains(self, move: str, before: set[Square], after: set[Square]) -> bool:
        """Whether a picture's stars are just those that came from behind or had no way ahead."""
        dx, dy = MOVES[move]
        came = {(x, y) for x, y in after if (x - dx, y - dy) in before and self.is_floor(x, y)}
        stuck = {(x, y) for x, y in before if not self.is_floor(x + dx, y + dy)}
        return after == came | stuck and len(came) + len(stuck) == len(before)

    def print_path(self, path: Sequence[Collection[Square]], moves: Sequence[str] = ()) -> None:
        """Print the belief state at the start and after each move. moves can be worked out."""
        if not (path := belief_states(path)):
            print("There is no plan: the path is empty.")
        headings = ["Start"]
        for number, move in enumerate(moves or self.move_names(path), start=1):
            what = move or f"no move explains step {number}; check get_successors"
            headings.append(f"Move {number} of {len(path) - 1}: {what}")
        for heading, state in zip(headings, path):
            squares = "1 square" if len(state) == 1 else f"{len(state)} squares"
            print(f"{heading} ({squares})\n{self.picture(state)}\n")

    def animate(
        self, path: Any, text: bool = False, *, title: str = "", goal: Square | None = None
    ) -> None:
        """Play a path, or a solution's: in a window, in a notebook's cell, or else as text."""
        if text or not find_spec("maze_help"):
            return self.print_path(path)
        import_module("maze_help.showing").animate(self, belief_states(path), path, title, goal)

    def save_html(
        self, path: Any, filename: str | Path, *, title: str = "", goal: Square | None = None
    ) -> None:
        """Write a web page that plays a path, or a solution's. It needs no other file."""
        save = import_module("maze_drawing.page").save
        save(self, belief_states(path), path, filename, title, goal)

    def _repr_svg_(self) -> str | None:
        """A notebook calls this to draw a cell's last line."""
        return import_module("maze_drawing.notebook").picture(self)


def belief_states(path: Any) -> list[BeliefState]:
    """A path, or a solution's, as a list of belief states."""
    states = getattr(path, "path", path)
    try:
        return [frozenset((index(x), index(y)) for x, y in state) for state in states]
    except (TypeError, ValueError):
        raise TypeError(_help("not_a_path", path)) from None


def find_file(filename: str | Path) -> Path:
    """The file itself if it exists. A bare name may also be beside maze.py, or in mazes/."""
    places = [Path(filename).absolute()]
    if Path(filename).name == str(filename):
        places += [BUNDLED_MAZES.parent / filename, BUNDLED_MAZES / filename]
    if not any(place.exists() for place in places):
        raise FileNotFoundError(_help("not_found", filename, places))
    if any(Path(f"{place}{end}").is_file() for place in places for end in (".txt", ".rtf")):
        _help("hidden_ending", filename, places)
    return next(place for place in places if place.exists())


def _help(trouble: str, *details: object) -> Any:
    """What maze_help says of some trouble. It is loaded only now, so this file can stand alone."""
    advice = find_spec("maze_help") and getattr(import_module("maze_help"), trouble)
    return advice(*details) if advice else trouble.replace("_", " ")


why_no_window = partial(_help, "why_no_window")  # what stops one from opening, or None
pyqt_advice = partial(_help, "pyqt_advice")
