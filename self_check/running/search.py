"""Run the student's A* once, with a progress line and a limit on memory, and replay its plan."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from importlib import import_module

from maze import BeliefState
from maze_drawing.notebook import notebook
from search_solution import SearchSolution
from self_check.checks.astar import replay
from self_check.failures import Failure, ask_to_fix, stop
from self_check.progress import ProgressLine
from self_check.running.watching import TooMuchMemory, Watched


class Progress:
    """On a terminal, one line is kept up to date. Elsewhere, one is added now and then."""

    def __init__(self, title: str) -> None:
        self.title, self.explored = title, 0
        self._due, self.line = time.monotonic() + 2, ProgressLine(sys.stdout)

    def tick(self) -> None:
        """Count a state, and say how far the search has got if that is due."""
        self.explored += 1
        if time.monotonic() < self._due:
            return
        way_out = "Interrupt to stop" if notebook() else "Ctrl-C stops"
        line = f"  Searching {self.title}: {self.explored:,} explored. {way_out}."
        if self.line.is_live:
            self.line.show(line)
            self._due = time.monotonic() + 0.2
        else:
            print(line, flush=True)
            self._due = time.monotonic() + 4


def search(
    watched: Watched, heuristic: Callable[[BeliefState], float], progress: Progress
) -> SearchSolution | None:
    """A solution whose plan works, or None if memory ran short."""
    try:
        solution = import_module("astar_search").astar_search(watched, heuristic)
    except (TooMuchMemory, MemoryError):
        return None
    except KeyboardInterrupt:
        explored = f"after {progress.explored:,} belief states"
        raise KeyboardInterrupt(f"Stopped the search of {progress.title} {explored}.") from None
    finally:
        progress.line.wipe()
        watched.finish()
    try:
        replay(watched, solution)
    except Failure as failure:
        requirement = f"The plan for {progress.title} works."
        stop(ask_to_fix("astar_search in astar_search.py", requirement, failure))
    return solution
