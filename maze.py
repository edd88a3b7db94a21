"""The Maze class: load a maze, ask where its floor is, and draw belief states.

Squares are (x, y) pairs. (0, 0) is the bottom left; x grows to the east, y to the north.
"""

from __future__ import annotations

import io
import re
import reprlib
import sys
import threading
from collections.abc import Callable, Collection, Sequence
from functools import cache
from importlib import import_module
from operator import index
from pathlib import Path
from types import ModuleType
from typing import Any, ClassVar, TextIO

__all__ = ["MOVES", "BeliefState", "Maze", "Square", "why_no_window"]

Square = tuple[int, int]
BeliefState = frozenset[Square]

MOVES = {"north": (0, 1), "east": (1, 0), "south": (0, -1), "west": (-1, 0)}

BUNDLED_MAZES = Path(__file__).resolve().parent / "mazes"
MAX_SQUARES = 4_000_000
_MAX_CHARACTERS = 4 * MAX_SQUARES  # leaves room for line ends and stray spaces


class Maze:
    """A rectangle of floor squares (.) and walls (#). It never changes once loaded."""

    # self_check sets this, so that animate follows a run's options, such as --text.
    viewer: ClassVar[Callable[..., None] | None] = None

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

    # BEGIN SOLUTION
    def destination(self, square: Square, move: str) -> Square:
        """Where one robot ends up after a move. The starter leaves this out: it is Part 1."""
        (x, y), (dx, dy) = square, MOVES[move]
        return (x + dx, y + dy) if self.is_floor(x + dx, y + dy) else square

    # END SOLUTION
    def move_names(self, path: Sequence[Collection[Square]]) -> list[str | None]:
        """The move that explains each step of a path, or None where no move does."""
        return [
            next((move for move in MOVES if self._explains(move, set(before), set(after))), None)
            for before, after in zip(path, path[1:])
        ]

    def _explains(self, move: str, before: set[Square], after: set[Square]) -> bool:
        """Whether a picture's stars are just those that came from behind or had no way ahead."""
        dx, dy = MOVES[move]
        came = {(x, y) for x, y in after if (x - dx, y - dy) in before and self.is_floor(x, y)}
        stuck = {(x, y) for x, y in before if not self.is_floor(x + dx, y + dy)}
        return after == came | stuck and len(came) + len(stuck) == len(before)

    def print_path(self, path: Sequence[Collection[Square]], moves: Sequence[str] = ()) -> None:
        """Print the belief state at the start and after each move. moves can be worked out."""
        path = _belief_states(path)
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

    def animate(
        self, path: Any, text: bool = False, *, title: str = "", goal: Square | None = None
    ) -> None:
        """Play a path, or a solution's, in a window until it is closed. With no window, print it.

        In a notebook it plays in the cell. title is for the window, and goal is a square to frame.
        """
        about = (getattr(path, name, "") for name in ("problem_name", "search_method"))
        title, path = title or ", ".join(filter(None, about)), _belief_states(path)
        if text or not path:
            self.print_path(path)
        elif Maze.viewer:
            Maze.viewer(self, path, title, goal)
        elif "ipykernel" in sys.modules and _page().notebook():
            _page().show_in_notebook(self, path, goal, title=title)
        elif reason := why_no_window():
            _say_once(f"No window, so here is the path as text: {reason}", sys.stdout)
            self.print_path(path)
        else:
            import maze_window

            maze_window.play(self, path, title, goal)

    def save_html(
        self, path: Any, filename: str | Path, *, title: str = "", goal: Square | None = None
    ) -> None:
        """Write a web page that plays a path, or a solution's. It needs no other file."""
        player = _page().player(self, _belief_states(path), goal)
        _page().write_page(filename, title or Path(self.name).name, player)

    def _repr_html_(self) -> str:
        """A notebook calls this to draw a cell's last line."""
        return _page().picture(self)


def _page() -> ModuleType:
    """Loaded only when it is wanted, so that this file can search and print by itself."""
    return import_module("maze_drawing.page")


