"""The Maze class: load a maze, ask where its floor is, and draw belief states.

Squares are (x, y) pairs. (0, 0) is the bottom left; x grows to the east, y to the north.
"""

from __future__ import annotations

import io
import re
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TextIO

__all__ = ["MOVES", "BeliefState", "Maze", "Square", "why_no_window"]

Square = tuple[int, int]
BeliefState = frozenset[Square]

MOVES = {"north": (0, 1), "east": (1, 0), "south": (0, -1), "west": (-1, 0)}

BUNDLED_MAZES = Path(__file__).resolve().parent / "mazes"
MAX_SQUARES = 4_000_000
_MAX_CHARACTERS = 4 * MAX_SQUARES  # leaves room for line ends and stray spaces


class Maze:
    """A rectangle of floor squares (.) and walls (#). It never changes once loaded."""

    def __init__(self, filename: str | Path) -> None:
        """Load a maze file. A bare name that isn't in this folder is looked up in mazes/."""
        # surrogateescape lets bytes that aren't UTF-8 through, so we can say where they are.
        with open(find_file(filename), encoding="utf-8-sig", errors="surrogateescape") as file:
            self._load(file, str(filename))

    @classmethod
    def from_text(cls, text: str, name: str = "maze text") -> Maze:
        """Make a maze from a string that looks like a maze file."""
        maze = cls.__new__(cls)
        maze._load(io.StringIO(text.removeprefix("\ufeff"), newline=None), name)
        return maze

    def _load(self, file: TextIO, name: str) -> None:
        self.name = name
        self._rows = _read_rows(file, name)[::-1]  # bottom row first, so that _rows[y] is row y
        self.width = len(self._rows[0])
        self.height = len(self._rows)

    def __str__(self) -> str:
        return "\n".join(reversed(self._rows))

    def is_floor(self, x: int, y: int) -> bool:
        """Whether (x, y) is a floor square: not a wall, and not outside the maze."""
        return 0 <= x < self.width and 0 <= y < self.height and self._rows[y][x] == "."

    def floor_squares(self) -> set[Square]:
        """A new set that holds the location of every floor square."""
        return {
            (x, y) for y, row in enumerate(self._rows) for x, mark in enumerate(row) if mark == "."
        }

    # Drawing. Nothing below is needed to search.

    def picture(self, state: Collection[Square] = ()) -> str:
        """The maze as text, with * on each square of a belief state."""
        squares = set(state)
        return "\n".join(
            "".join("*" if (x, y) in squares else mark for x, mark in enumerate(self._rows[y]))
            for y in reversed(range(self.height))
        )

    def destination(self, square: Square, move: str) -> Square:
        """Where to draw one robot after a move."""
        (x, y), (dx, dy) = square, MOVES[move]
        return (x + dx, y + dy) if self.is_floor(x + dx, y + dy) else square

    def move_names(self, path: Sequence[Collection[Square]]) -> list[str | None]:
        """The move that explains each step of a path, or None where no move does."""
        return [self._move_between(before, after) for before, after in zip(path, path[1:])]

    def _move_between(self, before: Collection[Square], after: Collection[Square]) -> str | None:
        for move in MOVES:
            if {self.destination(square, move) for square in before} == set(after):
                return move
        return None

    def print_path(self, path: Sequence[Collection[Square]], moves: Sequence[str] = ()) -> None:
        """Print the belief state at the start and after each move. moves can be worked out."""
        if not path:
            print("There is no plan: the path is empty.")
            return
        headings = ["Start"]
        for number, move in enumerate(moves or self.move_names(path), start=1):
            what = move or f"no move explains step {number}; check get_successors"
            headings.append(f"Move {number} of {len(path) - 1}: {what}")
        for heading, state in zip(headings, path):
            squares = "1 square" if len(state) == 1 else f"{len(state)} squares"
            print(f"{heading} ({squares})\n{self.picture(state)}\n")

    def animate(self, path: Sequence[Collection[Square]], text: bool = False) -> None:
        """Play a path in a window, and return when it is closed. Without a window, print it."""
        if text or not path:
            self.print_path(path)
        elif reason := why_no_window():
            print(f"No window, so here is the path as text: {reason}")
            self.print_path(path)
        else:
            import maze_window

            maze_window.play(self, path)


def why_no_window() -> str | None:
    """What stops a window from opening and how to mend it, or None if one can open."""
    try:
        import maze_window  # only now, so that everything else works without PyQt6
    except ModuleNotFoundError as error:
        return f"{error}. Install PyQt6 with: python -m pip install PyQt6"
    except Exception as error:  # a broken PyQt6 fails in many ways, not only with ImportError
        return (
            f"PyQt6 won't load ({' '.join(str(error).split())}). Install the library it names "
            "(on Debian or Ubuntu: apt install libegl1), or reinstall PyQt6."
        )
    return maze_window.why_qt_cannot_show()


def find_file(filename: str | Path) -> Path:
    """The file itself if it exists, or else the bundled one of that bare name."""
    places = [Path(filename).absolute()]
    if Path(filename).name == str(filename):
        places.append(BUNDLED_MAZES / filename)
    for place in places:
        if place.exists():
            return place
    looked = " and ".join(map(str, places))
    raise FileNotFoundError(f"{filename}: no such maze file; looked for {looked}")


def _read_rows(file: TextIO, name: str) -> tuple[str, ...]:
    """The rows of a maze file, top first, or a ValueError that says what is wrong and where."""
    rows: list[str] = []
    squares = characters = 0
    for number, line in enumerate(iter(lambda: file.readline(_MAX_CHARACTERS + 1), ""), start=1):
        row = line.strip()
        is_row = row and not row.startswith("\\robot")  # Dartmouth's files place robots; we don't
        squares += len(row) if is_row else 0
        characters += len(line)
        if squares > MAX_SQUARES or characters > _MAX_CHARACTERS:
            raise ValueError(f"{name}: too large; the limit is 4 million squares")
        if is_row:
            _check_row(line, len(rows[0] if rows else row), f"{name}, line {number}")
            rows.append(row)
    if not rows:
        raise ValueError(f"{name}: empty; a maze needs rows of . for floor and # for wall")
    if not any("." in row for row in rows):
        raise ValueError(f"{name}: no floor; a maze needs at least one . square")
    return tuple(rows)


def _check_row(line: str, width: int, where: str) -> None:
    """Raise a ValueError if a row has a stray character or the wrong length."""
    row = line.strip()
    indent = len(line) - len(line.lstrip())
    if stray := re.search(r"[^.#]", row):
        where += f", column {indent + stray.start() + 1}"
        if stray[0] == "\0" or "\udc80" <= stray[0] <= "\udcff":
            raise ValueError(f"{where}: not UTF-8 text; save the file as plain text in UTF-8")
        raise ValueError(f"{where}: unexpected character {stray[0]!r}; use . and # only")
    if len(row) != width:
        raise ValueError(
            f"{where}, column {indent + min(len(row), width) + 1}: ragged rows; "
            f"this row's length is {len(row)}, but the first row's is {width}"
        )
