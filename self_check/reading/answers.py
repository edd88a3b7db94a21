"""Split a student's answers by question. No word is dropped or changed."""

from __future__ import annotations

import re
import textwrap
from dataclasses import dataclass

from self_check.reading.comments import GARBLED, says_nothing
from self_check.reading.numbering import find_starts

QUESTIONS = ("q1", "q2", "q3", "q4", "q5", "q6")
BLANK = "(blank)"
UNSPLIT = "[This could not be split by question, so here is all of it.]"
_NO_NUMBER = "(Nothing is numbered {}. It may be within another answer.)"
_SOURCE = re.compile(rf"\[In .*\.\w{{2,5}}(?:{GARBLED})?\]")  # it comes before a file's text


@dataclass
class Answers:
    """A student's words: under their questions, and those whose question is not known."""

    by_question: dict[str, str]
    unsplit: str

    def is_blank(self, question: str) -> bool:
        """Whether it is certain that nothing was written for a question."""
        written = self.by_question[question]
        if self.unsplit or not written:
            return not (self.unsplit or any(self.by_question.values()))
        return says_nothing(_SOURCE.sub("", written))

    def shown(self, question: str) -> str:
        """All that a marker must read for a question."""
        parts = [self.by_question[question], self.unsplit and f"{UNSPLIT}\n{self.unsplit}"]
        nothing = BLANK if self.is_blank(question) else _NO_NUMBER.format(question[1])
        return "\n\n".join(filter(None, parts)) or nothing


def split(text: str) -> Answers:
    """Split what find_answers gave, one file at a time."""
    found: dict[str, list[str]] = {question: [] for question in (*QUESTIONS, "")}
    for source in re.split(rf"^(?={_SOURCE.pattern}$)", text, flags=re.M):
        for question, words in _parts(source.split("\n")):
            found[question].append(words)
    joined = {question: "\n\n".join(parts) for question, parts in found.items()}
    unsplit = joined.pop("")
    return Answers(joined, unsplit)


def split_answers(text: str) -> dict[str, str]:
    """What to show for each question."""
    answers = split(text)
    return {question: answers.shown(question) for question in QUESTIONS}


def unanswered(text: str) -> list[str]:
    """The questions that have no answer under their own number."""
    answers = split(text)
    return [q for q in QUESTIONS if answers.is_blank(q) or not answers.by_question[q]]


def _parts(lines: list[str]) -> list[tuple[str, str]]:
    """(question, words) for one file. The question is "" if it isn't known."""
    starts = find_starts(lines)
    if starts is None:
        whole = "\n".join(lines).strip("\n")
        return [("", whole)] if whole.strip() else []
    source = lines[:1] if _SOURCE.fullmatch(lines[0]) else []  # it goes with every answer
    ends = [*(start.line for start in starts[1:]), len(lines)]
    parts = [
        (QUESTIONS[start.number - 1], _paragraphs(source + lines[start.line : end]))
        for start, end in zip(starts, ends)
    ]
    opening = _paragraphs(lines[len(source) : starts[0].line])
    if not says_nothing(opening):  # it may be an unnumbered first answer
        parts.insert(0, (QUESTIONS[0], opening))
    return parts


def _paragraphs(lines: list[str]) -> str:
    return textwrap.dedent("\n".join(lines)).strip("\n")
