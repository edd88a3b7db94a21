"""Every way in which the grader reaches into a student's run. Use it only in a worker.

enter and lend_ours arrange the imports. Patches changes what a script calls, so that it runs with
nobody at the keyboard, in good time, and without being charged twice for one mistake.
"""

from __future__ import annotations

import builtins
import math
import os
import signal
import sys
import threading
import time
import unicodedata
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path, PureWindowsPath
from typing import Any

import maze as maze_module
import self_check
from astar_search import astar_search
from grading.handing_out.old_starters import from_any_part
from grading.running import stand_ins
from maze import BeliefState, Maze
from self_check.checks.at_home import METHODS
from self_check.definition.manifest import manifest
from self_check.loading import load_module
from self_check.options import Options, choose
from self_check.searched import note_searches, searched
from sensorless_problem import SensorlessProblem

_METHODS = {line: methods for line, methods in METHODS.items() if line != "astar"}
_OURS = {"maze", "search_solution", "self_check", "sensorless_problem", "astar_search", "__main__"}
_LONG_SEARCH = 100_000  # squares moved; the provided tests stay below this
_MOST_INPUTS = 1000  # then a menu that waits for "quit" is told that input has ended


def _replace(owner: object, **members: object) -> None:
    for name, member in members.items():
        setattr(owner, name, member)


def enter(folder: Path) -> None:
    """Make imports find the student's files, in any subfolder, except for the provided modules."""
    sys.dont_write_bytecode = True
    sys.path[0] = str(folder)
    modules = (path.relative_to(folder) for path in folder.glob("*/**/*.py"))
    subfolders = {path.parent for path in modules if not manifest().supplies(path.as_posix())}
    sys.path += [str(folder / each) for each in sorted(subfolders)]
    for name in {path.stem for path in folder.glob("*.py")} - _OURS - {*sys.builtin_module_names}:
        sys.modules.pop(name, None)  # a helper of theirs, named like a module that we have loaded
    # Methods are graded on lines of their own, and nobody watches the script or reads reminders.
    choose(Options(folder, check_code=False, show_plans=False, remind=False))
    _replace(self_check, __getattr__=from_any_part)


def lend_ours(name: str) -> None:
    """Keep our module in place of theirs, but let it fetch any helper that only theirs has."""
    path = Path(f"{name}.py").resolve()
    theirs = cache(lambda: load_module(path, f"their_{name}"))

    def fetch(attribute: str) -> Any:
        if attribute.startswith("__") or not path.exists():
            raise AttributeError(attribute)
        return getattr(theirs(), attribute)

    _replace(sys.modules[name], __getattr__=fetch)


@dataclass
class Activity:
    """What a script has done, besides searching."""

    hurried: bool = False  # whether any search was cut short
    last_step: float = -math.inf  # the processor time when a running search last took a step
    inputs: int = 0


class _CutShort(BaseException):
    """Not an Exception, so that the student's own try blocks let it through."""


class _Search(threading.local):
    """How far this thread's current search has got."""

    squares_left = math.inf
    explored = 0
    start: BeliefState = frozenset()


