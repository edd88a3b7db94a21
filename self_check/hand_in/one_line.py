"""Try one line of the rubric, in a Python that is fresh, and note which files the work opens."""

from __future__ import annotations

import errno
import json
import os
import site
import sys
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

from self_check.checks.at_home import METHODS, doubts, what_is_wrong
from self_check.definition.manifest import assignment
from self_check.failures import IN_BROWSER, Failure, draw_failure
from self_check.names import SCRIPT_SECONDS
from self_check.searched import note_searches, searched
from self_check.unattended.patches import enter, patch_surroundings, replace
from self_check.unattended.script_run import ScriptRun, requirements

_SECONDS = 600  # of processor time, long searches included
_SLOW = f"Besides A*, the script takes over {SCRIPT_SECONDS} s, and the grader stops it then."
LIBRARY = os.path.join(Path(os.__file__).parent.parent, "")  # Python's modules and packages


def main() -> None:
    """The arguments are the line, and a folder that the grader won't have."""
    line, out_of_bounds = sys.argv[1:]
    answer, exit_now = os.fdopen(os.dup(1), "w"), os._exit
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # so that the student's prints can't spoil it
    json.dump(try_line(line, out_of_bounds), answer)
    answer.flush()
    exit_now(0)  # without waiting for any threads that the student started


def try_line(line: str, out_of_bounds: str) -> dict[str, Any]:
    """Try the work in the current folder. This leaves patches behind."""
    files = _Files(Path.cwd(), out_of_bounds)
    enter(Path.cwd())
    sys.addaudithook(files.notice)
    try:
        missing = _experiments(files) if line == "experiments" else _code(line)
    finally:
        files.is_watching = False  # an audit hook can't be removed
    own = {name: [*searched.lines[picture]] for picture, name in searched.own().items()}
    return {"missing": missing, "opened": files.opened(), "own_mazes": own}


def _code(line: str) -> str:
    return "\n".join([*filter(None, map(what_is_wrong, METHODS[line])), *doubts])


def _experiments(files: _Files) -> str:
    clock = _Clock()

    def install(source: str) -> None:
        files.read.clear()  # so far it is we who have read them
        patch_surroundings(source)
        module = import_module("astar_search")
        replace(module, astar_search=clock.stopped_for(module.astar_search))
        problem_class = import_module("sensorless_problem").SensorlessProblem
        note_searches(problem_class, _maze_of)

    run = ScriptRun(_SECONDS, install)
    run.run()
    slow = _SLOW if clock.seconds() > SCRIPT_SECONDS else ""
    failures: dict[str, str] = {}  # by case and hint, since one error can fail them all
    for requirement in requirements(assignment()):
        try:
            requirement(run)
        except Failure as failure:
            drawn = draw_failure(requirement.__doc__ or "", failure.case, failure.hint)
            failures.setdefault(failure.case + failure.hint, drawn)
    return "\n".join(filter(None, [*failures.values(), run.cannot_tell, slow]))


def _maze_of(problem: Any) -> object:
    """Whatever the student's class calls it."""
    return next((each for each in vars(problem).values() if hasattr(each, "is_floor")), None)


class _Clock:
    """Processor time, less that spent in A*, whose long searches the grader cuts short."""

    def __init__(self) -> None:
        self._free = time.process_time()  # a notebook may have been open for hours

    def seconds(self) -> float:
        return time.process_time() - self._free

    def stopped_for(self, search: Callable[..., Any]) -> Callable[..., Any]:
        def timed_search(*args: Any, **kwargs: Any) -> Any:
            began = time.process_time()
            try:
                return search(*args, **kwargs)
            finally:
                self._free += time.process_time() - began

        return timed_search


class _Files:
    """Python tells an audit hook of every file that is opened."""

    def __init__(self, folder: Path, out_of_bounds: str) -> None:
        self._folder, self._out_of_bounds = folder.resolve(), out_of_bounds
        pythons = (sys.prefix, sys.base_prefix, site.getusersitepackages())
        # In a browser the prefix is "/", which holds the student's files too.
        self._pythons = [Path(each).resolve() for each in ([LIBRARY] if IN_BROWSER else pythons)]
        self.is_watching = True
        self.read: set[Path] = set()
        self._written: set[Path] = set()

    def notice(self, event: str, arguments: tuple[Any, ...]) -> None:
        if not self.is_watching or event != "open" or isinstance(arguments[0], int):
            return
        path = Path(os.path.realpath(os.fsdecode(arguments[0])))
        if self._is_pythons(path):
            return
        is_away = self._out_of_bounds and path.is_relative_to(self._out_of_bounds)
        if is_away and not path.is_relative_to(self._folder):
            raise FileNotFoundError(errno.ENOENT, "the grader has no such file", str(path))
        if arguments[2] & (os.O_WRONLY | os.O_RDWR):
            self._written.add(path)
        elif path not in self._written:  # otherwise the work makes it for itself
            self.read.add(path)

    def opened(self) -> list[str]:
        """Its modules and mazes, wherever they are, and whatever else it read in its folder."""
        names = (getattr(module, "__file__", None) for module in [*sys.modules.values()])
        modules = {Path(name).resolve() for name in names if isinstance(name, str)}
        mazes = {Path(name).resolve() for name in searched.sources.values()}
        nearby = {path for path in self.read if path.is_relative_to(self._folder)}
        found = (
            modules
            | nearby
            | {path for path in self.read if path in mazes or path.suffix == ".maz"}
        )
        return [str(path) for path in found if not self._is_pythons(path) and path.suffix != ".pyc"]

    def _is_pythons(self, path: Path) -> bool:
        """Some students work inside their virtual environment, so that alone doesn't tell."""
        if "site-packages" in path.parts or "dist-packages" in path.parts:
            return True
        return not path.is_relative_to(self._folder) and any(
            map(path.is_relative_to, self._pythons)
        )
