"""Join one student's automatic and given marks into a final grade, and its feedback."""

from __future__ import annotations

import textwrap
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from grading.report import Report, number
from grading.storage.folder import Record
from grading.storage.logs import Owner
from grading.storage.marks import FILES, Mark, Marks, worths
from grading.storage.showing import BLANK, typed, unshown_files
from grading.storage.teams import GROUP, PERSONAL, Seat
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
    is_held: bool = False  # whether some doubt keeps the total back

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
        return self.report.lines[item].points if item in self.report.lines else None

    @cached_property
    def unmarked(self) -> list[str]:
        """What holds the total back: items with no mark, or with one for earlier work."""
        answers = self.asked.questions if self.marks["answers"].points is None else ("answers",)
        items = [*self.asked.automatic, *answers, *self.asked.by_hand, QUIZ]
        items = [item for item in items if self._out_of.get(item)]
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
        if self.unmarked or self.is_held:
            return None
        return round(self._earned - self.late_penalty, 2)

    def feedback(self) -> str:
        """What the student reads."""
        total = f"Total: {number(self.total) or 'not known yet'} / {self.possible:g}"
        parts = [
            f"{self.record.title}\n{total}",
            "\n".join([*self.report.notes, *self.report.doubts, self.record.gaps]).strip(),
        ]
        parts += [*map(self._line, self.asked.automatic), self._heading("answers")]
        answers = split(self.report.answers, self.asked)
        if names := unshown_files(answers.unsplit):
            parts.append(f"Handed in, but not copied here: {', '.join(names)}")
        if whole := typed(answers.unsplit):
            parts.append(f"Not under any one question:\n{_quoted(whole)}")
        for question in self.asked.questions:
            if not self._out_of[question]:
                parts.append(f"{question}: not counted")
            elif self.marks[question].points is not None or self.marks[question].comment:
                own = BLANK if answers.is_blank(question) else answers.by_question[question]
                parts.append(self._heading(question, _quoted(own)))
        parts += [self._heading(n) for n in (*self.asked.by_hand, QUIZ) if self.points.get(n)]
        for item, change in (("adjust", self.adjust), ("late_penalty", -self.late_penalty)):
            if change or self.marks[item].comment:
                parts.append(f"{item.replace('_', ' ')}: {change + 0:+g}{self._comment(item)}")
        return "\n\n".join(filter(None, parts))

    def _line(self, name: str) -> str:
        line = self.report.lines[name]
        if self.marks[name].points is None:
            return self._heading(name, line.details)
        details = "  Scored by a person."
        if line.failures and self.score(name) != line.out_of:
            found = replace(
                line, results=[], review=""
            ).details  # without costs, which no longer apply
            details += f" The automatic checks found:\n{found}"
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
    own = own_marks(seat.owner, marks, given)
    joined = defaultdict(Mark, given[seat.work.key], **own)
    if seat.group:
        shared = _shared_marks(seat.group, marks, given)
        joined["adjust"] = _sum_of([own["adjust"], shared["adjust"]])
        joined["late_penalty"] = _first([own["late_penalty"], shared["late_penalty"]])
    report, asked = marks.folder.report(seat.work), marks.folder.asked
    return Final(seat.person, report, joined, asked, late_percent, _is_disputed(seat, marks, given))


def own_marks(owner: Owner, marks: Marks, given: Given) -> dict[str, Mark]:
    """Those that go with a person or a group, whichever work counts."""
    found = {item: [given[key][item] for key in marks.roster.keys(owner)] for item in PERSONAL}
    for item in (QUIZ, "late_penalty"):
        if len({mark.points for mark in found[item]} - {None}) > 1:
            names = " and ".join(marks.roster.keys(owner))
            raise ValueError(f"marks.csv gives different points for {item} to {names}, who are one")
    return {item: (_sum_of if item == "adjust" else _first)(found[item]) for item in PERSONAL}


def _shared_marks(group: Owner, marks: Marks, given: Given) -> dict[str, Mark]:
    """An extension for any member is one for the hand-in."""
    shared = own_marks(group, marks, given)
    team = (own_marks(each.owner, marks, given) for each in marks.teams.of_group[group.id])
    excuses = [each["late_penalty"] for each in team if each["late_penalty"].points == 0]
    unexplained = [Mark(0, given=each.given) for each in excuses]  # its comment may be private
    return shared | {"late_penalty": _first([shared["late_penalty"], *unexplained])}


def for_whole_group(member: Final, work: Record, group: Owner, marks: Marks, given: Given) -> Final:
    """A member's grade without what is that member's own."""
    shared = _shared_marks(group, marks, given)
    record = replace(member.record, name=work.name, real_name=group.name)
    joined, asked = defaultdict(Mark, member.marks, **shared), member.asked.with_points({QUIZ: 0})
    percent = member.late_percent * member.possible / (sum(asked.points.values()) or 1)
    notes = [*member.report.notes, "This total leaves out any quiz or adjustment of your own."]
    return Final(record, replace(member.report, notes=notes), joined, asked, percent)


def _sum_of(marks: Sequence[Mark]) -> Mark:
    comment = "\n".join(mark.comment for mark in marks if mark.comment)
    points = sum(mark.points or 0 for mark in marks)
    return Mark(points, comment, given="".join(mark.given for mark in marks))


def _first(marks: Sequence[Mark]) -> Mark:
    return next((mark for mark in marks if mark.points is not None), marks[0])


def _is_disputed(seat: Seat, marks: Marks, given: Given) -> bool:
    if not (rivals := marks.teams.rivals(seat.work)):
        return False
    choices = [given[each.key][GROUP] for each in rivals]
    if any(choice.points is None or choice.changed for choice in choices):
        return True
    return len(marks.teams.chosen(seat.owner)) != 1


def _quoted(text: str) -> str:
    return textwrap.indent(text, "  > ", bool)