class Patches:
    """broken names the rubric lines that lost points, and the files that can't be imported."""

    def __init__(self, broken: Collection[str], hurry: bool) -> None:
        self.activity = Activity()
        self._broken, self._hurry, self._search = broken, hurry, _Search()
        self._twins: dict[int, SensorlessProblem] = {}  # our problem for each of theirs, by id
        self._alarm_at, self._on_alarm = math.inf, None

    def install(self, source: str) -> None:
        """source is all of the student's code, to see which slow imports are worth patching."""
        self._patch_people()
        self._patch_processes(source)
        self._patch_mazes()
        for name in ("sensorless_problem", "astar_search"):
            if f"{name}.py" in self._broken:
                lend_ours(name)
            else:
                del sys.modules[name]  # ours, so that the import finds theirs
        self._mend_problem(import_module("sensorless_problem").SensorlessProblem)
        module = import_module("astar_search")
        search = _our_search if "astar" in self._broken else module.astar_search
        _replace(module, astar_search=self._hurried(search))

    def _patch_people(self) -> None:
        """Nobody watches or types."""

        def press_enter(prompt: object = "") -> str:
            self.activity.inputs += 1
            if self.activity.inputs > _MOST_INPUTS:
                raise EOFError
            return ""

        def mention_path(maze: Maze, path: Any, *_: Any, **__: Any) -> None:
            maze_module.belief_states(path)  # a wrong argument is an error here as at home

        _replace(builtins, input=press_enter)
        _replace(time, sleep=lambda seconds: None)
        _replace(Maze, animate=mention_path, print_path=mention_path)
        _replace(maze_module, why_no_window=lambda: "this is the grader.")

    def _patch_processes(self, source: str) -> None:
        """Keep the script in this process, and its clocks on processor time, on any system."""
        alarm, handle = getattr(signal, "SIGALRM", 14), signal.signal

        def set_handler(number: int, handler: Any) -> Any:
            if number != alarm:
                return handle(number, handler)
            earlier, self._on_alarm = self._on_alarm, handler
            return earlier or signal.SIG_DFL

        def set_alarm(seconds: float) -> int:
            self._alarm_at = time.process_time() + seconds if seconds else math.inf
            return 0

        _replace(signal, SIGALRM=alarm, ITIMER_REAL=0, signal=set_handler, alarm=set_alarm)
        _replace(signal, setitimer=lambda which, seconds, interval=0: (set_alarm(seconds), 0))
        process, exit_now = os.getpid(), os._exit
        _replace(os, _exit=lambda code: (sys.exit if os.getpid() == process else exit_now)(code))
        if "multiprocessing" in source or "ProcessPoolExecutor" in source:
            for module, members in stand_ins.threads_for_processes().items():
                _replace(import_module(module), **members)

    def _patch_mazes(self) -> None:
        """Uploading loses folders, and laptops differ over capitals and over accents."""

        def key(name: str | Path) -> str:
            return unicodedata.normalize("NFC", PureWindowsPath(name).name).casefold()

        files = sorted(Path.cwd().rglob("*"), key=lambda path: (-len(path.parts), path))
        uploads, find = {key(path): path for path in files if path.is_file()}, maze_module.find_file

        def find_upload(filename: str | Path) -> Path:
            upload = uploads.get(key(filename))
            return upload if upload and not Path(filename).is_file() else find(filename)

        _replace(maze_module, find_file=find_upload, BUNDLED_MAZES=Path("mazes").resolve())

    def _mend_problem(self, theirs: Any) -> None:
        """Put our methods in place of those that lost points, and note each search."""
        is_ours = theirs is SensorlessProblem
        if is_ours:  # leave the class itself alone, since the twins need it
            theirs = type("SensorlessProblem", (SensorlessProblem,), {})
            _replace(sys.modules["sensorless_problem"], SensorlessProblem=theirs)
        broken_lines = _METHODS.keys() & self._broken
        for line in broken_lines:
            _replace(theirs, **{method: self._our_method(method) for method in _METHODS[line]})
        initialise, get_successors = theirs.__init__, theirs.get_successors

        def initialise_with_twin(problem: Any, *args: Any, **kwargs: Any) -> None:
            twin = self._twins[id(problem)] = stand_ins.our_problem([*args, *kwargs.values()])
            try:
                initialise(problem, *args, **kwargs)
            except Exception:
                if not (is_ours or broken_lines):
                    raise
                vars(problem).update(vars(twin))
            if "get_successors" in broken_lines:
                problem.start_state = twin.start_state

        def counted_successors(problem: Any, *args: Any, **kwargs: Any) -> Any:
            self._step(problem, [*args, *kwargs.values()][0])
            return get_successors(problem, *args, **kwargs)

        _replace(theirs, __init__=initialise_with_twin, get_successors=counted_successors)
        note_searches(theirs, lambda problem: self._twin(problem).maze)

    def _twin(self, problem: Any) -> SensorlessProblem:
        """A problem that was copied, and not constructed, has no twin yet."""
        return self._twins.get(id(problem)) or stand_ins.our_problem([*vars(problem).values()])

    def _our_method(self, name: str) -> Callable[[Any, BeliefState], Any]:
        def method(problem: Any, state: BeliefState) -> Any:
            return getattr(self._twin(problem), name)(frozenset(state))

        method.__name__ = name
        return method

    def _step(self, problem: Any, state: BeliefState) -> None:
        """Before each state is expanded: ring the script's alarm, or cut the search short."""
        search, self.activity.last_step = self._search, time.process_time()
        if self.activity.last_step > self._alarm_at and callable(self._on_alarm):
            self._alarm_at = math.inf
            self._on_alarm(signal.SIGALRM, None)
        if not search.explored:
            search.start = frozenset(state)
        search.squares_left -= len(state)
        if search.squares_left < 0:
            raise _CutShort(self._twin(problem), search.start)
        search.explored += 1

    def _hurried(self, search: Callable[..., Any]) -> Callable[..., Any]:
        def hurried_search(*args: Any, **kwargs: Any) -> Any:
            for argument in [*args, *kwargs.values()]:
                searched.note(getattr(argument, "maze", None))
            self._search.squares_left = _LONG_SEARCH if self._hurry else math.inf
            self._search.explored = 0
            try:
                solution = search(*args, **kwargs)
            except _CutShort as cut:
                self.activity.hurried = True
                twin, start = cut.args
                solution = stand_ins.quick_solution(twin, start, self._search.explored)
            finally:
                self._search.squares_left = math.inf
            self.activity.last_step = -math.inf
            return solution

        return hurried_search


def _our_search(*args: Any, **kwargs: Any) -> Any:
    """Our A*, whatever the student calls its parameters."""
    problem, heuristic = sorted([*args, *kwargs.values()][:2], key=callable)
    return astar_search(problem, heuristic)
