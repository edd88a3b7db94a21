"""The picture of one search at one step. The Search tab shows one or two, and the GIF films one."""

from __future__ import annotations

import textwrap

from PyQt6.QtCore import QPointF, QRectF
from PyQt6.QtGui import QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PyQt6.QtWidgets import QWidget

from blindrobot.watch.search import cards
from blindrobot.watch.search.brush import CENTRE, RIGHT, Brush
from blindrobot.watch.search.cards import columns, cut
from blindrobot.watch.search.replay import Replay
from blindrobot.watch.search.tree_view import TreeView
from maze_player.painter import theme_for, write

EXTRAS = {"Frontier": 4, "Plot": 4, "Key": 3}  # panels that can be opened, and shares of the width


class SearchView(QWidget):
    """Lays out the cards and the tree, and passes the mouse on to the tree."""

    def __init__(self) -> None:
        super().__init__()
        self.replay: Replay | None = None
        self.tree: TreeView | None = None
        self.message = ""  # in place of the picture, while there is no step to show
        self.racing = False  # then it has half the width
        self.opened: list[str] = []  # of the EXTRAS
        self.step, self.chosen = 0, -1  # chosen is a node that was clicked
        self._pressed, self._dragged = QPointF(), False
        self.setMinimumSize(240, 260)

    def load(self, replay: Replay | None, message: str = "") -> None:
        self.replay = replay if replay and replay.last >= 0 else None
        self.tree, self.message = TreeView(self.replay) if self.replay else None, message
        self.seek(0)

    def seek(self, step: int) -> None:
        """In a race, a search that has ended stays at its last step."""
        self.step, self.chosen = min(step, self.replay.last) if self.replay else 0, -1
        self.update()

    @property
    def sentence(self) -> str:
        if self.replay is None:
            return self.message
        if self.chosen < 0:
            return self.replay.sentence(self.step)
        return self.replay.how_reached(self.chosen)

    def paintEvent(self, event: QPaintEvent | None) -> None:
        theme = theme_for(self.palette())
        unit = max(min(self.width() / (40 if self.racing else 62), self.height() / 37), 10)
        room = QRectF(self.rect()).adjusted(unit / 2, 0, -unit / 2, -unit / 2)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.replay and self.tree:
                brush = Brush(painter, theme, unit, self.replay.bits)
                self._paint(brush, room, self.replay, self.tree)
            else:
                write(painter, room.center(), textwrap.fill(self.message, 50), unit, theme.text)

    def _paint(self, brush: Brush, room: QRectF, replay: Replay, tree: TreeView) -> None:
        unit, step = brush.unit, self.step
        node = replay.run.explored[step] if self.chosen < 0 else self.chosen
        title, room = cut(room, 1.6 * unit)
        sentence, room = cut(room, (4 if self.racing else 3) * unit, 0.4 * unit)
        name, count = columns(title, [1, 1], 0)
        brush.text(name, f"A*, {replay.name}", bold=True)
        brush.text(count, f"explored {step + 1:,} of {replay.last + 1:,}", RIGHT, bold=True)
        brush.text(sentence, self.sentence, size=1.1, colour=brush.ink)
        if self.opened:
            room, strip = cut(room, room.height() - (7 if self.racing else 9) * unit, 0.4 * unit)
            self._paint_extras(brush, strip, replay, node)
        if self.racing:
            above, branches = cut(room, 0.47 * room.height(), unit / 2)
            state, successors = columns(above, [1, 1.2], unit / 2)
        else:
            left, branches = columns(room, [1, 1.9], 1.2 * unit)
            state, successors = cut(left, left.height() - 10 * unit, 0.4 * unit)
        cards.paint_state(brush, state, replay, node)
        if replay.is_explored(node, step):
            cards.paint_successors(brush, successors, replay, replay.run.gone[node])
        else:
            brush.text(successors, "Not explored, so it has no successors in the tree", CENTRE)
        tree.paint(brush, branches, step, node)

    def _paint_extras(self, brush: Brush, strip: QRectF, replay: Replay, node: int) -> None:
        if self.racing:
            brush = Brush(brush.painter, brush.theme, 0.75 * brush.unit, replay.bits)
        places = columns(strip, [EXTRAS[name] for name in self.opened], 1.2 * brush.unit)
        for name, place in zip(self.opened, places):
            place.setWidth(min(place.width(), 30 * brush.unit))
            if name == "Frontier":
                cards.paint_frontier(brush, place, replay, self.step)
            elif name == "Plot":
                cards.paint_plot(brush, place, replay, node)
            else:
                _paint_key(brush, place)

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        if event:
            self._pressed, self._dragged = event.position(), False

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        if event and self.tree and (self._dragged or self.tree.room.contains(self._pressed)):
            moved = event.position() - self._pressed
            if self._dragged or moved.manhattanLength() > 4:  # less is an unsteady click
                self.tree.pan(moved)
                self._pressed, self._dragged = event.position(), True
                self.update()

    def mouseReleaseEvent(self, event: QMouseEvent | None) -> None:
        if event and self.tree and not self._dragged:
            point = event.position()
            node = self.tree.node_at(point) if self.tree.room.contains(point) else None
            self.chosen = -1 if node is None else node
            self.update()

    def wheelEvent(self, event: QWheelEvent | None) -> None:
        if event and self.tree and self.tree.room.contains(event.position()):
            self.tree.zoom_at(event.position(), 1.002 ** event.angleDelta().y())
            self.update()


def _paint_key(brush: Brush, room: QRectF) -> None:
    unit = brush.unit
    lines = [
        "a square the robot may be on",
        "pale: not explored yet",
        "struck out: a cheaper way was found",
        "h overestimates",
        "inconsistent: h falls over 1",
    ]
    tall = room.height() / 5.4
    first = QRectF(room.left(), room.top() + 0.4 * tall, room.width(), tall)
    rows = [first.translated(0, n * tall) for n in range(len(lines))]
    marks = [QPointF(row.left() + 0.6 * unit, row.center().y()) for row in rows]
    aside, slant = QPointF(0.5 * unit, 0), QPointF(0.4, -0.4) * unit
    brush.dot(marks[0], 0.35 * unit, brush.theme.dot)
    brush.painter.setOpacity(0.5)
    brush.dot(marks[1], 0.35 * unit, brush.theme.dot)
    brush.painter.setOpacity(1)
    brush.frame(
        QRectF(marks[2] - slant, marks[2] + slant).normalized(), brush.theme.text, 0.06, gap=0
    )
    brush.line([marks[2] - slant, marks[2] + slant], brush.ink, 0.08)
    brush.triangle(marks[3], 0.4 * unit)
    brush.line([marks[4] - aside, marks[4] + aside], brush.warning, 0.12, dashed=True)
    for row, words in zip(rows, lines):
        brush.text(row.adjusted(1.5 * unit, 0, 0, 0), words, size=0.8)
