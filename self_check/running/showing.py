"""The one place that chooses how a plan is shown: in a window, a page or a notebook, or as text."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from functools import cache
from html import escape
from typing import Any

from maze import BeliefState, Maze, Square, belief_states
from maze_drawing import page
from maze_help.windows import why_no_window
from self_check.layout import side_by_side
from self_check.options import options, script_is_running, under_pytest

_PRINTED = ("here is the path as text", "plans are printed (--html run.html animates them)")
_sections: list[str] = []  # of the page that --html asks for
_skipping = False  # once the student has asked for no more windows


def animate(maze: Maze, path: Any, title: str, goal: Square | None) -> None:
    """What Maze.animate does. Within the script it follows the run's options, such as --text."""
    about = (getattr(path, name, "") for name in ("problem_name", "search_method"))
    title, path = title or ", ".join(filter(None, about)), belief_states(path)
    if not path:
        maze.print_path(path)
    elif script_is_running():
        show(maze, path, title, goal)
    else:
        _play(maze, path, title, goal, (), is_one_of_many=False)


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
        _skipping = _play(maze, path, title, goal, estimates, is_one_of_many=True)


def _play(
    maze: Maze,
    path: list[BeliefState],
    title: str,
    goal: Square | None,
    estimates: Sequence[float],
    is_one_of_many: bool,
) -> bool:
    """In the best way that this machine has. Returns whether to skip the rest."""
    if page.notebook():
        page.show_in_notebook(maze, path, goal, estimates, title)
    elif reason := why_no_window():
        _say_once(f"No window, so {_PRINTED[is_one_of_many]}: {reason}")
        if estimates:
            _print_side_by_side(maze, path)
        else:
            maze.print_path(path)
    else:
        import maze_window

        return maze_window.play(maze, path, title, goal, is_one_of_many, estimates)
    return False


def write_run(table: str) -> None:
    """Write Part 4's table and every plan so far, as one page."""
    body = "\n".join([f'<pre tabindex="0">{escape(table)}</pre>', *_sections])
    page.write_page(options().html, "Blind Robot: experiments", body)
    print(f"\nWrote {options().html}. Open it in a browser.")


@cache
def _say_once(message: str) -> None:
    print(message)


def _print_side_by_side(maze: Maze, path: list[BeliefState]) -> None:
    titles = ["start", *(move or "?" for move in maze.move_names(path))]
    panels = [*zip((title.ljust(5) for title in titles), map(maze.picture, path))]
    across = max(78 // (max(maze.width, 5) + 2), 1)
    for first in range(0, len(panels), across):
        print(textwrap.indent(side_by_side(panels[first : first + across], gap=2), "  "))
