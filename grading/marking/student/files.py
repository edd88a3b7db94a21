"""The right of the view of one student: why an item has its score, above the files they sent."""

from __future__ import annotations

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QTextCursor, QTextDocument
from PyQt6.QtWidgets import QComboBox, QSplitter, QTabWidget, QVBoxLayout, QWidget

from grading.documents import worth_showing
from grading.marking.evidence import Exhibit
from grading.marking.pane import Pane
from grading.marking.student.dossier import Dossier, Version
from grading.marking.viewer import DocumentView
from grading.storage.attempts import readable, work
from grading.storage.marks import missed, texts
from self_check.names import PROBLEM, SCRIPT, SEARCH

_WRITTEN_IN = {"astar": SEARCH, "experiments": SCRIPT}


class Files(QSplitter):
    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self.why, self.versions, self.tabs = Pane(), QComboBox(), QTabWidget()
        self.documents = DocumentView()
        self._versions: list[Version] = []
        below = QWidget()
        column = QVBoxLayout(below)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.versions)
        column.addWidget(self.tabs)
        self.addWidget(self.why)
        self.addWidget(below)
        self.setSizes([260, 400])
        self.setChildrenCollapsible(False)
        self.versions.activated.connect(self._show_version)

    def show_item(self, dossier: Dossier, item: str) -> None:
        self._dossier, self._item = dossier, item
        self.why.fill(_reasons(dossier, item))
        if (versions := [*dossier.versions()]) != self._versions:
            self._versions = versions
            self.versions.clear()
            self.versions.addItems(each.title for each in versions)
            self._show_version()
        self._show_the_likely_file()

    def _show_version(self) -> None:
        self.tabs.clear()
        for old in self.tabs.findChildren(Pane):
            old.deleteLater()
        if not self._versions:
            return
        version = self._versions[self.versions.currentIndex()]
        files = work(self._dossier.marks.folder, version.work, version.attempt)
        if documents := worth_showing(files):
            self.tabs.addTab(self.documents, "Documents")
            self.documents.show_files(documents)
        for name, text in sorted(readable(files).items(), key=lambda f: not f[0].endswith(".py")):
            pane = Pane()
            pane.fill([Exhibit(name, text, is_code=True)])
            self.tabs.addTab(pane, name.replace("&", "&&"))
        self._show_the_likely_file()

    def _show_the_likely_file(self) -> None:
        names = [self.tabs.tabText(at) for at in range(self.tabs.count())]
        asked = self._dossier.marks.folder.asked
        if self._item in asked.automatic or self._item in asked.by_hand:
            likely = [_WRITTEN_IN.get(self._item, PROBLEM), SCRIPT]
        else:
            likely = ["Documents", SCRIPT]
        self.tabs.setCurrentIndex(next((names.index(n) for n in likely if n in names), 0))
        if isinstance(pane := self.tabs.currentWidget(), Pane) and self._item in asked.code:
            _scroll_to(pane, f"def {asked.code[self._item][0]}(")


def _scroll_to(pane: Pane, words: str) -> None:
    """Searching up from the end leaves them at the top of the pane."""
    pane.moveCursor(QTextCursor.MoveOperation.End)
    if not pane.find(words, QTextDocument.FindFlag.FindBackward):
        pane.moveCursor(QTextCursor.MoveOperation.Start)


def _reasons(dossier: Dossier, item: str) -> list[Exhibit]:
    marks, record = dossier.marks, dossier.work
    if not record:
        return [Exhibit("They sent nothing.")]
    asked, shown = marks.folder.asked, []
    if item in asked.automatic:
        line = marks.folder.report(record).lines[item]
        shown.append(Exhibit(line.heading, line.details or "Every check passed.", is_code=True))
    elif item in asked.questions or item == "answers":
        title = f"{item[1:]}. {marks.guide[item].asks}" if item in marks.guide else item
        shown.append(Exhibit(title, texts(record, asked)[item]))
    if row := marks.sheet.find(record.key, item):
        if item in marks.guide and (keys := missed(row)):
            shown.append(Exhibit("Missed", "\n".join(marks.guide[item].items[k][1] for k in keys)))
        if marks.is_stale(row):
            shown.append(Exhibit("When it was marked, it was", marks.as_marked(row)))
    if notes := "\n".join([*record.report.notes, *record.report.doubts]):
        shown.append(Exhibit("About their files", notes))
    return shown
