"""The window of blindrobot mark. Students' words are only ever inserted as plain text."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable

from PyQt6.QtCore import Qt
from PyQt6.QtGui import (
    QFont,
    QFontDatabase,
    QImage,
    QKeyEvent,
    QPainter,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
)
from PyQt6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QListWidget,
    QSplitter,
    QTextEdit,
    QVBoxLayout,
    QWidget,
)

from grading.marking.evidence import Exhibit, exhibits
from grading.marking.guide import GUIDE, model_answers
from grading.marking.marker import REVIEW, Marker, comments
from grading.storage.tables import read_number
from maze_window.painter import Grid, Scene, paint_scene, theme_for
from maze_window.player import button
from self_check.reading.answers import QUESTIONS

_QUEUES = (*QUESTIONS, REVIEW)
_BANK_KEYS = "QWERTYUIOASDGJKLZXVBM"  # every letter that has no other use here
_KEYS = (
    "F full marks, H half, 0 to 9 that many, P any number: each saves and moves on. "
    "C writes a comment, its letter gives it again, and Shift with its letter rewords it for all. "
    "Left and Right go back and on, Delete unmarks, N is the next question. "
    "Page Down scrolls the right-hand column."
)
_WRAPPED = re.compile(r"(?<=.{60})\n *(?=[a-z]\w)")  # a line end in the middle of a sentence
_TO_REVIEW = "The grader could not tell. Read the student's files, and score the whole line."


class _Pane(QTextEdit):
    """A column of titles, text and drawn mazes."""

    def __init__(self, size: int = 0) -> None:
        super().__init__()
        self.setReadOnly(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the keys are for marking
        self.zoomIn(size)

    def fill(self, items: Iterable[Exhibit]) -> None:
        self.clear()
        cursor, gap = self.textCursor(), QTextBlockFormat()
        gap.setTopMargin(12)
        bold, code = QTextCharFormat(), QTextCharFormat()
        bold.setFontWeight(QFont.Weight.Bold)
        code.setFontFamilies(
            [QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()]
        )
        code.setFontStyleHint(QFont.StyleHint.Monospace)
        for item in items:
            if not cursor.atStart():
                cursor.insertBlock(gap)
            cursor.insertText(item.title, bold)
            cursor.insertBlock(QTextBlockFormat())
            text = item.text if item.is_code else _WRAPPED.sub(" ", item.text)
            cursor.insertText(text, code if item.is_code else QTextCharFormat())
            if item.maze:
                cursor.insertBlock()
                cursor.insertImage(self._drawing(Scene(item.maze, item.state)))
        self.moveCursor(QTextCursor.MoveOperation.Start)

    def _drawing(self, scene: Scene) -> QImage:
        grid = Grid(scene.maze, 340, min(50 + 26 * scene.maze.height, 240))
        image = QImage(grid.width, grid.height, QImage.Format.Format_ARGB32_Premultiplied)
        image.fill(Qt.GlobalColor.transparent)
        with QPainter(image) as painter:
            paint_scene(painter, grid, scene, theme_for(self.palette()), 1)
        return image


class MarkingWindow(QWidget):
    """Three columns: the guide, one answer with its mark, and the evidence."""

    def __init__(self, marker: Marker) -> None:
        super().__init__()
        self.marker, self._models = marker, model_answers()
        self._rewording = ""  # the comment that the comment box is changing, if any
        self.queues, self.names = QComboBox(), QCheckBox("Show names")
        self.progress, self.message = QLabel(), QLabel()
        self.guide, self.answer, self.evidence = _Pane(), _Pane(size=2), _Pane()
        self.points, self.comment, self.bank = QLineEdit(), QLineEdit(), QListWidget()
        self._lay_out()
        self.queues.activated.connect(lambda index: self._do(lambda: marker.open(_QUEUES[index])))
        self.names.toggled.connect(lambda: self._do(lambda: None))
        self.points.returnPressed.connect(lambda: self._do(self._give_typed))
        self.comment.returnPressed.connect(lambda: self._do(lambda: None))
        self.bank.clicked.connect(lambda index: self._do(lambda: self._reuse(index.row())))
        self.setWindowTitle(f"Blind Robot: marking {marker.folder.path.resolve().name}")
        self.resize(1240, 760)
        self._do(lambda: None)

    def _lay_out(self) -> None:
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        for widget in (self.queues, self.names, self.bank):
            widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.queues.addItems(_QUEUES)
        self.queues.setMinimumContentsLength(24)
        self.points.setPlaceholderText("P: points, then Enter")
        self.comment.setPlaceholderText("C: a new comment, then Enter")
        self.bank.setWordWrap(True)
        self.message.setTextFormat(Qt.TextFormat.PlainText)
        self.message.setStyleSheet("font-weight: bold")
        top, entry, middle = QHBoxLayout(), QHBoxLayout(), QVBoxLayout(centre := QWidget())
        top.addWidget(self.queues)
        top.addWidget(self.progress, 1)
        top.addWidget(button("Back", lambda: self._do(lambda: self.marker.move(-1))))
        top.addWidget(button("Next", lambda: self._do(lambda: self.marker.move(1))))
        top.addWidget(self.names)
        entry.addWidget(self.points, 2)
        entry.addWidget(self.comment, 5)
        middle.setContentsMargins(0, 0, 0, 0)
        middle.addWidget(self.answer, 3)
        middle.addWidget(self.message)
        middle.addLayout(entry)
        middle.addWidget(self.bank, 1)
        columns = QSplitter()
        for part in (self.guide, centre, self.evidence):
            columns.addWidget(part)
        columns.setSizes([300, 500, 420])
        page = QVBoxLayout(self)
        page.addLayout(top)
        page.addWidget(columns, 1)
        page.addWidget(keys := QLabel(_KEYS))
        for label in (keys, self.message):
            label.setWordWrap(True)

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        if event is None or event.isAutoRepeat():  # a held key must not mark the whole class
            return
        held = event.modifiers() & ~(
            Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.KeypadModifier
        )
        letter, marker = event.text().upper(), self.marker
        if event.key() == Qt.Key.Key_Escape:
            self._stop_typing()
        elif event.key() in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            if bar := self.evidence.verticalScrollBar():
                pages = -1 if event.key() == Qt.Key.Key_PageUp else 1
                bar.setValue(bar.value() + pages * bar.pageStep())
        elif held or self.focusWidget() in (self.points, self.comment):
            return
        elif letter == "N":
            self._do(lambda: marker.open((_QUEUES * 2)[_QUEUES.index(marker.queue) + 1]))
        elif marker.tasks:
            self._mark_by_key(event, letter)

    def _mark_by_key(self, event: QKeyEvent, letter: str) -> None:
        marker = self.marker
        points: dict[str, float] = {str(n): n for n in range(10)}
        points |= {"F": marker.out_of, "H": round(2 * marker.out_of) / 4}
        steps: dict[int, int] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Backspace: -1, Qt.Key.Key_Right: 1}
        banked = dict(zip(_BANK_KEYS, marker.bank))
        if letter in points or event.key() == Qt.Key.Key_Delete:
            self._do(lambda: marker.give(points.get(letter)))
        elif letter == "=":
            self._do(marker.confirm)
        elif event.key() in steps:
            self._do(lambda: marker.move(steps[event.key()]))
        elif letter in ("P", "C"):
            (self.points if letter == "P" else self.comment).setFocus()
        elif letter in banked and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._rewording = banked[letter]
            self.comment.setText(self._rewording)
            self.comment.setFocus()
            self.message.setText("Rewording for all who got it. Enter saves, and Esc cancels.")
        elif letter in banked:
            self._do(lambda: self._reuse(_BANK_KEYS.index(letter)))

    def _reuse(self, index: int) -> None:
        self.marker.comment(self.marker.bank[index], toggle=True)

    def _give_typed(self) -> None:
        if (points := read_number(self.points.text())) is None:
            raise ValueError("Type a number, such as 2.5.")
        self.marker.give(points)

    def _stop_typing(self) -> None:
        self._rewording = ""
        for box in (self.points, self.comment, self.message):
            box.clear()
        self.setFocus()

    def _do(self, action: Callable[[], object]) -> None:
        """Save any comment that has been typed, act, and show the result or the refusal."""
        try:
            if text := " ".join(self.comment.text().split()):
                if self._rewording:
                    self.marker.reword(self._rewording, text)
                else:
                    self.marker.comment(text)
                self._rewording = ""
                self.comment.clear()
            action()
            self._stop_typing()
        except (ValueError, OSError) as error:
            self.message.setText(f"Not saved: {error}")
        self._show()

    def closeEvent(self, event: object) -> None:
        self._do(lambda: None)

    def _show(self) -> None:
        marker = self.marker
        for index, queue in enumerate(_QUEUES):
            name = "Lines to review" if queue == REVIEW else f"Question {queue[1]}"
            self.queues.setItemText(index, f"{name}: {marker.left(queue)} left")
        self.queues.setCurrentIndex(_QUEUES.index(marker.queue))
        left = sum(map(marker.left, _QUEUES))
        overall = f"{left} left in all" if left else "All marked. Next: blindrobot finish"
        self.progress.setText(f"  {marker.place + 1} of {len(marker.tasks)}.  {overall}.")
        for widget in (self.points, self.comment):
            widget.setEnabled(bool(marker.tasks))
        self.bank.clear()
        self.guide.fill(self._guide())
        self.answer.fill(self._answer() if marker.tasks else [Exhibit("Nothing needs review.")])
        self.evidence.fill(
            exhibits(marker.record, marker.item, marker.text) if marker.tasks else []
        )
        for index, text in enumerate(marker.bank if marker.tasks else []):
            tick = "\N{CHECK MARK} " if text in comments(marker.row) else ""
            self.bank.addItem(f"{_BANK_KEYS[index : index + 1]}   {tick}{text}")

    def _guide(self) -> list[Exhibit]:
        if (queue := self.marker.queue) == REVIEW:
            return [Exhibit("Lines to review", _TO_REVIEW)]
        gist, *earns = GUIDE[queue]
        bullets = "\n".join(f"\N{BULLET} {each}" for each in earns)
        return [
            Exhibit(f"Question {queue[1]}", gist),
            Exhibit("What earns the points, about equally", bullets),
            Exhibit("Our answer", self._models[queue]),
        ]

    def _answer(self) -> list[Exhibit]:
        marker, row = self.marker, self.marker.row
        who = f"Student {marker.students.index(marker.record) + 1}"
        if self.names.isChecked():
            who = marker.record.key
        mark = f"unmarked, out of {marker.out_of:g}"
        if row.points:
            mark = f"{row.points} of {row.out_of or marker.out_of}"
        shown = [Exhibit(f"{who}, {marker.item}: {mark}", marker.text)]
        if marker.marks.is_stale(row):
            title = "This has changed since it was marked. Press = to keep the mark. It was:"
            shown.append(Exhibit(title, marker.marks.as_marked(row)))
        if row.comment:
            shown.append(Exhibit("Comments", row.comment))
        return shown
