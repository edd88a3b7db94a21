"""The Python in which a student's code is run. On Linux it forks a fresh worker for each job."""

from __future__ import annotations

import errno
import gc
import os
import pickle
import re
import shutil
import sys
import threading
import traceback
from base64 import b64encode
from collections.abc import Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO

import maze
import search_solution
from self_check.checks import astar, methods
from self_check.checks.cases import Answer, Call, Recorder, examples, pack
from self_check.definition.manifest import go_by
from self_check.failures import TOO_SLOW, Failure, breakpoints, likely_cause, load
from self_check.names import PROBLEM, SCRIPT, SEARCH
from self_check.runner.guard import Guard, has_less_memory, impose_limits
from self_check.runner.job import (
    ENDED,
    FOUND,
    SCRATCH,
    STARTED,
    UNSEEN,
    Job,
    Outcome,
    end_with_the_parent,
    exit_now,
    take_pipes,
    write_files,
)
from self_check.runner.patches import enter
from self_check.runner.script_run import ScriptRun
from self_check.searched import searched

_WAITS = "The code waits for something that never happens."
_NEW_IN = {
    (3, 10): r"^\s*(match|case)\b.*:|^\s*with \(",  # match move:
    (3, 11): r"\bexcept\s*\*|\w\[.*\*\w",  # table[*square]
    (3, 12): r"(?i:\b(r?f|fr)[\"'])|f-string|^\s*(type \w|(def|class) \w+\[)",  # f"{row["x"]}"
    (3, 13): r"^\s*(type|def|class) \w+\[.*=",  # class Node[State = int]:
    (3, 14): r"\bt[\"']|^\s*except [\w.]+,",  # except KeyError, ValueError:
    (3, 15): r"^\s*lazy |[\[{(]\s*\*.* for ",  # [*each for each in lists]
}


def main() -> None:
    serve(ScriptRun)


def serve(script_run: type[ScriptRun]) -> None:
    """Do each job that is sent, in a new folder within the current one."""
    from_runner, answer = take_pipes()
    scratch = Path.cwd().resolve()
    gc.set_threshold(100_000)  # a search makes many objects, and hardly any garbage
    if sys.platform == "linux":
        examples()  # once, for all the workers
    for number in count():
        try:
            job = pickle.load(from_runner)
        except EOFError:
            exit_now(0)
        folder = scratch / f"{os.getpid()}-{number}"
        write_files(folder, job.files)
        if sys.platform != "linux" or not (worker := os.fork()):
            os.chdir(job.home or folder)
            _work(job, script_run, from_runner, answer)  # which never returns
        else:
            status = os.waitstatus_to_exitcode(os.waitpid(worker, 0)[1])
            _say(answer, b"%b %d" % (ENDED, status))
            _empty(scratch)


def _say(answer: BinaryIO, line: bytes) -> None:
    answer.write(b"\n" + line + b"\n")
    answer.flush()


def _empty(scratch: Path) -> None:
    """It is also the home and temporary folder, and the next job needs the room."""
    for path in scratch.iterdir():
        shutil.rmtree(path, ignore_errors=True)
        with suppress(OSError):
            path.unlink()


def _work(job: Job, script_run: type[ScriptRun], from_runner: BinaryIO, answer: BinaryIO) -> None:
    """Do a job on the files in the current folder, and then exit."""
    _say(answer, STARTED)
    os.dup2(1, 2)  # the student's errors go where their prints do: nowhere
    work, finishing = Work(job, script_run), threading.Lock()

    def finish() -> None:
        with finishing:
            _say(answer, FOUND + b64encode(work.packed()))
            exit_now(0)  # without waiting for any threads that the student started

    def give_up(waiting: bool) -> None:
        work.give_up(waiting)
        finish()

    impose_limits(job, give_up)
    end_with_the_parent(from_runner)
    work.do()
    finish()


