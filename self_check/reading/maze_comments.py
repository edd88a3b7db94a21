"""Find the comment that says what a maze tests."""

from __future__ import annotations

import re
from collections.abc import Collection

from self_check.reading.comments import is_blank, says_nothing

_STRING = re.compile(r"\"[^\"]*\"|'[^']*'")
_ANOTHER_EXPERIMENT = re.compile(r"\b(experiment|astar_search)\(|\.maz\b")


def comment_on(name: str, script: str, searched_at: Collection[int] = ()) -> str:
    """In a script's own_words: the comment by a line that names a maze, or else searched it."""
    lines = script.splitlines()
    stem = re.escape(name.partition(".maz")[0])
    quoted = re.compile(rf"[\"'/\\]{stem}(\.maz)?[\"']")  # "room", or the end of "mazes/room.maz"
    naming = [i for i, line in enumerate(lines) if quoted.search(_code(line))]
    searching = [number - 1 for number in sorted(searched_at) if number <= len(lines)]
    return next(filter(None, (_by_line(lines, at) for at in naming + searching)), "")


def _code(line: str) -> str:
    """A line without its comment. A # within a string is a wall."""
    hidden = _STRING.sub(lambda string: "_" * len(string[0]), line)
    return line[: len(hidden.partition("#")[0])]


def _by_line(lines: list[str], at: int) -> str:
    """The comments on a line and above it, as far back as another experiment or a def."""
    found = [_words(lines[at])]
    for line in reversed(lines[max(at - 20, 0) : at]):
        if line.startswith(("def ", "if __name__")) or _ANOTHER_EXPERIMENT.search(_code(line)):
            break
        found.insert(0, _words(line))
    return " ".join(each for each in found if not (is_blank(each) or says_nothing(each)))


def _words(line: str) -> str:
    """A line's comment, or the line itself if it is a docstring or is printed."""
    is_prose = line.strip().startswith(('"""', "'''", 'print("', "print('"))
    words = line.replace("print(", "").rstrip(")") if is_prose else line[len(_code(line)) :]
    return words.strip().strip("#\"' ")
