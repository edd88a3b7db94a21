"""A maze as SVG. One unit is one square. A page's style sheet may change the colours."""

from __future__ import annotations

import math
from base64 import b64encode
from collections.abc import Collection, Iterable, Sequence
from html import escape

from maze_drawing.motion import Board, Square

_FRAMES, _ACROSS = 8, 4  # in a still picture of a plan


def maze_svg(maze: Board, state: Collection[Square] = (), goal: Square | None = None) -> str:
    """The walls and the numbered axes, a dot on each square of a belief state, and the goal."""
    width, height = maze.width, maze.height
    margin = max(0.6, max(width, height) / 14)
    squares = [(x, y) for x in range(width) for y in range(height)]
    walls = "".join(f"M{x} {height - 1 - y}h1v1h-1z" for x, y in squares if not maze.is_floor(x, y))
    lines = "".join(f"M{x} 0V{height}" for x in range(width))
    lines += "".join(f"M0 {y}H{width}" for y in range(height))
    every = 1 if max(width, height) <= 16 else 5 * math.ceil(max(width, height) / 60)
    numbers = [(x + 0.5, height + margin * 0.7, x) for x in range(0, width, every)]
    numbers += [(-margin / 2, height - 0.5 - y + margin / 5, y) for y in range(0, height, every)]
    axes = "".join(f'<text x="{x:g}" y="{y:g}">{number}</text>' for x, y, number in numbers)
    frame = "" if goal is None else f"M{goal[0] + 0.1:g} {height - goal[1] - 0.9:g}h.8v.8h-.8z"
    return f"""<svg xmlns="http://www.w3.org/2000/svg" class="maze" role="img"
 aria-label="{escape(_described(maze, state))}"
 viewBox="{-margin:g} -.1 {width + margin + 0.1:g} {height + margin + 0.1:g}">
<rect class="floor" width="{width}" height="{height}" fill="#fffdf8"/>
<path class="lines" d="{lines}" stroke="#ddd8cc" stroke-width=".03"/>
<path class="walls" d="{walls}" fill="#323c4d"/>
<path class="edge" d="M0 0H{width}V{height}H0z" fill="none" stroke="#323c4d" stroke-width=".07"/>
<path class="goal" d="{frame}" fill="none" stroke="#1f9d55" stroke-width=".08"/>
<g class="axes" font-family="sans-serif" font-size="{margin * 0.55:g}" text-anchor="middle"
 fill="#767f8f">{axes}</g>
<path class="dots" d="{_dots(maze, state)}" stroke="#1769d6" stroke-width=".56"
 stroke-linecap="round"/></svg>"""


def _dots(maze: Board, state: Iterable[Square]) -> str:
    """A line of no length, with round ends, is a dot."""
    return "".join(f"M{x + 0.5} {maze.height - 0.5 - y}h0" for x, y in sorted(state))


def _described(maze: Board, state: Collection[Square]) -> str:
    size = f"A maze, {maze.width} by {maze.height}"
    return f"{size}, with dots on {str(sorted(state))[1:-1]}" if 0 < len(state) < 20 else size


def still(maze: Board, path: Sequence[Collection[Square]], goal: Square | None, words: str) -> str:
    """A few of a plan's belief states as an <img>, which even an untrusted notebook shows."""
    last = len(path) - 1
    steps = sorted({round(last * frame / (_FRAMES - 1)) for frame in range(_FRAMES)})
    parts = []
    for place, step in enumerate(steps):
        x, y = place % _ACROSS * 180, place // _ACROSS * 200
        caption = f"after move {step}" if step else "start"
        if last:
            parts.append(f'<text x="{x + 90}" y="{y + 15}" text-anchor="middle">{caption}</text>')
        picture = maze_svg(maze, path[step], goal)
        parts.append(f'<svg x="{x}" y="{y + 22}" width="170" height="170">{picture}</svg>')
    size = (
        f'width="{min(len(steps), _ACROSS) * 180}" height="{math.ceil(len(steps) / _ACROSS) * 200}"'
    )
    style = 'font-family="sans-serif" font-size="14" fill="#767f8f"'
    sheet = f'<svg xmlns="http://www.w3.org/2000/svg" {size} {style}>{"".join(parts)}</svg>'
    source = f"data:image/svg+xml;base64,{b64encode(sheet.encode()).decode()}"
    return f'<img src="{source}" alt="{escape(words)}" style="max-width: 100%">'
