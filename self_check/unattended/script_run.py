"""Run a student's test_sensorless.py for the experiments line, and see what it searches."""

from __future__ import annotations

import inspect
import io
import re
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

from self_check.definition.assignment import Assignment, counted
from self_check.failures import Failure, OutOfTime, cpu_limit, crash, load_module
from self_check.names import SCRIPT
from self_check.searched import GAVE_UP, searched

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

    def __init__(self, seconds: float, install: Callable[[str], None]) -> None:
        """install is given all of the student's code, and patches what that calls."""
        self._seconds, self._install, self._printout = seconds, install, _Printout()
        self.failure: Failure | None = None
        self.hit_a_limit = False
        self._error: BaseException | None = None
        self._source, self.cannot_tell = "", ""

    def run(self) -> None:
        """Run the script as Python would, and then any tests that it leaves to a test runner."""
        theirs = Path.cwd().glob("*.py")
        self._source = "\n".join(path.read_text("utf-8", "replace") for path in theirs)
        sys.argv[:] = [SCRIPT]
        sys.stdout = io.TextIOWrapper(self._printout, "utf-8", "replace", "\n", write_through=True)
        with cpu_limit(self._seconds):
            self._try(lambda: self._install(self._source))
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
            if self.failure or not searched.is_enough():
                self.cannot_tell = "Its experiments are tests, and pytest is not installed here."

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


Requirement = Callable[[ScriptRun], None]  # raises Failure


def requirements(asked: Assignment) -> list[Requirement]:
    """The run, each required maze, and the student's own."""
    own = [_searches_own(asked)] if asked.own_mazes else []
    return [script_runs, *map(_searches, asked.required), *own]


def script_runs(run: ScriptRun) -> None:
    """test_sensorless.py runs its searches without an error."""
    # A script that got through all its mazes may simply be slow, and that is no mistake.
    if run.failure and not (run.hit_a_limit and searched.is_enough()):
        raise run.failure
    _require(run, bool(searched.names), "Run A* on each maze: loading it is not enough.")


def _searches(name: str) -> Requirement:
    def searches(run: ScriptRun) -> None:
        hint = f"Load {name} and search it (Part 4)."
        _require(run, searched.has(name), GAVE_UP.format(name) if searched.began(name) else hint)

    searches.__doc__ = f"The provided {name} is searched."
    return searches


def _searches_own(asked: Assignment) -> Requirement:
    def searches(run: ScriptRun) -> None:
        mazes = counted(asked.own_mazes, "different maze")
        hint = f"Search {mazes} of your own, and upload their files (Part 4)."
        _require(run, len(searched.own()) >= asked.own_mazes, hint)

    verb = "is" if asked.own_mazes == 1 else "are"
    searches.__doc__ = f"At least {asked.mazes_of_your_own} {verb} searched."
    return searches


def _require(run: ScriptRun, satisfied: bool, hint: str) -> None:
    if not satisfied:
        raise run.failure or Failure(hint, f"Different mazes searched: {searched.summary()[:400]}")
