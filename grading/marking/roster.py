"""The marking window's list of students, with their progress, a search and filters."""

from __future__ import annotations

from collections.abc import Callable

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtGui import QMouseEvent
from PyQt6.QtWidgets import QComboBox, QLabel, QLineEdit, QListWidget, QVBoxLayout, QWidget

from grading.marking.columns import Columns
from grading.marking.marker import REVIEW, Marker
from grading.storage.folder import Record
from grading.storage.marks import missed

_DONE, _LEFT = "\N{BLACK CIRCLE}", "\N{WHITE CIRCLE}"


class AskingList(QListWidget):
    """The mouse only asks for a row. If it selected one, that might not be the one on show."""

    asked = pyqtSignal(int)
    opened = pyqtSignal()

    def __init__(self) -> None:
        super().__init__()
        self._lines: list[str] = []
        self.setUniformItemSizes(True)

    def show_lines(self, lines: list[str]) -> None:
        """A mark changes one line of hundreds, and the list must keep its place."""
        if len(lines) != len(self._lines):
            self.clear()
            self.addItems(lines)
        else:
            for at, (old, new) in enumerate(zip(self._lines, lines)):
                if old != new and (entry := self.item(at)):
                    entry.setText(new)
        self._lines = lines

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        if event and (index := self.indexAt(event.pos())).isValid():
            self.asked.emit(index.row())

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        """Dragging would select."""

    def mouseReleaseEvent(self, event: QMouseEvent | None) -> None:
        """So would letting go."""

    def mouseDoubleClickEvent(self, event: QMouseEvent | None) -> None:
        """Its first click has chosen the student, and may have changed the rows."""
        self.opened.emit()


class Roster(QWidget):
    """Those in the queue who match, in its order. The one on show is always listed and selected."""

    chosen = pyqtSignal(int)  # a place in the queue

    def __init__(self, marker: Marker, columns: Columns) -> None:
        super().__init__()
        self._marker, self._columns, self._names = marker, columns, False
        self.search, self.filter, self.list = QLineEdit(), QComboBox(), AskingList()
        self._matches: list[int] = []
        self._places: list[int] = []  # those, and the one on show
        self.search.setPlaceholderText("Search names and answers")
        self.search.setClearButtonEnabled(True)
        self.search.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 4, 0)
        for widget in (
            self.search,
            self.filter,
            self.list,
            QLabel(f"{_DONE} marked   {_LEFT} left"),
        ):
            column.addWidget(widget)
        for widget in (self.filter, self.list):
            widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.search.textChanged.connect(lambda: self.refresh(self._names))
        self.filter.activated.connect(self.choose_first)
        self.list.asked.connect(lambda row: self.chosen.emit(self._places[row]))

    def _filters(self) -> dict[str, Callable[[Record, str], bool]]:
        marker = self._marker
        question = marker.marks.guide.get(marker.queue)

        def has(key: str) -> Callable[[Record, str], bool]:
            return lambda *task: key in missed(marker.row_for(*task))

        return {
            "Everyone": lambda *task: True,
            "Unmarked": marker.is_left,
            "Held back": lambda record, _: marker.is_held_back(record),
            "Marked by me": lambda *task: marker.row_for(*task).marked_by == marker.name,
            **{f"Missed item {key}": has(key) for key in (question.items if question else ())},
        }

    def refresh(self, names: bool) -> None:
        marker, self._names = self._marker, names
        self._find_matches()
        self._places = sorted({*self._matches, marker.place}) if marker.tasks else []
        self.list.show_lines([self._line(*marker.tasks[place]) for place in self._places])
        if marker.tasks:
            self.list.setCurrentRow(self._places.index(marker.place))

    def _find_matches(self) -> None:
        marker, filters = self._marker, self._filters()
        if [*filters] != [self.filter.itemText(at) for at in range(self.filter.count())]:
            chosen = self.filter.currentText()
            self.filter.clear()
            self.filter.addItems(filters)
            self.filter.setCurrentText(chosen)
        passes, words = filters[self.filter.currentText()], self.search.text().casefold().split()
        self._matches = [
            place
            for place, task in enumerate(marker.tasks)
            if passes(*task) and (not words or self._has_words(*task, words))
        ]

    @property
    def has_matches(self) -> bool:
        return bool(self._matches)

    def step(self, by: int) -> int | None:
        """How far it is to the next or the previous one listed, or None if everyone is listed."""
        if not (self.search.text().strip() or self.filter.currentIndex()):
            return None
        steps = [place - self._marker.place for place in self._matches]
        return min((each for each in steps if each * by > 0), key=abs, default=0)

    def first_match(self) -> int:
        """The place to go to: the present one if it matches, or if none does."""
        self._find_matches()
        place = self._marker.place
        return place if place in self._matches or not self._matches else self._matches[0]

    def choose_first(self) -> None:
        self.chosen.emit(self.first_match())

    def _has_words(self, record: Record, item: str, words: list[str]) -> bool:
        who = f"{self._columns.who(record, False)} {record.key} {record.real_name}"
        answer = self._marker.row_for(record, item).text
        text = f"{who} {answer} {record.report.document_text}".casefold()
        return all(word in text for word in words)

    def _line(self, record: Record, item: str) -> str:
        marker = self._marker
        dots = "".join(_LEFT if marker.is_left(record, q) else _DONE for q in marker.queues[:-1])
        what = item if marker.queue == REVIEW else marker.row_for(record, item).points
        return f"{dots}  {self._columns.who(record, self._names)}{what and ':  '}{what}"
