"""Split a student's typed answers by question, or keep them whole.

They are cut at the starter's prompts. Without those, they are cut only if the lines that are
numbered like the first one give every question once, in order, with at most a title above them.
"""

from __future__ import annotations

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_lowercase

from self_check.definition.assignment import MOST_QUESTIONS, NUMBERS, Assignment
from self_check.reading.comments import says_nothing

OTHER_VERSION = "The answers seem to be under the prompts of another version of the assignment."
OTHER_PROMPTS = "[These are under the prompts of another version, which may ask other things.]"
_LIKE_A_PROMPT = re.compile(
    r"^\W*(\d\d?)\. \[(?:[^]\s]+ ){4,}[^]\s]+\]$", re.M
)  # 2. [Five words or more]
SOURCE = re.compile(r"\[In .*\.\w{2,5}\]")  # it comes before a file's text
_ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_NAMES = {
    "digit": [str(n) for n in range(1, MOST_QUESTIONS + 1)],
    "word": NUMBERS[1:],
    "roman": ["x" * (n // 10) + _ROMAN_UNITS[n % 10] for n in range(1, MOST_QUESTIONS + 1)],
    "letter": [*ascii_lowercase],
}
_MARGIN = r"^(?P<indent>[ \t]*)[-*#>=_ ]{0,8}?"  # an indent, and then decoration such as "## "
_WORD = r"(?:q|ques(?:tion)?|problem|ans(?:wer)?|a(?=\d))"
_NAMED = rf"(?:part ?(?:5|v)\W{{0,3}})?(?:answer to )?{_WORD} ?[.#]? ?"  # "Part 5: question #"
_DIGIT = r"(?P<digit>\d\d?)(?!\w|\.\d)"  # the 2 of "Q2", but not of "2nd" or "2.5"
_CLOSED = r" ?(?:[.):\]](?!\d)|[-–—]\s|(?=\*\*| *$))"  # what follows the 2 in "2)" or "2 - "
_FORMS = [
    re.compile(_MARGIN + f"(?P<label>{form})", re.I | re.ASCII)
    for form in (
        rf"{_NAMED}(?:5\.)?{_DIGIT}",  # Q2
        rf"{_NAMED}(?P<word>{'|'.join(_NAMES['word'])})\b",  # Question two
        rf"(?:(?:part )?5[.-]|#){_DIGIT}",  # 5.2, #2
        rf"[(\[]?(?P<digit>\d\d?){_CLOSED}",  # 2. and (2)
        r"[(\[]?(?P<roman>[ivx]{1,5})[.):\]](?=\s|$)",  # ii.
        r"[(\[]?5?(?P<letter>[a-z])[.):\]](?=\s|$)",  # (b)
        r"(?P<digit>\d\d?) +(?-i:(?=[A-Z]))",  # 2 Because
    )
]
_SENTENCE_END = re.compile(r"[.:?!][*_ ]*$")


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
        return self.is_empty(question)

    def is_empty(self, question: str) -> bool:
        return says_nothing(SOURCE.sub("", self.by_question[question]), self.prompts)


def split(text: str, asked: Assignment) -> Answers:
    """Split what find_answers gave, one file at a time."""
    found: dict[str, list[str]] = {question: [] for question in (*asked.questions, "")}
    for source in re.split(rf"^(?={SOURCE.pattern}$)", text, flags=re.M):
        for question, words in _parts(source, asked):
            found[question].append(words)
    joined = {question: "\n\n".join(parts) for question, parts in found.items()}
    unsplit = joined.pop("")
    return Answers(joined, unsplit, asked.prompts)


def unanswered(text: str, asked: Assignment) -> list[str]:
    """The questions that have no answer under their own number, even in text that is kept whole."""
    answers, whole = split(text, asked), set()
    if not has_other_prompts(text, asked):
        whole = _numbers_with_words(answers.unsplit.split("\n"), asked.prompts)
    return [
        question
        for number, (question, words) in enumerate(answers.by_question.items(), 1)
        if (answers.is_blank(question) or not words) and number not in whole
    ]


def _numbers_with_words(lines: list[str], prompts: Sequence[str]) -> set[int]:
    """A number's words run on to a higher number. If it has a prompt, only that one counts."""
    labels, found = _labels(lines, prompts), set()
    prompted = {label.number for label in labels if label.is_prompt}
    for at, label in enumerate(labels):
        counts = label.is_prompt if label.number in prompted else label.kind == labels[0].kind
        if counts and label.number not in found:
            later = (each.line for each in labels[at:] if each.number > label.number)
            if not says_nothing("\n".join(lines[label.line : next(later, None)]), prompts):
                found.add(label.number)
    return found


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
    source = lines[:1] if SOURCE.fullmatch(lines[0]) else []  # it goes with every answer
    theirs = ["", *lines[1:]] if source else lines
    starts = find_starts(theirs, asked.prompts)
    if has_other_prompts(text, asked) or not _are_certain(starts, theirs, asked.prompts):
        return [("", text.strip("\n"))] if text.strip() else []
    ends = [*(start.line for start in starts[1:]), len(lines)]
    parts = [
        (questions[start.number - 1], _paragraphs(source + lines[start.line : end]))
        for start, end in zip(starts, ends)
    ]
    opening = _paragraphs(lines[len(source) : starts[0].line])
    if not says_nothing(opening):  # a title, or words above the first prompt
        parts.insert(0, (questions[0], opening))
    return parts


def _paragraphs(lines: list[str]) -> str:
    return textwrap.dedent("\n".join(lines)).strip("\n")


@dataclass(frozen=True)
class Label:
    """A line that starts with something like a question's number."""

    line: int
    number: int
    kind: str = "digit"  # or word, roman or letter
    style: str = "#."  # what stands round the number, with the indent
    is_prompt: bool = False  # the starter's own, which is certain


def find_starts(lines: Sequence[str], prompts: Sequence[str]) -> list[Label]:
    """Where answers may start: at the prompts, or else at each line numbered like the first."""
    labels = _labels(lines, prompts)
    at_prompts = [label for label in labels if label.is_prompt]
    if len({label.number for label in at_prompts}) == len(prompts):
        return at_prompts
    return [
        label
        for label in labels
        if label.is_prompt or (label.kind, label.style) == (labels[0].kind, labels[0].style)
    ]


def _are_certain(starts: list[Label], lines: Sequence[str], prompts: Sequence[str]) -> bool:
    if not starts:
        return False
    if all(start.is_prompt for start in starts):  # unless a lost prompt's number is elsewhere
        return {each.number for each in _labels(lines, prompts)} <= {s.number for s in starts}
    # After a sentence, the numbers may be those of a list within an answer that has no number.
    above = [line for line in lines[: starts[0].line] if not says_nothing(line)]
    if not starts[0].is_prompt and any(_SENTENCE_END.search(line[-200:]) for line in above):
        return False
    return [start.number for start in starts] == [*range(1, len(prompts) + 1)]


def _labels(lines: Sequence[str], prompts: Sequence[str]) -> list[Label]:
    return [label for at, line in enumerate(lines) if (label := _label(at, line, prompts))]


def _label(at: int, line: str, prompts: Sequence[str]) -> Label | None:
    for number, prompt in enumerate(prompts, 1):
        if prompt in line:
            return Label(at, number, is_prompt=True)
    for match in filter(None, (form.match(line[:200]) for form in _FORMS)):
        kind = next(kind for kind in _NAMES if kind in match.re.groupindex)
        names, name = _NAMES[kind][: len(prompts)], match[kind].lower()
        if name in names:
            indent = " " * (len(match["indent"]) // 2)  # one stray space is no indent
            before, after = line[: match.start(kind)].lstrip(), line[match.end(kind) : match.end()]
            style = f"{indent}{before}#{after.rstrip()}".lower()
            return Label(at, names.index(name) + 1, kind, style)
    return None
