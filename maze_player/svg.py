"""A maze as SVG. One unit is one square. A page's style sheet may change the colours."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Collection, Iterable
from html import escape

from maze_player.shown import Board, Shown, Square

_WIDTH, _CAPTION, _LINE = 704, 176, 20  # in pixels, of a still picture
_MOST_LINES = 12


def maze_svg(maze: Board, state: Collection[Square] = (), goal: Square | None = None) -> str:
    """The walls and the numbered axes, a dot on each square of a belief state, and the goal."""
    width, height = maze.width, maze.height
    margin = _margin(maze)
    thick = max(0.08, margin / 16)  # so that the goal shows in a large maze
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
<path class="goal" d="{frame}" fill="none" stroke="#1f9d55" stroke-width="{thick:g}"/>
<g class="axes" font-family="sans-serif" font-size="{margin * 0.55:g}" text-anchor="middle"
 fill="#767f8f">{axes}</g>
<path class="dots" d="{_dots(maze, state)}" stroke="#1769d6" stroke-width=".56"
 stroke-linecap="round"/></svg>"""


def _margin(maze: Board) -> float:
    return max(0.6, max(maze.width, maze.height) / 14)


def _dots(maze: Board, state: Iterable[Square]) -> str:
    """A line of no length, with round ends, is a dot."""
    return "".join(f"M{x + 0.5} {maze.height - 0.5 - y}h0" for x, y in sorted(state))


def _described(maze: Board, state: Collection[Square]) -> str:
    size = f"A maze, {maze.width} by {maze.height}"
    return f"{size}, with dots on {str(sorted(state))[1:-1]}" if 0 < len(state) < 20 else size


def still(plan: Shown, title: str = "") -> str:
    """A few of a plan's belief states as one SVG, with the moves and the goal in words."""
    maze, path = plan.maze, plan.path or [()]
    width, height = maze.width + _margin(maze), maze.height + _margin(maze)
    square = min(24 if plan.moves else 44, (_WIDTH - 10) / max(width, height))
    cell, row = max(_CAPTION, int(width * square) + 8), int(height * square) + _LINE + 10
    across = max(_WIDTH // cell, 1)
    frames = max(2 * across, 4)
    steps = sorted({round((len(path) - 1) * frame / (frames - 1)) for frame in range(frames)})
    lines = textwrap.wrap(title, 90) + textwrap.wrap(plan.in_words(), 90, max_lines=_MOST_LINES)
    parts = [_text(0, number * _LINE, line) for number, line in enumerate(lines)]
    for place, step in enumerate(steps):
        x, y = place % across * cell, len(lines) * _LINE + place // across * row
        if count := len(path[step]):
            when = f"move {step}" if step else "start"
            parts.append(_text(x + 12, y, f"{when}: {count:,} square{'s' * (count != 1)}"))
        size = f'width="{width * square:.0f}" height="{height * square:.0f}"'
        picture = maze_svg(maze, path[step], plan.goal)
        parts.append(f'<svg x="{x}" y="{y + _LINE + 2}" {size}>{picture}</svg>')
    right = _WIDTH if lines else min(len(steps), across) * cell
    foot = len(lines) * _LINE + math.ceil(len(steps) / across) * row
    return f"""<svg xmlns="http://www.w3.org/2000/svg" width="{right}" height="{foot}"
 viewBox="0 0 {right} {foot}" font-family="sans-serif" font-size="14" fill="#767f8f"
>{"".join(parts)}</svg>"""


def _text(x: int, y: int, words: str) -> str:
    printable = "".join(filter(str.isprintable, words))  # XML allows no control character
    return f'<text x="{x}" y="{y + 15}">{escape(printable)}</text>'
