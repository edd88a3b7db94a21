"""Read the clone's own files."""

from __future__ import annotations

from functools import cache

from grading import SOLUTION
from self_check.names import ALWAYS_OURS, BESIDE_MAZE


def our_files(*patterns: str) -> dict[str, bytes]:
    """The files of this project that match some patterns, by their paths within it."""
    paths = sorted(path for pattern in patterns for path in SOLUTION.glob(pattern))
    return {path.relative_to(SOLUTION).as_posix(): path.read_bytes() for path in paths}


def our_text(name: str) -> str:
    """One of them, with plain line ends, whatever git or an editor made of those."""
    try:
        return (SOLUTION / name).read_text("utf-8-sig")
    except UnicodeError:
        raise ValueError(f"save {name} as plain text in UTF-8") from None


@cache
def supplied_code() -> dict[str, bytes]:
    """What a student's files need beside them to run. It is ours, whatever they upload."""
    return our_files(*ALWAYS_OURS, *BESIDE_MAZE)
