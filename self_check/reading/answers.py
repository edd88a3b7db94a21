"""Split a student's answers by question. When two readings fit, neither is chosen."""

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
_HEADING = re.compile(
    r"\W*(\d\W*)?(part (5|v|five)\b(?![.-]\d)\D{0,30}|answers\W*|questions\W*)$", re.I
)
_WANTS_A_NUMBER = re.compile(  # a line that ends "shrinks by", so that the next starts "1. So"
    r"\w ([-+=<>]+|by|of|than|at most|at least|equals|minus|plus|costs|exactly|only)$"
)
_MOST_LABELS = 300  # more than that is a table, or a program's output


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
    source = lines[:1] if SOURCE.fullmatch(lines[0]) else []  # it goes with every answer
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


@dataclass(frozen=True)
class Label:
    """A line that starts with something like a question's number."""

    line: int
    number: int
    style: tuple[str, str, int]  # digit or letter, what stands round it, and the indent
    is_prompt: bool = False  # the starter's own, which is certain
    may_be_wrapped: bool = False  # the line before is long, and stops in mid-sentence


def find_starts(lines: Sequence[str], questions: Sequence[str]) -> list[Label] | None:
    """The labels that start answers, in order, or None if that can't be told.

    questions holds each question's prompt.
    """
    count = len(questions)
    labels = [label for at in range(len(lines)) if (label := _label(lines, at, questions))]
    prompts = [label for label in labels if label.is_prompt]
    if prompts and len({label.number for label in prompts}) == count:
        return prompts
    headings = [at for at, line in enumerate(lines) if _HEADING.match(line)]
    if headings and not prompts and labels and headings[0] < labels[-1].line:
        labels = [label for label in labels if label.line > headings[0]]  # a report has other parts
    if not labels or len(labels) > _MOST_LABELS:
        return None
    styles = dict.fromkeys(label.style for label in prompts or labels)
    groups = [
        [each for each in labels if each.style == style or each.is_prompt] for style in styles
    ]
    mixed = [label for label in labels if label.style[0] == "digit"]
    for group in groups:
        if _readings(group, count):
            return _all(group, labels, count)
    return _out_of_order(groups, labels, count) or _fewer(groups[0], mixed, lines, count)


def _form(line: str, count: int) -> tuple[re.Match[str], str, int] | None:
    """The first form that gives a question's number: its match, its kind, and that number."""
    for match in filter(None, (form.match(line) for form in _FORMS)):
        kind = next(kind for kind in _NAMES if kind in match.re.groupindex)
        if match[kind].lower() in _NAMES[kind][:count]:
            return match, kind, _NAMES[kind].index(match[kind].lower()) + 1
    return None


def _label(lines: Sequence[str], at: int, questions: Sequence[str]) -> Label | None:
    line, above = lines[at][:200], lines[at - 1].rstrip()[-200:] if at else ""
    prompt = next((n for n, text in enumerate(questions, 1) if text in lines[at]), 0)
    form = _form(line, len(questions))
    if form is None or _WANTS_A_NUMBER.search(above):
        return Label(at, prompt, ("digit", "#.", 0), is_prompt=True) if prompt else None
    match, kind, number = form
    before, after = line[: match.start(kind)].lstrip(), line[match.end(kind) : match.end()].rstrip()
    style = (kind, f"{before}#{after}".lower(), len(match["indent"]) // 2)
    may_be_wrapped = len(above) > 50 and not above.endswith((*".?!:)]", "**"))
    return Label(at, prompt or number, style, bool(prompt), may_be_wrapped)


def _readings(labels: list[Label], count: int) -> list[list[Label]]:
    """The best two ways to take 1 to count, in order, for the questions, if they are equally good.

    Any other label should continue a list within an answer. Each that doesn't counts against.
    """
    # By (questions so far, items in the inner list so far): the fewest strays, and those ways.
    best: dict[tuple[int, int], tuple[int, list[list[Label]]]] = {(0, 0): (0, [[]])}
    for label in labels:
        earlier, best = best, {}
        for (done, items), (strays, ways) in earlier.items():
            options = []
            if label.number == done + 1:
                options.append(((done + 1, 0), strays, [[*way, label] for way in ways]))
            if not label.is_prompt:
                in_list = done and label.number in (1, items + 1)
                options.append(
                    ((done, label.number if in_list else items), strays + (not in_list), ways)
                )
            for place, cost, its_ways in options:
                best[place] = _better(best.get(place), (cost, its_ways))
    finished = None
    for (done, _), each in best.items():
        if done == count:
            finished = _better(finished, each)
    return finished[1] if finished else []


def _better(
    a: tuple[int, list[list[Label]]] | None, b: tuple[int, list[list[Label]]]
) -> tuple[int, list[list[Label]]]:
    if a is None or a[0] != b[0]:
        return b if a is None or b[0] < a[0] else a
    return a[0], [*a[1], *(way for way in b[1] if way not in a[1])][:2]


def _all(group: list[Label], labels: list[Label], count: int) -> list[Label] | None:
    """The one reading of a style's labels, unless some of it may be an accident of wrapping."""
    if len(readings := _readings(group, count)) != 1:
        return None
    (starts,) = readings
    unwrapped = [label for label in group if label.is_prompt or not label.may_be_wrapped]
    if _readings(unwrapped, count) not in ([], readings):
        return None
    # After some other number, all of them may be a list within an answer.
    return starts if starts[0] == labels[0] else None


def _out_of_order(groups: list[list[Label]], labels: list[Label], count: int) -> list[Label] | None:
    """Each question once, in the student's own order."""
    numbers = sorted(label.number for label in groups[0])
    return groups[0] if numbers == [*range(1, count + 1)] and len(labels) == count else None


def _fewer(
    first: list[Label], mixed: list[Label], lines: Sequence[str], count: int
) -> list[Label] | None:
    """Some questions were skipped, or the style changes. Then nothing else may be numbered."""
    margin = first[0].style[2]
    outer = [label for label in mixed if label.style[2] <= margin]
    if first[0].style[0] != "digit":
        outer = first
    numbers = [label.number for label in outer]
    is_clear = numbers == sorted(set(numbers)) and not any(each.may_be_wrapped for each in outer)
    if not is_clear or (outer != first and len(outer) < count and "q" not in first[0].style[1]):
        return None
    is_most = len(outer) >= max(count - 1, 5)  # too many to be a list within an answer
    if any(lines[each.line].rstrip().endswith(":") for each in outer[:-1]) and not is_most:
        return None  # "1. Two reasons:" may lead into a list
    opening = "\n".join(lines[: outer[0].line])
    return outer if is_most or says_nothing(opening) else None
