"""Read the clone's own files."""

from __future__ import annotations

from grading import SOLUTION
from self_check.names import read_files


def our_files(*names: str) -> dict[str, bytes]:
    """Some of this project's files, by their paths within it."""
    return read_files(SOLUTION, *names)


def our_text(name: str) -> str:
    """One of them, with plain line ends, whatever git or an editor made of those."""
    try:
        return (SOLUTION / name).read_text("utf-8-sig")
    except UnicodeError:
        raise ValueError(f"save {name} as plain text in UTF-8") from None
