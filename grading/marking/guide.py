"""The marking guide: what each question asks, what earns its points, and our answer."""

from __future__ import annotations

import configparser
import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

from grading import SOLUTION
from grading.storage.atomic import write_whole
from self_check.names import SCRIPT
from self_check.reading.answers import split_answers
from self_check.reading.comments import find_answers, without_prompts

GUIDE_FILE = "marking-guide.txt"
TICK_KEYS = "JKLMVBZ"  # no vowels, so that no word is a mark
_HEADER = f"""\
# An item is a key from {TICK_KEYS}, the share of the question that missing it costs, and the
# words that the student then reads. Reword, reweigh or add one, and all who have it are updated.
# "show expected = yes" puts the expected answer in everyone's feedback.
"""

# For each question: its gist, and then the things that earn about equal shares of its points.
_GUIDE = {
    "q1": (
        "Show a belief state where the size heuristic guesses too high. What follows for A*?",
        "A belief state whose size, less 1, really is more than the moves it needs.",
        "The reason: one move can merge several pairs of squares at once.",
        "So plans may not be shortest, with what their experiments showed (maze1: 15 and 14).",
    ),
    "q2": (
        "With no goal location, why is the bounding box admissible and consistent?",
        "A move changes only the width or only the height, and shrinks it by 1 at most.",
        "A move costs 1, so h(u) <= 1 + h(v): consistent.",
        "h is 0 at a goal, so at least h moves are needed: admissible. Examples are no proof.",
    ),
    "q3": (
        "Why is the farthest square's distance to the goal admissible? And the larger of two?",
        "The plan must work from every square, the farthest included.",
        "A move brings that robot 1 nearer at most, and walls only add to its way.",
        "The larger of two lower bounds is one of them, so it is a lower bound.",
    ),
    "q4": (
        "How did the three heuristics compare? Where did the box help least, and why?",
        "A comparison of explored counts that fits their own experiments.",
        "A maze named as the one where the box helped least. split.maz is a fair choice.",
        "A reason, such as detours that the box can't see, or there being no plan to find.",
    ),
    "q5": (
        "How many belief states can there be, and why are most never reached?",
        "2^n, or 2^n - 1 without the empty set.",
        "Every square makes the same move, so a set can only shift or shrink, in a few ways.",
    ),
    "q6": (
        "How could a robot that is sure of its square reach a goal? Is the whole plan shortest?",
        "An ordinary search over squares, from the one that it is known to be on.",
        "No: the first part takes no notice of where the goal is.",
        "maze1's figures: 14 moves and then the walk, against 16 when planning for (5, 0).",
    ),
}


@dataclass
class Question:
    """One question's part of the guide."""

    asks: str
    items: dict[str, tuple[float, str]]  # by key: the percentage lost by missing it, and its words
    expected: str
    show_expected: bool

    def points(self, missed: str, out_of: float) -> float:
        """What is left once some items are missed. The loss is in quarter points."""
        lost = sum(self.items[key][0] for key in missed) / 100
        return 0 if lost >= 1 else max(out_of - round(4 * out_of * lost) / 4, 0)


def read_guide(folder: Path) -> dict[str, Question]:
    """The folder's guide. One that has none is given ours."""
    if not (path := folder / GUIDE_FILE).exists():
        write_whole(path, _our_guide().encode())
    parser = configparser.ConfigParser(interpolation=None)
    try:
        parser.read_string(path.read_text("utf-8-sig"), GUIDE_FILE)
        return {question: _question(parser, question) for question in _GUIDE}
    except (configparser.Error, ValueError) as error:
        raise ValueError(f"{path} can't be read: {error}") from None


def _question(parser: configparser.ConfigParser, question: str) -> Question:
    lines = {key: " ".join(text.split()) for key, text in parser.items(question)}
    items = {}
    for key in sorted(lines.keys() - {"asks", "expected", "show expected"}):
        item = re.fullmatch(r"(\d+(?:[.,]\d+)?) ?% ?(.+)", lines[key])
        if not item or key.upper() not in set(TICK_KEYS):
            raise ValueError(f'in [{question}], "{key}" must be one of {TICK_KEYS} = 25% Its words')
        items[key.upper()] = float(item[1].replace(",", ".")), item[2]
    shown = parser.getboolean(question, "show expected", fallback=False)
    return Question(lines.get("asks", ""), items, lines.get("expected", ""), shown)


def _our_guide() -> str:
    lines, models = [], model_answers()
    for question, (asks, *items) in _GUIDE.items():
        shares = (50, 50) if len(items) == 2 else (34, 33, 33)
        lines += ["", f"[{question}]", f"asks = {asks}"]
        lines += [f"{key} = {share}% {text}" for key, share, text in zip(TICK_KEYS, shares, items)]
        lines += [f"expected = {models[question]}", "show expected = no"]
    wrapper = textwrap.TextWrapper(96, subsequent_indent="    ", break_on_hyphens=False)
    return _HEADER + "".join(f"{wrapper.fill(line)}\n" for line in lines)


def model_answers() -> dict[str, str]:
    """The answers at the end of our own test_sensorless.py, each as one paragraph."""
    answers = split_answers(find_answers({SCRIPT: (SOLUTION / SCRIPT).read_bytes()}))
    answers = {q: without_prompts(text) for q, text in answers.items()}
    return {q: re.sub(r"^\d\. ", "", " ".join(text.split())) for q, text in answers.items()}
