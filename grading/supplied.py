"""The files that come with the starter. They are always ours, whatever a student uploads."""

from __future__ import annotations

from functools import cache

from grading import SOLUTION
from self_check.names import ALWAYS_OURS, PROVIDED_MAZES

BESIDE_MAZE = (
    *(f"self_check/**/*.{kind}" for kind in ("py", "json", "txt")),
    *(f"maze_drawing/*.{kind}" for kind in ("py", "html", "js")),
)


def our_files(*patterns: str) -> dict[str, bytes]:
    """The files of this project that match some patterns, by their paths within it."""
    paths = sorted(path for pattern in patterns for path in SOLUTION.glob(pattern))
    return {path.relative_to(SOLUTION).as_posix(): path.read_bytes() for path in paths}


@cache
def supplied_code() -> dict[str, bytes]:
    """What a student's files need beside them to run, with no window."""
    return our_files(*ALWAYS_OURS, *BESIDE_MAZE)


@cache
def supplied_mazes() -> dict[str, bytes]:
    """The handout's four mazes."""
    return our_files(*(f"mazes/{name}" for name in PROVIDED_MAZES))
