"""The Maze class: load a maze, ask where its floor is, and draw belief states."""

from __future__ import annotations

import re
import sys
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import maze_player

Square = tuple[int, int]  # (x, y). (0, 0) is the bottom left; x grows to the east, y to the north
BeliefState = frozenset[Square]

MOVES = {"north": (0, 1), "east": (1, 0), "south": (0, -1), "west": (-1, 0)}

BUNDLED_MAZES = Path(__file__).resolve().parent / "mazes"
MAX_SQUARES = 4_000_000
MAX_BYTES = 4 * MAX_SQUARES  # in a file, which leaves room for line ends and stray spaces


class Maze:
    """A rectangle of floor squares (.) and walls (#). It never changes once loaded."""

    def __init__(self, filename: str | Path, text: str | None = None) -> None:
        """Load a maze file. If its text is given, no file is read."""
        self.name = str(filename)
        if text is None:
            text = read_file(filename)
        rows = rows_of(text, self.name)
        self.width = len(rows[0])
        self.height = len(rows)
        self._rows = tuple(reversed(rows))  # bottom row first, so that _rows[y] is row y

    def is_floor(self, x: int, y: int) -> bool:
        """Whether (x, y) is a floor square: not a wall, and not outside the maze."""
        return 0 <= x < self.width and 0 <= y < self.height and self._rows[y][x] == "."

    def floor_squares(self) -> set[Square]:
        """A new set that holds the location of every floor square."""
        squares = set()
        for y, row in enumerate(self._rows):
            for x, mark in enumerate(row):
                if mark == ".":
                    squares.add((x, y))
        return squares

    def picture(self, state: Collection[Square] = ()) -> str:
        """The maze as text, with * on each square of a belief state."""
        squares = set(state)
        lines = []
        for y in reversed(range(self.height)):  # the top row is printed first
            marks = ["*" if (x, y) in squares else mark for x, mark in enumerate(self._rows[y])]
            lines.append("".join(marks))
        return "\n".join(lines)

    def print_path(self, path: Any, moves: Sequence[str | None] = ()) -> None:
        """Print each belief state under the move to it. path is a list of them, or a solution."""
        states = maze_player.belief_states(path)
        if not states:
            print("There is no plan: the path is empty.")
        if not moves:
            moves = self.move_names(states)
        for number, state in enumerate(states):
            if number == 0:
                heading = "Start"
            else:
                move = moves[number - 1]
                if move is None:
                    move = f"no move explains step {number}; check get_successors"
                heading = f"Move {number} of {len(states) - 1}: {move}"
            size = "1 square" if len(state) == 1 else f"{len(state)} squares"
            print(f"{heading} ({size})\n{self.picture(state)}\n")

    def animate(
        self, path: Any, text: bool = False, *, title: str = "", goal: Square | None = None
    ) -> None:
        """Play a list of belief states, or a solution: in a window, a notebook, or else as text."""
        if text:
            self.print_path(path)
        else:
            maze_player.animate(self, path, title, goal)

    # The assignment needs only the methods above. The rest draws pages, and reads files.

    @staticmethod
    def from_text(text: str, name: str = "maze text") -> Maze:
        """Make a maze from a string that looks like a maze file."""
        return Maze(name, text)

    def __str__(self) -> str:
        return "\n".join(reversed(self._rows))

    def save_html(
        self, path: Any, filename: str | Path, *, title: str = "", goal: Square | None = None
    ) -> None:
        """Write a web page that plays a path, or a solution's path. It needs no other file."""
        maze_player.save_html(self, path, filename, title, goal)

    def _repr_svg_(self) -> str | None:
        """A notebook calls this to draw a maze that is the last line of a cell."""
        return maze_player.picture(self)

    # BEGIN SOLUTION
    def destination(self, square: Square, move: str) -> Square:
        """Where one robot ends up after a move. The starter leaves this out: it is Part 1."""
        (x, y), (dx, dy) = square, MOVES[move]
        return (x + dx, y + dy) if self.is_floor(x + dx, y + dy) else square

    # END SOLUTION
    def move_names(self, path: Sequence[Collection[Square]]) -> list[str | None]:
        """The move that explains each step of a path, or None where no move does."""
        names = []
        for before, after in zip(path, path[1:]):
            fitting = [move for move in MOVES if self._explains(move, set(before), set(after))]
            names.append(fitting[0] if fitting else None)
        return names

    def _explains(self, move: str, before: set[Square], after: set[Square]) -> bool:
        """Whether this move takes one belief state to the other.

        It checks an answer without working one out, since that is your job in Part 1.
        """
        dx, dy = MOVES[move]
        arrived = {(x, y) for x, y in after if (x - dx, y - dy) in before and self.is_floor(x, y)}
        stuck = {(x, y) for x, y in before if not self.is_floor(x + dx, y + dy)}
        nobody_is_lost = len(arrived) + len(stuck) == len(before)
        return nobody_is_lost and after == (arrived | stuck)


