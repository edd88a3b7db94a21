"""Run a student's jobs in a Python of their own, and make sure that it ends."""

from __future__ import annotations

import builtins
import os
import pickle
import shutil
import signal
import site
import subprocess
import sys
import tempfile
import threading
import time
from base64 import b64decode
from collections.abc import Iterator, MutableMapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module, invalidate_caches
from pathlib import Path
from types import ModuleType
from typing import Any

from self_check.checks.cases import unpack
from self_check.failures import IN_BROWSER, TOO_SLOW
from self_check.runner.job import (
    ENDED,
    FOUND,
    KIT,
    SCRATCH,
    STARTED,
    Job,
    MachineError,
    Outcome,
    kill_child,
    start_child,
    write_files,
)

_LIBRARY = os.path.join(Path(os.__file__).parent.parent, "")  # Python's modules and packages
_SLOWDOWN = 60  # a machine may be this many times too busy before we stop waiting for it
_CRASHED = "Python itself crashed or was made to exit: look for os._exit or runaway recursion."
# The statuses of a worker that the system ended for using too much processor time.
_OUT_OF_TIME = (-getattr(signal, "SIGXCPU", 999), 0xC0000044, 1816)
_INHERITED = (  # what Python needs to start, on one system or another
    "PATH", "LANG", "LC_ALL", "LC_CTYPE", "LD_LIBRARY_PATH", "PYTHONHOME",
    "SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT",
)  # fmt: skip
_SETTINGS = {
    "PYTHONHASHSEED": "0",  # so that sets come out in the same order on every run
    "MPLBACKEND": "Agg",
    "QT_QPA_PLATFORM": "offscreen",
    "OMP_NUM_THREADS": "1",  # this and the next keep threads from using up the memory limit
    "MALLOC_ARENA_MAX": "1",
    "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    **dict.fromkeys(("USER", "LOGNAME", "USERNAME"), "student"),
}
_AT_SCRATCH = ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TMPDIR", "TEMP", "TMP")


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

    def __init__(
        self,
        kit: str,
        stop: threading.Event | None = None,
        sandbox: Sequence[str] = (),
        module: str = "self_check.runner.worker",
        user: int | None = None,
    ) -> None:
        """kit is a folder with a copy of our code. sandbox is a command to run Python within."""
        self._kit, self._sandbox, self._module = kit, sandbox, module
        self._as_user: dict[str, Any] = {}
        if user and not sandbox:
            self._as_user = {"user": user, "group": user, "extra_groups": []}
        self._stop = stop or threading.Event()
        self._process: subprocess.Popen[bytes] | None = None
        self._scratch = ""  # on our side. A sandbox has its own

    def run(self, job: Job) -> Outcome:
        """A job's outcome. Raises MachineError."""
        with _turns.together():
            outcome = self._run_once(job)
        if outcome.waited:  # perhaps it was only waiting for our other workers
            with _turns.alone():
                outcome = self._run_once(job)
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
            shutil.rmtree(
                self._scratch, ignore_errors=True
            )  # Windows can hold a killed process's folder
        self._process, self._scratch = None, ""

    def _run_once(self, job: Job) -> Outcome:
        if self._stop.is_set():
            return Outcome(review="Grading was stopped before this was checked.")
        try:
            if IN_BROWSER:
                return _run_in_this_python(job, self._kit)
            return _outcome(*self._converse(self._process or self._start(job), job))
        except OSError as error:
            return Outcome(machine_error=f"{error} (the temporary folder is {tempfile.tempdir})")

    def _start(self, job: Job) -> subprocess.Popen[bytes]:
        if not self._sandbox:
            self._scratch = os.path.realpath(tempfile.mkdtemp(prefix="blindrobot-"))
        if self._as_user:
            shutil.chown(self._scratch, self._as_user["user"])
        self._process = start_child(
            self._module,
            project=KIT if self._sandbox else self._kit,
            within=self._sandbox,
            cwd=self._scratch or "/",
            env=os.environ | _SETTINGS if job.home else environment(self._scratch or SCRATCH),
            stderr=subprocess.STDOUT,
            **self._as_user,
        )
        return self._process

    def _converse(
        self, process: subprocess.Popen[bytes], job: Job
    ) -> tuple[list[bytes], int | None]:
        """The lines that a worker wrote, and its exit status, or None if we had to kill it."""
        lines: list[bytes] = []
        talker = threading.Thread(
            target=_talk, args=[process, pickle.dumps(job), lines], daemon=True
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
        if self._sandbox and status and status > 128:  # bubblewrap's way to name a signal
            status = 128 - status
        return lines, status


def environment(scratch: str) -> dict[str, str]:
    """Only what is listed here."""
    inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    libraries = {"PYTHONUSERBASE": site.getuserbase()}  # it would otherwise move with HOME
    return inherited | libraries | _SETTINGS | dict.fromkeys(_AT_SCRATCH, scratch)


def _talk(process: subprocess.Popen[bytes], request: bytes, lines: list[bytes]) -> None:
    assert process.stdin and process.stdout
    with suppress(OSError, ValueError):  # it may have failed to start, and will say why
        process.stdin.write(request)
        process.stdin.flush()
    for line in filter(None, map(bytes.strip, process.stdout)):
        lines.append(line)
        if line.startswith(ENDED):
            return
    process.stdout.close()


def _outcome(lines: list[bytes], status: int | None) -> Outcome:
    """Make sense of what a worker said, or of its silence."""
    if lines and lines[-1].startswith(FOUND):
        try:
            return _unpacked(b64decode(lines[-1].removeprefix(FOUND)))
        except Exception:  # unpacking can fail in many ways
            return Outcome(review="The code sent the grader something that it can't read.")
    if status is None or status in (-signal.SIGTERM, -getattr(signal, "SIGKILL", 999)):
        why = "The machine was too busy to finish" if status is None else "The system killed"
        return Outcome(review=f"{why} the check, so nothing is known.", waited=True)
    if STARTED not in lines:
        cause = b" ".join(lines[-1:]).decode(errors="replace") or f"exit status {status}"
        return Outcome(machine_error=f"the grader's worker did not start: {cause}")
    slow = status in _OUT_OF_TIME
    case = "Stopped at the time limit." if slow else f"Exit status {status}."
    return Outcome(stopped=case, hint=TOO_SLOW if slow else _CRASHED)


def _unpacked(packed: bytes) -> Outcome:
    """The worker's folder differs from run to run, so it is left out of what people read."""
    fields = unpack(packed)
    folder = fields.pop("folder")

    def plain(value: Any) -> Any:
        return value.replace(folder, "") if isinstance(value, str) else value

    outcome = Outcome(**{name: plain(value) for name, value in fields.items()})
    for name, empty in vars(Outcome()).items():
        if not isinstance(getattr(outcome, name), type(empty)):
            raise TypeError(name)
    outcome.refused = [*map(plain, outcome.refused)]
    for answers in outcome.answers.values():
        for place, answer in enumerate(answers):
            if any(answer[1:]):  # it has some text, besides its value
                answers[place] = tuple(map(plain, answer))
    return outcome


def _run_in_this_python(job: Job, kit: str) -> Outcome:
    """Where no process can be started: import everything anew, and put Python back afterward."""
    request = pickle.dumps(job)
    with ExitStack() as undo:
        folder = Path(undo.enter_context(tempfile.TemporaryDirectory())).resolve() / "work"
        write_files(folder, job.files)
        for names in (*map(vars, (builtins, os, subprocess, sys, time)), os.environ):
            undo.callback(_put_back, names, dict(names))
        undo.callback(os.chdir, Path.cwd())
        undo.callback(sys.setrecursionlimit, sys.getrecursionlimit())
        undo.enter_context(_fresh_imports(kit))
        sys.stdout = sys.stderr = undo.enter_context(open(os.devnull, "w", encoding="utf-8"))
        sys.stdin, sys.argv = undo.enter_context(open(os.devnull)), [""]
        _leave_the_notebook()
        if not job.home:
            os.environ.update(dict.fromkeys(_AT_SCRATCH, str(folder.parent)))
            undo.callback(setattr, tempfile, "tempdir", tempfile.tempdir)
            tempfile.tempdir = str(folder.parent)
        os.chdir(job.home or folder)
        work = import_module("self_check.runner.worker").Work(pickle.loads(request))
        work.do()
        packed = work.packed()
    return _unpacked(packed)


def _put_back(names: MutableMapping[str, Any], saved: dict[str, Any]) -> None:
    for name in names.keys() - saved.keys():
        del names[name]
    names.update(saved)


@contextmanager
def _fresh_imports(kit: str) -> Iterator[None]:
    """Installed modules stay loaded, since some, such as numpy, can't be loaded twice."""
    saved = _unload_local_modules()
    sys.modules.pop("IPython", None)  # so that our own code takes this for no notebook
    sys.modules["__main__"] = ModuleType("__main__")
    sys.path = [kit, *(each for each in sys.path if each.startswith(_LIBRARY))]
    invalidate_caches()
    try:
        yield
    finally:
        _unload_local_modules()
        sys.modules.update(saved)


def _unload_local_modules() -> dict[str, ModuleType]:
    """Returns all that were loaded before."""
    before = dict(sys.modules)
    for name, module in before.items():
        origin = getattr(getattr(module, "__spec__", None), "origin", None) or ""
        if name == "__main__" or not origin.startswith((_LIBRARY, "built-in", "frozen")):
            del sys.modules[name]
    return before


def _leave_the_notebook() -> None:
    """A notebook has built-in names that the grader lacks, and an input that ignores sys.stdin."""

    def no_input(prompt: object = "") -> str:
        raise EOFError

    for name in ("get_ipython", "display", "__IPYTHON__"):
        vars(builtins).pop(name, None)
    vars(builtins)["input"] = no_input
