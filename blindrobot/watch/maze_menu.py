"""The Maze menu of blindrobot watch: the bundled mazes, a random one, or a file."""

from __future__ import annotations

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
from blindrobot.watch.random_mazes import corridors, scatter
from maze import BUNDLED_MAZES, Maze

_KINDS = {"Scattered walls": scatter, "Winding corridors": corridors}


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
