"""The marking window's keyboard. Letters and digits wait for Enter, and say what it will do."""

from __future__ import annotations

from functools import partial

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QKeyEvent
from PyQt6.QtWidgets import (
    QLineEdit,
    QPushButton,
    QWidget,
)

from grading.marking.actions import Action, Actions
from grading.marking.keys import BANK_KEYS, latin, read_entry, read_experiments
from grading.marking.viewer import open_file
from grading.marking.work import WorkArea
from grading.storage.guide import GUIDE_FILE
from grading.storage.marks import missed

_UNMARK = "\N{ERASE TO THE LEFT}"
_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


class Keyboard:
    def __init__(
        self, window: QWidget, actions: Actions, work: WorkArea, back: QPushButton, on: QPushButton
    ) -> None:
        self._window, self._actions, self._work = window, actions, work
        self._back, self._next = back, on
        self.marker, self.roster, self.rubric = actions.marker, actions.roster, actions.rubric

    def press(self, event: QKeyEvent) -> None:
        if event.isAutoRepeat():  # a held key must not mark the whole class
            return
        key, held = event.key(), event.modifiers()
        letter = latin(event.text(), event.nativeScanCode(), event.nativeVirtualKey())
        if key == Qt.Key.Key_Escape:
            self._actions.stop_typing()
            self._actions.changed.emit()
        elif key in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            self._work.scroll_by_pages(-1 if key == Qt.Key.Key_PageUp else 1)
        elif isinstance(self._window.focusWidget(), QLineEdit):
            if key in _ENTER:
                self._enter_in_a_field()
        elif held & Qt.KeyboardModifier.ControlModifier:
            if key == Qt.Key.Key_Z or letter in ("Z", "\x1a"):
                self._actions.do(self.marker.undo)
        elif self.marker.tasks or letter == "N" or self._actions.keys:
            if letter.isalpha():
                self._actions.shifted = bool(held & Qt.KeyboardModifier.ShiftModifier)
            self._mark_by_key(key, letter)

    def _mark_by_key(self, key: int, letter: str) -> None:
        at_once = {
            Qt.Key.Key_Left: self._back,
            Qt.Key.Key_Right: self._next,
            Qt.Key.Key_Up: self.rubric.full,
            Qt.Key.Key_Down: self.rubric.same,
        }
        if key in _ENTER:
            self._enter()
        elif key in at_once:
            at_once[Qt.Key(key)].click()
        elif key == Qt.Key.Key_Delete and not self._actions.keys:
            self.rubric.unmark.click()
        elif letter == "C" and not self._actions.keys:
            self._actions.may_be_stray = True
            self.rubric.comment.setFocus()
        elif key == Qt.Key.Key_Backspace:
            self._type(self._actions.keys[:-1] if self._actions.keys else _UNMARK)
        elif letter and letter.isprintable():
            adds = self._actions.has_marked and letter in self.marker.items  # to ticks just clicked
            clicked = (
                self.rubric.ticks().replace(letter, "") if adds and not self._actions.keys else ""
            )
            self._type(clicked + self._actions.keys.removeprefix(_UNMARK) + letter)

    def _type(self, keys: str) -> None:
        self._actions.keys = keys
        self.rubric.message.setText(f"{keys[-30:]}   {self._meaning()[0]}" if keys else "")
        if self.marker.tasks:
            entry = read_entry(keys, self.marker) if keys else None
            ticks = (entry and entry.ticks) or missed(self.marker.row)
            self.rubric.show_items(self.marker.items, self.marker.costs, ticks)

    def _meaning(self) -> tuple[str, Action | None]:
        """What Enter would do, in words and as an action."""
        marker, keys = self.marker, self._actions.keys
        if not keys:
            is_due = marker.is_blank and not marker.row.points
            return "", partial(self._actions.give_typed, "0") if is_due else lambda: None
        following = (marker.queues * 2)[marker.queues.index(marker.queue) + 1]
        if keys == "N":
            return "Enter goes to the next question.", partial(self._actions.open, following)
        if not marker.tasks:
            return "", None
        commands: dict[str, tuple[str, Action]] = {
            _UNMARK: ("Enter takes the mark back.", partial(marker.give, None)),
            "=": ("Enter keeps the mark.", marker.confirm),
            "O": ("Enter opens their documents.", self._work.open_originals),
            "G": ("Enter opens the guide.", partial(open_file, marker.folder.path / GUIDE_FILE)),
        }
        if keys in commands:
            return commands[keys]
        if keys[0] == "X" and marker.shows_experiments:
            if (points := read_experiments(keys, marker)) is None:
                return "Now type the points for experiments.", None
            return "Enter gives that for experiments.", partial(marker.give_experiments, points)
        if not (entry := read_entry(keys, marker)):
            return "is no mark. Esc clears it, and then C writes a comment.", None
        if entry.points is None:
            return f"Enter changes the comment: {' '.join(entry.comments)}", partial(
                self._actions.give, entry
            )
        return f"Enter gives {entry.points:g} of {marker.out_of:g}.", partial(
            self._actions.give, entry
        )

    def _enter(self) -> None:
        banked = dict(zip(BANK_KEYS, self.marker.bank)) if self.marker.tasks else {}
        if self._actions.shifted and self._actions.keys in banked:
            self._actions.rewording, self._actions.keys = banked[self._actions.keys], ""
            self.rubric.comment.setText(self._actions.rewording)
            self.rubric.comment.setFocus()
            self.rubric.message.setText(
                "Rewording for all who got it. Enter saves, and Esc cancels."
            )
        elif action := self._meaning()[1]:
            self._actions.do(action)
        else:
            self._actions.keys = ""
            self._actions.changed.emit()
            self.rubric.message.setText(
                "Not saved: that was no mark. To write a comment, press C first."
            )

    def _enter_in_a_field(self) -> None:
        is_points = self._window.focusWidget() is self.rubric.points
        if self._window.focusWidget() is self.roster.search:
            self.roster.choose_first()
        if not self._actions.asks_about_comment():
            self._actions.after_saving(self._actions.go_on if is_points else lambda: None)
