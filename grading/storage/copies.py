"""Keep earlier copies of marks.csv, the one file that can't be made again."""

from __future__ import annotations

from datetime import datetime
from pathlib import Path

from grading.storage.atomic import write_whole

_KEPT = 50


def _all(folder: Path) -> list[Path]:
    """The latest comes last."""
    return sorted(folder.glob("results/marks/marks-*.csv"))


def keep_copy(folder: Path, content: bytes, in_place_of: Path | None = None) -> Path | None:
    """Returns the copy, if one was needed. A marker's each save replaces their last copy."""
    copies = _all(folder)
    if copies and copies[-1].read_bytes() == content:
        return None
    copy = folder / "results" / "marks" / f"marks-{datetime.now():%Y-%m-%d-%H%M%S-%f}.csv"
    write_whole(copy, content)
    for old in filter(None, [*copies[:-_KEPT], in_place_of]):
        old.unlink(missing_ok=True)
    return copy


def about_the_latest(folder: Path) -> str:
    """A sentence that names it, or "" if there is none."""
    return "".join(f"The latest copy that has marks is {path}" for path in _all(folder)[-1:])
