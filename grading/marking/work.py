"""The middle of the marking window: an answer, above the student's documents or the evidence."""

from __future__ import annotations

from contextlib import suppress
from functools import partial

from PyQt6.QtCore import Qt, QTimer, pyqtSignal
from PyQt6.QtGui import QResizeEvent
from PyQt6.QtWidgets import (
    QScrollBar,
    QSplitter,
    QTabWidget,
)

from grading.marking.columns import Columns
from grading.marking.evidence import Exhibit
from grading.marking.hiding import without_name
from grading.marking.marker import Marker
from grading.marking.pane import Pane
from grading.marking.rubric_panel import key_button
from grading.marking.students import originals
from grading.marking.viewer import DocumentView, open_file


class WorkArea(QSplitter):
    shows_document = pyqtSignal(bool)  # whenever that changes

    def __init__(self, marker: Marker, columns: Columns) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self.marker, self._columns = marker, columns
        self.answer, self.evidence = Pane(size=2), Pane()
        self.pages, self.documents = QTabWidget(), DocumentView()
        self.original = key_button("Open original", "O")
        self._documents_for: object = None  # what the viewer is showing
        self._has_document = False
        self._idle = QTimer(self)
        self._idle.setSingleShot(True)
        self._idle.timeout.connect(self._preload)
        self.pages.addTab(self.documents, "As they wrote it")
        self.pages.addTab(self.evidence, "Evidence")
        self.pages.setCornerWidget(self.documents.zoom_buttons)
        for widget in (self.pages, self.pages.tabBar()):
            widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # type: ignore[union-attr]
        self.addWidget(self.answer)
        self.addWidget(self.pages)
        self.setChildrenCollapsible(False)
        self.setStretchFactor(1, 1)

    def fill(self, names: bool) -> None:
        if self.marker.tasks:
            self.answer.fill(self._columns.answer(names))
            self.evidence.fill(self._columns.evidence(names))
        else:
            self.answer.fill([Exhibit("Nothing needs review.")])
            self.evidence.clear()
        self._show_documents(names)
        if self._has_document:
            self._give_the_page_room()

    def stop(self) -> None:
        self._idle.stop()
        self.documents.stop()

    def _show_documents(self, names: bool) -> None:
        marker = self.marker
        work = (marker.record.key, marker.record.attempt) if marker.tasks else None
        wanted = (marker.queue, work, names)
        if wanted == self._documents_for:
            return  # so that a tick doesn't lose the place in the page
        self._documents_for = wanted
        files = originals(marker.folder, marker.record) if marker.tasks else {}
        self.original.setVisible(bool(files))
        self.pages.setTabVisible(0, bool(files))
        self.pages.setCurrentIndex(0 if files and marker.is_on_a_question else 1)
        self.pages.tabBar().setVisible(bool(files))  # type: ignore[union-attr]
        self.documents.zoom_buttons.setVisible(bool(files))
        if self._has_document != (bool(files) and marker.is_on_a_question):
            self._has_document = not self._has_document
            self.shows_document.emit(self._has_document)
        if not self._has_document:
            self.setSizes([250, 350])
        question = int(marker.queue[1:]) if marker.is_on_a_question else None
        hide = partial(without_name, record=marker.record) if files and not names else str
        self.documents.show_files(files, question, hide)
        self._idle.start()

    def _give_the_page_room(self) -> None:
        """The answer's pane gets only the height that its words need."""
        needed = min(self.answer.height_at(self.width()), self.height() // 3)
        self.setSizes([needed, self.height() - needed - self.handleWidth()])

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self._has_document:
            self._give_the_page_room()

    def scroll_by_pages(self, pages: int) -> None:
        shown = self.pages.currentWidget()
        for bar in shown.findChildren(QScrollBar) if shown else ():
            if bar.orientation() == Qt.Orientation.Vertical:
                bar.setValue(bar.value() + pages * bar.pageStep())

    def open_originals(self) -> None:
        if not (files := originals(self.marker.folder, self.marker.record)):
            raise ValueError("This student sent no document.")
        for copy in self.documents.copies(files):
            open_file(copy)

    def _preload(self) -> None:
        """The next answer that is left, once this one has been drawn."""
        marker = self.marker
        later = (task[0] for task in marker.tasks[marker.place + 1 :] if marker.is_left(*task))
        if record := next(later, None):
            with suppress(ValueError, OSError):  # it is reported if they get there
                self.documents.preload(originals(marker.folder, record))
