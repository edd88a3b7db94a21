"""One column of the marking window. Students' words are only ever inserted as plain text."""

from __future__ import annotations

import re
from collections.abc import Iterable

from PyQt6.QtCore import QSize, Qt
from PyQt6.QtGui import (
    QFont,
    QFontDatabase,
    QImage,
    QPainter,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextDocumentFragment,
)
from PyQt6.QtWidgets import QTextEdit

from grading.marking.evidence import Exhibit
from maze_player.painter import Grid, Scene, paint_scene, theme_for

_WRAPPED = re.compile(r"\n(?<=.{60}\n) *(?=[a-z]\w)")  # a line end in the middle of a sentence
_PICTURE = re.compile(r"^ *[.#*]{3,}\n *[.#*]{3,}$", re.M)  # its rows must line up
_LONG_WORD = re.compile(r"\S{500}(?=\S)")  # Qt's time to wrap a word grows as its length squared


class Pane(QTextEdit):
    """A column of titles, text and drawn mazes."""

    def __init__(self, size: int = 0) -> None:
        super().__init__()
        self.setReadOnly(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the keys are for marking
        self.setMinimumHeight(40)
        self.zoomIn(size)

    def height_at(self, width: int) -> int:
        """What all its words need. Its own document has no size until it is on show."""
        copy = QTextDocument()
        copy.setDefaultFont(self.font())
        QTextCursor(copy).insertFragment(QTextDocumentFragment(self.document()))
        copy.setTextWidth(width - 2 * self.frameWidth())
        return round(copy.size().height()) + 2 * self.frameWidth() + 2

    def fill(self, items: Iterable[Exhibit]) -> None:
        self.clear()
        cursor, gap = self.textCursor(), QTextBlockFormat()
        gap.setTopMargin(12)
        bold, code = QTextCharFormat(), QTextCharFormat()
        bold.setFontWeight(QFont.Weight.Bold)
        code.setFontFamilies(
            [QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()]
        )
        code.setFontStyleHint(QFont.StyleHint.Monospace)
        for item in items:
            if not cursor.atStart():
                cursor.insertBlock(gap)
            cursor.insertText(item.title, bold)
            cursor.insertBlock(QTextBlockFormat())
            text = item.text if item.is_code else _WRAPPED.sub(" ", item.text)
            text = _LONG_WORD.sub("\\g<0>\n", text)
            cursor.insertText(
                text, code if item.is_code or _PICTURE.search(text) else QTextCharFormat()
            )
            if item.maze:
                cursor.insertBlock()
                cursor.insertImage(self._drawing(Scene(item.maze, item.state)))
        self.moveCursor(QTextCursor.MoveOperation.Start)

    def _drawing(self, scene: Scene) -> QImage:
        grid = Grid(scene.maze, 340, min(50 + 26 * scene.maze.height, 240))
        ratio = self.devicePixelRatioF()
        size = QSize(grid.width, grid.height) * ratio
        image = QImage(size, QImage.Format.Format_ARGB32_Premultiplied)
        image.setDevicePixelRatio(ratio)
        image.fill(Qt.GlobalColor.transparent)
        with QPainter(image) as painter:
            paint_scene(painter, grid, scene, theme_for(self.palette()), 1)
        return image
