"""A maze as SVG. One unit is one square. A page's style sheet may change the colours."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable
from html import escape

from maze_player.shown import Board, Square

FEW = 8  # dots. So few are easily lost in a large maze, so each gets a halo
_LARGE = 16  # squares along a side
# A still can't know the theme, so its floor is clear, and its grey shows on both light and dark.
_ANY_THEME = """.floor { fill: #888; opacity: .08 } .lines { stroke: #888; opacity: .4 }
.walls, .axes { fill: #7b818c } .edge { stroke: #7b818c } .dots { stroke: #2b80e8 }"""


def maze_svg(
    maze: Board,
    state: Collection[Square] = (),
    goal: Square | None = None,
    marked: Collection[Square] = (),
) -> str:
    """The walls and the numbered axes, a dot on each square of a belief state, and the goal."""
    width, height = maze.width, maze.height
    margin = _margin(maze)
    is_large = max(width, height) > _LARGE
    squares = [(x, y) for x in range(width) for y in range(height)]
    walls = "".join(f"M{x} {height - 1 - y}h1v1h-1z" for x, y in squares if not maze.is_floor(x, y))
    lines = "".join(f"M{x} 0V{height}" for x in range(width))
    lines += "".join(f"M0 {y}H{width}" for y in range(height))
    every = 5 * math.ceil(max(width, height) / 60) if is_large else 1
    numbers = [(x + 0.5, height + margin * 0.7, x) for x in range(0, width, every)]
    numbers += [(-margin / 2, height - 0.5 - y + margin / 5, y) for y in range(0, height, every)]
    axes = "".join(f'<text x="{x:g}" y="{y:g}">{number}</text>' for x, y, number in numbers)
    sides = [0.8, margin * 0.75] if is_large else [0.8]  # a second frame leads the eye to the first
    frames = "" if goal is None else "".join(_frame(maze, goal, side) for side in sides)
    haloed = marked or (state if len(state) <= FEW else ())
    return f"""<svg xmlns="http://www.w3.org/2000/svg" class="maze" role="img"
 aria-label="{escape(_described(maze, state))}"
 viewBox="{-margin:g} -.1 {width + margin + 0.1:g} {height + margin + 0.1:g}">
<rect class="floor" width="{width}" height="{height}" fill="#fffdf8"/>
<path class="lines" d="{lines}" stroke="#ddd8cc" stroke-width=".03"/>
<path class="walls" d="{walls}" fill="#323c4d"/>
<path class="edge" d="M0 0H{width}V{height}H0z" fill="none" stroke="#323c4d" stroke-width=".07"/>
<path class="goal" d="{frames}" fill="none" stroke="#1f9d55"
 stroke-width="{max(0.08, margin / 14):g}"/>
<g class="axes" font-family="sans-serif" font-size="{margin * 0.55:g}" text-anchor="middle"
 fill="#767f8f">{axes}</g>
<g stroke-linecap="round">
<path class="halo" d="{_dots(maze, haloed)}" stroke="#2b80e8" opacity=".45"
 stroke-width="{margin * 0.65 if is_large else 0:g}"/>
<path class="dots" d="{_dots(maze, state)}" stroke="#1769d6" stroke-width=".56"/>
<path d="{_dots(maze, marked)}" stroke="#e8590c" stroke-width=".7"/></g></svg>"""


def _margin(maze: Board) -> float:
    return max(0.6, max(maze.width, maze.height) / 14)


def _frame(maze: Board, square: Square, side: float) -> str:
    left, top = square[0] + 0.5 - side / 2, maze.height - 0.5 - square[1] - side / 2
    return f"M{left:g} {top:g}h{side:g}v{side:g}h-{side:g}z"


def _dots(maze: Board, state: Iterable[Square]) -> str:
    """A line of no length, with round ends, is a dot."""
    return "".join(f"M{x + 0.5} {maze.height - 0.5 - y}h0" for x, y in sorted(state))


def _described(maze: Board, state: Collection[Square]) -> str:
    size = f"A maze, {maze.width} by {maze.height}"
    return f"{size}, with dots on {str(sorted(state))[1:-1]}" if 0 < len(state) < 20 else size


def still(maze: Board, drawing: str, square: float) -> str:
    """What maze_svg drew, as a picture that stands alone. square is the most pixels for one."""
    width, height = maze.width + _margin(maze), maze.height + _margin(maze)
    square = min(square, 660 / max(width, height))
    size = f'width="{width * square:.0f}" height="{height * square:.0f}"'
    style = f"<style>{_ANY_THEME}</style>"
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{style}{drawing}</svg>'
