"""Run a student's test_sensorless.py for the experiments line, and see what it searches."""

from __future__ import annotations

import inspect
import io
import re
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

from self_check.failures import Failure, OutOfTime, cpu_limit, crash, load_module
from self_check.names import SCRIPT
from self_check.runner.guard import Guard
from self_check.runner.job import Job, Outcome
from self_check.runner.patches import (
    missing_mazes,
    patch_surroundings,
    prompts,
    replace,
    uses_processes,
)
from self_check.searched import look_after, searched

_TAKES_A_VALUE = r"[=(,]|\b(if|while|return|not|and|or)"
_USES_INPUT = re.compile(rf"^[^#\n]*({_TAKES_A_VALUE}) *input\(", re.M)  # name = input("Maze?")
_MOST_PRINTED = 20_000  # bytes kept from the start of the output, and again from its end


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

    def __init__(self, job: Job, guard: Guard) -> None:
        self._job, self._guard, self._printout = job, guard, _Printout()
        self.failure: Failure | None = None
        self.hit_a_limit = self._needs_pytest = False
        self.error: BaseException | None = None
        self._source = ""
        self._not_its_own = time.process_time()  # a notebook may have been open for hours

    def install(self) -> None:
        """Patch what the script calls. The grader has more to put in."""
        patch_surroundings(self._source, self._guard)
        module = import_module("astar_search")
        look_after(import_module("sensorless_problem").SensorlessProblem, module)
        replace(module, astar_search=self._timed(module.astar_search))

    def _timed(self, search: Callable[..., Any]) -> Callable[..., Any]:
        """The grader cuts long searches short, so their time does not count against the script."""

        def astar_search(*args: Any, **kwargs: Any) -> Any:
            began = time.process_time()
            try:
                return search(*args, **kwargs)
            finally:
                self._not_its_own += time.process_time() - began

        return astar_search

    def describe(self, outcome: Outcome) -> None:
        """Add all that the run has shown."""
        outcome.printed = self._printout.getvalue().decode(errors="replace")
        outcome.searched, outcome.hit_a_limit = searched.facts(), self.hit_a_limit
        outcome.own_seconds = time.process_time() - self._not_its_own
        if self.failure:
            outcome.stopped, outcome.hint = self.failure.case, self.failure.hint
        if isinstance(self.error, FileNotFoundError) and self.error.filename:
            outcome.missing_file = str(self.error.filename)
        elif missing_mazes:
            outcome.missing_file = missing_mazes[-1]
        if self.hit_a_limit and self._searching():
            outcome.doubt = "A search ran into the grader's limits before the other experiments."
        elif prompts and _USES_INPUT.search(self._source):
            outcome.doubt = "The script acts on what is typed, and the grader only presses Enter."
        elif self.failure and uses_processes(self._source):
            outcome.doubt = (
                f"The script stopped, with threads in place of its processes: {outcome.stopped}"
            )
        elif self._needs_pytest:
            outcome.doubt = "Its experiments are tests, and pytest is not installed here."
            outcome.unsettled = True

    def run(self) -> None:
        """Run the script as Python would, and then any tests that it leaves to a test runner."""
        theirs = Path.cwd().glob("*.py")
        self._source = "\n".join(path.read_text("utf-8", "replace") for path in theirs)
        self._guard.forget()  # so far it is we who have read them
        sys.argv[:] = [SCRIPT]
        sys.stdout = io.TextIOWrapper(self._printout, "utf-8", "replace", "\n", write_through=True)
        with cpu_limit(self._job.seconds):
            self._try(self.install)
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
        self.error, self.failure = error, crash(error)
        self.failure.__cause__ = error
        if isinstance(error, FileNotFoundError):
            self.failure.hint = "The script opens a file that was not uploaded."
        if isinstance(error, SystemExit):
            self.failure.hint = ""  # its message says why
        self.hit_a_limit = isinstance(error, OutOfTime) or (
            isinstance(error, MemoryError) and self._searching()
        )

    def _searching(self) -> bool:
        """Whether a search was running when the script stopped. Only the grader can tell."""
        return False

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
            options = "-qs --noconftest --assert=plain --tb=no -p no:cacheprovider -p no:logging"
            with tempfile.TemporaryDirectory() as folder:
                (settings := Path(folder, "pytest.ini")).touch()  # so that no other is read
                pytest.main(
                    [SCRIPT, "-c", str(settings), "--rootdir=.", *options.split()], [plugin]
                )
        else:
            for each in {*cases, *filter(inspect.isclass, tests)}:
                self._try(partial(_run_class, each))
            self._needs_pytest = bool(self.failure) or not searched.is_enough()

    def _test_failed(self, call: Any) -> None:
        self._blame(call.excinfo.value)


def takes_nothing(test: Any) -> bool:
    """Whether this is a function that can be called with no arguments."""
    parameters = inspect.signature(test).parameters.values() if inspect.isfunction(test) else None
    return parameters is not None and all(each.default is not each.empty for each in parameters)


def _run_class(tests: type) -> None:
    """Run a class of tests without pytest, which an autograder's machine may lack."""
    import unittest

    if issubclass(tests, unittest.TestCase):
        unittest.defaultTestLoader.loadTestsFromTestCase(tests).debug()
    else:
        for name in (name for name in vars(tests) if name.startswith("test")):
            getattr(tests(), name)()
