"""Show one of a run's plans, as its options ask."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from functools import partial
from html import escape

from maze import BeliefState, Maze, Square
from maze_drawing import page
from maze_help.showing import play
from self_check.layout import side_by_side
from self_check.options import options, under_pytest

_EXCUSE = "plans are printed (--html run.html animates them)"
_sections: list[str] = []  # of the page that --html asks for
_skipping = False  # once the student has asked for no more windows


def show(
    maze: Maze,
    path: list[BeliefState],
    title: str,
    goal: Square | None,
    estimates: Sequence[float] = (),
) -> None:
    """Show one of a run's plans. An experiment gives h for each state."""
    global _skipping
    if _skipping or not options().show_plans:
        return
    if options().html:
        _sections.append(f"<h2>{escape(title or maze.name)}</h2>")
        _sections.append(page.player(maze, path, goal, estimates))
    elif options().text or under_pytest():
        maze.print_path(path)
    else:
        printing = partial(_print_side_by_side if estimates else Maze.print_path, maze, path)
        _skipping = play(maze, path, title, goal, printing, _EXCUSE, estimates, offer_to_skip=True)


def write_run(table: str) -> None:
    """Write Part 4's table and every plan so far, as one page."""
    body = "\n".join([f'<pre tabindex="0">{escape(table)}</pre>', *_sections])
    page.write_page(options().html, "Blind Robot: experiments", body)
    print(f"\nWrote {options().html}. Open it in a browser.")


def _print_side_by_side(maze: Maze, path: list[BeliefState]) -> None:
    titles = ["start", *(move or "?" for move in maze.move_names(path))]
    panels = [*zip((title.ljust(5) for title in titles), map(maze.picture, path))]
    across = max(78 // (max(maze.width, 5) + 2), 1)
    for first in range(0, len(panels), across):
        print(textwrap.indent(side_by_side(panels[first : first + across], gap=2), "  "))
