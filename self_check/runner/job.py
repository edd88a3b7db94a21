"""What the runner and its worker say to each other, and the pipes that they say it through."""

from __future__ import annotations

import errno
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO

from self_check.definition.manifest import Manifest

KIT, SCRATCH = "/blindrobot", "/scratch"  # our code, and the student's, within a sandbox
STARTED = b"started"  # the worker's first line: what goes wrong before it is not the student's
FOUND = b"found "  # and then its Outcome
UNSEEN = "unseen "  # before the name of each group of answers to Job.unseen
ENDED = b"ended with status"  # said for a worker that was forked
_PROJECT = Path(__file__).resolve().parents[2]
exit_now = os._exit  # kept here, since the grader patches os._exit for a student's script
_BAD_NAME = (errno.ENAMETOOLONG, errno.EINVAL, errno.EILSEQ, errno.ENOENT)
_NAME_TAKEN = (errno.EEXIST, errno.ENOTDIR, errno.EISDIR)


class MachineError(OSError):
    """A failure of ours or of the machine. It stops the run, since any grade might be wrong."""


@dataclass
class Job:
    """Some of a student's code to run, and the limits on it."""

    line: str  # of the rubric
    seconds: float  # of processor time: for the script, or for one method
    megabytes: int
    manifest: Manifest
    files: Mapping[str, bytes] = field(default_factory=dict)  # to put in an empty folder
    home: str = ""  # or else the student's own folder, to be run where it is
    stand_ins: dict[str, Any] = field(default_factory=dict)  # the grader's, for the script
    unseen: dict[str, list[Any]] = field(default_factory=dict)  # its further examples, by method

    @property
    def all_seconds(self) -> float:
        """For the whole line. It matters only if the code can't be stopped more politely."""
        return self.seconds * (1 if self.line == "experiments" else 3) + 3

    @property
    def patience(self) -> float:
        """How long code may wait, using no processor time."""
        return min(max(3 * self.seconds, 10), 120)


@dataclass
class Outcome:
    """What the worker saw. It is the runner that decides what that earns."""

    answers: dict[str, list[Any]] = field(default_factory=dict)  # of the methods, or of A*
    searched: dict[str, Any] = field(default_factory=dict)  # by the script
    printed: str = ""
    opened: list[str] = field(default_factory=list)  # the files that it read or imported
    stopped: str = ""  # what ended the script early, or the worker
    hint: str = ""  # about that
    missing_file: str = ""  # one that it looked for in vain
    stopped_at: str = ""  # the file and line, if a search that was cut short might be the cause
    review: str = ""  # why what was seen can't be trusted
    refused: list[str] = field(default_factory=list)  # what the code was kept from doing
    machine_error: str = ""
    imported: bool = False  # whether the student's module could be imported
    does_not_load: bool = False  # whether that, or the script's not loading, is the cause of review
    waited: bool = False  # it was stopped by the clock on the wall, and not by its own work
    unsettled: bool = False  # another run, or another machine, might tell more
    hit_a_limit: bool = False
    doubt: str = ""  # why a person must look, if the script loses points
    was_hurried: bool = False  # whether any search was cut short
    own_seconds: float = 0.0  # what the script took, besides A*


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
            *(["-S"] if sys.flags.no_site else []),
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


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        try:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        except OSError as error:  # no script can have used a name that can't be stored
            if error.errno not in _BAD_NAME + _NAME_TAKEN:
                raise
