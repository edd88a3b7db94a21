"""The window of blindrobot mark: its widgets, and what each key and click does."""

from __future__ import annotations

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PyQt6.QtCore import Qt, QUrl
from PyQt6.QtGui import QCloseEvent, QDesktopServices, QKeyEvent
from PyQt6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QListWidget,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from grading.marking.columns import Columns
from grading.marking.evidence import Exhibit
from grading.marking.guide import GUIDE_FILE
from grading.marking.keys import BANK_KEYS, Entry, latin, read_entry
from grading.marking.marker import REVIEW, Marker
from grading.marking.pane import Pane
from grading.marking.students import originals
from grading.storage.tables import read_number
from maze_window.player import button

_KEYS = (
    "Then Enter: the keys of what was missed, F full marks, H half, or a number; a comment's "
    "letter gives it, and with Shift rewords it; O opens their document, G the guide; "
    "N is the next question.\n"
    "At once: C writes a comment, Left and Right go back and on, "
    "Delete unmarks, Ctrl+Z undoes, Page Down scrolls the right-hand column."
)
_UNMARK = "\N{ERASE TO THE LEFT}"


def _open(path: Path) -> None:
    if not QDesktopServices.openUrl(QUrl.fromLocalFile(str(path.resolve()))):
        raise OSError(f"no program would open {path}")


