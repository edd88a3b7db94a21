"""How the grader reaches into a student's run, beyond self_check/runner. Use it in a worker.

With these a script runs in good time, and without being charged twice for one mistake.
"""

from __future__ import annotations

import math
import signal
import sys
import threading
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from astar_search import astar_search
from grading.running import stand_ins
from maze import BeliefState
from self_check.definition.manifest import assignment
from self_check.failures import advising, load_module
from self_check.runner.patches import replace
from self_check.searched import note_searches, searched
from sensorless_problem import SensorlessProblem

_LARGE_MAZE = 60  # floor squares
_LONG_SEARCH = 100_000  # squares moved; the provided tests stay below this


def lend_ours(name: str) -> None:
    """Keep our module in place of theirs, but let it fetch any helper that only theirs has."""
    path = Path(f"{name}.py").resolve()
    theirs = cache(lambda: load_module(path, f"their_{name}"))

    def fetch(attribute: str) -> Any:
        if attribute.startswith("__") or not path.exists():
            raise AttributeError(attribute)
        return getattr(theirs(), attribute)

    replace(sys.modules[name], __getattr__=fetch)


@dataclass
class Activity:
    """What a script has done, besides searching."""

    hurried: bool = False  # whether any search was cut short
    last_step: float = -math.inf  # the processor time when a running search last took a step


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

    def install(self) -> None:
        self._patch_alarm()
        for name in ("sensorless_problem", "astar_search"):
            if f"{name}.py" in self._broken:
                lend_ours(name)
            else:
                del sys.modules[name]  # ours, so that the import finds theirs
        self._mend_problem(import_module("sensorless_problem").SensorlessProblem)
        module = import_module("astar_search")
        search = _our_search if "astar" in self._broken else module.astar_search
        replace(module, astar_search=advising(self._hurried(search)))

    def _patch_alarm(self) -> None:
        """Keep the script's clocks on processor time, on any system."""
        alarm, handle = getattr(signal, "SIGALRM", 14), signal.signal

        def set_handler(number: int, handler: Any) -> Any:
            if number != alarm:
                return handle(number, handler)
            earlier, self._on_alarm = self._on_alarm, handler
            return earlier or signal.SIG_DFL

        def set_alarm(seconds: float) -> int:
            self._alarm_at = time.process_time() + seconds if seconds else math.inf
            return 0

        replace(signal, SIGALRM=alarm, ITIMER_REAL=0, signal=set_handler, alarm=set_alarm)
        replace(signal, setitimer=lambda which, seconds, interval=0: (set_alarm(seconds), 0))

    def _mend_problem(self, theirs: Any) -> None:
        """Put our methods in place of those that lost points, and note each search."""
        is_ours = theirs is SensorlessProblem
        if is_ours:  # leave the class itself alone, since the twins need it
            theirs = type("SensorlessProblem", (SensorlessProblem,), {})
            replace(sys.modules["sensorless_problem"], SensorlessProblem=theirs)
        code = assignment().code
        broken_lines = (code.keys() - {"astar"}) & {*self._broken}
        for line in broken_lines:
            replace(theirs, **{method: self._our_method(method) for method in code[line]})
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

        replace(theirs, __init__=initialise_with_twin, get_successors=counted_successors)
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
            is_known = str(self._twin(problem).maze) in stand_ins.known_plans
            if is_known and len(state) >= _LARGE_MAZE and search.squares_left < math.inf:
                search.squares_left = _LONG_SEARCH / 10  # it would be cut short in any case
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
