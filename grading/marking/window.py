"""The window of blindrobot mark: the students, one answer, and the rubric. What a click does."""

from __future__ import annotations

import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from PyQt6.QtCore import Qt, QTimer, QUrl
from PyQt6.QtGui import QCloseEvent, QDesktopServices, QKeyEvent
from PyQt6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QLabel,
    QLineEdit,
    QPushButton,
    QScrollBar,
    QSplitter,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from grading.marking.columns import Columns
from grading.marking.evidence import Exhibit
from grading.marking.guide import GUIDE_FILE
from grading.marking.keys import BANK_KEYS, Entry, latin, read_entry
from grading.marking.marker import REVIEW, Marker
from grading.marking.pane import Pane
from grading.marking.roster import Roster
from grading.marking.rubric_panel import ItemEditor, RubricPanel, key_button, label, row_of
from grading.marking.students import originals, without_name
from grading.marking.viewer import DocumentView
from grading.report import number
from grading.storage.marks import missed
from grading.storage.sheet import Row
from grading.storage.tables import read_number
from self_check.names import DOCUMENTS, PICTURES

Action = Callable[[], object]

_KEYS = (
    "Letters and digits wait for Enter. Arrows, C, Del and Ctrl+Z act at once. N is the next "
    "question, G the guide's file, and Page Down scrolls the evidence."
)
_UNMARK = "\N{ERASE TO THE LEFT}"
_SAFE_TO_OPEN = (*DOCUMENTS, *PICTURES, ".txt")
_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


def _open(path: Path) -> None:
    if not QDesktopServices.openUrl(QUrl.fromLocalFile(str(path.resolve()))):
        raise OSError(f"no program would open {path}")


