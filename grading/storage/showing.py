"""What a marker is shown for each question, in the window and in marks.csv."""

from __future__ import annotations

import re

from self_check.definition.assignment import Assignment
from self_check.reading.answers import SOURCE, Answers, split
from self_check.reading.comments import UNREAD, without_prompts

BLANK = "(blank)"
UNSPLIT = "[This could not be split by question, so here is all of it.]"
_NO_NUMBER = "(Nothing is numbered {}. It may be within another answer.)"
_UNSHOWN = re.compile(rf"^(?:\[In .*\]\n)?{re.escape(UNREAD)}.*", re.M)
_STRAY = "[This is under no question's number.]"
_STRAY_IS_AT = "(Some unnumbered text is shown with question {}.)"


def split_answers(text: str, asked: Assignment) -> dict[str, str]:
    """What to show for each question."""
    answers = split(text, asked)
    return {question: _shown(answers, question) for question in answers.by_question}


def typed(text: str) -> str:
    """The student's own words, without our lines about the files that hold others."""
    return _UNSHOWN.sub("", text).strip("\n")


def unshown_files(text: str) -> list[str]:
    """The names of the files whose words are not in a text."""
    return re.findall(rf"^\[In (.*)\]\n{re.escape(UNREAD)}", text, re.M)


def _shown(answers: Answers, question: str) -> str:
    """All that a marker must read for a question."""
    unshown = _UNSHOWN.findall(answers.unsplit)
    parts = [answers.by_question[question], _stray(answers, question), *unshown]
    nothing = BLANK if answers.is_blank(question) else _NO_NUMBER.format(question[1:])
    return "\n\n".join(filter(None, parts)) or nothing


def _stray(answers: Answers, question: str) -> str:
    """Shown once, unless it may be this answer, or is most of what was written."""
    stray, first = typed(answers.unsplit), next(iter(answers.by_question))
    if not stray:
        return ""
    numbered = without_prompts("".join(answers.by_question.values()), answers.prompts)
    if len(SOURCE.sub("", stray)) > len(SOURCE.sub("", numbered)):
        return f"{UNSPLIT}\n{stray}"
    if question == first or answers.is_empty(question):
        return f"{_STRAY}\n{stray}"
    return _STRAY_IS_AT.format(first[1:])
