"""Draw one step: the state and its heuristic, its successors, the frontier, and the plot."""

from __future__ import annotations

import math

from PyQt6.QtCore import QPoint, QPointF, QRectF
from PyQt6.QtGui import QPolygonF

from blindrobot.checks.verdict import ROUNDING
from blindrobot.planners.belief_bits import NAMES
from blindrobot.watch.search.brush import CENTRE, RIGHT, Brush
from blindrobot.watch.search.recording import NEVER, Fate
from blindrobot.watch.search.replay import Replay
from maze import Square
from maze_player.painter import Grid, Scene, paint_scene
from maze_player.shown import in_moves

_FATES = {
    Fate.NEW: "new",
    Fate.CHEAPER: "cheaper",
    Fate.WAITING: "already seen",
    Fate.EXPLORED: "already seen",
}
_FRONT = 5  # states of the frontier that are shown


def cut(box: QRectF, top: float, gap: float = 0) -> tuple[QRectF, QRectF]:
    """A strip of some height off the top of a box, and the rest."""
    return QRectF(box.left(), box.top(), box.width(), top), box.adjusted(0, top + gap, 0, 0)


def columns(box: QRectF, shares: list[float], gap: float) -> list[QRectF]:
    each, left, found = (box.width() - gap * (len(shares) - 1)) / sum(shares), box.left(), []
    for share in shares:
        found.append(QRectF(left, box.top(), each * share, box.height()))
        left += each * share + gap
    return found


def figure(value: float) -> str:
    return "\N{INFINITY}" if value == math.inf else f"{round(value, 2):g}"


def paint_state(brush: Brush, room: QRectF, replay: Replay, node: int) -> None:
    """A state as the player draws it, under its g, h and f, and its true cost if that is known."""
    run, truth, unit = replay.run, replay.true_cost(node), brush.unit
    sums, room = cut(room, 1.5 * unit)
    verdict, room = cut(room, 1.3 * unit, 0.6 * unit)  # the gap is for the box's width
    picture, caption = cut(room, room.height() - 1.3 * unit)
    g, h, f = map(figure, (run.g[node], run.h[node], replay.f(node)))
    brush.text(sums, f"g {g}  +  h {h}  =  f {f}", CENTRE, 1.2, brush.ink, bold=True)
    words = "true cost not known" if truth is None else f"true cost {figure(truth)}"
    if replay.overestimates(node):
        brush.text(verdict, f"{words}, so h overestimates", CENTRE, 1, brush.warning, True)
    else:
        brush.text(verdict, words, CENTRE)
    grid = Grid(run.maze, int(picture.width()), int(picture.height()))
    brush.painter.save()
    brush.painter.translate(picture.topLeft().toPoint())
    scene = Scene(run.maze, replay.squares(node), target=run.goal)
    paint_scene(brush.painter, grid, scene, brush.theme, brush.painter.deviceTransform().m11())
    words = _paint_heuristic(brush, grid, replay, node)
    brush.painter.restore()
    brush.text(caption, words, CENTRE, 0.9, brush.ink)


def _paint_heuristic(brush: Brush, grid: Grid, replay: Replay, node: int) -> str:
    """Draw what the heuristic measures, and return the same in words."""
    squares, goal = replay.squares(node), replay.run.goal
    if pair := replay.hardest_pair(node):
        _paint_link(brush, grid, pair[1], pair[2])
        fate = "can never meet" if pair[0] == NEVER else f"needs {in_moves(pair[0])}"
        return f"the hardest pair, ringed, {fate}"
    if "box" not in replay.name:
        return "1 square" if len(squares) == 1 else f"{len(squares):,} squares"
    box = QPolygonF([grid.centre(*square) for square in squares]).boundingRect()
    colour = brush.theme.robot
    width, height = round(box.width() / grid.cell), round(box.height() / grid.cell)
    brush.frame(box, colour, 0.18, gap=0)  # through the centres, so "width 2" is 2 squares long
    words = f"width {width} + height {height}"
    if goal is not None:
        distance, farthest = max(
            ((QPoint(*s) - QPoint(*goal)).manhattanLength(), s) for s in squares
        )
        _paint_link(brush, grid, farthest, goal)
        words += f", or farthest from the goal {distance}"
    away = 0.3 * grid.cell + 0.7 * brush.unit  # clear of the dots
    # On its top and right sides, since the axes are below and to the left.
    if width:
        brush.tag(QPointF(box.center().x(), max(box.top() - away, 0)), str(width), colour)
    if height:
        brush.tag(QPointF(box.right() + away, box.center().y()), str(height), colour)
    return words


def _paint_link(brush: Brush, grid: Grid, a: Square, b: Square) -> None:
    corner = grid.centre(b[0], a[1])
    brush.line([grid.centre(*a), corner, grid.centre(*b)], brush.ink, 0.15, dashed=True)
    for square in (a, b):
        brush.ring(grid.centre(*square), max(0.4 * grid.cell, 0.4 * brush.unit), brush.ink)


