"""What a click or a key does to the marks. Whatever has been typed is saved first."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PyQt6.QtCore import QObject, pyqtSignal

from grading.marking.keys import Entry, read_entry, read_experiments
from grading.marking.marker import Marker
from grading.marking.roster import Roster
from grading.marking.rubric_panel import ItemEditor, RubricPanel
from grading.report import number
from grading.tables import read_number

Action = Callable[[], object]


class Actions(QObject):
    """What is on screen is saved before the window leaves it, or else it stays and says why."""

    changed = pyqtSignal()  # everything must be shown again
    refused = pyqtSignal()  # only the mark must be
    leaves_fields = pyqtSignal()  # the keys are for marking again

    def __init__(self, marker: Marker, roster: Roster, rubric: RubricPanel) -> None:
        super().__init__()
        self.marker, self.roster, self.rubric = marker, roster, rubric
        self.keys, self.shifted = "", False  # what has been typed, and waits for Enter
        self.rewording = ""  # the comment that the comment box is changing, if any
        self.may_be_stray = False  # whether that box was opened by a C that could start a word
        self.has_marked = False  # the answer on show, without moving on
        self.last: dict[str, Entry] = {}  # by item: the latest mark that was not full

    def asks_about_comment(self) -> bool:
        """Typing "correct" must not give the comment "orrect" unasked."""
        text, may_be_stray, self.may_be_stray = self.rubric.comment.text(), self.may_be_stray, False
        if not (may_be_stray and text[:1].islower()):
            return False
        self.leaves_fields.emit()
        self.rubric.message.setText(
            f'Is "{text[:30]}" a comment? If so, press Enter or go on. Esc drops it.'
        )
        return True

    def give(self, entry: Entry, stay: bool = False) -> None:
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
        self.has_marked = stay
        if is_listed and not stay:
            self.go(1)
        if not is_full:
            self.last[item] = entry

    def give_typed(self, keys: str) -> None:
        if entry := read_entry(keys, self.marker):
            self.give(entry)

    def give_last(self) -> None:
        """Its ticks are weighed afresh, since an item may have been changed."""
        last = self.last[self.marker.item]
        if not (again := read_entry(last.ticks, self.marker)):
            raise ValueError("One of its items has been deleted.")
        self.give(replace(last, points=again.points) if last.from_ticks else last)

    def tick(self, ticks: str) -> None:
        """Points that have been typed stand. Otherwise the ticks give them."""
        entry = read_entry(self.keys, self.marker) if self.keys else None
        if entry and not entry.from_ticks:
            self.rubric.points.setText(number(entry.points))
            self.rubric.points.setModified(True)
        is_typed = self.rubric.points.isModified() and self.rubric.points.text().strip()
        if is_typed:
            self.keys = ""
            self.after_saving(lambda: None)
        else:
            self.after_saving(partial(self._give_ticks, ticks))

    def _give_ticks(self, ticks: str) -> None:
        if ticks and (entry := read_entry(ticks, self.marker)):
            self.give(entry, stay=True)
        else:
            self.marker.give(None)

    def go(self, step: int) -> None:
        """While the list is filtered, it is the list that is followed."""
        listed = self.roster.step(step)
        self.marker.move(step if listed is None else listed)

    def go_on(self) -> None:
        """After a mark, pass over those that shared it. After the last, go to the next queue."""
        marker, place = self.marker, self.marker.place
        if self.has_marked and self.roster.step(1) is None:
            marker.move()
        else:
            self.go(1)
        later = marker.queues[marker.queues.index(marker.queue) + 1 :]
        if marker.place == place and later:
            self.open(later[0])

    def open(self, queue: str) -> None:
        """A search or a filter still holds in the new queue."""
        self.marker.open(queue)
        self.marker.move(self.roster.first_match() - self.marker.place)

    def reuse(self, index: int) -> None:
        self.marker.comment(self.marker.bank[index], toggle=True)

    def edit_items(self) -> None:
        editor = ItemEditor(self.rubric, self.marker.items)

        def save() -> None:
            try:
                self.marker.set_items(editor.items())
            except (ValueError, OSError) as error:
                editor.message.setText(f"Not saved: {error}")
            else:
                editor.accept()
                self.do(lambda: None)

        editor.saving.connect(save)
        editor.open()

    def after_saving(self, action: Action) -> None:
        def both() -> None:
            self.save_typed_marks()
            action()

        if self.asks_about_comment():
            self.refused.emit()  # which takes back any tick
        else:
            self.do(both)

    def save_typed_marks(self) -> None:
        marker, rubric = self.marker, self.rubric
        if self.keys and marker.tasks:
            if entry := read_entry(self.keys, marker):
                self.give(entry, stay=True)
            elif (points := read_experiments(self.keys, marker)) is not None:
                marker.give_experiments(points)
            elif self.keys not in ("N", "O", "G"):
                raise ValueError(
                    f"{self.keys[-30:]} was not saved. Do that again to go on without it."
                )
        if rubric.experiments.isModified():
            marker.give_experiments(_number(rubric.experiments.text()))
        if rubric.points.isModified() and not rubric.points.text().strip():
            marker.give(None)
        elif rubric.points.isModified():
            self.give(Entry(_number(rubric.points.text()), rubric.ticks(), False, []), stay=True)

    def stop_typing(self) -> None:
        self.rewording, self.keys, self.shifted, self.may_be_stray = "", "", False, False
        self.rubric.comment.clear()
        self.rubric.message.clear()
        self.leaves_fields.emit()

    def do(self, action: Action) -> bool:
        """Save any comment that has been typed, act, and show the result or the refusal."""
        before, is_done = (self.marker.queue, self.marker.place), True
        try:
            self._save_comment()
            action()
            self.stop_typing()
        except (ValueError, OSError) as error:
            self.keys, self.shifted, is_done = "", False, False
            self.rubric.message.setText(f"Not done: {error}")
        self.has_marked &= before == (self.marker.queue, self.marker.place)
        self.changed.emit()
        return is_done

    def _save_comment(self) -> None:
        if text := " ".join(self.rubric.comment.text().split()):
            if self.rewording:
                self.marker.reword(self.rewording, text)
            else:
                self.marker.comment(text)
            self.rewording = ""
            self.rubric.comment.clear()


def _number(text: str) -> float:
    if (value := read_number(text)) is None:
        raise ValueError(f"{text!r} is not a number.")
    return value
