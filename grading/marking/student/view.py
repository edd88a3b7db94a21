"""One student at a glance: every score, the total, what holds it back, and their work."""

from __future__ import annotations

from collections.abc import Callable

from PyQt6.QtCore import QSignalBlocker, Qt
from PyQt6.QtGui import QKeyEvent, QShowEvent
from PyQt6.QtWidgets import (
    QCheckBox,
    QDialog,
    QFrame,
    QInputDialog,
    QLineEdit,
    QPlainTextEdit,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from grading.marking.roster import AskingList
from grading.marking.rubric_panel import key_button, label, row_of, split
from grading.marking.student.dossier import Dossier
from grading.marking.student.files import Files
from grading.marking.student.form import Form, Typed
from grading.marking.student.register import Change, JustChanged, Register
from grading.marking.student.remedies import Figure, Remedy
from grading.storage.seating import unaccented


class StudentView(QDialog):
    """What is typed is saved before the view leaves that student, or else it stays and says why."""

    def __init__(self, parent: QWidget, register: Register) -> None:
        super().__init__(parent)
        self._register, self._typed = register, Typed()
        self._id, self._item = next(iter(register.dossiers)), ""
        self._listed: list[str] = []
        self.search, self.only_held, self.list = QLineEdit(), QCheckBox("Only held"), AskingList()
        self.heading, self.message = label(bold=True), label(bold=True)
        self.comment, self.files, self._scroll = QPlainTextEdit(), Files(), QScrollArea()
        self.save, self.back = key_button("Save"), key_button("Back to the questions")
        self._lay_out()
        self.search.textChanged.connect(self._show_list)
        self.search.returnPressed.connect(self._choose_first)
        self.only_held.toggled.connect(self._choose_first)
        self.list.asked.connect(lambda row: self._choose(self._listed[row]))
        self.comment.textChanged.connect(self._note_comment)
        self.save.clicked.connect(lambda: self._after_saving(lambda: None, is_asked_for=True))
        self.back.clicked.connect(self.reject)
        self._show()

    def _lay_out(self) -> None:
        self.setWindowTitle("Blind Robot: one student")
        self.search.setPlaceholderText("Search names and ids")
        self.search.setClearButtonEnabled(True)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.comment.setFixedHeight(3 * self.fontMetrics().lineSpacing())
        self.comment.setTabChangesFocus(True)
        self._scroll.setWidgetResizable(True)
        self._scroll.setFrameShape(QFrame.Shape.NoFrame)
        buttons = QWidget()
        buttons.setLayout(row_of(self.save, self.back))
        left = _column(self.search, self.only_held, self.list)
        middle = _column(self.heading, self._scroll, self.comment, self.message, buttons)
        columns = split(Qt.Orientation.Horizontal, {left: 210, middle: 420, self.files: 700})
        QVBoxLayout(self).addWidget(columns)
        self.resize(1340, 700)

    @property
    def dossier(self) -> Dossier:
        return self._register.dossiers[self._id]

    def show_work(self, key: str, item: str) -> None:
        """Go to someone who is graded on this hand-in."""
        for each in self._register.dossiers.values():
            if each.work and each.work.key == key:
                self._id, self._item = each.id, item
                return self._show()

    def _matches(self) -> list[str]:
        words = unaccented(self.search.text())[0].split()
        return [
            each.id
            for each in self._register.dossiers.values()
            if (each.standing.is_held or not self.only_held.isChecked())
            and all(word in each.known_as for word in words)
        ]

    def _choose_first(self) -> None:
        matches = self._matches()
        self._choose(matches[0] if matches and self._id not in matches else self._id)

    def _choose(self, id: str) -> None:
        def go() -> None:
            self._id = id

        self._after_saving(go)

    def _press(self, remedy: Remedy | Figure) -> None:
        if isinstance(remedy, Remedy):
            self._after_saving(lambda: self._change(remedy.change))
            return
        typed, is_given = QInputDialog.getText(self, remedy.words, remedy.question)
        if is_given:
            self._press(Remedy(remedy.words, lambda _: remedy.given(typed)))

    def _change(self, change: Change) -> None:
        self._register.change(self.dossier, change)
        self.message.setText("Saved.")

    def _after_saving(self, action: Callable[[], None], is_asked_for: bool = False) -> bool:
        self.message.clear()
        try:
            if (self._typed.adjustment or self._typed.reason) and not is_asked_for:
                raise ValueError("Press Add if that adjustment is finished.")
            if self._typed:
                self._change(self._typed.apply)
                self._typed = Typed()
            action()
        except (ValueError, OSError) as error:
            if isinstance(error, JustChanged):
                self._typed.points.clear()  # so that the other marks show, and stand
            drop = " Esc drops what you typed." if self._typed else ""
            self.message.setText(f"Not saved: {error}{drop}")
            self._show()
            return False
        self._show()
        return True

    def showEvent(self, event: QShowEvent | None) -> None:
        """Only now has the code its size, and so can be scrolled."""
        super().showEvent(event)
        self._show_item(self._item)

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        """Enter presses no button, and Esc first drops what has been typed."""
        if event and event.key() == Qt.Key.Key_Escape:
            if self._typed:
                self._typed = Typed()
                self._after_saving(lambda: None)
            else:
                self.reject()

    def reject(self) -> None:
        if self._after_saving(lambda: None):
            self.files.documents.stop()
            super().reject()

    def _show(self) -> None:
        if self._id not in self._register.dossiers:  # a later export has told us who they are
            self._id, self._typed = next(iter(self._register.dossiers)), Typed()
        dossier, items = self.dossier, [each.item for each in self.dossier.scores]
        if self._item not in items:
            self._item = next(iter(items), "")
        possible = sum(dossier.marks.folder.points.values())
        group = f", in {dossier.group.name}" if dossier.group else ""
        total = f"{dossier.total} of {possible:g}" if dossier.total else "not known yet"
        self.heading.setText(f"{dossier.name}{group}.  Total: {total}")
        self._show_list()
        self._show_form()
        self._show_item(self._item)

    def _show_list(self) -> None:
        dossiers, wanted = self._register.dossiers, {*self._matches(), self._id}
        self._listed = [id for id in dossiers if id in wanted]
        self.list.show_lines([_line(dossiers[id]) for id in self._listed])
        self.list.setCurrentRow(self._listed.index(self._id))

    def _show_form(self) -> None:
        was_typing = self._scroll.isAncestorOf(self.focusWidget())
        if old := self._scroll.takeWidget():  # one of its signals may still be running
            old.deleteLater()
        self.form = Form(self.dossier, self._typed, self._item)
        self.form.chosen.connect(self._show_item)
        self.form.entered.connect(self.save.click)
        self.form.pressed.connect(self._press)
        self._scroll.setWidget(self.form)
        if was_typing:
            self.form.resume(self._item)

    def _show_item(self, item: str) -> None:
        self._item = item
        saved = next((each.comment for each in self.dossier.scores if each.item == item), "")
        with QSignalBlocker(self.comment):
            self.comment.setPlainText(self._typed.comments.get(item, saved))
        self.comment.setPlaceholderText(f"A comment to the student on {item}")
        self.comment.setVisible(bool(item))
        self.files.show_item(self.dossier, item)

    def _note_comment(self) -> None:
        self._typed.comments[self._item] = self.comment.toPlainText()


def _line(dossier: Dossier) -> str:
    line = f"{dossier.name}:  {dossier.total}" if dossier.total else dossier.name
    return f"{line}  (held)" if dossier.standing.is_held else line


def _column(*widgets: QWidget) -> QWidget:
    made = QWidget()
    layout = QVBoxLayout(made)
    layout.setContentsMargins(0, 0, 4, 0)
    for widget in widgets:
        layout.addWidget(widget)
    return made
