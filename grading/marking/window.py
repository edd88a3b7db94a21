"""The window of blindrobot mark: the students, one answer, and the rubric."""

from __future__ import annotations

from functools import partial

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QCloseEvent, QKeyEvent
from PyQt6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QLabel,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from grading.marking.actions import Action, Actions
from grading.marking.columns import Columns
from grading.marking.keyboard import Keyboard
from grading.marking.marker import Marker
from grading.marking.pane import Pane
from grading.marking.roster import Roster
from grading.marking.rubric_panel import RubricPanel, key_button, label, row_of, split
from grading.marking.student.quiz_column import QuizColumn
from grading.marking.student.register import Register
from grading.marking.student.view import StudentView
from grading.marking.work import WorkArea
from grading.storage.marks import missed
from grading.storage.sheet import Row
from self_check.definition.assignment import QUIZ

_KEYS = (
    "Letters and digits wait for Enter. Arrows, C, Del and Ctrl+Z act at once. N is the next "
    "question, G the guide's file, and Page Down scrolls the evidence."
)


class MarkingWindow(QWidget):
    def __init__(self, marker: Marker) -> None:
        super().__init__()
        self.marker, self._columns = marker, Columns(marker)
        self.queues, self.names, self.progress = QComboBox(), QCheckBox("Show names"), QLabel()
        self.back = key_button("Back", "\N{LEFTWARDS ARROW}")
        self.next = key_button("Next", "\N{RIGHTWARDS ARROW}")
        self.undo = key_button("Undo", "Ctrl+Z")
        self.student, self.quiz = key_button("One student"), key_button("Quiz marks")
        self.roster, self.rubric = Roster(marker, self._columns), RubricPanel()
        self.guide, self.work = Pane(), WorkArea(marker, self._columns)
        self._actions = Actions(marker, self.roster, self.rubric)
        self._keyboard = Keyboard(self, self._actions, self.work, self.back, self.next)
        self._lay_out()
        self._connect()
        self.setWindowTitle(f"Blind Robot: marking {marker.folder.path.resolve().name}")
        self.resize(1340, 700)
        self._actions.do(lambda: None)

    def _lay_out(self) -> None:
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        for widget in (self.queues, self.names):
            widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.queues.addItems(self.marker.queues)
        self.queues.setMinimumContentsLength(20)
        top = row_of(
            self.queues,
            self.progress,
            self.work.original,  # first, so that its coming and going moves no other button
            self.student,
            self.quiz,
            self.undo,
            self.back,
            self.next,
            self.names,
        )
        top.setStretch(1, 1)
        right = split(Qt.Orientation.Vertical, {self.rubric: 450, self.guide: 150})
        page = QVBoxLayout(self)
        page.addLayout(top)
        middle = split(Qt.Orientation.Horizontal, {self.roster: 220, self.work: 780, right: 320})
        # The rubric keeps its width, or Half would slide under a mouse that is on Full marks.
        self.work.shows_document.connect(
            lambda is_shown: middle.setSizes([170, 830, 320] if is_shown else [220, 780, 320])
        )
        page.addWidget(middle, 1)
        page.addWidget(label(_KEYS))

    def _connect(self) -> None:
        marker, rubric = self.marker, self.rubric
        actions: dict[QPushButton, Action] = {
            self.back: partial(self._actions.go, -1),
            self.next: self._actions.go_on,
            self.undo: marker.undo,
            self.student: self._open_student,
            self.quiz: lambda: self._open(QuizColumn(self, marker)),
            self.work.original: self.work.open_originals,
            rubric.full: partial(self._actions.give_typed, "F"),
            rubric.half: partial(self._actions.give_typed, "H"),
            rubric.none: partial(self._actions.give_typed, "0"),
            rubric.same: self._actions.give_last,
            rubric.unmark: partial(marker.give, None),
            rubric.keep: marker.confirm,
            rubric.edit: self._actions.edit_items,
        }
        for button, action in actions.items():
            button.clicked.connect(lambda _, action=action: self._actions.after_saving(action))
        self.queues.activated.connect(lambda at: self.open_queue(marker.queues[at]))
        self.names.toggled.connect(lambda: self._actions.after_saving(lambda: None))
        self.roster.chosen.connect(
            lambda to: self._actions.after_saving(lambda: marker.move(to - marker.place))
        )
        self.roster.list.opened.connect(self.student.click)
        self.rubric.bank.clicked.connect(
            lambda at: self._actions.after_saving(partial(self._actions.reuse, at.row()))
        )
        rubric.ticked.connect(self._actions.tick)
        self._actions.changed.connect(self._show)
        self._actions.refused.connect(self._show_mark)
        self._actions.leaves_fields.connect(self.setFocus)

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        if event:
            self._keyboard.press(event)

    def open_queue(self, queue: str) -> None:
        self._actions.after_saving(partial(self._actions.open, queue))

    def _open_student(self) -> None:
        register = Register(self.marker.path, self.marker.name)
        view = StudentView(self, register)
        if self.marker.tasks:
            view.show_work(self.marker.record.key, self.marker.item)
        if not self.roster.has_matches:  # it may be someone who is in no queue
            view.search.setText(self.roster.search.text())
        self._open(view)

    def _open(self, dialog: QDialog) -> None:
        """It is modal, so that no key that is meant for it can mark the answer behind."""
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.finished.connect(lambda: self._actions.do(self._reload))
        dialog.setModal(True)
        dialog.show()

    def _reload(self) -> None:
        self.marker.reload()
        self._columns.reload()

    def closeEvent(self, event: QCloseEvent | None) -> None:
        is_saved = not self._actions.asks_about_comment() and self._actions.do(
            self._actions.save_typed_marks
        )
        if event and not is_saved:  # the message says why. Esc gives up a comment
            event.ignore()
        else:
            self._actions.do(self.marker.leave)
            self.work.stop()

    def _show(self) -> None:
        marker, names = self.marker, self.names.isChecked()
        self._show_progress()
        self.roster.refresh(names)
        self.quiz.setVisible(bool(marker.asked.points.get(QUIZ)))
        self.rubric.setEnabled(bool(marker.tasks))
        self.rubric.question.setText(self._columns.question())
        self.guide.fill(self._columns.guide())
        self.rubric.bank.clear()
        if marker.tasks:
            self.rubric.bank.addItems(self._columns.bank())
        self._show_mark()
        self.work.fill(names)

    def _show_progress(self) -> None:
        marker = self.marker
        lefts = [*map(marker.left, marker.queues)]
        for index, queue in enumerate(marker.queues):
            self.queues.setItemText(index, f"{marker.title(queue)}: {lefts[index]} left")
        self.queues.setCurrentIndex(marker.queues.index(marker.queue))
        overall = f"{sum(lefts)} left in all" if any(lefts) else self._columns.what_next()
        self.progress.setText(f"  {marker.place + 1} of {len(marker.tasks)}.  {overall}.")

    def _show_mark(self) -> None:
        marker, rubric = self.marker, self.rubric
        row = marker.row if marker.tasks else Row("", "")
        rubric.show_items(marker.items, marker.costs, missed(row))
        rubric.edit.setVisible(marker.is_on_a_question)
        rubric.keep.setVisible(marker.marks.is_stale(row))
        rubric.points.setText(row.points)
        rubric.out_of.setText(f"of {marker.out_of:g}" if marker.tasks else "")
        last = self._actions.last.get(row.item)
        rubric.same.setEnabled(last is not None)
        what = f": {last.ticks or f'{last.points:g}'}" if last else ""
        rubric.same.setText(f"The last lower mark again{what}  [\N{DOWNWARDS ARROW}]")
        is_beside = marker.shows_experiments and bool(marker.tasks)
        for widget in (rubric.experiments_label, rubric.experiments):
            widget.setVisible(is_beside)
        rubric.experiments.setText("")
        rubric.experiments.setPlaceholderText(marker.experiments if is_beside else "")
