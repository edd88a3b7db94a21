"""Show a plan in the way that this run wants: in a window, a page or a notebook, or as text."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from functools import cache
from html import escape

from maze import BeliefState, Maze, Square, why_no_window
from maze_drawing import page
from self_check.failures import side_by_side
from self_check.options import options, under_pytest

_sections: list[str] = []  # of the page that --html asks for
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
    if options().html:
        _sections.append(f"<h2>{escape(title or maze.name)}</h2>")
        _sections.append(page.player(maze, path, goal, estimates))
    elif options().text or under_pytest():
        maze.print_path(path)
    elif page.notebook():
        page.show_in_notebook(maze, path, goal, estimates, title)
    elif _has_window():
        import maze_window

        _skipping = maze_window.play(
            maze, path, title, goal, offer_to_skip=True, estimates=estimates
        )
    elif estimates:
        _print_side_by_side(maze, path)
    else:
        maze.print_path(path)


def write_run(table: str) -> None:
    """Write Part 4's table and every plan so far, as one page."""
    body = "\n".join([f'<pre tabindex="0">{escape(table)}</pre>', *_sections])
    page.write_page(options().html, "Blind Robot: experiments", body)
    print(f"\nWrote {options().html}. Open it in a browser.")


@cache  # so that it is said once
def _has_window() -> bool:
    if reason := why_no_window():
        print(f"No window, so plans are printed (--html run.html animates them): {reason}")
    return not reason


def _print_side_by_side(maze: Maze, path: list[BeliefState]) -> None:
    titles = ["start", *(move or "?" for move in maze.move_names(path))]
    panels = [*zip((title.ljust(5) for title in titles), map(maze.picture, path))]
    across = max(78 // (max(maze.width, 5) + 2), 1)
    for first in range(0, len(panels), across):
        print(textwrap.indent(side_by_side(panels[first : first + across], gap=2), "  "))
