"""Start and end our child processes, so that none outlives its parent or hears its Ctrl-C."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

_PROJECT = Path(__file__).resolve().parents[1]
exit_now = os._exit  # kept here, since the grader patches os._exit for a student's script


def start_child(
    module: str,
    *arguments: str,
    project: str = "",
    within: Sequence[str] = (),
    **popen_options: Any,
) -> subprocess.Popen[bytes]:
    """Run a module's main() in a new Python, with these arguments and a pipe each way.

    project is another folder to find our modules in. within is a command that runs the Python.
    """
    # The child looks for our modules where we found them, and not in its current folder.
    program = f"import sys; sys.path[0] = sys.argv.pop(1); from {module} import main; main()"
    return subprocess.Popen(
        [
            *within,
            sys.executable,
            "-X",
            "utf8",
            "-c",
            program,
            project or str(_PROJECT),
            *arguments,
        ],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        # Ctrl-C goes to a whole process group, so the child gets its own: on POSIX, then Windows.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        **popen_options,
    )


def kill_child(process: subprocess.Popen[bytes]) -> None:
    """Kill a child with its children, and wait. On Windows, only its job object can end those."""
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()


def take_pipes() -> tuple[BinaryIO, BinaryIO]:
    """In the child: the pipes from and to the parent, which input and print then can't reach."""
    from_parent, to_parent = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)
    return from_parent, to_parent


def end_with_the_parent(from_parent: BinaryIO) -> None:
    """In the child, once it has read all that the parent sends: end when the parent does."""

    def wait_then_end() -> None:
        os.read(from_parent.fileno(), 1)  # however the parent ends, its end of this pipe closes
        if sys.platform != "win32":
            os.killpg(0, signal.SIGKILL)  # 0 is our own group
        exit_now(1)

    threading.Thread(target=wait_then_end, daemon=True).start()
