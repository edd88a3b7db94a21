"""The result of grading one submission, and the feedback that a student reads."""

from __future__ import annotations

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import repeat
from typing import Any

from self_check.definition.assignment import QUIZ, Assignment
from self_check.definition.manifest import assignment
from self_check.failures import NOTHING_HAPPENED, STOPPED_FIRST, Result, draw_failure, itemised


def number(points: float | None) -> str:
    """Points as people write them, or nothing if they aren't known."""
    return "" if points is None else f"{round(points, 2) + 0:g}"


def checked_points(points: Mapping[str, float], asked: Assignment) -> dict[str, float]:
    """Other points for some rubric lines or questions, or a ValueError."""
    for item, worth in points.items():
        items = dict.fromkeys([*asked.worths, QUIZ])
        if item not in items or not 0 <= worth <= 10_000:
            raise ValueError(f"--points takes one of {', '.join(items)}, with 0 to 10,000")
    return dict(points)


@dataclass
class Line:
    """The result of one rubric line. A failure is (requirement, the case drawn, hint)."""

    name: str
    share: float | None  # of the line's points; None when the grader can't tell
    failures: list[tuple[str, str, str]] = field(default_factory=list)
    note: str = ""
    review: str = ""  # why the grader can't tell
    results: list[Result] = field(default_factory=list)
    worth: float | None = None  # in place of assignment.ini's figure
    does_not_load: bool = False  # whether that is why it needs review

    @classmethod
    def scored(cls, name: str, results: list[Result], note: str = "") -> Line:
        share = sum(r.weight * r.credit for r in results) / sum(r.weight for r in results)
        failures = [(r.requirement, r.case, r.hint) for r in results if r.credit < 1]
        return cls(name, share, failures, note, results=results)

    @classmethod
    def for_review(cls, name: str, why: str) -> Line:
        return cls(name, None, review=why)

    @property
    def out_of(self) -> float:
        return assignment().points[self.name] if self.worth is None else self.worth

    @property
    def points(self) -> float | None:
        if self.share is None:
            return None
        if not self.results:
            return round(self.share * self.out_of, 2)
        return round(sum(earned for _, earned, _ in itemised(self.results, self.out_of)), 2)

    @property
    def heading(self) -> str:
        return f"{self.name}: {number(self.points) or 'not scored'} / {self.out_of:g}"

    @property
    def details(self) -> str:
        """Every point that was lost, with its reason."""
        parts, seen = [], set()
        costs = []
        if self.results:
            costs = [
                f" (-{most - got:g})"
                for r, got, most in itemised(self.results, self.out_of)
                if r.credit < 1
            ]
        for (requirement, case, hint), cost in zip(self.failures, costs or repeat("")):
            same = (case, hint) in seen and case != STOPPED_FIRST
            seen.add((case, hint))
            shown = ("For the same reason as above.", "") if same else (case, hint)
            parts.append(draw_failure(requirement + cost, *shown))
        if self.review:
            parts.append(f"A person will review this: {self.review}")
        if self.note:
            parts.append(f"Note, at no cost: {self.note}")
        return textwrap.indent("\n".join(parts), "  ")

    def __str__(self) -> str:
        return f"{self.heading}\n{self.details}".rstrip()


@dataclass
class Report:
    """All that the grader found in one submission."""

    lines: dict[str, Line]  # every line but answers, which needs a person
    answers: str  # as they were typed. A document or a picture is only named
    feedback: str
    notes: list[str] = field(default_factory=list)  # on which files were graded
    doubts: list[str] = field(default_factory=list)  # worth a look, though the scores stand
    printed: str = ""  # by the student's script
    mazes: dict[str, str] = field(default_factory=dict)  # their own, that it searched, by name
    settled: bool = True  # False if another run, or another machine, might be able to tell more
    answers_worth: float | None = None
    by_hand: dict[str, float] = field(default_factory=dict)  # what such lines are worth
    protection: str = ""  # what the code ran under: bubblewrap, or only the guard
    document_text: str = ""  # drawn from PDFs and Word files. It may be garbled, so is never shown

    @classmethod
    def from_dict(cls, fields: dict[str, Any]) -> Report:
        """The reverse of dataclasses.asdict, after a trip through JSON."""
        lines = {name: Line(**line) for name, line in fields["lines"].items()}
        for line in lines.values():
            line.failures = [(requirement, case, hint) for requirement, case, hint in line.failures]
            line.results = [Result(**each) for each in fields["lines"][line.name]["results"]]
        return cls(**{**fields, "lines": lines})

    def worth(self, points: Mapping[str, float]) -> Report:
        """The same results, with other points for the lines."""
        lines = {name: replace(line, worth=points[name]) for name, line in self.lines.items()}
        others = {n: p for n, p in points.items() if p and n not in (*lines, "answers", QUIZ)}
        return replace(self, lines=lines, answers_worth=points["answers"], by_hand=others)

    @property
    def total(self) -> float | None:
        """None while any line waits for review."""
        scores = [line.points for line in self.lines.values()]
        return None if None in scores else round(sum(filter(None, scores)), 2)

    @property
    def possible(self) -> float:
        return sum(line.out_of for line in self.lines.values())

    @property
    def review(self) -> str:
        """Everything that a person should look at, in one line. Empty if there is nothing."""
        reasons: dict[str, list[str]] = {}
        for line in self.lines.values():
            if line.review:
                reasons.setdefault(line.review, []).append(line.name)
        parts = [f"{', '.join(names)}: {why}" for why, names in reasons.items()]
        return " ".join(" ".join([*parts, *self.doubts]).split())

    @property
    def searchable(self) -> str:
        """The answers and the documents' text, for finding and comparing but not for showing."""
        return f"{self.answers}\n\n{self.document_text}"

    @property
    def for_reading(self) -> str:
        most = assignment().points["answers"] if self.answers_worth is None else self.answers_worth
        by_hand = (
            f"{n}: not scored; a person awards up to {p:g} more\n" for n, p in self.by_hand.items()
        )
        return (
            "Total without the answers: "
            f"{number(self.total) or 'not known'} / {self.possible:g}\n\n"
            f"{''.join(by_hand)}"
            f"answers: not scored; a person awards up to {most:g} more\n"
            f"{self.answers or '(blank: no answers found)'}\n\n"
            f"Opening comments, with the feedback:\n{self.feedback or '(blank: none found)'}\n"
        )

    def __str__(self) -> str:
        files = "\n".join([*self.notes, *self.doubts])
        return "\n\n".join(filter(None, [files, *map(str, self.lines.values()), self.for_reading]))


@dataclass
class Mistake:
    """One way of going wrong, and how many students in a class did so."""

    title: str
    example: str  # the shortest drawing of it, without the hint, which is in the title
    students: int = 0


def common_mistakes(reports: Sequence[Report]) -> list[Mistake]:
    """The mistakes in a class, commonest first. A student counts once for each."""
    found: dict[str, Mistake] = {}
    for report in reports:
        theirs = {}
        for line in report.lines.values():
            for requirement, case, hint in reversed(line.failures):
                if case not in (NOTHING_HAPPENED, STOPPED_FIRST):
                    cause = hint or f"Not met: {requirement}"
                    theirs[f"{line.name}: {cause}"] = draw_failure(requirement, case, "")
        for title, drawing in theirs.items():
            mistake = found.setdefault(title, Mistake(title, drawing))
            mistake.students += 1
            mistake.example = min(mistake.example, drawing, key=len)
    return sorted(found.values(), key=lambda mistake: (-mistake.students, mistake.title))
