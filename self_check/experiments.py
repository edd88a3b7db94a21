"""experiment: search a maze with some heuristics, and show the plan."""

from __future__ import annotations

import inspect
import sys
import time
from collections.abc import Callable, Iterable, Sequence, Sized
from functools import cache, partial
from importlib import import_module
from numbers import Number
from pathlib import Path
from typing import Any, Optional

from maze import Maze, Square
from search_solution import SearchSolution
from self_check.checks.astar import replay
from self_check.checks.at_home import CHECKS, check
from self_check.checks.cases import make_problem
from self_check.failures import Failure, ask_to_fix, brief, stop
from self_check.options import options, say, under_pytest
from self_check.searched import searched
from self_check.showing import show
from self_check.table import table
from self_check.watching import TooMuchMemory, Watched

Heuristic = Callable[..., float]  # takes (state), or (problem, state)
Solutions = list[Optional[SearchSolution]]

_GAVE_UP = """before memory ran short.
    A plan may still exist. Try a smaller maze or a stronger heuristic. If you have
    memory to spare, pass limit=None to experiment."""
LIMIT = 800  # MB for one search's belief states and frontier, which keeps Python under 1 GB


class _Progress:
    """On a terminal, one line is kept up to date. Elsewhere, one is added now and then."""

    def __init__(self, title: str) -> None:
        self.title, self.explored = title, 0
        self._due, self._live = time.monotonic() + 2, ""

    def tick(self) -> None:
        """Count a state, and say how far the search has got if that is due."""
        self.explored += 1
        if time.monotonic() < self._due:
            return
        line = f"  Searching {self.title}: {self.explored:,} explored. Ctrl-C stops."
        if sys.stdout and sys.stdout.isatty():
            print(line, end="\r", flush=True)
            self._due, self._live = time.monotonic() + 0.2, line
        else:
            print(line, flush=True)
            self._due = time.monotonic() + 4

    def wipe(self) -> None:
        if self._live:
            print(" " * (len(self._live) + 2), end="\r")


class _Skipped(Sequence):
    """The solutions of an experiment that wasn't named. It runs if the script turns to them."""

    def __init__(self, run: Callable[[], Solutions]) -> None:
        self._run = cache(run)

    def __len__(self) -> int:
        return len(self._run())

    def __getitem__(self, index: Any) -> Any:
        return self._run()[index]


def experiment(
    maze: str | Path | Maze,
    heuristics: Any,
    goal: Square | None = None,
    moves: int | None = None,
    limit: float | None = LIMIT,
) -> Sequence[SearchSolution | None]:
    """Run A* with each heuristic, print moves and explored, and show the last one's plan.

    heuristics is one, or a list. moves is the length that the last plan must have. A search gives
    up at limit megabytes, and its solution is then None. limit=None lets it use all there is.
    """
    heuristics = _listed(heuristics, goal)
    loaded = maze if isinstance(maze, Maze) else Maze(maze)
    run = partial(_experiment, loaded, heuristics, goal, moves, limit)
    if options().mazes and Path(loaded.name).name.lower() not in options().mazes:
        return _Skipped(run)
    return run()


def _listed(heuristics: Any, goal: object) -> list[Heuristic]:
    """The heuristics as a list, or a TypeError that shows how to call experiment."""
    is_many = isinstance(heuristics, Iterable) and not isinstance(heuristics, str)
    listed = list(heuristics) if is_many else [heuristics]
    form = 'experiment("mine.maz", [size_heuristic, bounding_box_heuristic], goal=(2, 2))'
    if callable(goal):
        raise TypeError(f"put the heuristics in one list, as in {form}")
    if not listed or not all(map(callable, listed)):
        raise TypeError(f"name each heuristic with no quotes and no (), as in {form}")
    if goal is not None and not (isinstance(goal, Sized) and len(goal) == 2):
        raise TypeError(f"the goal is one (x, y) pair, as in {form}")
    return listed


def _experiment(
    maze: Maze,
    heuristics: list[Heuristic],
    goal: Square | None,
    moves: int | None,
    limit: float | None,
) -> Solutions:
    names = [getattr(each, "__name__", "a heuristic") for each in heuristics]
    for method in ("is_goal", "get_successors", "astar_search", *names):
        if method in CHECKS:
            check(method)
    problem = make_problem(import_module("sensorless_problem").SensorlessProblem, maze, goal)
    searched.note(maze)
    row = table.name_for(str(maze), Path(maze.name).name)
    if goal is not None:
        row += f", goal {goal}"
    say(f"\n{row}")
    solutions = [_search(problem, each, row, name, limit) for each, name in zip(heuristics, names)]
    last, found = solutions[-1], _outcome(solutions[-1])
    if moves is not None and (last is None or moves != len(last.path) - 1):
        stop(f"{row} should take {moves} moves, but A* with {names[-1]} says: {found}.")
    if not under_pytest():
        path = last.path if last and last.path else [problem.start_state]
        title = f"{row}{', no goal' if goal is None else ''}, {names[-1]}: {found}"
        show(maze, path, title, goal, compact=True)
    return solutions


def _outcome(solution: SearchSolution | None) -> str:
    if solution is None:
        return "gave up"
    return f"{len(solution.path) - 1} moves" if solution.path else "no plan"


def _search(
    problem: Any, heuristic: Heuristic, row: str, name: str, limit: float | None
) -> SearchSolution | None:
    """One search: print its result, and put it in the table."""
    progress = _Progress(f"{row} with {name}")
    estimate = as_heuristic(heuristic, lambda: problem)
    if not isinstance(first := estimate(problem.start_state), Number):
        raise TypeError(f"{name} must return a number, but it returned {brief(first)}")
    solution = _within_limit(problem, estimate, limit, progress)
    if solution is None:
        explored = progress.explored
        say(f"  {name}: gave up after exploring {explored:,}, {_GAVE_UP}")
    else:
        explored = solution.nodes_visited
        say(f"  {name}: {_outcome(solution)}, {explored:,} explored")
    table.add(row, name, f"{_outcome(solution).removesuffix(' moves')} / {explored:,}")
    return solution


def _within_limit(
    problem: Any, heuristic: Heuristic, limit: float | None, progress: _Progress
) -> SearchSolution | None:
    """A solution whose plan has been replayed, or None if memory ran short."""
    search = import_module("astar_search").astar_search
    try:
        solution = search(Watched(problem, limit, progress.tick), heuristic)
    except (TooMuchMemory, MemoryError):
        return None
    except KeyboardInterrupt:
        explored = f"after {progress.explored:,} belief states"
        raise KeyboardInterrupt(f"Stopped the search of {progress.title} {explored}.") from None
    finally:
        progress.wipe()
    try:
        replay(problem, solution)
    except Failure as failure:
        requirement = f"The plan for {progress.title} works."
        stop(ask_to_fix("astar_search in astar_search.py", requirement, failure))
    return solution


def as_heuristic(heuristic: Heuristic, problem: Callable[[], Any]) -> Heuristic:
    """A heuristic as A* wants it: a function of the state alone. problem is asked for if needed."""
    try:
        inspect.signature(heuristic).bind(frozenset())
    except TypeError:
        return lambda state: heuristic(problem(), state)
    except ValueError:
        pass  # a built-in function, which has no signature
    return heuristic
