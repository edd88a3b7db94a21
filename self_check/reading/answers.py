"""Split a student's answers by question. No word is dropped or changed."""

from __future__ import annotations

import re
import textwrap
from dataclasses import dataclass

from self_check.definition.assignment import Assignment
from self_check.reading.comments import GARBLED, UNREAD, says_nothing, without_prompts
from self_check.reading.numbering import find_starts

BLANK = "(blank)"
UNSPLIT = "[This could not be split by question, so here is all of it.]"
OTHER_VERSION = "The answers seem to be under the prompts of another version of the assignment."
OTHER_PROMPTS = "[These are under the prompts of another version, which may ask other things.]"
_LIKE_A_PROMPT = re.compile(
    r"^\W*(\d\d?)\. \[(?:[^]\s]+ ){4,}[^]\s]+\]$", re.M
)  # 2. [Five words or more]
_NO_NUMBER = "(Nothing is numbered {}. It may be within another answer.)"
_SOURCE = re.compile(rf"\[In .*\.\w{{2,5}}(?:{GARBLED})?\]")  # it comes before a file's text
_UNSHOWN = re.compile(rf"^(?:\[In .*\]\n)?{re.escape(UNREAD)}.*", re.M)
_STRAY = "[This is under no question's number.]"
_STRAY_IS_AT = "(Some unnumbered text is shown with question {}.)"


@dataclass
class Answers:
    """A student's words: under their questions, and those whose question is not known."""

    by_question: dict[str, str]
    unsplit: str
    prompts: list[str]

    def is_blank(self, question: str) -> bool:
        """Whether it is certain that nothing was written for a question."""
        written = self.by_question[question]
        if self.unsplit or not written:
            return not (self.unsplit or any(self.by_question.values()))
        return self._is_empty(question)

    def shown(self, question: str) -> str:
        """All that a marker must read for a question."""
        unshown = _UNSHOWN.findall(self.unsplit)
        parts = [self.by_question[question], self._stray(question), *unshown]
        nothing = BLANK if self.is_blank(question) else _NO_NUMBER.format(question[1:])
        return "\n\n".join(filter(None, parts)) or nothing

    def _stray(self, question: str) -> str:
        """Shown once, unless it may be this answer, or is most of what was written."""
        stray, first = _UNSHOWN.sub("", self.unsplit).strip("\n"), next(iter(self.by_question))
        if not stray:
            return ""
        numbered = without_prompts("".join(self.by_question.values()), self.prompts)
        if len(_SOURCE.sub("", stray)) > len(_SOURCE.sub("", numbered)):
            return f"{UNSPLIT}\n{stray}"
        if question == first or self._is_empty(question):
            return f"{_STRAY}\n{stray}"
        return _STRAY_IS_AT.format(first[1:])

    def _is_empty(self, question: str) -> bool:
        return says_nothing(_SOURCE.sub("", self.by_question[question]), self.prompts)


def split(text: str, asked: Assignment) -> Answers:
    """Split what find_answers gave, one file at a time."""
    found: dict[str, list[str]] = {question: [] for question in (*asked.questions, "")}
    for source in re.split(rf"^(?={_SOURCE.pattern}$)", text, flags=re.M):
        for question, words in _parts(source, asked):
            found[question].append(words)
    joined = {question: "\n\n".join(parts) for question, parts in found.items()}
    unsplit = joined.pop("")
    return Answers(joined, unsplit, asked.prompts)


def split_answers(text: str, asked: Assignment) -> dict[str, str]:
    """What to show for each question."""
    answers = split(text, asked)
    return {question: answers.shown(question) for question in answers.by_question}


def unanswered(text: str, asked: Assignment) -> list[str]:
    """The questions that have no answer under their own number."""
    answers = split(text, asked)
    return [q for q, words in answers.by_question.items() if answers.is_blank(q) or not words]


def has_other_prompts(text: str, asked: Assignment) -> bool:
    """Whether the grader knew them, or a number has what looks like a prompt and isn't ours."""
    ours = {str(number): prompt for number, prompt in enumerate(asked.prompts, 1)}
    return text.startswith(OTHER_PROMPTS) or any(
        number not in ours or f"{number}. {ours[number]}" not in text
        for number in _LIKE_A_PROMPT.findall(text)
    )


def _parts(text: str, asked: Assignment) -> list[tuple[str, str]]:
    """(question, words) for one file. The question is "" if it isn't known."""
    lines, questions = text.split("\n"), [*asked.questions]
    source = lines[:1] if _SOURCE.fullmatch(lines[0]) else []  # it goes with every answer
    theirs = ["", *lines[1:]] if source else lines
    starts = None if has_other_prompts(text, asked) else find_starts(theirs, asked.prompts)
    if starts is None:
        return [("", text.strip("\n"))] if text.strip() else []
    ends = [*(start.line for start in starts[1:]), len(lines)]
    parts = [
        (questions[start.number - 1], _paragraphs(source + lines[start.line : end]))
        for start, end in zip(starts, ends)
    ]
    opening = _paragraphs(lines[len(source) : starts[0].line])
    if not says_nothing(opening):  # it may be an unnumbered first answer
        parts.insert(0, (questions[0], opening))
    return parts


def _paragraphs(lines: list[str]) -> str:
    return textwrap.dedent("\n".join(lines)).strip("\n")
