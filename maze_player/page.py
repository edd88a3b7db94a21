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
from maze_player.svg import FEW, maze_svg, still

MAX_SQUARES = 10_000  # walls included. A larger maze is too fine to see on a page
TOO_LARGE = f"This maze is too large to draw: the limit is {MAX_SQUARES:,} squares."
GENERATOR = '<meta name="generator" content="Blind Robot">'  # by which the grader knows a page
_HERE = Path(__file__).parent
_SAMPLES = 20  # of each curve of motion
_STYLE = """
:root { color-scheme: light dark; font: 16px/1.4 system-ui, sans-serif }
body { max-width: 44em; margin: 1em auto; padding: 0 .8em; overflow-wrap: anywhere }
h1 { font-size: 1.3em } h2 { font-size: 1.1em; margin-top: 2em }
pre { font-size: .85em; white-space: pre-wrap; overflow-x: auto } pre span { white-space: pre }
.stop { border-left: .3em solid #e03131; padding-left: .8em }
.table { width: max-content; max-width: calc(100vw - 3em); overflow-x: auto;
  position: relative; left: 50%; transform: translateX(-50%) }
table { border-collapse: collapse; font-size: .9em; overflow-wrap: normal }
th, td { padding: .3em .6em; text-align: right; border-bottom: 1px solid #8886 }
caption { display: none } th:first-child { text-align: left } td { white-space: nowrap }
@media (max-width: 50em) { /* too narrow for columns, so each cell gets a line and a label */
  pre { font-size: .75em } caption { display: block; text-align: left }
  .table, table, tbody, tr, th { display: block; width: auto; max-width: none }
  table { overflow-wrap: anywhere }
  thead, td.none { display: none } th { padding: .8em 0 .2em }
  td { display: flex; justify-content: space-between; gap: 1em; padding: .1em 0; border: 0 }
  td::before { content: attr(data-column); white-space: normal; text-align: left }
}
"""
_TO_TRUST = "To see it drawn, run its cell, or choose Trust Notebook in the command palette."


def fits(maze: Board) -> bool:
    return maze.width * maze.height <= MAX_SQUARES


def can_play(plan: Shown) -> bool:
    return len(plan.path) > 1 or plan.is_a_game


def player(plan: Shown) -> str:
    """HTML for one plan. It is a few stills until its script runs."""
    if not fits(plan.maze):
        return f"<p>{TOO_LARGE} {escape(plan.in_words())}</p>"
    if not can_play(plan):
        return _stills(plan)
    html = f"{_stills(plan)}<p>This plays if you let the page run scripts.</p>"
    return _with_script(html, _player_script(plan, in_notebook=False))


def _stills(plan: Shown) -> str:
    """The words are outside the pictures, so that they don't shrink with them on a phone."""
    figures = []
    for caption, state in plan.frames(most=8 if plan.maze.width <= 12 else 4):
        drawing = maze_svg(plan.maze, state, plan.goal, plan.cut_off)
        caption += ". Orange marks the robots that rule out a plan" if plan.cut_off else ""
        svg = still(plan.maze, drawing, square=24 if plan.moves else 44)
        source = f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
        figures.append(
            '<figure style="display: inline-block; margin: 0 .6em .6em 0">'
            f"<figcaption>{caption}</figcaption>"
            f'<img src="{source}" alt="The maze" style="max-width: 100%"></figure>'
        )
    return f"{''.join(figures)}<p>{escape(plan.in_words())}</p>"


def _with_script(html: str, script: str) -> str:
    """HTML that the script draws over, if scripts may run. The script knows it as place."""
    name = f"plan-{uuid.uuid4().hex}"
    each = f'for (const place of document.querySelectorAll(".{name}")) if (!place.shadowRoot)'
    # A notebook's export that forbids scripts prints them as text. These classes of its hide that.
    hidden = f'<div class="lm-Widget lm-mod-hidden"><script>{each} {{\n{script}\n}}</script></div>'
    return f'<div class="{name}">{html}</div>\n{hidden}'


def _player_script(plan: Shown, in_notebook: bool) -> str:
    facts = _facts(plan) | {"inNotebook": in_notebook}
    return f"{(_HERE / 'player.js').read_text('utf-8')}\nstartPlayer(place, {_as_json(facts)});"


def _as_json(value: object) -> str:
    return json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")  # so no tag can end it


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
        "squares": squares,
        "height": maze.height,
        "few": FEW,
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
        "hName": plan.heuristic,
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
    return still(maze, maze_svg(maze), square=44) if fits(maze) else None


def show_in_notebook(plan: Shown) -> None:
    """One output, since JupyterLab hides all but a cell's first 50.

    It is text, which is all that lasts through a lack of trust, and a script draws over that.
    """
    publish, words = notebook().display_pub.publish, f"{plan.title}\n{plan.in_words()}".strip()
    sys.stdout.flush()
    if not fits(plan.maze):
        publish({"text/plain": f"{words}\n{TOO_LARGE}"})
        return
    if can_play(plan):
        script = _player_script(plan, in_notebook=True)
    else:
        stills = f"<p><b>{escape(plan.title)}</b></p>{_stills(plan)}"
        script = f'place.attachShadow({{ mode: "open" }}).innerHTML = {_as_json(stills)};'
    text = f"{words}\n\n{_as_text(plan)}"
    html = _with_script(f"<pre>{escape(text)}\n\n{_TO_TRUST}</pre>", script)
    publish({"text/html": html, "text/plain": text})


def _as_text(plan: Shown) -> str:
    """A few belief states side by side, or just the start of a wide maze."""
    width = max(plan.maze.width, 22) + 2
    across = max(78 // width, 1)
    frames = plan.frames(most=max(across, 2))[:across]
    columns = [[caption, *plan.maze.picture(state).splitlines()] for caption, state in frames]
    return "\n".join("".join(each.ljust(width) for each in row).rstrip() for row in zip(*columns))
