"""Work in a child process, so that a window stays smooth and cancelling is instant.

A thread would not do: Python runs one at a time, a planner never rests, and a student's heuristic
may never return.
"""

from __future__ import annotations

import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO, Generic, TypeVar

Result = TypeVar("Result")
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


class Background(Generic[Result]):
    """Calls a function, passing it report, which it may call with its result so far.

    latest is the last such result, and is final once done is set. finished says whether the
    function returned. error is the message of a ValueError that it raised.
    """

    def __init__(self, function: Callable[..., Result], *arguments: Any, **options: Any) -> None:
        self.latest: Result | None = None
        self.done = self.finished = False
        self.error = ""
        self._process = start_child(__name__)  # its stderr is ours, so a crash is seen
        job = (function, arguments, options)
        self._listener = threading.Thread(target=self._listen, args=[job], daemon=True)
        self._listener.start()

    def cancel(self) -> None:
        """Stop now, and keep the result so far."""
        if not self.done:  # by then, its process number may be another program's
            kill_child(self._process)
        self._listener.join()

    def wait(self, seconds: float) -> Result | None:
        """The result when the work is done or the time is up. Raises its ValueError."""
        deadline = time.monotonic() + seconds
        try:
            while not self.done and time.monotonic() < deadline:
                time.sleep(0.01)
        finally:
            self.cancel()
        if self.error:
            raise ValueError(self.error)
        return self.latest

    def _listen(self, job: object) -> None:
        """Send the child its job, then keep latest up to date until the child ends."""
        with suppress(OSError, EOFError, pickle.UnpicklingError), self._process as process:
            assert process.stdin and process.stdout
            pickle.dump(job, process.stdin)
            process.stdin.flush()
            while not self.finished:
                self.latest, self.error, self.finished = pickle.load(process.stdout)
        if self.latest and not self.finished:
            self.latest = self._cut_short(self.latest)
        self.done = True

    def _cut_short(self, result: Result) -> Result:
        return result


def main() -> None:
    """In the child: read the job, and send back each result so far."""
    from_parent, to_parent = take_pipes()
    function, arguments, options = pickle.load(from_parent)
    end_with_the_parent(from_parent)

    def send(result: object, error: str = "", finished: bool = False) -> None:
        with suppress(OSError):
            pickle.dump((result, error, finished), to_parent)
            to_parent.flush()

    try:
        send(function(*arguments, **options, report=send), finished=True)
    except ValueError as error:
        send(None, str(error), finished=True)
    os._exit(0)  # freeing a search's states one by one would take seconds
