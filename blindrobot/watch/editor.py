"""Change the maze in blindrobot watch: edit it, or choose another from the Maze menu."""

from __future__ import annotations

import random
from pathlib import Path
from typing import Optional

from PyQt6.QtCore import QIODevice, QSaveFile, Qt, pyqtSignal
from PyQt6.QtGui import QKeySequence, QShortcut
from PyQt6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QGridLayout,
    QLabel,
    QMenu,
    QMessageBox,
    QPushButton,
    QRadioButton,
    QSpinBox,
    QWidget,
)

from blindrobot.watch.random_mazes import corridors, scatter
from maze import BUNDLED_MAZES, Maze, Square
from maze_player.player import button

MAX_SIDE = 120
_FILES = "Mazes (*.maz);;All files (*)"

Version = tuple[Maze, Optional[Square]]  # a maze and its goal
_KINDS = {"Scattered walls": scatter, "Winding corridors": corridors}


def check_size(maze: Maze) -> Maze:
    """The maze, or a ValueError if it is too large to animate."""
    if maze.width * maze.height > MAX_SIDE**2:
        raise ValueError(
            f"{maze.name} is too large to animate; the limit is {MAX_SIDE**2:,} squares"
        )
    return maze


class Editor(QWidget):
    """Owns the maze and the goal. A Maze never changes, so each edit makes a new one."""

    changed = pyqtSignal(arguments=[])

    def __init__(self, maze: Maze, goal: Square | None) -> None:
        super().__init__()
        self.walls_tool = QRadioButton("Paint walls or floor")
        self.goal_tool = QRadioButton("Set the goal")
        self.walls_tool.setChecked(True)
        self.width_box, self.height_box = QSpinBox(), QSpinBox()
        for box in (self.width_box, self.height_box):
            box.setKeyboardTracking(False)  # typing 15 must not first shrink the maze to 1
            box.valueChanged.connect(self._resize_maze)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        actions = {
            "Open": self.open,
            "Save": self.save,
            "Save as": self.save_as,
            "Undo": self.undo,
            "Redo": self.redo,
        }
        for index, (text, action) in enumerate(actions.items()):
            grid.addWidget(button(text, action), index // 3, 3 + index % 3)
        QShortcut(QKeySequence.StandardKey.Undo, self, self.undo)
        QShortcut(QKeySequence.StandardKey.Redo, self, self.redo)
        self.painting: bool | None = None  # during a drag, whether it lays floor
        self._last = (0, 0)  # the square that the drag has got to
        rows = [
            (self.walls_tool, "Width", self.width_box),
            (self.goal_tool, "Height", self.height_box),
        ]
        for row, (tool, label, box) in enumerate(rows):
            grid.addWidget(tool, row, 0)
            grid.addWidget(QLabel(label), row, 1, Qt.AlignmentFlag.AlignRight)
            grid.addWidget(box, row, 2)
        self._start(maze, goal)

    @property
    def unsaved(self) -> bool:
        return str(self.maze) != self._saved  # a maze file has no place for the goal

    def click(self, square: Square) -> None:
        """Toggle a square, which starts a drag; or set the goal."""
        floor = self.maze.floor_squares()
        if self.walls_tool.isChecked():
            self.painting, self._last = square not in floor, square
            self._rebuild(floor ^ {square}, self.maze.width, self.maze.height)
        elif square in floor:
            self._remember()
            self._show(self.maze, None if square == self.goal else square)

    def drag(self, square: Square) -> None:
        """Paint on from the last square, since a quick mouse skips some. It is all one edit."""
        if self.painting is None or square == self._last:
            return
        (x, y), (dx, dy) = self._last, (square[0] - self._last[0], square[1] - self._last[1])
        steps = max(abs(dx), abs(dy))
        line = {(round(x + dx * n / steps), round(y + dy * n / steps)) for n in range(steps + 1)}
        floor, self._last = self.maze.floor_squares(), square
        if floor := floor | line if self.painting else floor - line:
            self._rebuild(floor, self.maze.width, self.maze.height, remember=False)

    def release(self) -> None:
        self.painting = None
        self.changed.emit()

    def _remember(self) -> None:
        self._history.append((self.maze, self.goal))
        self._undone.clear()

    def undo(self) -> None:
        self._travel(self._history, self._undone)

    def redo(self) -> None:
        self._travel(self._undone, self._history)

    def _travel(self, source: list[Version], back: list[Version]) -> None:
        if source:
            back.append((self.maze, self.goal))
            self._show(*source.pop())

    def _resize_maze(self) -> None:
        """Squares keep their coordinates, so the maze grows to the north and the east."""
        width, height, old = self.width_box.value(), self.height_box.value(), self.maze
        squares = ((x, y) for x in range(width) for y in range(height))
        floor = {
            (x, y) for x, y in squares if old.is_floor(x, y) or x >= old.width or y >= old.height
        }
        self._rebuild(floor, width, height)

    def _rebuild(self, floor: set[Square], width: int, height: int, remember: bool = True) -> None:
        """Make an edit, unless it would leave no floor or too large a maze."""
        north_first = reversed(range(height))
        rows = ("".join("." if (x, y) in floor else "#" for x in range(width)) for y in north_first)
        try:
            maze = check_size(Maze.from_text("\n".join(rows), "The maze"))
        except ValueError as error:
            self.painting = None
            self._show(self.maze, self.goal)  # puts the size boxes back
            self._complain(str(error))
        else:
            if remember:
                self._remember()
            self._show(maze, self.goal if self.goal in floor else None)

    def _start(self, maze: Maze, goal: Square | None) -> None:
        """Begin on a maze that has no edits to undo."""
        self.file, self._saved = Path(maze.name), str(check_size(maze))
        self._history: list[Version] = []
        self._undone: list[Version] = []
        self._show(maze, goal)

    def _show(self, maze: Maze, goal: Square | None) -> None:
        self.maze, self.goal = maze, goal
        for box, size in ((self.width_box, maze.width), (self.height_box, maze.height)):
            box.blockSignals(True)
            box.setRange(1, max(MAX_SIDE, size))
            box.setValue(size)
            box.blockSignals(False)
        self.changed.emit()

    def replace(self, maze: Maze) -> None:
        """Go on to another maze, unless the user would rather keep unsaved edits."""
        if self.may_discard():
            self._start(maze, None)

    def open(self) -> None:
        if self.may_discard() and (name := QFileDialog.getOpenFileName(self, filter=_FILES)[0]):
            try:
                self._start(Maze(name), None)
            except (ValueError, OSError) as error:
                self._complain(str(error))

    def save(self) -> bool:
        """Whether it was saved. A bundled maze is never saved over without asking for a name."""
        if self.file.is_file() and self.file.resolve().parent != BUNDLED_MAZES:
            return self._write(self.file)
        return self.save_as()

    def save_as(self) -> bool:
        dialog = QFileDialog(self, "Save the maze", filter=_FILES)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix("maz")
        return bool(dialog.exec()) and self._write(Path(dialog.selectedFiles()[0]))

    def _write(self, path: Path) -> bool:
        lines = [str(self.maze).encode()]
        if path == self.file and path.is_file():  # we ignore \robot lines, but others need them
            lines += [line for line in path.read_bytes().splitlines() if b"\\robot" in line]
        file = QSaveFile(str(path))  # it leaves the old file whole if the writing fails
        file.open(QIODevice.OpenModeFlag.WriteOnly)
        file.write(b"\n".join(lines) + b"\n")
        if not file.commit():
            self._complain(f"Could not save {path}: {file.errorString()}")
            return False
        self.file, self._saved = path, str(self.maze)
        self.changed.emit()
        return True

    def may_discard(self) -> bool:
        """Ask about unsaved edits. Return whether the maze may now be closed."""
        if not self.unsaved:
            return True
        choice = QMessageBox.StandardButton
        offered = choice.Save | choice.Discard | choice.Cancel
        answer = QMessageBox.question(self, "Unsaved edits", "Save your maze first?", offered)
        return self.save() if answer == choice.Save else answer == choice.Discard

    def _complain(self, message: str) -> None:
        box = QMessageBox(QMessageBox.Icon.Warning, "Blind Robot", message, parent=self)
        box.setTextFormat(Qt.TextFormat.PlainText)  # it may quote a file's name
        box.exec()


class MazeMenu(QPushButton):
    """A button with a menu, which hands the chosen maze to the editor."""

    def __init__(self, editor: Editor) -> None:
        super().__init__("Maze")
        self._editor, self.choices = editor, QMenu(self)
        for path in sorted(BUNDLED_MAZES.glob("*.maz")):
            self.choices.addAction(path.name, lambda path=path: editor.replace(Maze(path)))
        self.choices.addSeparator()
        self.choices.addAction("Random...", self._random)
        self.choices.addAction("Open a file...", editor.open)
        self.setMenu(self.choices)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._dialog, self.side, self.kind = QDialog(self), QSpinBox(), QComboBox()
        self._dialog.setWindowTitle("A random connected maze")
        self.side.setRange(2, MAX_SIDE)
        self.side.setValue(7)
        self.kind.addItems(_KINDS)
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        buttons.accepted.connect(self._dialog.accept)
        buttons.rejected.connect(self._dialog.reject)
        form = QFormLayout(self._dialog)
        form.addRow("Squares across", self.side)
        form.addRow("Kind", self.kind)
        form.addRow(buttons)

    def _random(self) -> None:
        if self._dialog.exec():
            make, seed = _KINDS[self.kind.currentText()], random.randrange(10**6)
            self._editor.replace(make(self.side.value(), seed))
