"""Show a maze or a plan under a notebook's cell."""

from __future__ import annotations

import sys
from typing import Any

from maze_drawing.motion import Board
from maze_drawing.page import TOO_LARGE, can_play, fits, player_script, with_script
from maze_drawing.shown import Shown
from maze_drawing.svg import still

# JupyterLab and its like give a script an element. In Colab each cell has a document of its own.
_PLACE = 'typeof element === "undefined" ? document.body : element[0] || element'


def notebook() -> Any:
    """IPython's shell if this is a notebook's kernel, and otherwise None."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    shows_html = hasattr(shell, "kernel") and "spyder" not in type(shell).__module__
    return shell if shows_html else None


def picture(maze: Board) -> str | None:
    """SVG for a maze by itself."""
    return still(Shown(maze, [()], ())) if fits(maze) else None


def show_in_notebook(plan: Shown) -> None:
    """A still, which lasts through an export or a lack of trust, and then a player over it."""
    publish, words = notebook().display_pub.publish, f"{plan.title}\n{plan.in_words()}".strip()
    sys.stdout.flush()
    if not fits(plan.maze):
        publish({"text/plain": f"{words}\n{TOO_LARGE}"})
        return
    publish({"image/svg+xml": still(plan, plan.title), "text/plain": words})
    if can_play(plan):
        # An export that forbids scripts would print the HTML as text. It prefers the second
        # kind, which it leaves out.
        place = f'({_PLACE}).appendChild(document.createElement("div"))'
        script = player_script(plan, f"[{place}]", in_notebook=True)
        html = with_script("", plan, in_notebook=True)
        publish({"text/html": html, "application/javascript": script, "text/plain": ""})
