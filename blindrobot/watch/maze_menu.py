"""The Maze menu of blindrobot watch: the bundled mazes, a random one, or a file."""

from __future__ import annotations

import heapq
import random

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QMenu,
    QPushButton,
    QSpinBox,
)

from blindrobot.watch.editor import MAX_SIDE, Editor
from maze import BUNDLED_MAZES, MOVES, Maze, Square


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


def _maze(name: str, side: int, floor: set[Square]) -> Maze:
    rows = ("".join("." if (x, y) in floor else "#" for x in range(side)) for y in range(side))
    return Maze.from_text("\n".join(rows), name)


def scatter(side: int, seed: int = 0) -> Maze:
    """Connected floor with 30% walls."""
    chance = random.Random(seed)
    ease = {(x, y): chance.random() for x in range(side) for y in range(side)}
    # Grow from the middle, always through the easiest square on the border.
    floor: set[Square] = set()
    border = [(0.0, (side // 2, side // 2))]
    while len(floor) < 0.7 * side * side:
        _, (x, y) = heapq.heappop(border)
        floor.add((x, y))
        for square in [(x + dx, y + dy) for dx, dy in MOVES.values()]:
            if square in ease:
                heapq.heappush(border, (ease.pop(square), square))
    return _maze(f"scatter{side}-{seed}.maz", side, floor)


def corridors(side: int, seed: int = 0) -> Maze:
    """Winding corridors with no loops. An even side leaves a wall along two edges."""
    chance = random.Random(seed)
    floor, trail = {(0, 0)}, [(0, 0)]
    while trail:
        x, y = trail[-1]
        ahead = [(x + 2 * dx, y + 2 * dy) for dx, dy in MOVES.values()]
        fresh = [s for s in ahead if s not in floor and min(s) >= 0 and max(s) < side]
        if fresh:
            next_x, next_y = chance.choice(fresh)
            floor |= {(next_x, next_y), ((x + next_x) // 2, (y + next_y) // 2)}
            trail.append((next_x, next_y))
        else:
            trail.pop()
    return _maze(f"corridors{side}-{seed}.maz", side, floor)


_KINDS = {"Scattered walls": scatter, "Winding corridors": corridors}
