"""Run a student's jobs in a Python of their own, and make sure that it ends."""

from __future__ import annotations

import os
import pickle
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from shutil import rmtree

from blindrobot.background import kill_child, start_child
from grading.running.job import ENDED, STARTED, Job, MachineError, Outcome
from grading.scoring import sandbox
from self_check.failures import TOO_SLOW, Result

_WORKER = "grading.running.serving"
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


class Workers:
    """One student's workers, one after another. Setting stop kills them early."""

    def __init__(self, stop: threading.Event, is_sandboxed: bool) -> None:
        self._stop, self.is_sandboxed = stop, is_sandboxed
        self._process: subprocess.Popen[bytes] | None = None
        self._scratch = ""  # on our side. A sandbox has its own

    def run(self, files: Mapping[str, bytes], job: Job) -> Outcome:
        """A job's outcome. Raises MachineError."""
        with _turns.together():
            outcome = self._run_once(files, job)
        if outcome.waited:  # perhaps it was only waiting for our other workers
            with _turns.alone():
                outcome = self._run_once(files, job)
        if outcome.machine_error:
            raise MachineError(
                f"grading stopped, through no student's fault: {outcome.machine_error}"
            )
        return outcome

    def close(self) -> None:
        if process := self._process:
            kill_child(process)
            with suppress(OSError):
                if process.stdin:
                    process.stdin.close()
        if self._scratch:
            rmtree(self._scratch, ignore_errors=True)  # Windows can hold a killed process's folder
        self._process, self._scratch = None, ""

    def _run_once(self, files: Mapping[str, bytes], job: Job) -> Outcome:
        if self._stop.is_set():
            return Outcome(review="Grading was stopped before this was checked.")
        try:
            return _outcome(*self._converse(self._process or self._start(), files, job))
        except OSError as error:
            return Outcome(machine_error=f"{error} (the temporary folder is {tempfile.tempdir})")

    def _start(self) -> subprocess.Popen[bytes]:
        if not self.is_sandboxed:
            self._scratch = os.path.realpath(tempfile.mkdtemp(prefix="blindrobot-"))
        self._process = start_child(
            _WORKER,
            project=sandbox.KIT if self.is_sandboxed else sandbox.kit(),
            within=sandbox.bubblewrap() if self.is_sandboxed else (),
            cwd=self._scratch or "/",
            env=sandbox.environment(self._scratch or sandbox.SCRATCH),
            stderr=subprocess.STDOUT,
        )
        return self._process

    def _converse(
        self, process: subprocess.Popen[bytes], files: Mapping[str, bytes], job: Job
    ) -> tuple[list[bytes], int | None]:
        """The lines that a worker wrote, and its exit status, or None if we had to kill it."""
        lines: list[bytes] = []
        talker = threading.Thread(
            target=_talk, args=[process, (job, dict(files)), lines], daemon=True
        )
        talker.start()
        deadline = time.monotonic() + 120 + job.patience + _SLOWDOWN * job.all_seconds
        while talker.is_alive() and process.poll() is None:
            if time.monotonic() > deadline or self._stop.is_set():
                self.close()
                return [], None
            talker.join(0.05)
        if lines and lines[-1].startswith(ENDED):
            return lines[:-1], int(lines[-1].removeprefix(ENDED))
        with suppress(subprocess.TimeoutExpired):
            process.wait(5)  # it has ended, or is about to
        status = process.poll()
        self.close()
        talker.join(60)
        if self.is_sandboxed and status and status > 128:  # bubblewrap's way to name a signal
            status = 128 - status
        return lines, status


def _talk(process: subprocess.Popen[bytes], request: object, lines: list[bytes]) -> None:
    assert process.stdin and process.stdout
    with suppress(OSError, ValueError):  # it may have failed to start, and will say why
        pickle.dump(request, process.stdin)
        process.stdin.flush()
    for line in filter(None, map(bytes.strip, process.stdout)):
        lines.append(line)
        if line.startswith(ENDED):
            return
    process.stdout.close()


def _outcome(lines: list[bytes], status: int | None) -> Outcome:
    """Make sense of what a worker said, or of its silence."""
    if lines and lines[-1].startswith(b"{") and lines[-1].endswith(b"}"):
        return Outcome.from_json(lines[-1])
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