class MarkingWindow(QWidget):
    """Three columns: the guide, one answer with its mark, and the evidence."""

    def __init__(self, marker: Marker) -> None:
        super().__init__()
        self.marker = marker
        self._keys, self._shifted = "", False  # what has been typed, and waits for Enter
        self._columns = Columns(marker)
        self._copies = tempfile.TemporaryDirectory()  # of students' documents
        self._rewording = ""  # the comment that the comment box is changing, if any
        self.queues, self.names = QComboBox(), QCheckBox("Show names")
        self.progress, self.message = QLabel(), QLabel()
        self.guide, self.answer, self.evidence = Pane(), Pane(size=2), Pane()
        self.comment, self.bank = QLineEdit(), QListWidget()
        self._lay_out()
        self.queues.activated.connect(lambda at: self._do(lambda: marker.open(marker.queues[at])))
        self.names.toggled.connect(lambda: self._do(lambda: None))
        self.bank.clicked.connect(lambda index: self._do(lambda: self._reuse(index.row())))
        self.setWindowTitle(f"Blind Robot: marking {marker.folder.path.resolve().name}")
        self.resize(1240, 760)
        self._do(lambda: None)

    def _lay_out(self) -> None:
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        for widget in (self.queues, self.names, self.bank):
            widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.queues.addItems(self.marker.queues)
        self.queues.setMinimumContentsLength(24)
        self.comment.setPlaceholderText("C: a new comment, then Enter")
        self.bank.setWordWrap(True)
        self.message.setTextFormat(Qt.TextFormat.PlainText)
        self.message.setStyleSheet("font-weight: bold")
        top, middle = QHBoxLayout(), QVBoxLayout(centre := QWidget())
        top.addWidget(self.queues)
        top.addWidget(self.progress, 1)
        top.addWidget(button("Back", lambda: self._do(lambda: self.marker.move(-1))))
        top.addWidget(button("Next", lambda: self._do(lambda: self.marker.move(1))))
        top.addWidget(self.names)
        middle.setContentsMargins(0, 0, 0, 0)
        middle.addWidget(self.answer, 3)
        middle.addWidget(self.message)
        middle.addWidget(self.comment)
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
        key, held = event.key(), event.modifiers()
        letter = latin(event.text(), event.nativeScanCode(), event.nativeVirtualKey())
        if key == Qt.Key.Key_Escape:
            self._stop_typing()
        elif key in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            if bar := self.evidence.verticalScrollBar():
                pages = -1 if key == Qt.Key.Key_PageUp else 1
                bar.setValue(bar.value() + pages * bar.pageStep())
        elif self.focusWidget() is self.comment:
            if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
                self._do(lambda: None)
        elif held & Qt.KeyboardModifier.ControlModifier:
            if key == Qt.Key.Key_Z or letter in ("Z", "\x1a"):
                self._do(self.marker.undo)
        elif self.marker.tasks or letter == "N" or self._keys:
            if letter.isalpha():
                self._shifted = bool(held & Qt.KeyboardModifier.ShiftModifier)
            self._mark_by_key(key, letter)

    def _mark_by_key(self, key: int, letter: str) -> None:
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._enter()
        elif key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self._do(lambda: self.marker.move(-1 if key == Qt.Key.Key_Left else 1))
        elif key == Qt.Key.Key_Delete and not self._keys:
            self._do(lambda: self.marker.give(None))
        elif letter == "C" and not self._keys:
            self.comment.setFocus()
        elif key == Qt.Key.Key_Backspace:
            self._type(self._keys[:-1] if self._keys else _UNMARK)
        elif letter and letter.isprintable():
            self._type(self._keys.removeprefix(_UNMARK) + letter)

    def _type(self, keys: str) -> None:
        self._keys = keys
        self.message.setText(f"{keys[-30:]}   {self._meaning()[0]}" if keys else "")

    def _meaning(self) -> tuple[str, Callable[[], object] | None]:
        """What Enter would do, in words and as an action."""
        marker, keys = self.marker, self._keys
        if not keys:
            is_due = marker.is_blank and not marker.row.points
            return "", partial(marker.give, 0) if is_due else lambda: None
        following = (marker.queues * 2)[marker.queues.index(marker.queue) + 1]
        if keys == "N":
            return "Enter goes to the next question.", partial(marker.open, following)
        if not marker.tasks:
            return "", None
        commands: dict[str, tuple[str, Callable[[], object]]] = {
            _UNMARK: ("Enter takes the mark back.", partial(marker.give, None)),
            "=": ("Enter keeps the mark.", marker.confirm),
            "O": ("Enter opens their documents.", self._open_originals),
            "G": ("Enter opens the guide.", partial(_open, marker.folder.path / GUIDE_FILE)),
        }
        if keys in commands:
            return commands[keys]
        if keys[0] == "X" and marker.shows_experiments:
            if (points := read_number(keys[1:])) is None:
                return "Now type the points for experiments.", None
            return "Enter gives that for experiments.", partial(marker.give_experiments, points)
        if not (entry := read_entry(keys, marker)):
            return "is no mark. Esc clears it, and then C writes a comment.", None
        if entry.points is None:
            return f"Enter changes the comment: {' '.join(entry.comments)}", partial(
                self._give, entry
            )
        return f"Enter gives {entry.points:g} of {marker.out_of:g}.", partial(self._give, entry)

    def _enter(self) -> None:
        banked = dict(zip(BANK_KEYS, self.marker.bank)) if self.marker.tasks else {}
        if self._shifted and self._keys in banked:
            self._rewording, self._keys = banked[self._keys], ""
            self.comment.setText(self._rewording)
            self.comment.setFocus()
            self.message.setText("Rewording for all who got it. Enter saves, and Esc cancels.")
        elif action := self._meaning()[1]:
            self._do(action)
        else:
            self._stop_typing()
            self.message.setText("Not saved: that was no mark. To write a comment, press C first.")

    def _give(self, entry: Entry) -> None:
        if entry.points is not None:
            self.marker.give(entry.points, entry.ticks, entry.from_ticks, say=entry.comments)
        else:
            for text in entry.comments:
                self.marker.comment(text, toggle=True)

    def _reuse(self, index: int) -> None:
        self.marker.comment(self.marker.bank[index], toggle=True)

    def _open_originals(self) -> None:
        if not (files := originals(self.marker.folder, self.marker.record)):
            raise ValueError("This student sent no document.")
        folder = Path(tempfile.mkdtemp(dir=self._copies.name))
        for number, (name, content) in enumerate(files.items(), 1):
            copy = folder / f"document{number}{Path(name).suffix}"  # its own name may be theirs
            copy.write_bytes(content)
            _open(copy)

    def _stop_typing(self) -> None:
        self._rewording, self._keys, self._shifted = "", "", False
        self.comment.clear()
        self.message.clear()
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
            self._keys, self._shifted = "", False
            self.message.setText(f"Not done: {error}")
        self._show()

    def closeEvent(self, event: QCloseEvent | None) -> None:
        self._do(self.marker.leave)
        if event and self.comment.text().strip():  # it could not be saved. Esc gives it up
            event.ignore()

    def _show(self) -> None:
        marker = self.marker
        lefts = [*map(marker.left, marker.queues)]
        for index, queue in enumerate(marker.queues):
            name = "Lines to review" if queue == REVIEW else f"Question {queue[1:]}"
            self.queues.setItemText(index, f"{name}: {lefts[index]} left")
        self.queues.setCurrentIndex(marker.queues.index(marker.queue))
        left = sum(lefts)
        overall = f"{left} left in all" if left else "All marked. Next: python blindrobot.py finish"
        self.progress.setText(f"  {marker.place + 1} of {len(marker.tasks)}.  {overall}.")
        self.comment.setEnabled(bool(marker.tasks))
        self.bank.clear()
        self.guide.fill(self._columns.guide())
        if not marker.tasks:
            self.answer.fill([Exhibit("Nothing needs review.")])
            self.evidence.clear()
            return
        self.answer.fill(self._columns.answer(self.names.isChecked()))
        self.evidence.fill(self._columns.evidence(self.names.isChecked()))
        self.bank.addItems(self._columns.bank())
