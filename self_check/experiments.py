"""experiment: search a maze with some heuristics, show the plan, and keep Part 4's table."""

from __future__ import annotations

import inspect
import sys
import textwrap
import time
from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from maze import BeliefState, Maze, Square, why_no_window
from search_solution import SearchSolution
from self_check.cases import make_problem
from self_check.checks import check
from self_check.failures import side_by_side, stop, under_pytest
from self_check.methods import CHECKS
from self_check.options import options
from self_check.watching import TooMuchMemory, Watched

Heuristic = Callable[..., float]  # takes (state), or (problem, state)

LIMIT = 800  # MB for one search's belief states and frontier, which keeps Python under 1 GB
_table: dict[str, dict[str, str]] = {}  # maze and goal -> heuristic -> cell
searched: dict[str, str] = {}  # each maze's picture -> its name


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


def experiment(
    maze: str | Path | Maze,
    heuristics: Any,
    goal: Square | None = None,
    moves: int | None = None,
    limit: float | None = LIMIT,
) -> list[SearchSolution | None]:
    """Run A* with each heuristic, print moves and explored, and show the last one's plan.

    heuristics is one, or a list. moves is the length that the last plan must have. A search gives
    up at limit megabytes, and its solution is then None. limit=None lets it use all there is.
    """
    maze = maze if isinstance(maze, Maze) else Maze(maze)
    heuristics = [heuristics] if callable(heuristics) else heuristics
    names = [getattr(each, "__name__", "a heuristic") for each in heuristics]
    for method in ("is_goal", "get_successors", *(name for name in names if name in CHECKS)):
        check(method)
    problem = make_problem(import_module("sensorless_problem").SensorlessProblem, maze, goal)
    row = Path(maze.name).name + ("" if goal is None else f", goal {goal}")
    searched[str(maze)] = Path(maze.name).name
    print(f"\n{row}", flush=True)
    solutions = [_search(problem, each, row, name, limit) for each, name in zip(heuristics, names)]
    if solutions and (last := solutions[-1]):
        found = len(last.path) - 1 if last.path else "no"
        if moves not in (None, found):
            stop(f"{row} should take {moves} moves, but A* with {names[-1]} found {found} moves.")
        if last.path and options().show_plans and not under_pytest():
            title = f"{row}{', no goal' if goal is None else ''}, {names[-1]}"
            _show(maze, last.path, title, goal)
    return solutions


def _search(
    problem: Any, heuristic: Heuristic, row: str, name: str, limit: float | None
) -> SearchSolution | None:
    """One search: print its result, and put it in the table."""
    progress, solution = _Progress(f"{row} with {name}"), None
    try:
        solution = import_module("astar_search").astar_search(
            Watched(problem, limit, progress.tick), as_heuristic(heuristic, lambda: problem)
        )
    except (TooMuchMemory, MemoryError):
        pass
    except KeyboardInterrupt:
        explored = f"after {progress.explored:,} belief states"
        raise KeyboardInterrupt(f"Stopped the search of {progress.title} {explored}.") from None
    finally:
        progress.wipe()
    if solution is None:
        cell = f"gave up / {progress.explored:,}"
        result = (
            f"gave up after exploring {progress.explored:,}, before memory ran short.\n"
            "    A plan may still exist. Try a smaller maze or a stronger heuristic. If you have\n"
            "    memory to spare, pass limit=None to experiment."
        )
    else:
        moves = f"{len(solution.path) - 1} moves" if solution.path else "no plan"
        cell = f"{moves.removesuffix(' moves')} / {solution.nodes_visited:,}"
        result = f"{moves}, {solution.nodes_visited:,} explored"
    print(f"  {name}: {result}", flush=True)
    cells, column = _table.setdefault(row, {}), name.removesuffix("_heuristic")
    while cells.get(column, cell) != cell:  # two heuristics with one name, such as <lambda>
        column += "'"
    cells[column] = cell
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


@cache  # so that it is said once
def _has_window() -> bool:
    if reason := why_no_window():
        print(f"No window, so plans are printed: {reason}")
    return not reason


def _show(maze: Maze, path: list[BeliefState], title: str, goal: Square | None) -> None:
    """Animate a plan. With no window, print its belief states side by side."""
    if options().text or _has_window():
        maze.animate(path, options().text, title=title, goal=goal)
        return
    titles = ["start", *(move or "?" for move in maze.move_names(path))]
    panels = [*zip((title.ljust(5) for title in titles), map(maze.picture, path))]
    across = max(78 // (max(maze.width, 5) + 2), 1)
    for first in range(0, len(panels), across):
        print(textwrap.indent(side_by_side(panels[first : first + across], gap=2), "  "))


def print_table() -> None:
    """Part 4's comparison: a row for each maze, and a column for each heuristic."""
    columns = {name: None for cells in _table.values() for name in cells}
    panels = [("moves / explored", "\n".join(_table))]
    panels += [(n, "\n".join(cells.get(n, "-") for cells in _table.values())) for n in columns]
    print(f"\n{side_by_side(panels)}")