def _paint_card(
    brush: Brush,
    room: QRectF,
    replay: Replay,
    node: int,
    lines: list[str],
    fate: Fate | None = None,
    falls: bool = False,
) -> QRectF:
    """A small maze over some lines of text. Returns where the maze went.

    A successor's three lines are its move, its fate, and its h, which may fall too far.
    """
    faded = fate is not None and fate >= Fate.WAITING
    tallest = min(room.height() - 1.1 * brush.unit * len(lines), room.width() / brush.aspect)
    picture, caption = cut(room, tallest, 0.15 * brush.unit)
    box = brush.fitted(picture)
    brush.small_maze(box, replay.run.state[node], 0.45 if faded else 1)
    if replay.overestimates(node):
        brush.triangle(box.topRight(), 0.45 * brush.unit)
    for place, line in enumerate(lines):
        strip, caption = cut(caption, 1.1 * brush.unit)
        colour = brush.theme.text if faded else brush.ink
        if falls and place == 2:
            colour = brush.warning
        brush.text(
            strip, line, CENTRE, 0.85, colour, bold=fate is not None and not faded and place == 1
        )
    return box


def paint_successors(brush: Brush, room: QRectF, replay: Replay, step: int) -> None:
    title, row = cut(room, 1.5 * brush.unit, 0.2 * brush.unit)
    successors, node = replay.successors(step), replay.run.explored[step]
    if replay.is_end(step) and replay.missed is not None:
        _paint_missed(brush, title, row, replay, replay.missed)
        return
    words = "Its successors" if successors else "A goal's successors are not needed"
    brush.text(title, words, bold=True)
    for move, (after, fate), place in zip(NAMES, successors, columns(row, [1] * 4, brush.unit / 2)):
        h, falls = replay.run.h[after], replay.is_inconsistent(node, after)
        third = f"h falls {figure(replay.run.h[node] - h)}!" if falls else f"h {figure(h)}"
        lines = [move, _FATES[fate], third]
        box = _paint_card(brush, place, replay, after, lines, fate, falls)
        if falls:
            brush.frame(box, brush.warning, 0.15, dashed=True)


def _paint_missed(brush: Brush, title: QRectF, row: QRectF, replay: Replay, node: int) -> None:
    brush.text(title, "The missed state, on a shortest plan", colour=brush.warning, bold=True)
    picture, words = columns(row, [1, 1.6], brush.unit)
    _paint_card(brush, picture, replay, node, [])
    g, h, truth = replay.run.g[node], replay.run.h[node], replay.true_cost(node) or 0
    guessed = f"g {g} + h {figure(h)} = f {figure(g + h)}"
    brush.text(words, f"{guessed}\ng {g} + true cost {truth:g} = {g + truth:g}", colour=brush.ink)


def paint_frontier(brush: Brush, room: QRectF, replay: Replay, step: int) -> None:
    title, row = cut(room, 1.5 * brush.unit, 0.2 * brush.unit)
    brush.text(title, f"Next on the frontier, of {replay.run.waiting[step]:,} states", bold=True)
    places = columns(row, [1] * _FRONT, brush.unit / 2)
    for node, place in zip(replay.frontier(step), places):
        g, h = replay.run.g[node], figure(replay.run.h[node])
        _paint_card(brush, place, replay, node, [f"f {figure(replay.f(node))}", f"{g} + {h}"])


def paint_plot(brush: Brush, room: QRectF, replay: Replay, node: int) -> None:
    """h against the true cost. An admissible heuristic stays on or under the diagonal."""
    points, unit = replay.run.plotted, brush.unit
    title, rest = cut(room, 1.5 * unit, 0.4 * unit)
    if not points:
        why = "There are no true costs to plot: no plan exists, or the maze is too large."
        brush.text(room, replay.run.aside or why, CENTRE, 0.9)
        return
    count = sum(points.values())
    which = f"all {count:,} states" if replay.run.plotted_all else f"{count:,} states that A* met"
    brush.text(title, f"h against true cost: {which}", bold=True)
    chart = rest.adjusted(2.4 * unit, 0, -0.8 * unit, -1.4 * unit)
    wide, low = max(max(cost for cost, _ in points), 1), min(0, *(h for _, h in points))
    high = max(wide, *(h for _, h in points))

    def at(cost: float, h: float) -> QPointF:
        return chart.bottomLeft() + QPointF(
            chart.width() * cost / wide, -chart.height() * (h - low) / (high - low)
        )

    brush.line([chart.topLeft(), chart.bottomLeft(), chart.bottomRight()], brush.theme.faint, 0.06)
    brush.line([at(0, 0), at(wide, wide)], brush.theme.text, 0.08)
    beside = QRectF(chart.left() + 0.4 * unit, chart.top(), chart.width() - unit, 1.1 * unit)
    brush.text(beside, "on the line, h is exact", size=0.8)
    most = max(points.values())
    for (cost, h), count in [*points.items()][:1500]:
        radius = unit * (0.14 + 0.2 * math.sqrt(count / most))
        if h > cost + ROUNDING:
            brush.triangle(at(cost, h), 1.3 * radius)
        else:
            brush.dot(at(cost, h), radius, brush.theme.dot)
    truth = replay.true_cost(node)
    if truth is not None and truth <= wide and low <= replay.run.h[node] <= high:
        brush.ring(at(truth, replay.run.h[node]), 0.55 * unit, brush.theme.robot)
    under = chart.adjusted(-0.3 * unit, chart.height() + 0.3 * unit, 0.5 * unit, 1.4 * unit)
    brush.text(under, "0", size=0.85)
    brush.text(under, "true cost", CENTRE, 0.85)
    brush.text(under, f"{wide:g}", RIGHT, 0.85)
    for h, words in ((high, figure(high)), ((high + low) / 2, "h"), (low, figure(low))):
        beside = QRectF(rest.left(), at(0, h).y() - 0.6 * unit, 1.9 * unit, 1.2 * unit)
        brush.text(beside, words, RIGHT, 0.85)
