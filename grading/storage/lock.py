"""Let one program at a time change the folder, whoever's account it runs under."""

from __future__ import annotations

import errno
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from grading.files import make_folder

_PATIENCE = 60  # seconds
_NO_LOCKS = (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP)


@contextmanager
def locked(folder: Path, name: str = "folder") -> Iterator[None]:
    """The system's own lock, which ends with its process. Raises OSError if it can't be had."""
    path = folder / "results" / f"{name}.lock"
    make_folder(path.parent)
    with open(path, "ab") as file:
        with suppress(PermissionError):  # only its owner can, and has done so
            os.chmod(path, 0o666)
        deadline = time.monotonic() + _PATIENCE
        while not _try_to_lock(file.fileno(), path):
            if time.monotonic() > deadline:
                raise OSError(f"could not lock {path}. Is blindrobot still at work on this folder?")
            time.sleep(0.02)
        yield


def _try_to_lock(descriptor: int, path: Path) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        if error.errno in _NO_LOCKS:
            why = "its file system has no locks, as on some network drives. Use a local folder"
            raise OSError(f"could not lock {path}: {why}") from None
        return False  # systems differ in how they say that it is held
    return True
