"""The one place that chooses how a plan is played: in a notebook, in a window, or as text."""

from __future__ import annotations

import sys
from collections.abc import Callable, Collection, Sequence
from functools import cache
from typing import Any, TextIO

from maze_drawing import page
from maze_drawing.motion import Square
from maze_help.windows import why_no_window

Path = Sequence[Collection[Square]]


def animate(maze: Any, path: Path, source: object, title: str, goal: Square | None) -> None:
    """What Maze.animate does. source is the solution or the path that it was given."""
    about = (getattr(source, name, "") for name in ("problem_name", "search_method"))
    title = title or ", ".join(filter(None, about))
    options = sys.modules.get("self_check.options")
    if options and options.script_is_running():  # then --text and the like have their say first
        sys.modules["self_check.running.showing"].show(maze, path, title, goal)
    else:
        play(maze, path, title, goal, lambda: maze.print_path(path), "here is the path as text")


def play(
    maze: Any,
    path: Path,
    title: str,
    goal: Square | None,
    print_it: Callable[[], None],
    excuse: str,
    estimates: Sequence[float] = (),
    offer_to_skip: bool = False,
) -> bool:
    """In the best way that this machine has. Returns whether the user chose to skip the rest."""
    if page.notebook():
        page.show_in_notebook(maze, path, goal, estimates, title)
    elif reason := why_no_window():
        _say_once(f"No window, so {excuse}: {reason}", sys.stdout)
        print_it()
    else:
        import maze_window

        return maze_window.play(maze, path, title, goal, offer_to_skip, estimates)
    return False


@cache
def _say_once(message: str, file: TextIO | None) -> None:
    print(message, file=file)
