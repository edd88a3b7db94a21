"""Write files so that a crash loses nothing."""

from __future__ import annotations

import os
import shutil
import stat
from contextlib import suppress
from itertools import count
from pathlib import Path


def write_whole(path: Path, content: bytes) -> None:
    """Replace a file in one step, so that it is never found half written."""
    make_folder(path.parent)
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with open(draft, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def make_folder(path: Path) -> None:
    """Whoever may write in the folder above may write in this one, so that markers can share it."""
    if not path.is_dir():
        make_folder(path.parent)
        path.mkdir(exist_ok=True)
        if not path.parent.stat().st_mode & stat.S_ISVTX:  # but don't copy the mode of /tmp
            with suppress(OSError):
                shutil.copymode(path.parent, path)


def spare_name(path: Path, word: str) -> Path:
    """The first of grades-old-1.csv, grades-old-2.csv and so on that is free."""
    names = (path.with_name(f"{path.stem}-{word}-{n}{path.suffix}") for n in count(1))
    return next(name for name in names if not name.exists())
