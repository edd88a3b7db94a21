"""One person's place in a queue of things to mark. Every change goes straight to marks.csv."""

from __future__ import annotations

import getpass
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from operator import attrgetter
from pathlib import Path

from grading.marking.students import alike, like_with_like
from grading.report import number
from grading.storage.folder import Record, digest
from grading.storage.guide import Items, read_guide, write_items
from grading.storage.journal import states
from grading.storage.logs import Claim
from grading.storage.marks import FILES, fit_in_cell, missed, texts, worths
from grading.storage.opening import mention_changes, opened, require_results
from grading.storage.originals import with_copies
from grading.storage.sheet import Row, Sheet, editing
from grading.storage.teams import GROUP
from grading.tables import read_number
from self_check.definition.assignment import QUIZ
from self_check.reading.answers import split

REVIEW = "review"  # the queue of lines that the grader couldn't score
_CLAIM = 15 * 60  # seconds for which other markers are steered round the answer on show
_UNDONE = ("points", "ticks", "marked_by", "comment", "out_of", "attempt")
_state, _mark = attrgetter(*_UNDONE), attrgetter("points", "ticks")
_Cells = dict[tuple[str, str], tuple[str, ...]]  # by student and item


class Marker:
    """What the marking window shows and does, without the window."""

    def __init__(self, path: str | Path, name: str = "") -> None:
        require_results(path)
        self.path, self.name = Path(path), name or getpass.getuser()
        self._id = uuid.uuid4().hex
        self._history: list[tuple[str, tuple[Record, str], _Cells, _Cells]] = []
        self._read_folder()
        mention_changes(self.folder, print)
        for_everyone = [*self.asked.questions, *self.asked.by_hand]
        self.queues = [*(key for key in for_everyone if self.asked.worths[key]), REVIEW]
        self.open(next(filter(self.left, self.queues), self.queues[0]))

    def _read_folder(self) -> None:
        with opened(self.path, print) as marks:
            marks.given()  # refuse a sheet that finish would refuse
        self.marks, self.folder, self.asked = marks, marks.folder, marks.folder.asked
        self._reviewed = [*self.asked.automatic, "answers"]
        # Shuffled, so that a place in the queue doesn't give away a name.
        self.students = sorted(self.folder.records, key=lambda record: digest(record.key))

    def reload(self) -> None:
        """Take in all that has changed in the folder, and stay with the same answer."""
        on_show = (self.record.key, self.item) if self.tasks else None
        self._read_folder()
        self.open(self.queue)
        for place, (record, item) in enumerate(self.tasks):
            if (record.key, item) == on_show:
                self.move(place - self.place)

    def open(self, queue: str) -> None:
        """Go to the first thing left in a question's queue, or in the queue for review."""
        self.queue, self.tasks, self.place = queue, self._tasks(queue), -1
        if self.is_on_a_question:
            order = like_with_like([self.row_for(*task).text for task in self.tasks])
            self.tasks = [self.tasks[place] for place in order]
        self._banks: dict[str, list[str]] = {}
        self._alike = alike(self.folder, queue) if self.is_on_a_question else {}
        self.move()

    @property
    def is_on_a_question(self) -> bool:
        """Otherwise what is marked is their code."""
        return self.queue in self.asked.questions

    def title(self, queue: str) -> str:
        if queue in self.asked.questions:
            return f"Question {queue[1:]}"
        return "Lines to review" if queue == REVIEW else queue

    def _tasks(self, queue: str) -> list[tuple[Record, str]]:
        if queue != REVIEW:
            return [(each, queue) for each in self.students if self.marks.is_wanted(each, queue)]
        return [
            (each, line)
            for each in self.students
            for line in self._reviewed
            if self.marks.is_wanted(each, line) or self._is_stale(each, line)
        ]

    def _is_stale(self, record: Record, item: str) -> bool:
        row = self.marks.sheet.find(record.key, item)
        return row is not None and self.marks.is_stale(row)

    def row_for(self, record: Record, item: str) -> Row:
        return self.marks.sheet.find(record.key, item) or Row(record.key, item)

    def is_left(self, record: Record, item: str) -> bool:
        whole = self.marks.sheet.find(record.key, "answers")
        if item in self.asked.questions and whole and whole.points:
            return False
        row = self.row_for(record, item)
        return not row.points or self.marks.is_stale(row)

    def is_held_back(self, record: Record) -> bool:
        """Whether some line or changed answer of theirs waits for a person's agreement."""
        lines = (
            line for line in (GROUP, FILES, *self._reviewed) if self.marks.is_wanted(record, line)
        )
        is_waiting = any(self.is_left(record, line) for line in lines)
        return is_waiting or any(self._is_stale(record, item) for item in worths(self.asked))

    @property
    def items(self) -> Items:
        question = self.marks.guide.get(self.queue)
        return question.items if question else {}

    @property
    def costs(self) -> dict[str, float]:
        """What each tick takes off. A mark is rounded, so that depends on the other ticks."""
        if not (question := self.marks.guide.get(self.queue)):
            return {}
        worth, costs = self.asked.worths[self.queue], {}
        ticked = [key for key in question.items if self.tasks and key in missed(self.row)]
        for key in question.items:
            before = "".join(ticked[: ticked.index(key)] if key in ticked else ticked)
            costs[key] = question.points(before, worth) - question.points(before + key, worth)
        return costs

    def set_items(self, items: Items) -> None:
        """Add, reword or reweigh this question's items, for everyone who has them."""
        with self._editing() as sheet:
            for key in self.items.keys() - items.keys():
                if count := sum(
                    row.item == self.queue and key in missed(row) for row in sheet.rows
                ):
                    raise ValueError(f"{count} have item {key}. Untick it first, or give it 0%.")
            write_items(self.folder.path, self.queue, items)
        self.move(0)  # which reads the guide again

    def left(self, queue: str) -> int:
        """How many in a queue are unmarked, or have changed since they were marked."""
        return sum(self.is_left(*task) for task in self._tasks(queue))

    @property
    def record(self) -> Record:
        return self.tasks[self.place][0]

    @property
    def item(self) -> str:
        return self.tasks[self.place][1]

    @property
    def row(self) -> Row:
        return self.row_for(self.record, self.item)

    @property
    def out_of(self) -> float:
        return worths(self.asked)[self.item]

    @property
    def text(self) -> str:
        """The whole answer, or why the line needs review."""
        if self.item not in self.asked.automatic:
            return texts(self.record, self.asked)[self.item]
        line = self.folder.report(self.record).lines[self.item]
        return str(line) if line.failures or not line.review else line.review

    @property
    def group(self) -> list[Record]:
        """Who gets this mark: those with the same answer, unless they were marked differently."""
        same = self._alike.get(self.record.key, [])
        others = (each for each in same if each is not self.record)
        rows = ((each, self.row_for(each, self.item)) for each in others)
        mark = _mark(self.row)
        return [self.record] + [
            each
            for each, row in rows
            if (not row.points or _mark(row) == mark) and not self.marks.is_stale(row)
        ]

    @property
    def is_blank(self) -> bool:
        """Whether it is certain that nothing was written, here or in a document."""
        answers = split(self.record.report.answers, self.asked)
        return self.record.key in self._alike and answers.is_blank(self.item)

    def move(self, step: int | None = None) -> None:
        """Go forward or back. With no step, go to the next that is left and nobody else has."""
        with self._editing():
            claims = self._claims()
            taken = {(key, item) for key, item, _ in claims.values()}
            order = [*range(self.place + 1, len(self.tasks)), *range(self.place + 1)]
            left = (i for i in order if self.is_left(*self.tasks[i]))
            free = (i for i in left if self._claim(*self.tasks[i]) not in taken)
            place = next(free, self.place + 1) if step is None else self.place + step
            self.place = min(max(place, 0), len(self.tasks) - 1)
            if self.tasks:
                task = self.tasks[self.place]
                # With nothing left, the next mark that is typed may not be meant for this one.
                self._seen = None if step is None and not self.is_left(*task) else _mark(self.row)
                claims[self._id] = Claim(*self._claim(self.record, self.item), time.time())
            self.folder.logs.marking.write(claims)

    def _claim(self, record: Record, item: str) -> tuple[str, str]:
        return self._alike.get(record.key, [record])[0].key, item

    def _claims(self) -> dict[str, Claim]:
        """What the other markers are looking at, and since when."""
        claims = self.folder.logs.marking.read()
        claims.pop(self._id, None)
        return {who: each for who, each in claims.items() if time.time() - each.since < _CLAIM}

    def leave(self) -> None:
        """Let other markers have the answer on show."""
        with self._editing():
            self.folder.logs.marking.write(self._claims())

    @contextmanager
    def _editing(self) -> Iterator[Sheet]:
        """The sheet and the guide as they now are. What could not be saved is not shown."""
        guide = read_guide(self.folder.path, self.asked)
        try:
            with editing(self.folder.path, self.marks.sheet) as self.marks.sheet:
                if guide != self.marks.guide:
                    self.marks.guide = guide
                    self.marks.reweigh()
                yield self.marks.sheet
        except OSError:
            self.marks.sheet = Sheet(self.marks.sheet.path)
            raise

    @contextmanager
    def _changing(self) -> Iterator[Sheet]:
        """Edit the sheet, and remember how to undo that."""
        with self._editing() as sheet:
            before = {id(row): _state(row) for row in sheet.rows}
            yield sheet
        old, new = {}, {}
        for row in sheet.rows:
            if (was := before.get(id(row), ("",) * len(_UNDONE))) != _state(row):
                old[row.student, row.item], new[row.student, row.item] = was, _state(row)
        if new:
            self._note(old, new)
            self._history.append((self.queue, self.tasks[self.place], old, new))

    def _note(self, old: _Cells, new: _Cells) -> None:
        """A change that is made here is meant, even if it brings back an earlier mark."""
        self.marks.journal.note(states(_rows(old)), states(_rows(new)))

    def undo(self) -> None:
        """Take back this marker's last change, and go to where it was made."""
        if not self._history:
            raise ValueError("There is nothing to undo.")
        queue, task, old, new = self._history[-1]
        with self._editing() as sheet:
            if any(_state(sheet.row(*key)) != new[key] for key in new):
                self._history.pop()
                raise ValueError("That has been changed since, so it can't be undone.")
            for key, cells in old.items():
                vars(sheet.row(*key)).update(zip(_UNDONE, cells))
        self._history.pop()
        self._note(new, old)
        if queue != self.queue:
            self.open(queue)
        if task not in self.tasks:
            self.tasks.append(task)
        self.move(self.tasks.index(task) - self.place)

    def give(
        self,
        points: float | None,
        ticks: str = "",
        from_ticks: bool = False,
        *,
        say: Sequence[str] = (),
        stay: bool = False,
    ) -> None:
        """Give points and move on, or with None take a mark back. Raises ValueError to refuse."""
        self._check(points, self.item)
        with self._changing() as sheet:
            seen, self._seen = self._seen, _mark(row := self.row)
            if row.points and self._seen != seen:
                who = f" ({row.marked_by})" if row.marked_by else ""
                given = f"Someone else{who} has just given this" if seen else "This already has"
                raise ValueError(f"{given} {row.points}. Again overrules it.")
            for record in self.group:
                row = sheet.row(record.key, self.item)
                self._set(row, record, points)
                row.ticks = f"{ticks}={row.points}" if from_ticks else ticks
                if say:
                    row.comment = "\n".join(dict.fromkeys([*comments(row), *say]))
        self.move(0 if points is None or stay else None)

    def give_experiments(self, points: float) -> None:
        """Replace the automatic score for this student's mazes."""
        self._check(points, "experiments")
        with self._changing() as sheet:
            self._set(sheet.row(self.record.key, "experiments"), self.record, points)

    def give_quiz(self, shown: Row, points: float | None) -> Row:
        """Change a quiz mark, unless someone else just has. Returns the row as it now is."""
        if points is not None and not 0 <= points <= float(read_number(shown.out_of) or 0):
            raise ValueError(f"Points must be from 0 to {shown.out_of}.")
        with self._editing() as sheet:
            row = sheet.row(shown.student, QUIZ)
            if row.points != shown.points:
                shown.points = row.points
                given = row.points or "no mark"
                raise ValueError(f"Someone else has just given {given}. Again overrules it.")
            before = states([row])
            row.points, row.out_of = number(points), shown.out_of
            row.marked_by = self.name if row.points else ""
        self.marks.journal.note(before, states([row]))
        return row

    @property
    def shows_experiments(self) -> bool:
        return self.asked.evidence(self.queue) == "experiments"

    @property
    def experiments(self) -> str:
        row = self.row_for(self.record, "experiments")
        automatic = self.folder.report(self.record).lines["experiments"].points
        out_of = row.out_of if row.points else number(self.folder.points["experiments"])
        return f"{row.points or number(automatic) or 'unmarked'} of {out_of}"

    def _check(self, points: float | None, item: str) -> None:
        if points is not None and not 0 <= points <= (most := worths(self.asked)[item]):
            raise ValueError(f"Points must be from 0 to {most:g}.")

    def _set(self, row: Row, record: Record, points: float | None) -> None:
        row.points, row.out_of = number(points), number(worths(self.asked)[row.item])
        self._stamp(row, record)

    def _stamp(self, row: Row, record: Record) -> None:
        """A mark is for the attempt on show, even if a newer one has been graded meanwhile."""
        text = with_copies(texts(record, self.asked)[row.item], self.folder, record, record.attempt)
        row.text, row.attempt = fit_in_cell(text), str(record.attempt)
        row.marked_by = self.name if row.points else ""

    def confirm(self) -> None:
        """Keep a mark that was given for earlier work, and move on."""
        with self._changing():
            if not self.row.points:
                raise ValueError("There is no mark to keep.")
            self._stamp(self.row, self.record)
        self.move()

    @property
    def bank(self) -> list[str]:
        """Every comment made on this item. Each keeps its place, and so its key, as more come."""
        bank = self._banks.setdefault(self.item, [])
        rows = (row for row in self.marks.sheet.rows if row.comment and row.item == self.item)
        bank[:] = dict.fromkeys([*bank, *(line for row in rows for line in comments(row))])
        return bank

    def comment(self, text: str, toggle: bool = False) -> None:
        """Add a comment. With toggle, one that is there already is taken off."""
        with self._changing() as sheet:
            added = [] if toggle and text in comments(self.row) else [text]
            for record in self.group:
                row = sheet.row(record.key, self.item)
                row.comment = "\n".join([line for line in comments(row) if line != text] + added)

    def reword(self, old: str, new: str) -> None:
        """Change a comment for everyone who got it on this item."""
        bank = self.bank
        with self._changing() as sheet:
            for row in sheet.rows:
                if row.item == self.item and old in comments(row):
                    reworded = [new if each == old else each for each in comments(row)]
                    row.comment = "\n".join(dict.fromkeys(reworded))
        bank[bank.index(old)] = new


def _rows(cells: _Cells) -> Iterator[Row]:
    for (student, item), each in cells.items():
        row = Row(student, item)
        vars(row).update(zip(_UNDONE, each))
        yield row


def comments(row: Row) -> list[str]:
    """A row's comments, one to a line."""
    return [line.strip() for line in row.comment.splitlines() if line.strip()]