class MarkingWindow(QWidget):
    """Whatever is on screen is saved before the window leaves it, or else it stays and says why."""

    def __init__(self, marker: Marker) -> None:
        super().__init__()
        self.marker, self._columns = marker, Columns(marker)
        self._keys, self._shifted = "", False  # what has been typed, and waits for Enter
        self._rewording = ""  # the comment that the comment box is changing, if any
        self._may_be_stray = False  # whether that box was opened by a C that could start a word
        self._has_marked = False  # the answer on show, without moving on
        self._last: dict[str, Entry] = {}  # by item: the latest mark that was not full
        self._documents_for: object = None  # what the viewer is showing
        self._copies = tempfile.TemporaryDirectory()  # of students' documents
        self.queues, self.names, self.progress = QComboBox(), QCheckBox("Show names"), QLabel()
        self.back = key_button("Back", "\N{LEFTWARDS ARROW}")
        self.next = key_button("Next", "\N{RIGHTWARDS ARROW}")
        self.undo, self.original = key_button("Undo", "Ctrl+Z"), key_button("Open original", "O")
        self.roster, self.rubric = Roster(marker, self._columns), RubricPanel()
        self.guide, self.answer, self.evidence = Pane(), Pane(size=2), Pane()
        self.pages, self.documents = QTabWidget(), DocumentView()
        self.message, self.comment, self.bank = (
            self.rubric.message,
            self.rubric.comment,
            self.rubric.bank,
        )
        self._idle = QTimer(self)
        self._idle.setSingleShot(True)
        self._idle.timeout.connect(self._preload)
        self._lay_out()
        self._connect()
        self.setWindowTitle(f"Blind Robot: marking {marker.folder.path.resolve().name}")
        self.resize(1340, 700)
        self._do(lambda: None)

    def _lay_out(self) -> None:
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        for widget in (self.queues, self.names, self.pages, self.pages.tabBar()):
            widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # type: ignore[union-attr]
        self.queues.addItems(self.marker.queues)
        self.queues.setMinimumContentsLength(20)
        self.pages.addTab(self.documents, "As they wrote it")
        self.pages.addTab(self.evidence, "Evidence")
        top = row_of(
            self.queues, self.progress, self.original, self.undo, self.back, self.next, self.names
        )
        top.setStretch(1, 1)
        self._work = _split(Qt.Orientation.Vertical, {self.answer: 250, self.pages: 350})
        right = _split(Qt.Orientation.Vertical, {self.rubric: 450, self.guide: 150})
        page = QVBoxLayout(self)
        page.addLayout(top)
        page.addWidget(
            _split(Qt.Orientation.Horizontal, {self.roster: 220, self._work: 660, right: 440}), 1
        )
        page.addWidget(label(_KEYS))

    def _connect(self) -> None:
        marker, rubric = self.marker, self.rubric
        actions: dict[QPushButton, Action] = {
            self.back: partial(self._go, -1),
            self.next: self._go_on,
            self.undo: marker.undo,
            self.original: self._open_originals,
            rubric.full: partial(self._give_typed, "F"),
            rubric.half: partial(self._give_typed, "H"),
            rubric.none: partial(self._give_typed, "0"),
            rubric.same: self._give_last,
            rubric.unmark: partial(marker.give, None),
            rubric.keep: marker.confirm,
            rubric.edit: self._edit_items,
        }
        for button, action in actions.items():
            button.clicked.connect(lambda _, action=action: self._after_saving(action))
        self.queues.activated.connect(lambda at: self.open_queue(marker.queues[at]))
        self.names.toggled.connect(lambda: self._after_saving(lambda: None))
        self.roster.chosen.connect(
            lambda to: self._after_saving(lambda: marker.move(to - marker.place))
        )
        self.bank.clicked.connect(lambda at: self._after_saving(partial(self._reuse, at.row())))
        rubric.ticked.connect(self._tick)

    def open_queue(self, queue: str) -> None:
        self._after_saving(partial(self.marker.open, queue))

    # Keys

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        if event is None or event.isAutoRepeat():  # a held key must not mark the whole class
            return
        key, held = event.key(), event.modifiers()
        letter = latin(event.text(), event.nativeScanCode(), event.nativeVirtualKey())
        if key == Qt.Key.Key_Escape:
            self._stop_typing()
            self._show()
        elif key in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            self._scroll(-1 if key == Qt.Key.Key_PageUp else 1)
        elif isinstance(self.focusWidget(), QLineEdit):
            if key in _ENTER:
                self._enter_in_a_field()
        elif held & Qt.KeyboardModifier.ControlModifier:
            if key == Qt.Key.Key_Z or letter in ("Z", "\x1a"):
                self._do(self.marker.undo)
        elif self.marker.tasks or letter == "N" or self._keys:
            if letter.isalpha():
                self._shifted = bool(held & Qt.KeyboardModifier.ShiftModifier)
            self._mark_by_key(key, letter)

    def _scroll(self, pages: int) -> None:
        shown = self.pages.currentWidget()
        for bar in shown.findChildren(QScrollBar) if shown else ():
            if bar.orientation() == Qt.Orientation.Vertical:
                bar.setValue(bar.value() + pages * bar.pageStep())

    def _mark_by_key(self, key: int, letter: str) -> None:
        at_once = {
            Qt.Key.Key_Left: self.back,
            Qt.Key.Key_Right: self.next,
            Qt.Key.Key_Up: self.rubric.full,
            Qt.Key.Key_Down: self.rubric.same,
        }
        if key in _ENTER:
            self._enter()
        elif key in at_once:
            at_once[Qt.Key(key)].click()
        elif key == Qt.Key.Key_Delete and not self._keys:
            self.rubric.unmark.click()
        elif letter == "C" and not self._keys:
            self._may_be_stray = True
            self.comment.setFocus()
        elif key == Qt.Key.Key_Backspace:
            self._type(self._keys[:-1] if self._keys else _UNMARK)
        elif letter and letter.isprintable():
            adds = self._has_marked and letter in self.marker.items  # to ticks just clicked
            clicked = self.rubric.ticks().replace(letter, "") if adds and not self._keys else ""
            self._type(clicked + self._keys.removeprefix(_UNMARK) + letter)

    def _type(self, keys: str) -> None:
        self._keys = keys
        self.message.setText(f"{keys[-30:]}   {self._meaning()[0]}" if keys else "")
        if self.marker.tasks:
            entry = read_entry(keys, self.marker) if keys else None
            self.rubric.show_items(
                self.marker.items, (entry and entry.ticks) or missed(self.marker.row)
            )

    def _meaning(self) -> tuple[str, Action | None]:
        """What Enter would do, in words and as an action."""
        marker, keys = self.marker, self._keys
        if not keys:
            is_due = marker.is_blank and not marker.row.points
            return "", partial(self._give_typed, "0") if is_due else lambda: None
        following = (marker.queues * 2)[marker.queues.index(marker.queue) + 1]
        if keys == "N":
            return "Enter goes to the next question.", partial(marker.open, following)
        if not marker.tasks:
            return "", None
        commands: dict[str, tuple[str, Action]] = {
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
            self._keys = ""
            self._show()
            self.message.setText("Not saved: that was no mark. To write a comment, press C first.")

    def _enter_in_a_field(self) -> None:
        is_points = self.focusWidget() is self.rubric.points
        if self.focusWidget() is self.roster.search:
            self.roster.choose_first()
        if not self._asks_about_comment():
            self._after_saving(self._go_on if is_points else lambda: None)

    def _asks_about_comment(self) -> bool:
        """Typing "correct" must not give the comment "orrect" unasked."""
        text, may_be_stray, self._may_be_stray = self.comment.text(), self._may_be_stray, False
        if not (may_be_stray and text[:1].islower()):
            return False
        self.setFocus()
        self.message.setText(
            f'Is "{text[:30]}" a comment? If so, press Enter or go on. Esc drops it.'
        )
        return True

    # Actions

    def _give(self, entry: Entry, stay: bool = False) -> None:
        marker = self.marker
        if entry.points is None:
            for text in entry.comments:
                marker.comment(text, toggle=True)
            return
        item, is_full = marker.item, entry.points == marker.out_of
        is_listed = self.roster.step(1) is not None
        marker.give(
            entry.points, entry.ticks, entry.from_ticks, say=entry.comments, stay=stay or is_listed
        )
        self._has_marked = stay
        if is_listed and not stay:
            self._go(1)
        if not is_full:
            self._last[item] = entry

    def _give_typed(self, keys: str) -> None:
        if entry := read_entry(keys, self.marker):
            self._give(entry)

    def _give_last(self) -> None:
        """Its ticks are weighed afresh, since an item may have been changed."""
        last = self._last[self.marker.item]
        if not (again := read_entry(last.ticks, self.marker)):
            raise ValueError("One of its items has been deleted.")
        self._give(replace(last, points=again.points) if last.from_ticks else last)

    def _tick(self, ticks: str) -> None:
        """Points that have been typed stand. Otherwise the ticks give them."""
        entry = read_entry(self._keys, self.marker) if self._keys else None
        if entry and not entry.from_ticks:
            self.rubric.points.setText(number(entry.points))
            self.rubric.points.setModified(True)
        is_typed = self.rubric.points.isModified() and self.rubric.points.text().strip()
        if is_typed:
            self._keys = ""
            self._after_saving(lambda: None)
        else:
            self._after_saving(partial(self._give_ticks, ticks))

    def _give_ticks(self, ticks: str) -> None:
        if ticks and (entry := read_entry(ticks, self.marker)):
            self._give(entry, stay=True)
        else:
            self.marker.give(None)

    def _go(self, step: int) -> None:
        """While the list is filtered, it is the list that is followed."""
        listed = self.roster.step(step)
        self.marker.move(step if listed is None else listed)

    def _go_on(self) -> None:
        """After a mark, pass over those that shared it."""
        if self._has_marked and self.roster.step(1) is None:
            self.marker.move()
        else:
            self._go(1)

    def _reuse(self, index: int) -> None:
        self.marker.comment(self.marker.bank[index], toggle=True)

    def _open_originals(self) -> None:
        if not (files := originals(self.marker.folder, self.marker.record)):
            raise ValueError("This student sent no document.")
        folder = Path(tempfile.mkdtemp(dir=self._copies.name))
        for place, (name, content) in enumerate(files.items(), 1):
            suffix = Path(name).suffix.lower()  # the rest of its name may be theirs
            if suffix not in _SAFE_TO_OPEN:
                suffix += ".txt"  # the system might run it
            copy = folder / f"document{place}{suffix}"
            copy.write_bytes(content)
            _open(copy)

    def _edit_items(self) -> None:
        editor = ItemEditor(self, self.marker.items)

        def save() -> None:
            try:
                self.marker.set_items(editor.items())
            except (ValueError, OSError) as error:
                editor.message.setText(f"Not saved: {error}")
            else:
                editor.accept()
                self._do(lambda: None)

        editor.saving.connect(save)
        editor.open()

    def _after_saving(self, action: Action) -> None:
        def both() -> None:
            self._save_typed_marks()
            action()

        if self._asks_about_comment():
            self._show_mark()  # which takes back any tick
        else:
            self._do(both)

    def _save_typed_marks(self) -> None:
        marker, rubric = self.marker, self.rubric
        if self._keys and marker.tasks:
            if entry := read_entry(self._keys, marker):
                self._give(entry, stay=True)
            elif self._keys[0] == "X" and (action := self._meaning()[1]):
                action()
            elif self._keys not in ("N", "O", "G"):
                raise ValueError(
                    f"{self._keys[-30:]} was not saved. Do that again to go on without it."
                )
        if rubric.experiments.isModified():
            marker.give_experiments(_number(rubric.experiments.text()))
        if rubric.points.isModified() and not rubric.points.text().strip():
            marker.give(None)
        elif rubric.points.isModified():
            self._give(Entry(_number(rubric.points.text()), rubric.ticks(), False, []), stay=True)

    def _stop_typing(self) -> None:
        self._rewording, self._keys, self._shifted, self._may_be_stray = "", "", False, False
        self.comment.clear()
        self.message.clear()
        self.setFocus()

    def _do(self, action: Action) -> bool:
        """Save any comment that has been typed, act, and show the result or the refusal."""
        before, is_done = (self.marker.queue, self.marker.place), True
        try:
            self._save_comment()
            action()
            self._stop_typing()
        except (ValueError, OSError) as error:
            self._keys, self._shifted, is_done = "", False, False
            self.message.setText(f"Not done: {error}")
        self._has_marked &= before == (self.marker.queue, self.marker.place)
        self._show()
        return is_done

    def _save_comment(self) -> None:
        if text := " ".join(self.comment.text().split()):
            if self._rewording:
                self.marker.reword(self._rewording, text)
            else:
                self.marker.comment(text)
            self._rewording = ""
            self.comment.clear()

    def closeEvent(self, event: QCloseEvent | None) -> None:
        is_saved = not self._asks_about_comment() and self._do(self._save_typed_marks)
        if event and not is_saved:  # the message says why. Esc gives up a comment
            event.ignore()
        else:
            self._do(self.marker.leave)
            self._idle.stop()
            self.documents.stop()

    # Showing

    def _show(self) -> None:
        marker, names = self.marker, self.names.isChecked()
        self._show_progress()
        self.roster.refresh(names)
        self.rubric.setEnabled(bool(marker.tasks))
        self.rubric.question.setText(self._columns.question())
        self.guide.fill(self._columns.guide())
        self.bank.clear()
        if marker.tasks:
            self.answer.fill(self._columns.answer(names))
            self.evidence.fill(self._columns.evidence(names))
            self.bank.addItems(self._columns.bank())
        else:
            self.answer.fill([Exhibit("Nothing needs review.")])
            self.evidence.clear()
        self._show_mark()
        self._show_documents(names)

    def _show_progress(self) -> None:
        marker = self.marker
        lefts = [*map(marker.left, marker.queues)]
        for index, queue in enumerate(marker.queues):
            name = "Lines to review" if queue == REVIEW else f"Question {queue[1:]}"
            self.queues.setItemText(index, f"{name}: {lefts[index]} left")
        self.queues.setCurrentIndex(marker.queues.index(marker.queue))
        overall = f"{sum(lefts)} left in all" if any(lefts) else self._columns.what_next()
        self.progress.setText(f"  {marker.place + 1} of {len(marker.tasks)}.  {overall}.")

    def _show_mark(self) -> None:
        marker, rubric = self.marker, self.rubric
        row = marker.row if marker.tasks else Row("", "")
        rubric.show_items(marker.items, missed(row))
        rubric.edit.setVisible(marker.queue != REVIEW)
        rubric.keep.setVisible(marker.marks.is_stale(row))
        rubric.points.setText(row.points)
        rubric.out_of.setText(f"of {marker.out_of:g}" if marker.tasks else "")
        last = self._last.get(row.item)
        rubric.same.setEnabled(last is not None)
        what = f": {last.ticks or f'{last.points:g}'}" if last else ""
        rubric.same.setText(f"The last lower mark again{what}  [\N{DOWNWARDS ARROW}]")
        is_beside = marker.shows_experiments and bool(marker.tasks)
        for widget in (rubric.experiments_label, rubric.experiments):
            widget.setVisible(is_beside)
        rubric.experiments.setText("")
        rubric.experiments.setPlaceholderText(marker.experiments if is_beside else "")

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
        self._work.setSizes([130, 470] if files else [250, 350])
        if files:
            hide = str if names else partial(without_name, record=marker.record)
            self.documents.show_files(
                files, None if marker.queue == REVIEW else int(marker.queue[1:]), hide
            )
        self._idle.start()

    def _preload(self) -> None:
        """The next answer that is left, once this one has been drawn."""
        marker = self.marker
        later = (task[0] for task in marker.tasks[marker.place + 1 :] if marker.is_left(*task))
        if record := next(later, None):
            with suppress(ValueError, OSError):  # it is reported if they get there
                self.documents.preload(originals(marker.folder, record))


def _split(direction: Qt.Orientation, sizes: dict[QWidget, int]) -> QSplitter:
    splitter = QSplitter(direction)
    for widget in sizes:
        splitter.addWidget(widget)
    splitter.setSizes(sizes.values())
    splitter.setChildrenCollapsible(False)
    return splitter


def _number(text: str) -> float:
    if (value := read_number(text)) is None:
        raise ValueError(f"{text!r} is not a number.")
    return value
