"""The one place that chooses how a plan is played: in a notebook, in a window, or as text."""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import cache, partial
from typing import Any, TextIO

from maze_drawing.motion import Square
from maze_drawing.notebook import notebook, show_in_notebook
from maze_drawing.shown import Shown, States
from maze_help.windows import why_no_window


def animate(maze: Any, path: States, source: object, title: str, goal: Square | None) -> None:
    """What Maze.animate does. source is the solution or the path that it was given."""
    plan = Shown.of(maze, path, source, title, goal)
    print_it = partial(maze.print_path, path, plan.moves)
    options = sys.modules.get("self_check.options")
    if options and options.script_is_running():  # then --text and the like have their say first
        sys.modules["self_check.running.showing"].show(plan, print_it)
    else:
        play(plan, print_it, "here is the path as text")


def play(plan: Shown, print_it: Callable[[], None], excuse: str, may_skip: bool = False) -> bool:
    """In the best way that this machine has. Returns whether the user chose to skip the rest."""
    if notebook():
        show_in_notebook(plan)
    elif not plan.path:
        print_it()
    elif reason := why_no_window():
        _say_once(f"No window, so {excuse}: {reason}", sys.stdout)
        print_it()
    else:
        from maze_window import play as in_window

        about = (plan.title, plan.goal, may_skip, plan.estimates, plan.moves)
        return in_window(plan.maze, plan.path, *about)
    return False


@cache
def _say_once(message: str, file: TextIO | None) -> None:
    print(message, file=file)
