"""Write files so that a crash loses nothing."""

from __future__ import annotations

import os
from itertools import count
from pathlib import Path


def write_whole(path: Path, content: bytes) -> None:
    """Replace a file in one step, so that it is never found half written."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with open(draft, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def spare_name(path: Path, word: str) -> Path:
    """The first of grades-old-1.csv, grades-old-2.csv and so on that is free."""
    names = (path.with_name(f"{path.stem}-{word}-{n}{path.suffix}") for n in count(1))
    return next(name for name in names if not name.exists())
