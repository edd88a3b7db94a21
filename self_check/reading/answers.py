"""Split a student's answers by question, however they are numbered. No text is ever dropped."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator

from self_check.reading.comments import is_blank, says_nothing

QUESTIONS = ("q1", "q2", "q3", "q4", "q5", "q6")
BLANK = "(blank)"

_NO_NUMBER = "(Nothing is numbered {}. It may be within another answer.)"
_WORDS = ("one", "two", "three", "four", "five", "six")
_LABEL = r"(?:q|ques(?:tion)?|problem|ans(?:wer)?|a(?=\d))"
_PART = r"(?:part\ ?(?:5|v)\W{0,3})?"  # "Part 5: ", if it is there
_NAMED = rf"{_PART}(?:answer\ to\ )?{_LABEL}\ ?[.#]?\ ?"  # "Part 5: answer to question #"
_DIGIT = r"([1-6])(?!\w|\.\d)"  # the 2 of "Q2", but not of "2nd" or "2.5"
_END = r"\ ?(?:[.):\]]|[-–—]\s|(?=\*\*|\ *$))(?!\d)"  # what follows the 2 in "2)" or "2 - "
_MARGIN = r"^([ \t]*)[-*#>=_ ]{0,8}?"  # an indent, and then decoration such as "## "
# Each way of numbering, with what it writes for 1 to 6. The most telling ways come first.
_NUMBERINGS = [
    (rf"{_NAMED}(?:5\.)?{_DIGIT}", "123456"),  # Q2
    (rf"{_NAMED}({'|'.join(_WORDS)})\b", _WORDS),  # Question two
    (rf"(?:part\ )?5[.-]{_DIGIT}", "123456"),  # 5.2
    (rf"(?:{_NAMED}{_DIGIT}|[(\[]?([1-6]){_END}|\#([1-6])\b)", "123456"),  # any mix of Q2, 3), #4
    (r"([1-6])\.(?!\d)", "123456"),  # 2.
    (r"([1-6])\)(?!\d)", "123456"),  # 2)
    (r"\(([1-6])\)(?!\d)", "123456"),  # (2)
    (r"([1-6]):(?!\d)", "123456"),  # 2:
    (r"[(\[]?5?([a-f])[.):\]]\s", "abcdef"),  # (b)
    (r"[(\[]?(i{1,3}|iv|vi?)[.):\]]\s", ("i", "ii", "iii", "iv", "v", "vi")),  # ii.
    (r"([1-6])\ +(?-i:(?=[A-Z]))", "123456"),  # 2 Because
]
Cuts = list[tuple[int, int]]  # where each answer starts, and its question counted from 0


def split_answers(text: str) -> dict[str, str]:
    """The text for each question. What can't be split is shown whole for every question."""
    found: list[list[str]] = [[] for _ in QUESTIONS]
    for source in re.split(r"^(?=\[In .*\]$)", text, flags=re.M):  # one for each file
        for parts, answer in zip(found, _split(source)):
            if answer:
                parts.append(answer)
    nothing = _NO_NUMBER if text else BLANK
    return {q: "\n\n".join(parts) or nothing.format(q[1]) for q, parts in zip(QUESTIONS, found)}


def unanswered(text: str) -> list[str]:
    """The questions for which a marker would be shown no answer of their own."""
    answers = split_answers(text)
    return [
        question
        for question, answer in answers.items()
        if answer == _NO_NUMBER.format(question[1])
        or all(says_nothing(part) for part in answer.split(BLANK))
        or [*answers.values()].count(answer) > 1  # they could not be told apart
    ]


def _split(text: str) -> list[str]:
    whole = text.strip()
    cuts = max(filter(_is_plausible, _ways_to_cut(text)), key=len, default=[])
    answers = [""] * len(QUESTIONS)
    for (start, question), (end, _) in zip(cuts, [*cuts[1:], (len(text), 0)]):
        answers[question] = textwrap.dedent(text[start:end]).strip()
    if len(cuts) < 2:
        return [whole] * len(QUESTIONS)
    if not is_blank(opening := text[: cuts[0][0]].strip()):
        first = cuts[0][1]
        answers[first] = f"{opening}\n{answers[first]}"
        answers[0] = answers[0] or opening  # some number every answer but the first
    # With few numbers, the rest are probably answered without one.
    missing = whole if len(cuts) < 4 else ""
    return [
        f"{answer} {BLANK}" if answer and says_nothing(answer) else answer or missing
        for answer in answers
    ]


def _ways_to_cut(text: str) -> Iterator[Cuts]:
    """For each numbering, the lines that start with it: all, and then only the least indented."""
    for pattern, labels in _NUMBERINGS:
        matches = [*re.finditer(_MARGIN + pattern, text, re.I | re.M | re.X)]
        margin = min((len(match[1]) for match in matches), default=0)
        for chosen in (matches, [match for match in matches if len(match[1]) <= margin + 1]):
            yield [(m.start(), labels.index(m[m.lastindex or 0].lower())) for m in chosen]


def _is_plausible(cuts: Cuts) -> bool:
    """A repeated or stray number is a list within an answer, or a line that wrapped at one."""
    questions = [question for _, question in cuts]
    return questions == sorted(set(questions)) or sorted(questions) == [*range(len(QUESTIONS))]
