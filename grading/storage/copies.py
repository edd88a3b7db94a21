"""Keep earlier copies of marks.csv, the one file that can't be made again."""

from __future__ import annotations

import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from grading.files import write_whole

_KEPT = 50


class Copy(NamedTuple):
    number: int  # not the time, since markers' clocks differ
    marks: int
    path: Path


def _all(folder: Path) -> list[Copy]:
    """The latest comes last."""
    return sorted(
        Copy(int(name[1]), int(name[2]), path)
        for path in folder.glob("results/marks/*.csv")
        if (name := re.fullmatch(r"(\d+)-with-(\d+)-marks", path.stem))
    )


def keep_copy(folder: Path, content: bytes, marks: int, in_place_of: Path | None) -> Path | None:
    """Returns the copy, if one was made. A marker's each save replaces their last copy."""
    copies = _all(folder)
    number = copies[-1].number + 1 if copies else 1
    path = folder / "results" / "marks" / f"{number:04}-with-{marks}-marks.csv"
    try:
        if copies and copies[-1].path.read_bytes() == content:
            return None
        write_whole(path, content)
    except OSError:  # marking must go on
        return None
    most = _fullest([*copies, Copy(number, marks, path)])
    for old in {*(copy.path for copy in copies[:-_KEPT]), in_place_of} - {most.path}:
        with suppress(OSError):  # a spreadsheet may have it open
            if old:
                old.unlink()
    return path


def about_the_latest(folder: Path, more_than: int = 0) -> str:
    """A sentence that names the latest copy, or "" unless it has more marks than this."""
    copies = _all(folder)
    if not copies or copies[-1].marks <= more_than:
        return ""
    latest, most = copies[-1], _fullest(copies)
    advice = f"To go back, copy this over it, which has {latest.marks} marks: {latest.path}"
    if most != latest:
        advice += f"\nAn earlier copy has {most.marks}: {most.path}"
    return advice


def _fullest(copies: list[Copy]) -> Copy:
    return max(copies, key=lambda copy: (copy.marks, copy.number))