def _belief_states(path: Any) -> list[BeliefState]:
    """A path or a solution as a list of belief states, or a TypeError if it is neither."""
    try:
        states = getattr(path, "path", path)
        return [frozenset((index(x), index(y)) for x, y in state) for state in states]
    except (TypeError, ValueError):
        raise TypeError(
            "expected a solution or its path, which is a list of belief states, each a set of "
            f"(x, y) squares; got {reprlib.repr(path)}"
        ) from None


@cache
def _say_once(message: str, file: TextIO | None) -> None:
    print(message, file=file)


def why_no_window() -> str | None:
    """What stops a window from opening and how to mend it, or None if one can open."""
    if threading.current_thread() is not threading.main_thread():
        return "Qt can open a window only from the main thread."
    try:
        import maze_window  # only now, so that everything else works without PyQt6
    except Exception as error:  # a broken PyQt6 fails in many ways, not only with ImportError
        return pyqt_advice(error)
    return maze_window.why_qt_cannot_show()


def pyqt_advice(error: Exception) -> str:
    """What to do on this system about an error from importing PyQt6."""
    pip = f"{'py' if sys.platform == 'win32' else 'python3'} -m pip install"
    if isinstance(error, ModuleNotFoundError):
        return f"{error}. Install PyQt6 with: {pip} PyQt6"
    first = {
        "linux": "Install the library it names (on Debian or Ubuntu: apt install libegl1). ",
        "win32": "Install Microsoft's Visual C++ Redistributable. ",
    }.get(sys.platform, "")
    again = "If that fails, try" if first else "Try"
    reinstall = "" if ".so" in str(error) and first else f"{again}: {pip} --force-reinstall PyQt6"
    return f"PyQt6 won't load ({' '.join(str(error).split())}). {first}{reinstall}".strip()


def find_file(filename: str | Path) -> Path:
    """The file itself if it exists. A bare name may also be beside maze.py, or in mazes/."""
    places = [Path(filename).absolute()]
    if Path(filename).name == str(filename):
        places += [BUNDLED_MAZES.parent / filename, BUNDLED_MAZES / filename]
    # Notepad and TextEdit add an ending to the name, and the system then hides it.
    renamed = [Path(f"{place}{ending}") for place in places for ending in (".txt", ".rtf")]
    advice = next(
        (
            f"{each.name} is there: save it as plain text, named {each.stem}"
            for each in renamed
            if each.is_file()
        ),
        "",
    )
    for place in places:
        if place.exists():
            if advice and place.parent == BUNDLED_MAZES:
                _say_once(f"Using the provided {filename}, although {advice}.", sys.stderr)
            return place
    looked = advice or "looked for " + " and ".join(map(str, dict.fromkeys(places)))
    raise FileNotFoundError(f"{filename}: no such maze file; {looked}")


def _read_rows(file: TextIO, name: str) -> tuple[str, ...]:
    """The rows of a maze file, top first, or a ValueError that says what is wrong and where."""
    text = file.read(_MAX_CHARACTERS + 1)
    lines = [line.strip() for line in text.split("\n")]
    rows = [line for line in lines if line and line[:6] != "\\robot"]  # as in Dartmouth's files
    if len(text) > _MAX_CHARACTERS or sum(map(len, rows)) > MAX_SQUARES:
        raise ValueError(f"{name}: too large; the limit is 4 million squares")
    for row in dict.fromkeys(rows):
        if row.strip(".#") or len(row) != len(rows[0]):
            number = lines.index(row)
            _check_row(text.split("\n")[number], len(rows[0]), f"{name}, line {number + 1}")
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
        if row.startswith("{\\rtf"):
            raise ValueError(f"{where}: this is rich text (RTF); save the file as plain text")
        if re.match(r"#+(\s+\w|\s*[^\W\d]{2})", row):
            raise ValueError(f"{where}: a maze file can't hold a comment, because # is a wall")
        raise ValueError(f"{where}: unexpected character {stray[0]!r}; use . and # only")
    if len(row) != width:
        raise ValueError(
            f"{where}, column {indent + min(len(row), width) + 1}: ragged rows; "
            f"this row's length is {len(row)}, but the first row's is {width}"
        )
