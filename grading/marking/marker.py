"""One person's place in a queue of things to mark. Every change goes straight to marks.csv."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from grading.report import AUTOMATIC, number
from grading.storage.folder import Record, digest
from grading.storage.marks import FILES, fit_in_cell, is_wanted, texts, worths
from grading.storage.opening import opened, require_results
from grading.storage.sheet import Row, Sheet, editing
from self_check.reading.answers import QUESTIONS

REVIEW = "review"  # the queue of lines that the grader couldn't score


class Marker:
    """What the marking window shows and does, without the window."""

    def __init__(self, path: str | Path) -> None:
        require_results(path)
        with opened(path, print) as self.marks:
            self.marks.given()  # refuse a sheet that finish would refuse
        self.folder, self._sheet = self.marks.folder, self.marks.sheet
        # Shuffled, so that a place in the queue doesn't give away a name.
        self.students = sorted(self.folder.records, key=lambda record: digest(record.key))
        self.open(next((name for name in (*QUESTIONS, REVIEW) if self.left(name)), "q1"))

    def open(self, queue: str) -> None:
        """Go to the first thing left in a question's queue, or in the queue for review."""
        self.queue, self.tasks, self.place = queue, self._tasks(queue), -1
        self._banks: dict[str, list[str]] = {}
        self._move_on()

    def _tasks(self, queue: str) -> list[tuple[Record, str]]:
        if queue != REVIEW:
            return [(record, queue) for record in self.students]
        return [
            (each, line)
            for each in self.students
            for line in (FILES, *AUTOMATIC, "answers")
            if is_wanted(each, line) or self.marks.is_stale(self._row(each, line))
        ]

    def _row(self, record: Record, item: str) -> Row:
        return self._sheet.find(record.key, item) or Row(record.key, item)

    def _is_left(self, record: Record, item: str) -> bool:
        row = self._row(record, item)
        covered = item in QUESTIONS and self._row(record, "answers").points
        return not covered and (not row.points or self.marks.is_stale(row))

    def left(self, queue: str) -> int:
        """How many in a queue are unmarked, or have changed since they were marked."""
        return sum(self._is_left(*task) for task in self._tasks(queue))

    @property
    def record(self) -> Record:
        return self.tasks[self.place][0]

    @property
    def item(self) -> str:
        return self.tasks[self.place][1]

    @property
    def row(self) -> Row:
        return self._row(self.record, self.item)

    @property
    def out_of(self) -> float:
        return worths(self.folder.points)[self.item]

    @property
    def text(self) -> str:
        """The whole answer, or why the line needs review."""
        if self.item not in AUTOMATIC:
            return texts(self.record)[self.item]
        line = self.folder.report(self.record).lines[self.item]
        return line.review or str(line)

    def move(self, step: int) -> None:
        """Go forward or back, and see what other markers have done meanwhile."""
        with editing(self.folder.path) as self._sheet:
            self.place = min(max(self.place + step, 0), len(self.tasks) - 1)

    def _move_on(self) -> None:
        """Go to the next that is left, round to the start if need be. If none is, just the next."""
        order = [*range(self.place + 1, len(self.tasks)), *range(self.place + 1)]
        following = min(self.place + 1, len(self.tasks) - 1)
        self.place = next((i for i in order if self._is_left(*self.tasks[i])), following)

    @contextmanager
    def _changing(self) -> Iterator[Sheet]:
        """The sheet, read afresh. What is shown changes only once it has been saved."""
        with editing(self.folder.path) as sheet:
            yield sheet
        self._sheet = sheet

    def give(self, points: float | None) -> None:
        """Give points and move on, or with None take a mark back. Raises ValueError to refuse."""
        if points is not None and not 0 <= points <= self.out_of:
            raise ValueError(f"Points must be from 0 to {self.out_of:g}.")
        shown = self.row.points
        with self._changing() as sheet:
            row = sheet.row(self.record.key, self.item)
            theirs = row.points if row.points != shown else ""
            if not theirs:
                row.points, row.out_of = number(points), number(self.out_of)
                self._stamp(row)
        if theirs:
            raise ValueError(
                f"Someone else has just given this {theirs}. Mark it again to overrule."
            )
        if points is not None:
            self._move_on()

    def _stamp(self, row: Row) -> None:
        """A mark is for the attempt on show, even if a newer one has been graded meanwhile."""
        row.text, row.attempt = fit_in_cell(self.text), str(self.record.attempt)

    def confirm(self) -> None:
        """Keep a mark that was given for earlier work, and move on."""
        with self._changing() as sheet:
            row = sheet.row(self.record.key, self.item)
            if not row.points:
                raise ValueError("There is no mark to keep.")
            self._stamp(row)
        self._move_on()

    @property
    def bank(self) -> list[str]:
        """Every comment made on this item. Each keeps its place, and so its key, as more come."""
        bank = self._banks.setdefault(self.item, [])
        rows = (row for row in self._sheet.rows if row.item == self.item)
        bank[:] = dict.fromkeys([*bank, *(line for row in rows for line in comments(row))])
        return bank

    def comment(self, text: str, toggle: bool = False) -> None:
        """Add a comment. With toggle, one that is there already is taken off."""
        with self._changing() as sheet:
            row = sheet.row(self.record.key, self.item)
            others = [line for line in comments(row) if line != text]
            row.comment = "\n".join(others if toggle and text in comments(row) else [*others, text])

    def reword(self, old: str, new: str) -> None:
        """Change a comment for everyone who got it on this item."""
        bank = self.bank
        with self._changing() as sheet:
            for row in sheet.rows:
                if row.item == self.item and old in comments(row):
                    reworded = [new if each == old else each for each in comments(row)]
                    row.comment = "\n".join(dict.fromkeys(reworded))
        bank[bank.index(old)] = new


def comments(row: Row) -> list[str]:
    """A row's comments, one to a line."""
    return [line.strip() for line in row.comment.splitlines() if line.strip()]