class Work:
    """One job on the files in the current folder. It leaves patches behind."""

    def __init__(self, job: Job, script_run: type[ScriptRun] = ScriptRun) -> None:
        self._job, self._outcome, self._folder = job, Outcome(), Path.cwd().resolve()
        self._recorder = Recorder(job.seconds)
        self._groups: list[str] = []  # of calls, that the runner expects answers to
        # The folder above stands in for the home folder, and is nearly empty.
        self._guard = Guard(self._folder, None if job.home else self._folder.parent)
        self._script = script_run(job, self._guard) if job.line == "experiments" else None

    def do(self) -> None:
        try:
            go_by(self._job.manifest)
            enter(self._folder)
            for module in (maze, search_solution):  # for a script that saves files beside them
                module.__file__ = str(self._folder / f"{module.__name__}.py")
            if self._script:
                self._run_script(self._script)
            else:
                self._ask()
        except BaseException as error:  # the student's errors are caught further in
            self._outcome = Outcome(machine_error=f"a fault in the runner: {error!r}")

    def _run_script(self, script: ScriptRun) -> None:
        script.run()
        if script.failure and (error := script.error):
            self._look_into(error)
            if isinstance(error, (SyntaxError, ImportError)) or likely_cause(Path(SCRIPT), error):
                self._does_not_load(SCRIPT, script.failure)
        elif cause := likely_cause(Path(SCRIPT), None):  # a notebook's JSON may be valid Python
            self._does_not_load(SCRIPT, Failure(cause, ""))

    def _ask(self) -> None:
        is_search = self._job.line == "astar"
        file, member = (SEARCH, "astar_search") if is_search else (PROBLEM, "SensorlessProblem")
        try:
            theirs = load(self._folder / file, member, self._job.seconds)
        except Failure as failure:
            self._look_into(failure)
            self._does_not_load(file, failure)
            return
        self._outcome.imported = True
        if is_search:
            asked = [astar.calls(theirs, self._recorder.answers)]
        else:
            names = self._job.manifest.assignment.code[self._job.line]
            asked = [self._calls(name, theirs) for name in names]
        self._groups = [group for calls in asked for group in calls]
        for calls in asked:
            self._recorder.record(calls)

    def _calls(self, name: str, problem_class: type) -> dict[str, Iterable[Call]]:
        seen = methods.table(self._job.manifest.assignment)[name].examples
        calls = methods.calls(name, seen, problem_class)
        if name in self._job.unseen:
            unseen = methods.calls(name, self._job.unseen[name], problem_class)
            calls |= {UNSEEN + group: each for group, each in unseen.items()}
        return calls

    def give_up(self, waiting: bool) -> None:
        """Fail what is left, since the main thread can't be interrupted."""
        stack = traceback.extract_stack(sys._current_frames()[threading.main_thread().ident or 0])
        theirs = [frame for frame in stack if Path(frame.filename).parent == self._folder]
        where = "".join(
            f" ({Path(f.filename).name}, line {f.lineno}: {f.line})" for f in theirs[-1:]
        )
        failure = Failure(_WAITS if waiting else TOO_SLOW, f"Stopped at the time limit{where}")
        self._outcome.waited = waiting
        if self._script:
            self._script.failure, self._script.hit_a_limit = failure, True
        elif self._outcome.imported:
            self._recorder.give_up(self._groups, Answer.of_error(failure))
        else:
            self._does_not_load("The code", failure)

    def packed(self) -> bytes:
        """The Outcome so far, which ends the job."""
        outcome, self._guard.is_on = self._outcome, False
        for error in self._recorder.errors:
            self._look_into(error)
        if self._script:
            self._script.describe(outcome)
        if breakpoints:
            outcome.review, outcome.does_not_load = f"{breakpoints[0]} Take it out.", False
        outcome.answers, outcome.refused = self._recorder.answers, self._guard.refused[:99]
        if self._job.home:
            outcome.opened = self._guard.opened([*searched.sources.values()])
        return pack(vars(outcome) | {"folder": f"{self._folder}{os.sep}"})

    def _does_not_load(self, file: str, failure: Failure) -> None:
        """One slip may hide work that is all right, so a person decides what it costs."""
        if not self._outcome.review:
            cause = likely_cause(Path(file), failure.__cause__) or failure.hint
            self._outcome.review = " ".join(f"{file} does not load. {cause} {failure.case}".split())
            self._outcome.does_not_load = True

    def _look_into(self, cause: BaseException) -> None:
        """See whether an error may be this machine's doing, or ours, and not the student's."""
        while cause.__cause__:
            cause = cause.__cause__
        outcome, refused, home = self._outcome, self._guard.refused, self._folder.parent
        is_starved = isinstance(cause, MemoryError) and has_less_memory(self._job)
        if hasattr(cause, "refusal"):
            refused.append(cause.refusal)
        elif isinstance(cause, SyntaxError) and _might_be_newer(cause):
            version = ".".join(map(str, sys.version_info[:2]))
            outcome.review = (
                f"Python {version} finds a syntax error. A newer one might accept it: {cause}."
            )
        elif isinstance(cause, ModuleNotFoundError):
            missing = "which was not uploaded and is not installed here"
            outcome.review, outcome.unsettled = f"The code imports {cause.name}, {missing}.", True
        elif isinstance(cause, OSError) and cause.errno == errno.EFBIG:
            refused.append("write a file of over 50 MB")
        elif isinstance(cause, OSError) and cause.errno in (errno.ENOSPC, errno.EDQUOT):
            if home == Path(SCRATCH):  # a sandbox has a small disk of its own
                refused.append("write more than its scratch folder holds")
            else:
                outcome.machine_error = f"{cause} (in the temporary folder)"
        elif is_starved or (isinstance(cause, RuntimeError) and "new thread" in str(cause)):
            outcome.review = f"This machine ran short of memory or threads: {cause!r}. Grade again."
            outcome.unsettled = True
        elif isinstance(cause, FileNotFoundError) and os.path.isabs(str(cause.filename)):
            path = Path(str(cause.filename))
            if path.is_relative_to(home) and not path.is_relative_to(self._folder):
                refused.append(f"use ~/{path.relative_to(home).as_posix()}")
        elif isinstance(cause, KeyError) and _was_raised_by(cause, os.environ):
            refused.append(f"read the variable {cause}")


def _was_raised_by(error: BaseException, owner: object) -> bool:
    return any(
        frame.f_locals.get("self") is owner for frame, _ in traceback.walk_tb(error.__traceback__)
    )


def _might_be_newer(error: SyntaxError) -> bool:
    """Whether the line at fault looks like something that a later Python added."""
    evidence = f"{error.text or ''}\n{error.msg}"
    newer = (pattern for version, pattern in _NEW_IN.items() if version > sys.version_info[:2])
    return any(re.search(pattern, evidence) for pattern in newer)
