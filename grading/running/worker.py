"""The child process that checks one rubric line. Only here does a student's code run."""

from __future__ import annotations

import errno
import json
import os
import re
import sys
import threading
import traceback
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from subprocess import CalledProcessError
from typing import Any, BinaryIO

import maze
import search_solution
from blindrobot.background import end_with_the_parent, exit_now
from grading.running import limits, patches
from grading.running.credit import NEAR_MISS, Check, checks
from grading.running.guard import guard, refused
from grading.running.job import STARTED, Job, Outcome
from grading.running.script_run import GradedRun
from grading.running.stand_ins import known_plans
from self_check.checks.cases import Subject, examples
from self_check.definition.manifest import assignment, look_in
from self_check.failures import (
    NOTHING_HAPPENED,
    TOO_SLOW,
    CannotTell,
    Failure,
    OutOfTime,
    Result,
    cpu_limit,
    crash,
    likely_cause,
    load,
)
from self_check.names import PROBLEM, SCRIPT, SEARCH
from self_check.unattended.patches import enter
from self_check.unattended.script_run import requirements

_WAITS = "The code waits for something that never happens."
_NEW_IN = {
    (3, 10): r"^\s*(match|case)\b.*:|^\s*with \(",  # match move:
    (3, 11): r"\bexcept\s*\*|\w\[.*\*\w",  # table[*square]
    (3, 12): r"(?i:\b(r?f|fr)[\"'])|f-string|^\s*(type \w|(def|class) \w+\[)",  # f"{row["x"]}"
    (3, 13): r"^\s*(type|def|class) \w+\[.*=",  # class Node[State = int]:
    (3, 14): r"\bt[\"']|^\s*except [\w.]+,",  # except KeyError, ValueError:
    (3, 15): r"^\s*lazy |[\[{(]\s*\*.* for ",  # [*each for each in lists]
}


def work(job: Job, scratch: Path, from_grader: BinaryIO, answer: BinaryIO) -> None:
    """Do a job on the files in the current folder, and then exit."""
    answer.write(b"\n" + STARTED + b"\n")
    answer.flush()
    os.dup2(1, 2)  # the student's errors go where their prints do: nowhere
    look_in(here := Path.cwd())
    known_plans.update(job.plans)
    checking, finishing = _Checking(job), threading.Lock()

    def finish() -> None:
        with finishing:
            checking.mention_refusals()
            folder = json.dumps(f"{here}{os.sep}")[1:-1]  # it differs from run to run
            answer.write(json.dumps(asdict(checking.outcome)).replace(folder, "").encode() + b"\n")
            answer.flush()
            exit_now(0)  # without waiting for any threads that the student started

    def give_up(waiting: bool) -> None:
        checking.give_up(waiting)
        finish()

    try:
        limits.impose(job, give_up)
        end_with_the_parent(from_grader)
        enter(Path.cwd())
        for module in (maze, search_solution):  # as at home, for a script that saves beside them
            module.__file__ = str(here / f"{module.__name__}.py")
        guard(scratch, has_no_network=job.is_sandboxed)
        checking.check()
    except BaseException as error:  # the student's errors are caught further in
        checking.outcome = Outcome(machine_error=f"a fault in the grader: {error!r}")
    finish()


