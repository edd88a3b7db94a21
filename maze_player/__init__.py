"""Provided: plays a plan in a notebook, in a window, or on a page. You needn't read it."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable
from functools import cache, partial
from typing import Any, TextIO

from maze_player.cells import cells
from maze_player.page import notebook, show_in_notebook
from maze_player.page import picture as picture
from maze_player.page import save_html as save_html
from maze_player.shown import Shown, Square
from maze_player.shown import belief_states as belief_states

# A script may set this, to show each plan as its own options ask. It returns whether it did.
show_for_script: Callable[[Shown, Callable[[], None]], bool] | None = None


def animate(maze: Any, source: object, title: str, goal: Square | None) -> None:
    """What Maze.animate does. source is the solution or the path that it was given."""
    plan = Shown.of(maze, source, title, goal)
    print_it = partial(maze.print_path, plan.path, plan.moves)
    if not (show_for_script and show_for_script(plan, print_it)):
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
        from maze_player.window import play as in_window

        return in_window(plan, may_skip)
    return False


@cache
def _say_once(message: str, file: TextIO | None) -> None:
    print(message, file=file)


def why_no_window() -> str | None:
    """What stops a window from opening and how to mend it, or None if one can open."""
    if threading.current_thread() is not threading.main_thread():
        return "Qt can open a window only from the main thread."
    try:
        from maze_player import window  # only now, so that everything else works without PyQt6
    except Exception as error:  # a broken PyQt6 fails in many ways, not only with ImportError
        return pyqt_advice(error)
    return window.why_qt_cannot_show()


def pyqt_advice(error: Exception) -> str:
    """What to do on this system about an error from importing PyQt6."""
    pip = f"{'py' if sys.platform == 'win32' else 'python3'} -m pip install"
    if isinstance(error, ModuleNotFoundError):
        return f"{error}. Install PyQt6 with: {pip} PyQt6"
    first = {
        "linux": "Install the library it names (on Debian or Ubuntu: apt install libegl1). ",
        "win32": "Install Microsoft's Visual C++ Redistributable. ",
    }.get(sys.platform, "")
    again = "If that fails, try" if first else "Try"
    reinstall = "" if ".so" in str(error) and first else f"{again}: {pip} --force-reinstall PyQt6"
    return f"PyQt6 won't load ({' '.join(str(error).split())}). {first}{reinstall}".strip()


if notebook():
    cells.watch(notebook())
