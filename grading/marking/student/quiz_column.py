"""The quiz's marks for a whole class, typed down one column in the order of the sheets."""

from __future__ import annotations

from dataclasses import replace

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QKeyEvent
from PyQt6.QtWidgets import QDialog, QGridLayout, QLineEdit, QScrollArea, QVBoxLayout, QWidget

from grading.marking.marker import Marker
from grading.marking.rubric_panel import key_button, label
from grading.storage.marks import Marks
from grading.storage.seating import in_printed_order
from grading.storage.sheet import Row
from grading.tables import read_number
from self_check.definition.assignment import QUIZ

_STEPS = {Qt.Key.Key_Return: 1, Qt.Key.Key_Enter: 1, Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1}


def quiz_rows(marks: Marks) -> dict[str, Row]:
    """A copy of each person's row, by the name on their sheet."""
    found, roster = {}, marks.roster
    for name, person in in_printed_order(marks.teams.in_class).items():
        keys = roster.keys(roster.owners.get(person.key) or roster.called(person.key))
        rows = filter(None, (marks.sheet.find(key, QUIZ) for key in (person.key, *keys)))
        found[name] = replace(max(rows, key=lambda row: bool(row.points)))
    return found


class QuizColumn(QDialog):
    def __init__(self, parent: QWidget, marker: Marker) -> None:
        super().__init__(parent)
        self._marker, by_name = marker, quiz_rows(marker.marks)
        self._names, self._rows = [*by_name], [*by_name.values()]
        self.fields = [QLineEdit(row.points) for row in self._rows]
        self.message, self._scroll = label(bold=True), QScrollArea()
        grid = QGridLayout(inner := QWidget())
        for at, (name, row) in enumerate(by_name.items()):
            self.fields[at].setFixedWidth(60)
            for column, widget in enumerate(
                [label(name), self.fields[at], label(f"of {row.out_of}")]
            ):
                grid.addWidget(widget, at, column)
        grid.setRowStretch(len(by_name), 1)
        self._scroll.setWidget(inner)
        self._scroll.setWidgetResizable(True)
        back = key_button("Back to the questions")
        back.clicked.connect(self.reject)
        how = label("Type a mark and Enter. Enter alone passes over someone who did not sit it.")
        page = QVBoxLayout(self)
        for widget in (how, self._scroll, self.message, back):
            page.addWidget(widget)
        self.setWindowTitle("Blind Robot: quiz marks")
        self.resize(460, 660)
        self._go_to(next((at for at, row in enumerate(self._rows) if not row.points), 0))

    def _go_to(self, at: int) -> None:
        if 0 <= at < len(self.fields):
            self.fields[at].setFocus()
            self.fields[at].selectAll()
            self._scroll.ensureWidgetVisible(self.fields[at])

    def _save(self) -> bool:
        """Save each field that was typed in. If one can't be, go to it and say why."""
        self.message.clear()
        for at, field in enumerate(self.fields):
            if field.isModified():
                try:
                    self._save_one(self._rows[at], field.text().strip())
                except (ValueError, OSError) as error:
                    self._go_to(at)
                    self.message.setText(f"Not saved for {self._names[at]}: {error} Esc drops it.")
                    return False
                field.setModified(False)
        return True

    def _save_one(self, row: Row, text: str) -> None:
        if text and read_number(text) is None:
            raise ValueError(f"{text!r} is not a number.")
        row.points = self._marker.give_quiz(row, read_number(text)).points

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        field = self.focusWidget()
        if not (event and isinstance(field, QLineEdit)):
            return
        at = self.fields.index(field)
        if event.key() == Qt.Key.Key_Escape:
            field.setText(self._rows[at].points)
            self.message.clear()
        elif event.key() in _STEPS and self._save():
            self._go_to(at + _STEPS[Qt.Key(event.key())])

    def reject(self) -> None:
        if self._save():
            super().reject()
