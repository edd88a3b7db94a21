"""Inside a worker: refuse to change a file outside the scratch folder. It stops only accidents."""

from __future__ import annotations

import errno
import os
import sys
from pathlib import Path
from typing import Any

# Python's audit events that change files, and which of their arguments are the paths.
_CHANGES = {
    **dict.fromkeys(("os.remove", "os.rmdir", "os.mkdir", "os.truncate", "shutil.rmtree"), (0,)),
    **dict.fromkeys(("os.chmod", "os.chown", "os.utime", "sqlite3.connect"), (0,)),
    **dict.fromkeys(("os.symlink", "shutil.copyfile", "shutil.copytree"), (1,)),
    "_winapi.CopyFile2": (1,),
    **dict.fromkeys(("os.rename", "os.link", "shutil.move"), (0, 1)),
}
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
_DEVICES = (os.devnull, "/dev/stdout", "/dev/stderr", "/dev/tty", "NUL", "CONOUT$")

refused: list[str] = []  # what the student's code was kept from doing


def guard(scratch: Path, has_no_network: bool) -> None:
    """From now on, for the rest of this process."""

    def notice(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and arguments[2] & _WRITING:
            _check(arguments[0], scratch)
        elif event == "os.mkdir" and os.path.isdir(arguments[0]):
            pass  # it is there already, so this changes nothing
        elif event in _CHANGES:
            for place in _CHANGES[event]:
                _check(arguments[place], scratch)
        elif has_no_network and event in ("socket.connect", "socket.getaddrinfo"):
            refused.append("use the network")

    sys.addaudithook(notice)


def _check(path: Any, scratch: Path) -> None:
    if isinstance(path, int) or (name := os.fsdecode(path)) in _DEVICES:
        return
    if not Path(os.path.realpath(name)).is_relative_to(scratch):
        refused.append(f"change {name}")
        raise PermissionError(
            errno.EACCES, "during grading, change files only in your own folder", name
        )
