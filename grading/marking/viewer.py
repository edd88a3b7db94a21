"""A student's files as they wrote them. A child process converts them, so nothing here waits."""

from __future__ import annotations

import tempfile
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from PyQt6.QtCore import Qt, QTimer, QUrl
from PyQt6.QtGui import QDesktopServices, QKeySequence, QShortcut
from PyQt6.QtWidgets import QFrame, QHBoxLayout, QToolButton, QVBoxLayout, QWidget

from blindrobot.background import Background
from grading.documents import SECONDS
from grading.documents.sheet import Sheet, lay_out
from grading.marking.paper import Paper, Place
from grading.marking.rubric_panel import label
from grading.storage.originals import safe_to_open

_KEPT = 3  # the last student's files, this one's and the next one's


def open_file(path: Path) -> None:
    if not QDesktopServices.openUrl(QUrl.fromLocalFile(str(path.resolve()))):
        raise OSError(f"no program would open {path}")


class _Job(NamedTuple):
    files: dict[str, bytes]
    child: Background[Sheet]
    deadline: float


class DocumentView(QWidget):
    """Several files, one below another."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.browser, self.zoom_buttons = Paper(), QWidget()
        self.banner, self.lacks = QFrame(), label()
        self.original = _button("Open original", self._open_originals)
        self._files: Mapping[str, bytes] = {}
        self._places: dict[tuple[int, int | None], Place] = {}  # by files and question
        self._copies = tempfile.TemporaryDirectory()
        self._jobs: list[_Job] = []
        self._awaited: _Job | None = None
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._check)
        self._lay_out()
        self._add_zoom("\N{MINUS SIGN}", lambda: self.browser.zoom_by(-1), "Ctrl+-")
        self._add_zoom("Fit width", self.browser.fit, "Ctrl+0")
        self._add_zoom("+", lambda: self.browser.zoom_by(1), "Ctrl++", "Ctrl+=")

    def _lay_out(self) -> None:
        QHBoxLayout(self.zoom_buttons).setContentsMargins(0, 0, 0, 0)
        self.banner.setStyleSheet("QFrame { background: #ffe9a8; color: black }")
        row = QHBoxLayout(self.banner)
        row.setContentsMargins(8, 3, 3, 3)
        row.addWidget(self.lacks, 1)
        row.addWidget(self.original)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.zoom_buttons, 0, Qt.AlignmentFlag.AlignRight)
        column.addWidget(self.banner)
        column.addWidget(self.browser, 1)
        self.banner.hide()

    def _add_zoom(self, text: str, action: Callable[[], None], *keys: str) -> None:
        button = _button(text, action)
        button.setToolTip(QKeySequence(keys[0]).toString(QKeySequence.SequenceFormat.NativeText))
        self.zoom_buttons.layout().addWidget(button)  # type: ignore[union-attr]
        for key in keys:
            QShortcut(QKeySequence(key), self).activated.connect(action)

    def show_files(
        self,
        files: Mapping[str, bytes],
        question: int | None = None,
        hide: Callable[[str], str] = str,
    ) -> None:
        """Returns at once. hide takes the student's name out of some text."""
        if self._files and not self._awaited:
            for asked in (self.browser.question, None):
                self._places[self._key, asked] = self.browser.place()
        self._files, self._awaited = files, self._job(files) if files else None
        self.browser.question, self.browser.without_name = question, hide
        self._fill(Sheet(["Opening..."] if files else []), None)

    @property
    def _key(self) -> int:
        return hash(tuple(self._files.items()))

    def _place_in(self, sheet: Sheet) -> Place | None:
        """Where this question was left, or else its answer (None), or else the last place."""
        question = self.browser.question
        otherwise = None if question in sheet.starts else self._places.get((self._key, None))
        return self._places.get((self._key, question), otherwise)

    def _fill(self, sheet: Sheet, place: Place | None) -> None:
        self.lacks.setText(f"Only the original shows {', '.join(dict.fromkeys(sheet.lacks))}.")
        self.banner.setVisible(bool(sheet.lacks))
        self.browser.fill(sheet, place)

    def copies(self, files: Mapping[str, bytes]) -> list[Path]:
        """For another program to open."""
        folder, copies = Path(tempfile.mkdtemp(dir=self._copies.name)), []
        for number, (name, content) in enumerate(files.items(), 1):
            suffix = Path(name).suffix.lower()  # the rest of its name may be theirs
            copies.append(folder / safe_to_open(f"document{number}{suffix}"))
            copies[-1].write_bytes(content)
        return copies

    def _open_originals(self) -> None:
        try:
            for copy in self.copies(self._files):
                open_file(copy)
        except OSError as error:
            self.lacks.setText(f"Not opened: {error}")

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
            sheet = Sheet([*shown.pieces], shown.starts, [*shown.lacks])
            if not child.finished:
                sheet.lack("a whole file", "This is damaged, or too large to show.")
            self._fill(sheet, self._place_in(sheet))
        if not self._awaited and all(job.child.done for job in self._jobs):
            self._timer.stop()


def _button(text: str, action: Callable[[], None]) -> QToolButton:
    button = QToolButton()
    button.setText(text)
    button.setMinimumWidth(32)
    button.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the keys are for marking
    button.clicked.connect(lambda: action())
    return button
