"""Show a plan in the way that this run wants: in a window, as text, or not at all."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from functools import cache

from maze import BeliefState, Maze, Square, why_no_window
from self_check.failures import side_by_side
from self_check.options import options, under_pytest

_skipping = False  # once the student has asked for no more windows


def show(
    maze: Maze,
    path: list[BeliefState],
    title: str,
    goal: Square | None,
    estimates: Sequence[float] = (),
) -> None:
    """An experiment gives h for each state. With no window, its plan is printed side by side."""
    global _skipping
    if _skipping or not options().show_plans:
        return
    if options().text or under_pytest():
        maze.print_path(path)
    elif _has_window():
        import maze_window

        _skipping = maze_window.play(
            maze, path, title, goal, offer_to_skip=True, estimates=estimates
        )
    elif estimates:
        _print_side_by_side(maze, path)
    else:
        maze.print_path(path)


@cache  # so that it is said once
def _has_window() -> bool:
    if reason := why_no_window():
        print(f"No window, so plans are printed: {reason}")
    return not reason


def _print_side_by_side(maze: Maze, path: list[BeliefState]) -> None:
    titles = ["start", *(move or "?" for move in maze.move_names(path))]
    panels = [*zip((title.ljust(5) for title in titles), map(maze.picture, path))]
    across = max(78 // (max(maze.width, 5) + 2), 1)
    for first in range(0, len(panels), across):
        print(textwrap.indent(side_by_side(panels[first : first + across], gap=2), "  "))
