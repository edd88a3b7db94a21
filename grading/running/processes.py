"""Run a worker on a scratch copy of a submission, and make sure that it ends."""

from __future__ import annotations

import errno
import json
import os
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from shutil import rmtree

from blindrobot.children import kill_child, start_child
from grading.report import Result
from grading.running.job import STARTED, Job, MachineError, Outcome
from self_check.failures import TOO_SLOW

_WORKER = "grading.running.worker"
_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",  # so that sets come out in the same order on every run
    "MPLBACKEND": "Agg",
    "QT_QPA_PLATFORM": "offscreen",
    "OMP_NUM_THREADS": "1",  # this and the next keep threads from using up the memory limit
    "MALLOC_ARENA_MAX": "1",
    "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
}
_NOT_INHERITED = ("PYTEST_", "PYTHONWARNINGS", "PYTHONOPTIMIZE", "PYTHONINSPECT")
_BAD_NAME = (errno.ENAMETOOLONG, errno.EINVAL, errno.EILSEQ, errno.ENOENT)
_NAME_TAKEN = (errno.EEXIST, errno.ENOTDIR, errno.EISDIR)
_SLOWDOWN = 60  # a machine may be this many times too busy before we stop waiting for it
_CRASHED = "Python itself crashed or was made to exit: look for os._exit or runaway recursion."
# The statuses of a worker that the system ended for using too much processor time.
_OUT_OF_TIME = (-getattr(signal, "SIGXCPU", 999), 0xC0000044, 1816)


class _Turns:
    """Workers run side by side, except that one may ask to have the machine to itself."""

    def __init__(self) -> None:
        self._door, self._change, self._running = threading.Lock(), threading.Condition(), 0

    @contextmanager
    def together(self) -> Iterator[None]:
        with self._door, self._change:
            self._running += 1
        try:
            yield
        finally:
            with self._change:
                self._running -= 1
                self._change.notify_all()

    @contextmanager
    def alone(self) -> Iterator[None]:
        with self._door:
            with self._change:
                self._change.wait_for(lambda: not self._running)
            yield


_turns = _Turns()


def run_worker(files: Mapping[str, bytes], job: Job, stop: threading.Event) -> Outcome:
    """The worker's outcome. Setting stop kills it early. Raises MachineError."""
    with _turns.together():
        outcome = _run_once(files, job, stop)
    if outcome.waited:  # perhaps it was only waiting for our other workers
        with _turns.alone():
            outcome = _run_once(files, job, stop)
    if outcome.machine_error:
        raise MachineError(f"grading stopped, through no student's fault: {outcome.machine_error}")
    return outcome


def _run_once(files: Mapping[str, bytes], job: Job, stop: threading.Event) -> Outcome:
    if stop.is_set():
        return Outcome(review="Grading was stopped before this was checked.")
    try:
        with scratch_copy(files) as folder:
            return _outcome(*_converse(folder, job, stop), folder)
    except OSError as error:
        return Outcome(machine_error=f"{error} (the temporary folder is {tempfile.tempdir})")


@contextmanager
def scratch_copy(files: Mapping[str, bytes]) -> Iterator[Path]:
    """A temporary folder that holds some files."""
    folder = Path(tempfile.mkdtemp(prefix="blindrobot-")).resolve()
    try:
        for name, content in files.items():
            try:
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(content)
            except OSError as error:  # no script can have used a name that can't be stored
                if error.errno not in _BAD_NAME + _NAME_TAKEN:
                    raise
        yield folder
    finally:
        rmtree(folder, ignore_errors=True)  # Windows can hold a killed process's folder


def _converse(folder: Path, job: Job, stop: threading.Event) -> tuple[list[bytes], int | None]:
    """The lines that a worker wrote, and its exit status, or None if we had to kill it."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(_NOT_INHERITED)}
    process = start_child(
        _WORKER,
        json.dumps(asdict(job)),
        cwd=folder,
        env={**inherited, **_ENVIRONMENT},
        stderr=subprocess.STDOUT,
    )
    lines: list[bytes] = []
    reader = threading.Thread(target=lines.extend, args=[process.stdout], daemon=True)
    reader.start()
    deadline = time.monotonic() + 120 + job.patience + _SLOWDOWN * job.all_seconds
    try:
        while process.poll() is None and time.monotonic() < deadline and not stop.wait(0.005):
            pass
        status = process.poll()
    finally:
        kill_child(process)
        reader.join(60)
        for pipe in (process.stdin, None if reader.is_alive() else process.stdout):
            if pipe:
                pipe.close()
    return [line.strip() for line in lines], status


def _outcome(lines: list[bytes], status: int | None, folder: Path) -> Outcome:
    """Make sense of what a worker said, or of its silence."""
    if lines and lines[-1].startswith(b"{") and lines[-1].endswith(b"}"):
        scratch = json.dumps(f"{folder}{os.sep}")[1:-1].encode()  # it differs from run to run
        return Outcome.from_json(lines[-1].replace(scratch, b""))
    if status is None or status in (-signal.SIGTERM, -getattr(signal, "SIGKILL", 999)):
        why = "The machine was too busy to finish" if status is None else "The system killed"
        return Outcome(review=f"{why} the check, so nothing is known.", waited=True)
    if STARTED not in lines:
        cause = b" ".join(lines[-1:]).decode(errors="replace") or f"exit status {status}"
        return Outcome(machine_error=f"the grader's worker did not start: {cause}")
    slow = status in _OUT_OF_TIME
    case = "Stopped at the time limit." if slow else f"Exit status {status}."
    return Outcome(
        [Result("The code runs to its end.", 1, 0, case, TOO_SLOW if slow else _CRASHED)]
    )
