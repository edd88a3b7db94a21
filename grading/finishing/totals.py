"""Join one student's automatic and given marks into a final grade, and its feedback."""

from __future__ import annotations

import textwrap
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from grading.report import AUTOMATIC, Report, number
from grading.storage.folder import Record
from grading.storage.marks import FILES, Mark, Marks, worths
from grading.storage.showing import BLANK
from grading.storage.teams import GROUP, Seat
from self_check.definition.assignment import QUIZ, Assignment
from self_check.reading.answers import split

Given = Mapping[str, Mapping[str, Mark]]  # by student and item


@dataclass
class Final:
    """One student's final grade. Its total is None until everything has been marked."""

    record: Record
    report: Report  # with the points now in force
    marks: Mapping[str, Mark]  # has a Mark for any item, empty if nobody gave one
    asked: Assignment  # with the points now in force
    late_percent: float
    is_disputed: bool = False  # whether a person has yet to choose among their group's hand-ins
    left_out: str = ""  # why a finished grade is not in the upload

    @property
    def points(self) -> dict[str, float]:
        """What each line is worth."""
        return self.asked.points

    @cached_property
    def _out_of(self) -> dict[str, float]:
        return worths(self.asked)

    def score(self, item: str) -> float | None:
        """The points for a rubric line or a question. A person's mark replaces any other."""
        if (given := self.marks[item].points) is not None:
            return round(given, 2)
        if not self._out_of[item]:
            return 0
        if item == "answers":
            if any(self.score(question) is None for question in self.asked.questions):
                return None
            return round(sum(self.marks[q].points or 0 for q in self.asked.questions), 2)
        return self.report.lines[item].points if item in AUTOMATIC else None

    @cached_property
    def unmarked(self) -> list[str]:
        """What holds the total back: items with no mark, or with one for earlier work."""
        answers = self.asked.questions if self.marks["answers"].points is None else ("answers",)
        items = [item for item in (*AUTOMATIC, *answers, QUIZ) if self._out_of.get(item)]
        held = [item for item in items if self.score(item) is None or self.marks[item].changed]
        if self.record.borrowed and (self.marks[FILES].points is None or self.marks[FILES].changed):
            held.append(FILES)
        return [GROUP, *held] if self.is_disputed else held

    @property
    def possible(self) -> float:
        return sum(self.points.values())

    @property
    def adjust(self) -> float:
        return self.marks["adjust"].points or 0

    @property
    def _earned(self) -> float:
        return max(sum(self.score(line) or 0 for line in self.points) + self.adjust, 0)

    @property
    def late_penalty(self) -> float:
        """A late_penalty row replaces it, as for someone who is excused."""
        penalty = self.marks["late_penalty"].points
        if penalty is None:
            penalty = self.possible * self.late_percent / 100 if self.record.current.is_late else 0
        return round(penalty if self.unmarked else min(penalty, self._earned), 2)

    @property
    def total(self) -> float | None:
        return None if self.unmarked else round(self._earned - self.late_penalty, 2)

    def feedback(self) -> str:
        """What the student reads."""
        total = f"Total: {number(self.total) or 'not known yet'} / {self.possible:g}"
        parts = [
            f"{self.record.title}\n{total}",
            "\n".join([*self.report.notes, *self.report.doubts, self.record.gaps]).strip(),
        ]
        parts += [*map(self._line, AUTOMATIC), self._heading("answers")]
        answers = split(self.report.answers, self.asked)
        if answers.unsplit:
            parts.append(f"Not under any one question:\n{_quoted(answers.unsplit)}")
        for question in self.asked.questions:
            if not self._out_of[question]:
                parts.append(f"{question}: not counted")
            elif self.marks[question].points is not None or self.marks[question].comment:
                own = BLANK if answers.is_blank(question) else answers.by_question[question]
                parts.append(self._heading(question, _quoted(own)))
        if self.points.get(QUIZ):
            parts.append(self._heading(QUIZ))
        for item, change in (("adjust", self.adjust), ("late_penalty", -self.late_penalty)):
            if change or self.marks[item].comment:
                parts.append(f"{item.replace('_', ' ')}: {change + 0:+g}{self._comment(item)}")
        return "\n\n".join(filter(None, parts))

    def _line(self, name: str) -> str:
        line = self.report.lines[name]
        if self.marks[name].points is None:
            return self._heading(name, line.details)
        details = "  Scored by a person."
        if line.failures:
            details += f" The automatic checks gave {number(line.points)}.\n{line.details}"
        return self._heading(name, details)

    def _heading(self, item: str, details: str = "") -> str:
        score = f"{number(self.score(item)) or 'not marked'} / {self._out_of[item]:g}"
        return f"{item}: {score}\n{details}".rstrip() + self._comment(item)

    def _comment(self, item: str) -> str:
        mark = self.marks[item]
        lines = [f"Missed: {words}" for words in mark.missed]
        if mark.expected:
            lines.append(f"Expected: {mark.expected}")
        lines += [f"Comment: {line}" for line in mark.comment.splitlines()]
        return "".join(f"\n  {line}" for line in lines)


def final_of(seat: Seat, marks: Marks, given: Given, late_percent: float) -> Final:
    """A member has the marks of their group's work, but their own quiz and adjustments."""
    joined = defaultdict(Mark, given[seat.work.key])
    if seat.group:
        whole = {
            marks.key_of(seat.group),
            *(r.key for r in marks.teams.under_the_name_of(seat.group)),
        }
        keys = [seat.person.key, *sorted(whole - {seat.person.key})]
        joined[QUIZ] = given[seat.person.key][QUIZ]
        joined["adjust"] = sum_of([given[key]["adjust"] for key in keys])
        joined["late_penalty"] = _penalty(keys, seat, marks, given)
    report, asked = marks.folder.report(seat.work), marks.folder.asked
    return Final(seat.person, report, joined, asked, late_percent, _is_disputed(seat, marks, given))


def sum_of(marks: Sequence[Mark]) -> Mark:
    comment = "\n".join(mark.comment for mark in marks if mark.comment)
    points = sum(mark.points or 0 for mark in marks)
    return Mark(points, comment, given="".join(mark.given for mark in marks))


def _penalty(keys: list[str], seat: Seat, marks: Marks, given: Given) -> Mark:
    """Their own, or else their group's. An extension for any member is one for the hand-in."""
    teammates = (each.person.key for each in marks.teams.seats if each.group == seat.group)
    excuses = (key for key in teammates if given[key]["late_penalty"].points == 0)
    found = (given[key]["late_penalty"] for key in (*keys, *excuses))
    return next((mark for mark in found if mark.points is not None), Mark())


def _is_disputed(seat: Seat, marks: Marks, given: Given) -> bool:
    if not (rivals := marks.teams.rivals(seat.work)):
        return False
    choices = [given[each.key][GROUP] for each in rivals]
    if any(choice.points is None or choice.changed for choice in choices):
        return True
    chosen = [each.key for each in marks.teams.chosen(seat.group)]
    return len(chosen) != 1 and seat.person.key not in chosen


def _quoted(text: str) -> str:
    return textwrap.indent(text, "  > ", bool)
