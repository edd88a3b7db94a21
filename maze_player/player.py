"""The widget that plays a path of belief states, with its buttons and keys."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Sequence
from functools import partial
from itertools import accumulate

from PyQt6.QtCore import QElapsedTimer, QPointF, QRectF, QSize, Qt, QTimer, pyqtSignal
from PyQt6.QtGui import QColor, QFont, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPolygonF
from PyQt6.QtWidgets import (
    QCheckBox,
    QHBoxLayout,
    QLabel,
    QPushButton,
    QSizePolicy,
    QSlider,
    QVBoxLayout,
    QWidget,
)

from maze_player.painter import Grid, Scene, Theme, dot_position, paint_scene, pen, theme_for, write
from maze_player.shown import COMPASS, Board, Square, ending, in_squares, slide


def button(text: str, action: Callable[[], object]) -> QPushButton:
    widget = QPushButton(text)
    widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # leave space and the arrows to the player
    widget.clicked.connect(lambda: action())
    return widget


class MazeView(QWidget):
    """Shows a scene, and emits clicked with the square under a click."""

    clicked = pyqtSignal(tuple, arguments=["square"])

    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self.scene = scene
        self.setMinimumSize(240, 140)

    def grid(self) -> Grid:
        return Grid(self.scene.maze, self.width(), self.height())

    def paintEvent(self, event: QPaintEvent | None) -> None:
        theme = theme_for(self.palette())
        with QPainter(self) as painter:
            paint_scene(painter, self.grid(), self.scene, theme, self.devicePixelRatioF())

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        if event and (square := self.grid().square_at(event.position())):
            self.clicked.emit(square)


class Player(QWidget):
    """position counts moves: 2.5 is halfway through the third. All else is drawn from it."""

    def __init__(self, maze: Board, path: Sequence[Collection[Square]]) -> None:
        super().__init__()
        self.followed: Square | None = None  # the start square of the one true robot
        self.colours: dict[Square, str] = {}
        self.view = MazeView(Scene(maze, ()))
        self.timeline = Timeline()
        self.move_label, self.count_label, self.squares_label = QLabel(), QLabel(), QLabel()
        self.note_label = QLabel()
        self.play_button = button("Pause", self.toggle)
        self.speed = QSlider(Qt.Orientation.Horizontal)
        self.box, self.controls = QCheckBox("Box and h"), QWidget()
        self._lay_out()
        self.view.clicked.connect(self.follow)
        self.box.toggled.connect(lambda: self._refresh())
        self.timeline.scrubbed.connect(self.seek)
        self._clock, self._timer = QElapsedTimer(), QTimer(self)
        self._timer.timeout.connect(lambda: self.advance(self._clock.restart() / 1000))
        self.load(maze, path)

    def _lay_out(self) -> None:
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        heading = QHBoxLayout()
        heading.setSpacing(28)
        for label, alignment, weight in (
            (self.move_label, Qt.AlignmentFlag.AlignLeft, QFont.Weight.Bold),
            (self.count_label, Qt.AlignmentFlag.AlignHCenter, QFont.Weight.Normal),
            (self.squares_label, Qt.AlignmentFlag.AlignRight, QFont.Weight.Normal),
        ):
            label.setFont(QFont(self.font().family(), 16, weight))
            label.setAlignment(alignment)
            heading.addWidget(label, 1)
        self.note_label.setFont(QFont(self.font().family(), 13))
        self.note_label.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        self.note_label.setTextFormat(Qt.TextFormat.PlainText)  # a student names the heuristic
        self.note_label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.speed.setRange(-10, 60)  # every 10 doubles the speed
        self.speed.setValue(5)
        self.speed.setMinimumWidth(90)
        self.speed.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.box.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        row = QHBoxLayout(self.controls)
        row.setContentsMargins(0, 0, 0, 0)
        restart, back = button("Restart", self.restart), button("Back", self.step_back)
        for widget in (restart, back, self.play_button, button("Step", self.step)):
            row.addWidget(widget)
        row.addWidget(QLabel("  Speed"))
        row.addWidget(self.speed, 1)
        row.addWidget(self.box)
        self.column = column = QVBoxLayout(self)
        column.addLayout(heading)
        column.addWidget(self.note_label)
        column.addWidget(self.view, 1)
        column.addWidget(self.timeline)
        column.addWidget(self.controls)

    def load(
        self,
        maze: Board,
        path: Sequence[Collection[Square]],
        moves: Sequence[str | None] | None = None,
        goal: Square | None = None,
        estimates: Sequence[float] = (),
        heuristic: str = "",
    ) -> None:
        """Show a path, paused at its start, with a named heuristic's h for each state if given."""
        self.maze, self.path, self.estimates = maze, path, estimates
        self.moves = maze.move_names(path) if moves is None else moves
        self.target, self.heuristic = goal, heuristic
        self.timeline.sizes, self.timeline.moves = [len(state) for state in path], self.moves
        self.followed = self.followed if self.followed in path[0] else None
        self.seek(0)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def seek(self, position: float) -> None:
        """Jump to a position, and pause there."""
        self.position = min(max(position, 0), len(self.moves))
        self.run_to(self.position)

    def run_to(self, position: float, hurry: float = 1) -> None:
        """Animate until a position is reached, at hurry times the slider's speed."""
        self._stop_at, self._hurry = min(position, len(self.moves)), hurry
        self._clock.start()
        self._timer.start(15)
        self.advance(0)

    def advance(self, seconds: float) -> None:
        """Let some time pass."""
        moves_per_second = self._hurry * 2 ** (self.speed.value() / 10)
        self.position = min(self.position + seconds * moves_per_second, self._stop_at)
        if self.position == self._stop_at:
            self._timer.stop()
        self._refresh()

    def play(self) -> None:
        if self.position == len(self.moves):
            self.position = 0
        self.run_to(len(self.moves))

    def toggle(self) -> None:
        if self.playing:
            self.seek(self.position)
        else:
            self.play()

    def step(self) -> None:
        """Play to the end of one more move."""
        if self.playing and self._stop_at == math.ceil(self.position + 1e-9) < len(self.moves):
            self.position = self._stop_at  # pressed again in mid-step: no press is lost
        self.run_to(math.floor(self.position) + 1)

    def step_back(self) -> None:
        self.seek(math.ceil(self.position) - 1)

    def restart(self) -> None:
        """Go back to the start, and play unless the user had paused."""
        was_paused = not self.playing and self.position < len(self.moves)
        self.seek(0)
        if not was_paused:
            self.play()

    def follow(self, square: Square) -> None:
        """Follow the dot that is on a square now. A second click, or one on no dot, lets it go."""
        dots = self.path[math.floor(self.position)]
        here = [dot for dot in dots if math.dist(dot_position(self.view.scene, dot), square) < 0.75]
        let_go = not here or set(self.view.scene.trail[-1:]) & set(here)
        self.followed = None if let_go else self._origin(min(here))
        self._refresh()

    def _origin(self, dot: Square) -> Square | None:
        """A square that a dot started from. Dots merge, so there may be others."""
        done = math.floor(self.position)
        for state, move in zip(self.path[:done][::-1], self.moves[:done][::-1]):
            dx, dy = COMPASS[move or "north"]
            sources = [each for each in ((dot[0] - dx, dot[1] - dy), dot) if each in state]
            if not (move and sources):
                return None
            dot = sources[0]
        return dot

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        actions: dict[int, Callable[[], None]] = {
            Qt.Key.Key_Space: self.toggle,
            Qt.Key.Key_Right: self.step,
            Qt.Key.Key_Left: self.step_back,
            Qt.Key.Key_B: self.box.toggle,
            Qt.Key.Key_Home: lambda: self.seek(0),
            Qt.Key.Key_End: lambda: self.seek(len(self.moves)),
        }
        if event and event.key() in actions:
            actions[event.key()]()
        else:
            super().keyPressEvent(event)

    def _refresh(self) -> None:
        """Bring the scene, the labels and the timeline into line with position.

        Every number is that of the last completed move, so it changes as the dots land.
        """
        done, begun = math.floor(self.position), math.ceil(self.position)
        state, move = self.path[done], self.moves[begun - 1] if begun else None
        self.view.scene = Scene(
            self.maze, state, move if begun > done else None, self.position - done,
            self._trail(done), self.target, self.colours, self.box.isChecked(),
        )  # fmt: skip
        self.timeline.position = self.position
        self.move_label.setText(self._move_in_words(done, begun))
        self.count_label.setText(self._count(done))
        self.note_label.setText(self._note(done))
        self.squares_label.setText(f"{in_squares(len(state))} left")
        self.play_button.setText("Pause" if self.playing else "Play")
        self.view.update()
        self.timeline.update()

    def _move_in_words(self, done: int, begun: int) -> str:
        if begun == 0:
            return "start"
        if (move := self.moves[begun - 1]) is None:
            return f"no move explains step {begun}"
        return f"going {move}" if begun > done else move

    def _count(self, done: int) -> str:
        """How far the plan has got. With the box on, h can be held against the moves left."""
        if not self.box.isChecked():
            return f"move {done} of {len(self.moves)}" if self.moves else ""
        left = f"moves left: {len(self.moves) - done}"
        return f"h: {self.estimates[done]:g}   {left}" if self.estimates else left

    def _note(self, done: int) -> str:
        """Whose h is shown, since it may not be the box's, and where a sound plan has ended."""
        notes = []
        if self.box.isChecked() and self.heuristic:
            notes.append(f"h is from {self.heuristic}.")
        if done == len(self.moves) and (end := ending(self.path, self.moves)):
            notes.append(end)
        return " ".join(notes)

    def _trail(self, done: int) -> list[Square]:
        """The squares that the followed robot has been on so far."""
        if self.followed is None:
            return []
        moves = filter(None, self.moves[:done])
        return list(accumulate(moves, partial(slide, self.maze), initial=self.followed))


class Timeline(QWidget):
    """A chart of the belief state's size against moves. A click or a drag emits scrubbed."""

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
