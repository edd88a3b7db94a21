"""Play a plan in a browser: as a page that needs no other file, or in a notebook's cell."""

from __future__ import annotations

import json
import sys
import uuid
from collections.abc import Collection, Sequence
from html import escape
from pathlib import Path
from typing import Any

from maze_drawing.motion import COMPASS, Board, Square, bump, glide, slide, swell
from maze_drawing.svg import maze_svg, still

MAX_SQUARES = 10_000  # walls included. A larger maze is too fine to see on a page
_HERE = Path(__file__).parent
_SAMPLES = 20  # of each curve of motion
_STYLE = """
:root { color-scheme: light dark; font: 16px/1.4 system-ui, sans-serif }
body { max-width: 44em; margin: 1em auto; padding: 0 .8em; overflow-wrap: anywhere }
h1 { font-size: 1.3em } h2 { font-size: 1.1em; margin-top: 2em } pre { overflow-x: auto }
"""


def player(
    maze: Board,
    path: Sequence[Collection[Square]],
    goal: Square | None = None,
    estimates: Sequence[float] = (),
) -> str:
    """HTML for one player. It is a still picture until its script runs."""
    if not path or maze.width * maze.height > MAX_SQUARES:
        return picture(maze) + ("" if path else "<p>No plan was found.</p>")
    floor = [(x, y) for x in range(maze.width) for y in range(maze.height) if maze.is_floor(x, y)]
    squares = sorted({*floor}.union(*path))  # a wrong path may have left the floor
    number, moves = {square: n for n, square in enumerate(squares)}, maze.move_names(path)
    plan = {
        "html": (_HERE / "player.html")
        .read_text("utf-8")
        .replace("MAZE", maze_svg(maze, (), goal)),
        "centres": [(x + 0.5, maze.height - 0.5 - y) for x, y in squares],
        "moves": moves,
        # The script works out the belief states, except the first and any that no move explains.
        "given": {
            step: [number[square] for square in state]
            for step, (move, state) in enumerate(zip([None, *moves], path))
            if move is None
        },
        "after": {move: [number[slide(maze, each, move)] for each in squares] for move in COMPASS},
        "compass": COMPASS,
        "curves": {
            curve.__name__: [round(curve(n / _SAMPLES), 3) for n in range(_SAMPLES + 1)]
            for curve in (glide, bump, swell)
        },
        "estimates": [f"{float(h):g}" for h in estimates],
    }
    name = f"plan-{uuid.uuid4().hex}"
    data = json.dumps(plan, separators=(",", ":")).replace("<", "\\u003c")  # so no tag can end it
    script = (_HERE / "player.js").read_text("utf-8")
    return f"""<div class="{name}">{still(maze, path, goal, _in_words(moves))}</div>
<script>{{
{script}
for (const place of document.querySelectorAll(".{name}")) startPlayer(place, {data});
}}</script>"""


def picture(maze: Board) -> str:
    """HTML for a maze by itself."""
    if maze.width * maze.height > MAX_SQUARES:
        return f"<p>This maze is too large to draw: the limit is {MAX_SQUARES:,} squares.</p>"
    return still(maze, [()], None, str(maze))


def check_page_name(filename: str | Path) -> None:
    """Refuse, before any long work, a name that can't be written or is some other file's."""
    if Path(filename).suffix.lower() not in (".html", ".htm"):
        raise ValueError(f"a page's name must end in .html, but this is {filename}")
    if not Path(filename).resolve().parent.is_dir():
        raise ValueError(f"there is no folder {Path(filename).parent} to write the page in")


def _in_words(moves: Sequence[str | None]) -> str:
    return f"Moves: {', '.join(move or '?' for move in moves) or 'none'}."


def save(
    maze: Board,
    path: Sequence[Collection[Square]],
    filename: str | Path,
    title: str,
    goal: Square | None,
) -> None:
    """Write a page with one player."""
    write_page(filename, title or Path(maze.name).name, player(maze, path, goal))


def write_page(filename: str | Path, title: str, body: str) -> None:
    """Write a page under a heading."""
    check_page_name(filename)
    page = whole_page(title, f"<h1>{escape(title)}</h1>\n{body}", _STYLE)
    Path(filename).write_text(page, "utf-8", "replace")


def whole_page(title: str, body: str, style: str) -> str:
    """The shell of every page that we write. The title is text, and the body is HTML."""
    return f"""<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>{escape(title)}</title>
<style>{style}</style>
{body}
</html>
"""


def notebook() -> Any:
    """IPython's shell if this is a notebook's kernel, and otherwise None."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    shows_html = hasattr(shell, "kernel") and "spyder" not in type(shell).__module__
    return shell if shows_html else None


def show_in_notebook(
    maze: Board,
    path: Sequence[Collection[Square]],
    goal: Square | None,
    estimates: Sequence[float] = (),
    title: str = "",
) -> None:
    """Put a player in the cell's output, and return at once."""
    words = _in_words(maze.move_names(path))  # for a console that shows no HTML
    html = f"<p>{escape(title)}</p>" + player(maze, path, goal, estimates)
    sys.stdout.flush()
    notebook().display_pub.publish({"text/html": html, "text/plain": words})
