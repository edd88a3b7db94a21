"""Play a plan in a browser: on a page that needs no other file, or under a notebook's cell."""

from __future__ import annotations

import json
import sys
import uuid
from base64 import b64encode
from html import escape
from pathlib import Path
from typing import Any

from maze_player.shown import COMPASS, Board, Shown, Square, bump, glide, slide, swell
from maze_player.svg import maze_svg, still

MAX_SQUARES = 10_000  # walls included. A larger maze is too fine to see on a page
TOO_LARGE = f"This maze is too large to draw: the limit is {MAX_SQUARES:,} squares."
GENERATOR = '<meta name="generator" content="Blind Robot">'  # by which the grader knows a page
_HERE = Path(__file__).parent
_SAMPLES = 20  # of each curve of motion
_STYLE = """
:root { color-scheme: light dark; font: 16px/1.4 system-ui, sans-serif }
body { max-width: 44em; margin: 1em auto; padding: 0 .8em; overflow-wrap: anywhere }
h1 { font-size: 1.3em } h2 { font-size: 1.1em; margin-top: 2em } img { max-width: 100% }
pre { overflow-x: auto } samp { display: block; min-width: 76ch; white-space: pre-wrap }
@media (max-width: 40em) { pre { font-size: .65em } }
.stop { border-left: .3em solid #e03131; padding-left: .8em }
.table { width: max-content; max-width: calc(100vw - 3em);
  position: relative; left: 50%; transform: translateX(-50%) }
"""
# JupyterLab and its like give a script an element. In Colab each cell has a document of its own.
_PLACE = 'typeof element === "undefined" ? document.body : element[0] || element'


def fits(maze: Board) -> bool:
    return maze.width * maze.height <= MAX_SQUARES


def can_play(plan: Shown) -> bool:
    return len(plan.path) > 1 or plan.is_a_game


def player(plan: Shown) -> str:
    """HTML for one plan. It is a still picture until its script runs."""
    if not fits(plan.maze):
        return f"<p>{TOO_LARGE} {escape(plan.in_words())}</p>"
    source = f"data:image/svg+xml;base64,{b64encode(still(plan).encode()).decode()}"
    image = f'<img src="{source}" alt="{escape(plan.in_words() or "A maze")}">'
    if not can_play(plan):
        return image
    return with_script(f"{image}<p>This plays if you let the page run scripts.</p>", plan)


def with_script(html: str, plan: Shown, in_notebook: bool = False) -> str:
    """HTML whose place a player takes, if scripts may run."""
    name = f"plan-{uuid.uuid4().hex}"
    script = player_script(plan, f'document.querySelectorAll(".{name}")', in_notebook)
    return f'<div class="{name}">{html}</div>\n<script>{script}</script>'


def player_script(plan: Shown, places: str, in_notebook: bool) -> str:
    """places is JavaScript for the elements to play it in."""
    facts = _facts(plan) | {"inNotebook": in_notebook}
    data = json.dumps(facts, separators=(",", ":")).replace("<", "\\u003c")  # so no tag can end it
    code = (_HERE / "player.js").read_text("utf-8")
    return f"{{\n{code}\nfor (const place of {places}) startPlayer(place, {data});\n}}"


def _facts(plan: Shown) -> dict[str, Any]:
    """All that the script is told. It knows each square by a number."""
    maze, goal = plan.maze, plan.goal
    floor = [(x, y) for x in range(maze.width) for y in range(maze.height) if maze.is_floor(x, y)]
    squares = sorted({*floor}.union(*plan.path))  # a wrong path may have left the floor
    number = {square: n for n, square in enumerate(squares)}
    html = (_HERE / "player.html").read_text("utf-8")
    return {
        "html": html.replace("MAZE", maze_svg(maze, (), goal)),
        "title": plan.title,
        "centres": [(x + 0.5, maze.height - 0.5 - y) for x, y in squares],
        "goal": None if goal is None else number.get((goal[0], goal[1])),
        "endings": [str(number[each]) for each in floor if goal is None or each == tuple(goal)],
        "moves": plan.moves,
        "isShortest": plan.is_shortest,
        # The script works out the belief states, except the first and any that no move explains.
        "given": {
            step: [number[square] for square in state]
            for step, (move, state) in enumerate(zip([None, *plan.moves], plan.path))
            if move is None
        },
        "after": {move: [number[slide(maze, each, move)] for each in squares] for move in COMPASS},
        "compass": COMPASS,
        "curves": {
            curve.__name__: [round(curve(n / _SAMPLES), 3) for n in range(_SAMPLES + 1)]
            for curve in (glide, bump, swell)
        },
        "estimates": [f"{float(h):g}" for h in plan.estimates],
    }


def check_page_name(filename: str | Path) -> None:
    """Refuse, before any long work, a name that can't be written or is some other file's."""
    if Path(filename).suffix.lower() not in (".html", ".htm"):
        raise ValueError(f"a page's name must end in .html, but this is {filename}")
    if Path(filename).is_dir():
        raise ValueError(f"{filename} is a folder. Choose another name for the page")
    if not Path(filename).resolve().parent.is_dir():
        raise ValueError(f"there is no folder {Path(filename).parent} to write the page in")


def save_html(
    maze: Board, source: object, filename: str | Path, title: str, goal: Square | None
) -> None:
    """What Maze.save_html does. source is the solution, Plan or path that it was given."""
    plan = Shown.of(maze, source, title, goal)
    write_page(filename, title or Path(maze.name).name, player(plan))


def write_page(filename: str | Path, title: str, body: str) -> None:
    """Write a page under a heading."""
    check_page_name(filename)
    page = whole_page(title, f"<h1>{escape(title)}</h1>\n{body}", _STYLE)
    Path(filename).write_text(page, "utf-8", "replace")


def whole_page(title: str, body: str, style: str) -> str:
    """The shell of every page that we write. The title is text, and the body is HTML."""
    return f"""<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
{GENERATOR}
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