class _Checking:
    """Builds an Outcome check by check, so that there is one to give if time runs out."""

    def __init__(self, job: Job) -> None:
        self.job, self.outcome = job, Outcome()
        self._folder = Path.cwd()  # its parent stands in for the home folder, and is nearly empty
        self._script = GradedRun(job) if job.line == "experiments" else None
        self._checks: Sequence[Check] = (
            [Check(each, 1) for each in requirements(assignment())]
            if self._script
            else checks(job.line)
        )
        self._too_slow: dict[str, Failure] = {}  # by method

    def check(self) -> None:
        if self._script:
            self._script.run()
            self._judge_script(self._script)
            return
        is_search = self.job.line == "astar"
        file, member = (SEARCH, "astar_search") if is_search else (PROBLEM, "SensorlessProblem")
        patches.lend_ours("sensorless_problem" if is_search else "astar_search")
        try:
            theirs = load(Path(file).resolve(), member, self.job.seconds)
        except Failure as failure:
            self._fail_the_rest(failure)
            self._does_not_load(file, failure)
            return
        self.outcome.imported = True
        subject = theirs if is_search else Subject(theirs, examples())
        for check in self._checks:
            self.outcome.results.append(self._run(check, subject))

    def give_up(self, waiting: bool) -> None:
        """Fail what is left, since the main thread can't be interrupted."""
        stack = traceback.extract_stack(sys._current_frames()[threading.main_thread().ident or 0])
        theirs = [frame for frame in stack if Path(frame.filename).parent == Path.cwd()]
        where = "".join(
            f" ({Path(f.filename).name}, line {f.lineno}: {f.line})" for f in theirs[-1:]
        )
        failure = Failure(_WAITS if waiting else TOO_SLOW, f"Stopped at the time limit{where}")
        self.outcome.waited = waiting
        if self._script:
            self._script.failure, self._script.hit_a_limit = failure, True
            self._judge_script(self._script)
        else:
            self._fail_the_rest(failure)
            if not self.outcome.imported:
                self._does_not_load("The code", failure)

    def mention_refusals(self) -> None:
        """A refusal is never a silent loss of points."""
        outcome = self.outcome
        if refused:
            what = f"to {', '.join([*dict.fromkeys(refused)][:3])[:300]}, which is not allowed"
            if not outcome.review and all(result.credit == 1 for result in outcome.results):
                outcome.note = f"the code tried {what} during grading. {outcome.note}".strip()
            else:
                outcome.review = f"The code tried {what} during grading. {outcome.review}".strip()
                outcome.doubt_the_hurry = ""

    def _judge_script(self, script: GradedRun) -> None:
        self.outcome.results = [self._run(check, script) for check in self._checks]
        script.describe(self.outcome)
        cause = script.failure and script.failure.__cause__
        if isinstance(cause, (SyntaxError, ImportError)) or likely_cause(Path(SCRIPT), cause):
            self.outcome.doubt_the_hurry = ""
            self._does_not_load(SCRIPT, script.failure or Failure(""))

    def _does_not_load(self, file: str, failure: Failure) -> None:
        """One slip may hide work that is all right, so a person decides what it costs."""
        if not self.outcome.review:
            cause = likely_cause(Path(file), failure.__cause__) or failure.hint
            self.outcome.review = " ".join(f"{file} does not load. {cause} {failure.case}".split())
            self.outcome.does_not_load = True

    def _fail_the_rest(self, failure: Failure) -> None:
        rest = self._checks[len(self.outcome.results) :]
        self.outcome.results += [self._failed(check, failure) for check in rest]

    def _run(self, check: Check, subject: Any) -> Result:
        try:
            if check.method in self._too_slow:
                raise self._too_slow[check.method]
            with cpu_limit(self.job.seconds):
                check.run(subject)
            if check.only_if and not self._holds(check.only_if, subject):
                raise Failure("", NOTHING_HAPPENED)
        except (Failure, OutOfTime, MemoryError) as error:
            failure = crash(error)
            if failure.hint == TOO_SLOW and not self._script:
                self._too_slow[check.method] = failure
                return self._failed(check, failure)
            credit = NEAR_MISS if check.near_miss and self._holds(check.near_miss, subject) else 0
            return self._failed(check, failure, credit)
        except CannotTell as why:
            self.outcome.review = str(why)
        except Exception as error:  # the check itself tripped over something that it was given
            self.outcome.review = f"The check could not judge what the code returned: {error!r}"
            self._look_at_the_machine(error)
        return Result(check.requirement, check.weight, 1)

    def _holds(self, question: Callable[[Any], bool], subject: Any) -> bool:
        try:
            with cpu_limit(self.job.seconds):
                return question(subject)
        except (Exception, OutOfTime):
            return False

    def _failed(self, check: Check, failure: Failure, credit: float = 0) -> Result:
        """A failed check, after a look at whether the fault may lie with this machine."""
        cause: BaseException = failure
        while cause.__cause__:
            cause = cause.__cause__
        self._look_at_the_machine(cause)
        if isinstance(cause, SyntaxError) and might_be_newer(cause):
            self.outcome.review = f"{failure.hint} A newer one might accept it: {cause}."
        if isinstance(cause, ModuleNotFoundError):
            self.outcome.review = (
                f"The code imports {cause.name}, which was not uploaded and is not installed here."
            )
            self.outcome.unsettled = True
        return Result(check.requirement, check.weight, credit, failure.case, failure.hint)

    def _look_at_the_machine(self, cause: BaseException) -> None:
        outcome = self.outcome
        is_full = isinstance(cause, OSError) and cause.errno in (errno.ENOSPC, errno.EDQUOT)
        is_starved = isinstance(cause, MemoryError) and limits.has_less_memory(self.job)
        if is_full and self.job.is_sandboxed:
            refused.append("write more than its scratch folder holds")
        elif is_full:
            outcome.machine_error = f"{cause} (in the temporary folder)"
        elif is_starved or (isinstance(cause, RuntimeError) and "new thread" in str(cause)):
            outcome.review = f"This machine ran short of memory or threads: {cause!r}. Grade again."
            outcome.unsettled = True
        elif isinstance(cause, FileNotFoundError) and os.path.isabs(str(cause.filename)):
            outcome.unseen, path = str(cause.filename), Path(str(cause.filename))
            if path.is_relative_to(self._folder.parent) and not path.is_relative_to(self._folder):
                refused.append(f"use ~/{path.relative_to(self._folder.parent).as_posix()}")
        elif isinstance(cause, CalledProcessError) and self.job.is_sandboxed:
            outcome.review = f"A program failed, perhaps because of the sandbox: {cause}"[:300]
        elif isinstance(cause, KeyError) and _was_raised_by(cause, os.environ):
            refused.append(f"read the variable {cause}")


def _was_raised_by(error: BaseException, owner: object) -> bool:
    return any(
        frame.f_locals.get("self") is owner for frame, _ in traceback.walk_tb(error.__traceback__)
    )


def might_be_newer(error: SyntaxError) -> bool:
    """Whether the line at fault looks like something that a later Python added."""
    evidence = f"{error.text or ''}\n{error.msg}"
    newer = (pattern for version, pattern in _NEW_IN.items() if version > sys.version_info[:2])
    return any(re.search(pattern, evidence) for pattern in newer)
