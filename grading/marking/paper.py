"""A sheet of a student's files, on white paper, fitted to the width and zoomed."""

from __future__ import annotations

import html
from collections.abc import Callable
from os.path import commonprefix
from typing import NamedTuple

from PyQt6.QtCore import QPoint, QRect, Qt, QUrl
from PyQt6.QtGui import QImage, QPainter, QPalette, QPen, QResizeEvent, QWheelEvent
from PyQt6.QtWidgets import QScrollBar, QTextBrowser

from grading.documents.sheet import Markup, Picture, Sheet

_HERE = "\N{WORD JOINER}" * 2  # it takes no room, and marks where the answer starts
_STYLE = """<style>
    table {border-collapse: collapse} td, th {border: 1px solid gray; padding: 4px}
    pre, code {white-space: pre-wrap}
</style>"""
_TEXT_PIXELS = 16
_ZOOM_STEP, _LEAST_ZOOM, _MOST_ZOOM = 1.2, 0.3, 3.0
_NOTCH = 120  # of a mouse's wheel. A touchpad sends parts of one


class Place(NamedTuple):
    """The middle of the view's top edge, in shares of the sheet, which a zoom doesn't change."""

    across: float
    down: float


class Paper(QTextBrowser):
    """Qt asks for a picture only when it comes into sight, so 20 pages cost as much as one."""

    def __init__(self) -> None:
        super().__init__()
        self.sheet, self.zoom, self._width = Sheet(), 1.0, 0
        self.question: int | None = None
        self.without_name: Callable[[str], str] = str
        self._across, self._down = QScrollBar(), QScrollBar()
        self._wanted: Place | None = None  # None is wherever the answer starts
        self._left_at = (0, 0)  # by us: if the bars are elsewhere, the marker moved them
        self.setHorizontalScrollBar(self._across)
        self.setVerticalScrollBar(self._down)
        self.setOpenLinks(False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the keys are for marking
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # a steady width
        colours = QPalette()
        colours.setColor(QPalette.ColorRole.Base, Qt.GlobalColor.white)
        colours.setColor(QPalette.ColorRole.Text, Qt.GlobalColor.black)
        self.setPalette(colours)

    def fill(self, sheet: Sheet, place: Place | None) -> None:
        self.sheet, self._width = sheet, max(self.maximumViewportSize().width() - 10, 50)
        parts = [self._html(index, piece) for index, piece in enumerate(sheet.pieces)]
        start, down = sheet.starts.get(self.question or 0, (len(parts), 0))
        index = next((at for at in range(start, len(parts)) if _is_seen(sheet.pieces[at])), 0)
        if index:
            parts.insert(index, _HERE)
        self.clear()  # which forgets the last student's pictures
        font = self.font()
        font.setPixelSize(round(_TEXT_PIXELS * self.zoom))
        self.setFont(font)
        self.setHtml(_STYLE + "".join(parts))
        if place:
            self._go_to(place)
        elif index:
            self._scroll_to(sheet.pieces[index], down)
        self._wanted, self._left_at = place, (self._across.value(), self._down.value())

    def place(self) -> Place:
        width, height = self._extent()
        return Place((self._across.value() + self._width / 2) / width, self._down.value() / height)

    def zoom_by(self, steps: float) -> None:
        self.zoom = min(max(self.zoom * _ZOOM_STEP**steps, _LEAST_ZOOM), _MOST_ZOOM)
        self._fill_again()

    def fit(self) -> None:
        self.zoom = 1.0
        self._fill_again()

    def _fill_again(self) -> None:
        self.fill(self.sheet, self._place_to_keep())

    def _place_to_keep(self) -> Place | None:
        is_moved = self._left_at != (self._across.value(), self._down.value())
        return self.place() if is_moved else self._wanted

    def _extent(self) -> tuple[float, float]:
        """Asking makes Qt lay out all of it."""
        document = self.document()
        assert document
        return max(document.size().width(), 1), max(document.size().height(), 1)

    def _go_to(self, place: Place) -> None:
        width, height = self._extent()
        self._across.setValue(round(place.across * width - self._width / 2))
        self._down.setValue(round(place.down * height))

    def _scroll_to(self, piece: str | Picture, down: float) -> None:
        document = self.document()
        if not (document and (layout := document.documentLayout())):
            return
        cursor = document.find(_HERE)
        top = layout.blockBoundingRect(cursor.block()).top()
        if isinstance(piece, Picture) and down:
            top += down * self._size(piece)[1]
        else:
            top = self._down.value() + self.cursorRect(cursor).top()
        self._go_to(Place(0, (top - 12) / self._extent()[1]))

    def _size(self, picture: Picture) -> tuple[int, int]:
        width = max(round(min(picture.natural_width, self._width) * self.zoom), 1)
        return width, max(picture.height * width // picture.width, 1)

    def _html(self, index: int, piece: str | Picture) -> str:
        if isinstance(piece, Picture):
            width, height = self._size(piece)
            style = "vertical-align: middle" if piece.is_formula else ""
            return f'<img src="picture:{index}" width="{width}" height="{height}" style="{style}">'
        return piece if isinstance(piece, Markup) else html.escape(self.without_name(piece))

    def loadResource(self, type: int, name: QUrl) -> QImage:
        """Only our own pictures are ever named, since the student's HTML has been cleaned."""
        picture = self.sheet.pieces[int(name.path())]
        assert isinstance(picture, Picture)
        image = QImage.fromData(picture.jpeg)
        with QPainter(image) as painter:
            if not picture.is_formula:
                painter.setPen(QPen(Qt.GlobalColor.gray, 4))  # the page's edge
                painter.drawRect(image.rect())
            for words, boxes in picture.lines:
                if name_at := boxes[_changed(words, self.without_name(words))]:
                    lefts, tops, rights, bottoms = zip(*name_at)
                    cover = QRect(QPoint(min(lefts), min(tops)), QPoint(max(rights), max(bottoms)))
                    painter.fillRect(cover.adjusted(-2, -2, 2, 2), Qt.GlobalColor.gray)
        width = round(self._size(picture)[0] * self.devicePixelRatioF())
        return image.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)

    def wheelEvent(self, event: QWheelEvent | None) -> None:
        if event and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom_by(event.angleDelta().y() / _NOTCH)
        else:
            super().wheelEvent(event)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        is_wider_or_narrower = event and event.size().width() != event.oldSize().width()
        place = self._place_to_keep() if is_wider_or_narrower else None  # before Qt wraps it anew
        super().resizeEvent(event)
        if is_wider_or_narrower:
            self.fill(self.sheet, place)


def _is_seen(piece: str | Picture) -> bool:
    return isinstance(piece, Picture) or not (isinstance(piece, Markup) or piece.isspace())


def _changed(before: str, after: str) -> slice:
    """The part of a line that is not in it afterwards."""
    start, end = commonprefix([before, after]), commonprefix([before[::-1], after[::-1]])
    return slice(len(start), len(before) - len(end))
