"""Run a student's test_sensorless.py for the experiments line, and see what it searches."""

from __future__ import annotations

import inspect
import io
import re
import sys
import time
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

from grading.running.job import Job, Outcome
from grading.running.patches import Patches
from self_check.failures import Failure, OutOfTime, cpu_limit, crash
from self_check.loading import load_module
from self_check.names import SCRIPT
from self_check.script import takes_nothing
from self_check.searched import searched

_MOST_PRINTED = 20_000  # bytes kept from the start of the output, and again from its end
_NOT_THE_HURRY = (FileNotFoundError, NameError, ImportError, SyntaxError, MemoryError)
_TAKES_A_VALUE = r"[=(,]|\b(if|while|return|not|and|or)"
_USES_INPUT = re.compile(rf"^[^#\n]*({_TAKES_A_VALUE}) *input\(", re.M)  # name = input("Maze?")


class _Printout(io.BytesIO):
    """Keeps the two ends of what is printed, however much that is."""

    def write(self, data: Any) -> int:
        written = super().write(data)
        if self.tell() > 4 * _MOST_PRINTED:
            kept = self.getvalue()
            self.truncate(self.seek(_MOST_PRINTED))
            super().write(b"\n[...]\n" + kept[-_MOST_PRINTED:])
        return written

    def close(self) -> None:
        """A script may wrap sys.stdout.buffer anew, and the old wrapper then closes it."""


class ScriptRun:
    """One run of the script: what it searched, and the first thing that went wrong."""

    def __init__(self, job: Job) -> None:
        self._job, self._patches, self._printout = job, Patches(job.broken, job.hurry), _Printout()
        self.activity = self._patches.activity
        self.failure: Failure | None = None
        self.hit_a_limit = False
        self._error: BaseException | None = None
        self._source, self._cannot_tell = "", ""

    def run(self) -> None:
        """Run the script as Python would, and then any tests that it leaves to a test runner."""
        theirs = Path.cwd().glob("*.py")
        self._source = "\n".join(path.read_text("utf-8", "replace") for path in theirs)
        sys.argv[:] = [SCRIPT]
        sys.stdout = io.TextIOWrapper(self._printout, "utf-8", "replace", "\n", write_through=True)
        with cpu_limit(self._job.seconds):
            self._try(lambda: self._patches.install(self._source))
            if not self.failure:
                self._try(lambda: load_module(Path(SCRIPT).resolve(), "__main__"))
            if not self.failure and not searched.is_enough():
                self._try(lambda: self._run_tests(sys.modules["__main__"]))

    def _try(self, action: Callable[[], object]) -> None:
        try:
            action()
        except BaseException as error:
            self._blame(error)

    def _blame(self, error: BaseException) -> None:
        """Keep the first thing that went wrong. Exiting with status 0 is only a way to finish."""
        if self.failure or (isinstance(error, SystemExit) and not error.code):
            return
        if isinstance(error, SystemExit) and error.__cause__:  # from self_check.main
            error = error.__cause__
        self._error, self.failure = error, crash(error)
        self.failure.__cause__ = error
        if isinstance(error, FileNotFoundError):
            self.failure.hint = "The script opens a file that was not uploaded."
        if isinstance(error, SystemExit):
            self.failure.hint = ""  # its message says why
        self.hit_a_limit = isinstance(error, OutOfTime) or (
            isinstance(error, MemoryError) and self._searching()
        )

    def _searching(self) -> bool:
        return time.process_time() - self.activity.last_step < 5 * self._job.seconds / 100 + 0.5

    def _run_tests(self, script: ModuleType) -> None:
        """Plain functions are simply called. Classes, fixtures and parameters need pytest."""
        tests = [
            each
            for name, each in vars(script).items()
            if re.match("[tT]est", name) and callable(each)
        ]
        cases = [
            each
            for each in vars(script).values()
            if inspect.isclass(each) and hasattr(each, "assertEqual")
        ]
        if not cases and all(map(takes_nothing, tests)) and "pytest" not in vars(script):
            for test in tests:
                if not searched.is_enough() and not self.hit_a_limit:
                    self._try(test)
        elif find_spec("pytest"):
            import pytest

            plugin = SimpleNamespace(__name__="grader", pytest_exception_interact=self._test_failed)
            Path("pytest.ini").write_text("[pytest]\n", "utf-8")  # so that none above is read
            options = "-qs --noconftest --assert=plain --tb=no -p no:cacheprovider -p no:logging"
            pytest.main([SCRIPT, *options.split()], [plugin])
        else:
            for each in {*cases, *filter(inspect.isclass, tests)}:
                self._try(partial(_run_class, each))
            if self.failure or not searched.is_enough():
                self._cannot_tell = "Its experiments are tests, and pytest is not installed here."

    def _test_failed(self, call: Any) -> None:
        self._blame(call.excinfo.value)

    def describe(self, outcome: Outcome) -> None:
        """Add what the run showed to an outcome that holds the checks' results."""
        outcome.printed = self._printout.getvalue().decode(errors="replace")
        for picture, name in searched.own().items():
            if name in outcome.mazes:
                name += f" ({len(outcome.mazes) + 1})"
            outcome.mazes[name] = picture
        outcome.hit_a_limit = self.hit_a_limit
        case = self.failure.case if self.failure else ""
        if all(result.credit == 1 for result in outcome.results):
            outcome.note = case and f"the script was stopped at a limit. {case}"
        elif self.hit_a_limit and self._searching():
            outcome.review = "A search ran into the grader's limits before the other experiments."
        elif self.activity.inputs and _USES_INPUT.search(self._source):
            outcome.review = "The script acts on what is typed, and the grader only presses Enter."
        elif case and self.activity.hurried and not isinstance(self._error, _NOT_THE_HURRY):
            # Only the place is kept, since the message may hold figures of ours.
            where = "".join(re.findall(r"\((\S+, line \d+)", case)[-1:]) or "somewhere"
            outcome.doubt_the_hurry = "" if self.hit_a_limit else f"({where})"
        outcome.review = outcome.review or self._cannot_tell


def _run_class(tests: type) -> None:
    """Run a class of tests without pytest, which an autograder's machine may lack."""
    import unittest

    if issubclass(tests, unittest.TestCase):
        unittest.defaultTestLoader.loadTestsFromTestCase(tests).debug()
    else:
        for name in (name for name in vars(tests) if name.startswith("test")):
            getattr(tests(), name)()
