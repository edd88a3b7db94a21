"""A student's files as they wrote them. A child process converts them, so nothing here waits."""

from __future__ import annotations

import html
import time
from collections.abc import Callable, Mapping
from os.path import commonprefix
from typing import NamedTuple

from PyQt6.QtCore import QRectF, Qt, QTimer, QUrl
from PyQt6.QtGui import QImage, QPainter, QPen, QResizeEvent
from PyQt6.QtWidgets import QTextBrowser, QVBoxLayout, QWidget

from blindrobot.background import Background
from grading.documents import SECONDS
from grading.documents.sheet import Markup, Picture, Sheet, lay_out

_KEPT = 3  # the last student's files, this one's and the next one's
_HERE = "\N{WORD JOINER}" * 2  # it takes no room, and marks where the answer starts
_STYLE = "table {border-collapse: collapse} td, th {border: 1px solid gray; padding: 4px}"


class _Job(NamedTuple):
    files: dict[str, bytes]
    child: Background[Sheet]
    deadline: float


class DocumentView(QWidget):
    """Several files, one below another."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.browser = _Browser()
        self._jobs: list[_Job] = []
        self._awaited: _Job | None = None
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._check)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.browser)

    def show_files(
        self, files: Mapping[str, bytes], question: int | None, hide: Callable[[str], str]
    ) -> None:
        """Returns at once. hide takes the student's name out of some text."""
        self._awaited = self._job(files) if files else None
        self.browser.question, self.browser.without_name = question, hide
        self.browser.fill(Sheet(["Opening..."] if files else []))

    def preload(self, files: Mapping[str, bytes]) -> None:
        if files:
            self._job(files)

    def stop(self) -> None:
        self._timer.stop()
        self._awaited = None
        while self._jobs:
            self._jobs.pop().child.cancel()

    def _job(self, files: Mapping[str, bytes]) -> _Job:
        job = next((each for each in self._jobs if each.files == files), None)
        job = job or _Job({**files}, Background(lay_out, {**files}), time.monotonic() + SECONDS)
        self._jobs = [*(each for each in self._jobs if each is not job), job]
        if len(self._jobs) > _KEPT:
            self._jobs.pop(1 if self._jobs[0] is self._awaited else 0).child.cancel()
        self._timer.start(10)
        return job

    def _check(self) -> None:
        for job in self._jobs:
            if time.monotonic() > job.deadline:
                job.child.cancel()
        if self._awaited and (child := self._awaited.child).done:
            self._awaited, shown = None, child.latest or Sheet()
            sheet = Sheet([*shown.pieces], shown.starts)
            if not child.finished:
                sheet.note("This is damaged, or too large to show. Open the originals.")
            self.browser.fill(sheet)
        if not self._awaited and all(job.child.done for job in self._jobs):
            self._timer.stop()


class _Browser(QTextBrowser):
    """Qt asks for a picture only when it comes into sight, so 20 pages cost as much as one."""

    def __init__(self) -> None:
        super().__init__()
        self.sheet, self._width = Sheet(), 0
        self.question: int | None = None
        self.without_name: Callable[[str], str] = str
        self.setOpenLinks(False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the keys are for marking
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # a steady width
        self.zoomIn(2)

    def fill(self, sheet: Sheet) -> None:
        self.sheet, self._width = sheet, max(self.maximumViewportSize().width() - 10, 50)
        parts = [self._html(index, piece) for index, piece in enumerate(sheet.pieces)]
        start, down = sheet.starts.get(self.question or 0, (len(parts), 0))
        index = next((at for at in range(start, len(parts)) if _is_seen(sheet.pieces[at])), 0)
        if index:
            parts.insert(index, _HERE)
        self.clear()  # which forgets the last student's pictures
        self.setHtml(f"<style>{_STYLE} pre {{white-space: pre-wrap}}</style>{''.join(parts)}")
        if index:
            self._scroll_to(sheet.pieces[index], down)

    def _scroll_to(self, piece: str | Picture, down: float) -> None:
        document, bar = self.document(), self.verticalScrollBar()
        if not (document and bar and (layout := document.documentLayout())):
            return
        cursor = document.find(_HERE)
        top = layout.blockBoundingRect(cursor.block()).top()
        if isinstance(piece, Picture) and down:
            top += down * self._size(piece)[1]
        else:
            top = bar.value() + self.cursorRect(cursor).top()
        bar.setMaximum(max(bar.maximum(), round(top)))  # Qt may not have laid out that far yet
        bar.setValue(round(top) - 12)

    def _size(self, picture: Picture) -> tuple[int, int]:
        width = min(picture.width, self._width)
        return width, max(picture.height * width // picture.width, 1)

    def _html(self, index: int, piece: str | Picture) -> str:
        if isinstance(piece, Picture):
            width, height = self._size(piece)
            return f'<img src="picture:{index}" width="{width}" height="{height}">'
        return piece if isinstance(piece, Markup) else html.escape(self.without_name(piece))

    def loadResource(self, type: int, name: QUrl) -> QImage:
        """Only our own pictures are ever named, since the student's HTML has been cleaned."""
        picture = self.sheet.pieces[int(name.path())]
        assert isinstance(picture, Picture)
        image = QImage.fromData(picture.jpeg)
        with QPainter(image) as painter:
            painter.setPen(QPen(Qt.GlobalColor.gray, 4 if picture.lines else 1))  # a page's edge
            painter.drawRect(image.rect())
            for words, top, bottom, sides in picture.lines:
                if name_at := sides[_changed(words, self.without_name(words))]:
                    left, right = name_at[0][0], name_at[-1][1]
                    cover = QRectF(left, top, right - left, bottom - top).adjusted(-2, -2, 2, 2)
                    painter.fillRect(cover, Qt.GlobalColor.gray)
        width = round(self._size(picture)[0] * self.devicePixelRatioF())
        return image.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event and event.size().width() != event.oldSize().width():
            self.fill(self.sheet)


def _is_seen(piece: str | Picture) -> bool:
    return isinstance(piece, Picture) or not (isinstance(piece, Markup) or piece.isspace())


def _changed(before: str, after: str) -> slice:
    """The part of a line that is not in it afterwards."""
    start, end = commonprefix([before, after]), commonprefix([before[::-1], after[::-1]])
    return slice(len(start), len(before) - len(end))
