"""The marking guide: what each question asks, what earns its points, and our answer."""

from __future__ import annotations

import configparser
import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

from grading.files import write_whole
from grading.handing_out.model_answers import model_answers
from self_check.definition.assignment import Assignment
from self_check.definition.ini import ITEM
from self_check.definition.sections import TICK_KEYS

GUIDE_FILE = "marking-guide.txt"
_HEADER = f"""\
# An item is a key from {TICK_KEYS}, the share of the question that missing it costs, and the
# words that the student then reads. Reword, reweigh or add one, and all who have it are updated.
# "show expected = yes" puts the expected answer in everyone's feedback.
"""

Items = dict[str, tuple[float, str]]  # by key: the percentage lost by missing it, and its words


@dataclass
class Question:
    """One question's part of the guide."""

    asks: str
    items: Items
    expected: str
    show_expected: bool

    def points(self, missed: str, out_of: float) -> float:
        """What is left once some items are missed. The loss is in quarter points."""
        lost = sum(self.items[key][0] for key in missed) / 100
        return 0 if lost >= 1 else max(out_of - round(4 * out_of * lost) / 4, 0)


def read_guide(folder: Path, asked: Assignment) -> dict[str, Question]:
    """The folder's guide. One that has none is given the definition's."""
    if not (path := folder / GUIDE_FILE).exists():
        write_whole(path, _first_guide(asked).encode())
    parser = configparser.ConfigParser(interpolation=None)
    try:
        parser.read_string(path.read_text("utf-8-sig"), GUIDE_FILE)
        return {question: _question(parser, question) for question in asked.questions}
    except (configparser.Error, ValueError) as error:
        raise ValueError(f"{path} can't be read: {error}") from None


def write_items(folder: Path, question: str, items: Items) -> None:
    """Replace one question's items. Every other line of the guide stays as it was written."""
    text = (folder / GUIDE_FILE).read_text("utf-8-sig")
    section = re.search(rf"(?ms)^\[{question}\].*?(?=^\[|\Z)", text)
    if not section:
        raise ValueError(f"{GUIDE_FILE} has no line [{question}]")
    an_item = rf"(?im)^[{TICK_KEYS}] *[=:].*\n?(?:[ \t]+\S.*\n?)*"  # with any indented lines
    first, *rest = re.split(an_item, section[0])
    lines = [_wrapped(f"{key} = {share:g}% {words}") for key, (share, words) in items.items()]
    changed = "\n".join([first.rstrip("\n"), *lines, "".join(rest) or "\n"])
    write_whole(folder / GUIDE_FILE, text.replace(section[0], changed, 1).encode())


def _question(parser: configparser.ConfigParser, question: str) -> Question:
    lines = {key: " ".join(text.split()) for key, text in parser.items(question)}
    items = {}
    for key in sorted(lines.keys() - {"asks", "expected", "show expected"}):
        item = ITEM.fullmatch(lines[key])
        if not item or key.upper() not in set(TICK_KEYS):
            raise ValueError(f'in [{question}], "{key}" must be one of {TICK_KEYS} = 25% Its words')
        items[key.upper()] = float(item[1].replace(",", ".")), item[2]
    shown = parser.getboolean(question, "show expected", fallback=False)
    return Question(lines.get("asks", ""), items, lines.get("expected", ""), shown)


def _first_guide(asked: Assignment) -> str:
    lines, models = [], model_answers(asked)
    for key, question in asked.questions.items():
        lines += ["", f"[{key}]", f"asks = {question.asks or question.prompt}"]
        lines += [f"{tick} = {item}" for tick, item in question.items.items()]
        lines += [f"expected = {models[key]}", "show expected = no"]
    return _HEADER + "".join(f"{_wrapped(line)}\n" for line in lines)


def _wrapped(line: str) -> str:
    """No line may start with # or ;, which would make it a comment."""
    glued = line.replace(" #", "\0#").replace(" ;", "\0;")
    wrapper = textwrap.TextWrapper(
        96, subsequent_indent="    ", break_on_hyphens=False, break_long_words=False
    )
    return wrapper.fill(glued).replace("\0", " ")
