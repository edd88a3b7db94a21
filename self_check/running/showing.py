"""Show one of a run's plans, as its options ask."""

from __future__ import annotations

import textwrap
from collections.abc import Callable

from maze import BeliefState, Maze
from maze_drawing.shown import Shown
from maze_help.showing import play
from self_check.layout import side_by_side
from self_check.options import options, under_pytest
from self_check.running.run_page import run_page

_EXCUSE = "plans are printed (--html run.html animates them)"
_skipping = False  # once the student has asked for no more windows


def show(
    plan: Shown, in_full: Callable[[], None], briefly: Callable[[], None] | None = None
) -> None:
    """in_full and briefly each print it."""
    global _skipping
    if _skipping or not options().show_plans:
        return
    if options().html:
        run_page.add(plan)
    elif options().text or under_pytest():
        in_full()
    else:
        _skipping = play(plan, briefly or in_full, _EXCUSE, may_skip=True)


def print_side_by_side(maze: Maze, path: list[BeliefState]) -> None:
    titles = ["start", *(move or "?" for move in maze.move_names(path))]
    panels = [*zip((title.ljust(5) for title in titles), map(maze.picture, path))]
    across = max(78 // (max(maze.width, 5) + 2), 1)
    for first in range(0, len(panels), across):
        print(textwrap.indent(side_by_side(panels[first : first + across], gap=2), "  "))