def find_file(filename: str | Path) -> Path:
    """The file itself if it exists. A name with no folder may also be in two other places."""
    places = [Path(filename).absolute()]
    if Path(filename).name == str(filename):
        places.append(BUNDLED_MAZES.parent / filename)
        places.append(BUNDLED_MAZES / filename)

    # Notepad may add an ending to a name, and the system then hides it.
    with_ending = [Path(f"{place}{end}") for place in places for end in (".txt", ".maz")]
    renamed = [place for place in with_ending if place.is_file()]
    for place in places:
        if place.exists():
            if renamed and place.parent == BUNDLED_MAZES:  # they may think that theirs is in use
                print(
                    f"Using the provided {filename}, although {renamed[0].name} is there.",
                    file=sys.stderr,
                )
            return place
    if renamed:
        return renamed[0]
    if Path(f"{places[0]}.rtf").is_file():
        raise FileNotFoundError(f"{filename}.rtf is there: save it as plain text, named {filename}")
    looked = " and ".join(dict.fromkeys(map(str, places)))  # in order, and each once
    raise FileNotFoundError(f"{filename}: no such maze file; looked for {looked}")


def read_file(filename: str | Path) -> str:
    """A maze file's text. Bytes that are not UTF-8 become \\ufffd, for rows_of to report."""
    with open(find_file(filename), encoding="utf-8", errors="replace") as file:
        return file.read(MAX_BYTES + 1)  # enough to see that a huge file is too large


def rows_of(text: str, name: str) -> list[str]:
    """The rows of a maze, from the top down. Raises ValueError if the text is no maze."""
    if len(text) > MAX_BYTES or text.count(".") + text.count("#") > MAX_SQUARES:
        raise ValueError(f"{name}: too large; the limit is 4 million squares")
    text = text.removeprefix("\ufeff")  # an invisible mark that Windows may start a file with

    rows: list[str] = []
    for number, line in enumerate(text.splitlines(), start=1):
        row = line.strip()
        if row == "" or row.startswith("\\robot"):  # Dartmouth's files have such lines
            continue
        rows.append(row)
        has_other_marks = not set(row) <= {".", "#"}
        if has_other_marks or len(row) != len(rows[0]):
            column, why = what_is_wrong(row, len(rows[0]))
            indent = line.index(row)
            raise ValueError(f"{name}, line {number}, column {indent + column + 1}: {why}")

    if not rows:
        raise ValueError(f"{name}: empty; a maze needs rows of . for floor and # for wall")
    if not any("." in row for row in rows):
        raise ValueError(f"{name}: no floor; a maze needs at least one . square")
    return rows


def what_is_wrong(row: str, width: int) -> tuple[int, str]:
    """The place where a bad row goes wrong, counted from 0, and how."""
    rest = row.lstrip(".#")  # all from the first character that doesn't belong
    if rest == "":
        why = f"ragged rows; this row's length is {len(row)}, but the first row's is {width}"
        return min(len(row), width), why

    if rest[0] in ("\0", "\ufffd"):
        why = "not UTF-8 text; save the file as plain text in UTF-8"
    elif row.startswith("{\\rtf"):
        why = "this is rich text (RTF); save the file as plain text"
    elif row.startswith("#") and re.search("[a-z]{3}", rest):  # a word, as in "# my maze"
        why = "a maze file can't hold a comment, because # is a wall"
    else:
        why = f"unexpected character {rest[0]!r}; use . and # only"
    return len(row) - len(rest), why
