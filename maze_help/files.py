"""Name the cause when a maze file can't be found or read, or a path is no path."""

from __future__ import annotations

import re
import reprlib
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path


def not_found(name: str | Path, places: Sequence[Path]) -> str:
    looked = "looked for " + " and ".join(map(str, dict.fromkeys(places)))
    return f"{name}: no such maze file; {_hidden_ending(places) or looked}"


def hidden_ending(name: str | Path, places: Sequence[Path]) -> None:
    """A student may think that their own file is being used, in place of the provided one."""
    if len(places) > 1 and not any(map(Path.exists, places[:-1])):
        _warn_once(f"Using the provided {name}, although {_hidden_ending(places)}.")


@cache
def _warn_once(message: str) -> None:
    print(message, file=sys.stderr)


def _hidden_ending(places: Sequence[Path]) -> str:
    """Notepad and TextEdit add an ending to the name, and the system then hides it."""
    for renamed in (Path(f"{place}{ending}") for place in places for ending in (".txt", ".rtf")):
        if renamed.is_file():
            return f"{renamed.name} is there: save it as plain text, named {renamed.stem}"
    return ""


def not_a_maze(name: str, text: str, rows: Sequence[str]) -> str:
    """What is wrong with a file's rows, and where."""
    if not rows:
        return f"{name}: empty; a maze needs rows of . for floor and # for wall"
    lines = text.split("\n")
    for row in dict.fromkeys(rows):
        if row.strip(".#") or len(row) != len(rows[0]):
            number = [line.strip() for line in lines].index(row)
            column, why = _fault(row, len(rows[0]))
            indent = len(lines[number]) - len(lines[number].lstrip())
            return f"{name}, line {number + 1}, column {indent + column + 1}: {why}"
    return f"{name}: no floor; a maze needs at least one . square"


def _fault(row: str, width: int) -> tuple[int, str]:
    """Where a row goes wrong, and how."""
    if not (stray := re.search(r"[^.#]", row)):
        why = f"ragged rows; this row's length is {len(row)}, but the first row's is {width}"
        return min(len(row), width), why
    if stray[0] == "\0" or "\udc80" <= stray[0] <= "\udcff":
        return stray.start(), "not UTF-8 text; save the file as plain text in UTF-8"
    if row.startswith("{\\rtf"):
        return stray.start(), "this is rich text (RTF); save the file as plain text"
    if re.match(r"#+(\s+\w|\s*[^\W\d]{2})", row):
        return stray.start(), "a maze file can't hold a comment, because # is a wall"
    return stray.start(), f"unexpected character {stray[0]!r}; use . and # only"


def not_a_path(path: object) -> str:
    return (
        "expected a solution or its path, which is a list of belief states, each a set of "
        f"(x, y) squares; got {reprlib.repr(path)}"
    )
