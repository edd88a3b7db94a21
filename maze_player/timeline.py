"""A plan's timeline: a chart of the belief state's size against moves, to click or drag."""

from __future__ import annotations

from collections.abc import Sequence

from PyQt6.QtCore import QPointF, QRectF, QSize, Qt, pyqtSignal
from PyQt6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPolygonF
from PyQt6.QtWidgets import QSizePolicy, QWidget

from maze_player.painter import Theme, pen, theme_for, write


class Timeline(QWidget):
    """Shows where the player has got to, and emits scrubbed when the user picks a place."""

    scrubbed = pyqtSignal(float, arguments=["position"])

    def __init__(self) -> None:
        super().__init__()
        self.sizes: Sequence[int] = [1]
        self.moves: Sequence[str | None] = []
        self.position = 0.0
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setToolTip("Squares left after each move. Click or drag to go to a move.")

    def sizeHint(self) -> QSize:
        return QSize(0, round(6.5 * self.fontInfo().pixelSize()))

    def point(self, position: float, size: float = 0) -> QPointF:
        """Where a belief state of this size is charted, this many moves into the plan."""
        chart = self._chart()
        across = chart.width() * position / max(len(self.moves), 1)
        return chart.bottomLeft() + QPointF(across, -chart.height() * size / max(*self.sizes, 1))

    def _chart(self) -> QRectF:
        em = self.fontInfo().pixelSize()
        return QRectF(self.rect()).adjusted(5 * em, 0.8 * em, -em, -1.7 * em)

    def _position_at(self, event: QMouseEvent) -> float:
        """How many moves into the plan the mouse is."""
        chart = self._chart()
        return (event.position().x() - chart.left()) / chart.width() * len(self.moves)

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        if event:
            self.scrubbed.emit(self._position_at(event))

    def mouseReleaseEvent(self, event: QMouseEvent | None) -> None:
        if event:
            self.scrubbed.emit(round(self._position_at(event)))  # come to rest between moves

    def paintEvent(self, event: QPaintEvent | None) -> None:
        theme = theme_for(self.palette())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_sizes(painter, theme)
            self._paint_labels(painter, theme)
            self._paint_marker(painter, theme)

    def _paint_sizes(self, painter: QPainter, theme: Theme) -> None:
        origin = self.point(0)
        unit = self.point(1, 1) - origin
        every = 1 + len(self.sizes) // self.width()  # no more than a point to a pixel
        line = [
            origin + QPointF(index * unit.x(), self.sizes[index] * unit.y())
            for index in [*range(0, len(self.moves), every), len(self.moves)]
        ]
        shade = QColor(theme.dot)
        shade.setAlpha(50)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(shade)
        painter.drawPolygon(QPolygonF([origin, *line, self.point(len(self.moves))]))
        painter.setPen(pen(theme.dot, 2))
        painter.drawPolyline(QPolygonF(line))

    def _paint_labels(self, painter: QPainter, theme: Theme) -> None:
        chart, em = self._chart(), self.fontInfo().pixelSize()
        painter.setPen(pen(theme.text, 1))
        painter.drawLine(chart.bottomLeft(), chart.bottomRight())
        write(painter, QPointF(2.2 * em, chart.top()), f"{max(self.sizes):,}", em, theme.text)
        write(painter, QPointF(2.2 * em, chart.center().y()), "squares", em, theme.text)
        write(painter, QPointF(2.2 * em, chart.bottom() + em), "moves", em, theme.text)
        count = len(self.moves)
        if count * em <= chart.width():  # there is room to name each move
            labels = [(i + 0.5, (move or "?")[0].upper()) for i, move in enumerate(self.moves)]
        else:
            labels = [(i, str(i)) for i in range(0, count, 10 * (count // 80 + 1))]
        for position, label in labels:
            write(painter, self.point(position) + QPointF(0, em), label, em, theme.text)

    def _paint_marker(self, painter: QPainter, theme: Theme) -> None:
        """The line and dot that show where the player has got to."""
        index = int(self.position)
        before, after = self.sizes[index], self.sizes[min(index + 1, len(self.moves))]
        marker = self.point(self.position, before + (after - before) * (self.position - index))
        painter.setPen(pen(theme.robot, 2))
        painter.setBrush(QColor(theme.robot))
        painter.drawLine(self.point(self.position), self.point(self.position, max(self.sizes)))
        painter.drawEllipse(marker, 4, 4)
