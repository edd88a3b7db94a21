"""All that bears on one student's grade, and the changes that a person can make to it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from grading.finishing.holds import Standing
from grading.report import number
from grading.storage.folder import Record
from grading.storage.marks import Marks, worths
from grading.storage.seating import unaccented
from grading.storage.sheet import Row
from grading.storage.teams import PERSONAL
from grading.tables import read_number
from self_check.definition.assignment import QUIZ

LATE = "late_penalty"


class Score(NamedTuple):
    item: str
    given: str  # by a person
    otherwise: str  # what counts if a person gives nothing
    out_of: float
    remark: str
    comment: str


class Version(NamedTuple):
    """One attempt at one hand-in."""

    title: str
    work: Record
    attempt: int


@dataclass
class Dossier:
    marks: Marks
    standing: Standing
    work: Record | None
    marker: str  # who is looking at it
    has_export: bool  # whether the gradebook's own grades are known

    def __post_init__(self) -> None:
        self.id, self.name = self.standing.owner.id, self.standing.record.shown_name
        self.group = self.marks.roster.by_id.get(self.standing.owner.group)

    @property
    def known_as(self) -> str:
        """What a search looks in."""
        names = [
            self.name,
            self.standing.record.key,
            self.id,
            self.group.name if self.group else "",
        ]
        return unaccented(" ".join(names))[0]

    @property
    def total(self) -> str:
        """A held grade has one too, since that is what a person is asked to release."""
        final = self.standing.final
        if final and not final.unmarked:
            return number(replace(final, is_held=False).total)
        return number(self.standing.total)

    @property
    def facts(self) -> object:
        """What a person goes by. If this has changed since they looked, they must look again."""
        record, rows = self.standing.record, self.adjustments
        adjusted = [(row.points, row.comment) for row in rows]
        return record.attempt, record.current.files, self.standing.holds, self.scores, adjusted

    @property
    def scores(self) -> list[Score]:
        asked, items = self.marks.folder.asked, []
        if self.work:
            marked = [*asked.automatic, *asked.questions, *asked.by_hand]
            items += [item for item in marked if asked.worths[item]]
            items += ["answers"] if self._row("answers").points else []
        items += [QUIZ] if asked.points.get(QUIZ) else []
        items += [LATE] if self.work else []
        return [*map(self._score, items)]

    def _score(self, item: str) -> Score:
        row, final, otherwise = self._row(item), self.standing.final, ""
        # A quiz is marked on its key's scale, and other marks are shown on today's.
        given = row.points if item == QUIZ else number(self.marks.points(row))
        remark = f"by {row.marked_by or 'a person'}" if given else "unmarked"
        if final and item in final.report.lines:
            otherwise = number(final.report.lines[item].points)
            if otherwise:
                remark = f"{remark}, in place of {otherwise}" if given else "automatic"
        elif final and item == LATE and not given:
            otherwise = number(final.late_penalty)
            remark = "late" if final.record.current.is_late else ""
        if self.marks.is_stale(row):
            remark += ", for earlier work"
        return Score(item, given, otherwise, self._out_of(item), remark, row.comment)

    def _out_of(self, item: str) -> float:
        folder = self.marks.folder
        if item == LATE:
            return sum(folder.points.values())
        if item == QUIZ:
            in_force = self.marks.quiz_out_of or folder.points[QUIZ]
            return read_number(self._row(QUIZ).out_of) or in_force
        return worths(folder.asked)[item]

    def _keys(self, item: str) -> list[str]:
        if self.work and item not in PERSONAL:
            return [self.work.key]
        return self.marks.roster.keys(self.standing.owner)

    def _row(self, item: str) -> Row:
        """The one with the mark, if there is one."""
        rows = filter(None, (self.marks.sheet.find(key, item) for key in self._keys(item)))
        return max(rows, key=lambda row: bool(row.points), default=Row("", item))

    def _rows_to_change(self, item: str) -> list[Row]:
        """A spreadsheet may hold the same mark twice, and then both must change."""
        keys, sheet = self._keys(item), self.marks.sheet
        typed = [r for r in sheet.rows if r.item == item and r.student in keys and r.is_typed]
        return typed or [sheet.row(self._row(item).student or keys[0], item)]

    def give(self, item: str, typed: str) -> None:
        """Nothing takes a mark back, and so brings back the automatic score."""
        points, out_of = read_number(typed), self._out_of(item)
        if typed.strip() and (points is None or not 0 <= points <= out_of):
            raise ValueError(f"{item} must be a number from 0 to {out_of:g}.")
        for row in self._rows_to_change(item):
            self.stamp(row, points)
            row.out_of = "" if item == LATE else number(out_of)

    def stamp(self, row: Row, points: float | None) -> None:
        """The empty attempt is filled in with the one that counts now."""
        if points != read_number(row.points):
            row.ticks = ""  # they gave the earlier mark, and no longer explain this one
        row.points, row.attempt = number(points), ""
        row.marked_by = self.marker if row.points else ""

    def keep(self, item: str) -> None:
        """Let a mark stand, though it was given for earlier work."""
        for row in self._rows_to_change(item):
            row.attempt = ""

    def comment(self, item: str, text: str) -> None:
        for row in self._rows_to_change(item):
            row.comment = text.strip()

    @property
    def adjustments(self) -> list[Row]:
        """Their own, and their group's."""
        keys = {*self._keys("adjust"), *(self.marks.roster.keys(self.group) if self.group else ())}
        rows = (row for row in self.marks.sheet.rows if row.item == "adjust")
        return [row for row in rows if row.student in keys and row.is_typed]

    def is_their_own(self, row: Row) -> bool:
        return row.student in self._keys(row.item)

    def adjust(self, typed: str, reason: str, for_the_group: bool) -> None:
        points, most = read_number(typed), self._out_of(LATE)
        if points is None or abs(points) > most:
            raise ValueError(f"An adjustment must be a number from -{most:g} to {most:g}.")
        if not reason.strip():
            raise ValueError("An adjustment needs its reason, which the student will read.")
        owner = self.group if self.group and for_the_group else self.standing.owner
        row = Row(self.marks.roster.key(owner), "adjust", comment=reason.strip())
        self.stamp(row, points)
        self.marks.sheet.rows.append(row)

    def remove_adjustment(self, place: int) -> None:
        removed = self.adjustments[place]
        self.marks.sheet.keep(lambda row: row is not removed)

    def versions(self) -> Iterator[Version]:
        """Every attempt, also at any other hand-in of their group. The one that counts is first."""
        if not self.work:
            return
        others = [each for each in self.marks.teams.rivals(self.work) if each is not self.work]
        for work in (self.work, *others):
            numbers = [work.attempt, *range(len(work.attempts), 0, -1)]
            for attempt in dict.fromkeys(numbers):
                whose = f"{work.shown_name}: " if others else ""
                yield Version(whose + _title(work, attempt), work, attempt)


def _title(work: Record, attempt: int) -> str:
    sent, words = work.attempts[attempt - 1], [f"Attempt {attempt} of {len(work.attempts)}"]
    if sent.is_late:
        words.append("late")
    if sent.by_instructor:
        words.append("mended by an instructor")
    if attempt == work.attempt:
        words.append("the one that was graded")
    return ", ".join(words)
