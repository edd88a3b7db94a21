"""The middle of the marking window: an answer, above the student's documents or the evidence."""

from __future__ import annotations

import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path

from PyQt6.QtCore import Qt, QTimer, QUrl
from PyQt6.QtGui import QDesktopServices
from PyQt6.QtWidgets import (
    QScrollBar,
    QSplitter,
    QTabWidget,
)

from grading.marking.columns import Columns
from grading.marking.evidence import Exhibit
from grading.marking.hiding import without_name
from grading.marking.marker import REVIEW, Marker
from grading.marking.pane import Pane
from grading.marking.rubric_panel import key_button
from grading.marking.students import originals
from grading.marking.viewer import DocumentView
from self_check.names import DOCUMENTS, PICTURES

_SAFE_TO_OPEN = (*DOCUMENTS, *PICTURES, ".txt")


def open_file(path: Path) -> None:
    if not QDesktopServices.openUrl(QUrl.fromLocalFile(str(path.resolve()))):
        raise OSError(f"no program would open {path}")


class WorkArea(QSplitter):
    def __init__(self, marker: Marker, columns: Columns) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self.marker, self._columns = marker, columns
        self.answer, self.evidence = Pane(size=2), Pane()
        self.pages, self.documents = QTabWidget(), DocumentView()
        self.original = key_button("Open original", "O")
        self._documents_for: object = None  # what the viewer is showing
        self._copies = tempfile.TemporaryDirectory()  # of students' documents
        self._idle = QTimer(self)
        self._idle.setSingleShot(True)
        self._idle.timeout.connect(self._preload)
        self.pages.addTab(self.documents, "As they wrote it")
        self.pages.addTab(self.evidence, "Evidence")
        for widget in (self.pages, self.pages.tabBar()):
            widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # type: ignore[union-attr]
        self.addWidget(self.answer)
        self.addWidget(self.pages)
        self.setChildrenCollapsible(False)

    def fill(self, names: bool) -> None:
        if self.marker.tasks:
            self.answer.fill(self._columns.answer(names))
            self.evidence.fill(self._columns.evidence(names))
        else:
            self.answer.fill([Exhibit("Nothing needs review.")])
            self.evidence.clear()
        self._show_documents(names)

    def stop(self) -> None:
        self._idle.stop()
        self.documents.stop()

    def _show_documents(self, names: bool) -> None:
        marker = self.marker
        wanted = (marker.queue, marker.record.key if marker.tasks else None, names)
        if wanted == self._documents_for:
            return  # so that a tick doesn't lose the place in the page
        self._documents_for = wanted
        files = originals(marker.folder, marker.record) if marker.tasks else {}
        self.original.setVisible(bool(files))
        self.pages.setTabVisible(0, bool(files))
        self.pages.setCurrentIndex(0 if files and marker.queue != REVIEW else 1)
        self.pages.tabBar().setVisible(bool(files))  # type: ignore[union-attr]
        self.setSizes([130, 470] if files else [250, 350])
        if files:
            hide = str if names else partial(without_name, record=marker.record)
            self.documents.show_files(
                files, None if marker.queue == REVIEW else int(marker.queue[1:]), hide
            )
        self._idle.start()

    def scroll_by_pages(self, pages: int) -> None:
        shown = self.pages.currentWidget()
        for bar in shown.findChildren(QScrollBar) if shown else ():
            if bar.orientation() == Qt.Orientation.Vertical:
                bar.setValue(bar.value() + pages * bar.pageStep())

    def open_originals(self) -> None:
        if not (files := originals(self.marker.folder, self.marker.record)):
            raise ValueError("This student sent no document.")
        folder = Path(tempfile.mkdtemp(dir=self._copies.name))
        for place, (name, content) in enumerate(files.items(), 1):
            suffix = Path(name).suffix.lower()  # the rest of its name may be theirs
            if suffix not in _SAFE_TO_OPEN:
                suffix += ".txt"  # the system might run it
            copy = folder / f"document{place}{suffix}"
            copy.write_bytes(content)
            open_file(copy)

    def _preload(self) -> None:
        """The next answer that is left, once this one has been drawn."""
        marker = self.marker
        later = (task[0] for task in marker.tasks[marker.place + 1 :] if marker.is_left(*task))
        if record := next(later, None):
            with suppress(ValueError, OSError):  # it is reported if they get there
                self.documents.preload(originals(marker.folder, record))
