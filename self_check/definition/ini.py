"""Read assignment.ini. Any mistake in it is a ValueError of one sentence."""

from __future__ import annotations

import configparser
import re
from collections.abc import Collection
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

from maze import Maze
from self_check.definition.assignment import (
    LINES,
    METHODS,
    MOST_QUESTIONS,
    QUIZ,
    Assignment,
    Question,
)
from self_check.definition.solution import marked_in, own_method
from self_check.names import INI, PROBLEM

TICK_KEYS = "JKLMVBZ"  # of marking items. No vowels, so that no word is a mark
ITEM = re.compile(r"(\d+(?:[.,]\d+)?) ?% ?(.+)")  # 25% Say why.
EVIDENCE = ("belief_states", "experiments")

_KEYS = {
    "edition": ("term",),
    "experiments": ("mazes", "other_mazes", "own_mazes"),
    "search": ("provided",),
    "points": (),  # these two have keys of the instructor's own
    "by_hand": (),
}
_NO_LINES = ("", *(method for methods in METHODS.values() for method in methods))  # in markers
_TAKEN = (  # the other items of marks.csv, and the columns of the tables of grades
    *LINES, QUIZ, "adjust", "late_penalty", "files", "group", "student", "canvas_id", "late",
    "total", "possible", "review",
)  # fmt: skip
_QUESTION_KEYS = ("prompt", "points", "asks", "evidence", *TICK_KEYS.lower())
_QUESTION = re.compile(r"q[1-9]\d*")


def read_assignment(folder: Path) -> Assignment:
    """The definition at the top of a clone, with the pictures of its mazes."""
    marked = [name for name in marked_in(folder / PROBLEM) if name not in _NO_LINES]
    try:
        asked = _assignment(_sections(folder / INI), folder, marked)
    except ValueError as error:
        raise ValueError(f"{INI}: {error}") from None
    return replace(asked, methods={name: own_method(name, folder / PROBLEM) for name in marked})


class _Section:
    """One section's values, each as one line."""

    def __init__(self, name: str, values: dict[str, str]) -> None:
        self.name, self.values = name, values
        if known := _KEYS.get(name, _QUESTION_KEYS):
            self.allow(known)

    def allow(self, known: Collection[str], otherwise: str = "") -> None:
        for key in self.values:
            if key not in known:
                meant = _meant(key, known)
                raise ValueError(f"[{self.name}] has an unknown key, {key}; {meant}{otherwise}")

    def words(self, key: str, default: str | None = None) -> str:
        if default is None and not self.values.get(key):
            raise ValueError(f"[{self.name}] needs a value for {key}")
        return self.values.get(key, default or "")

    def setting(self, key: str, default: str | None = None) -> str:
        """Unlike a question's words, this may have a comment after it."""
        return re.split(r"(?:^| )[#;]", self.words(key, default))[0].strip()

    def number(self, key: str, most: int, form: str = r"\d+([.,]\d+)?") -> float:
        text = self.setting(key)
        if not re.fullmatch(form, text) or float(text.replace(",", ".")) > most:
            raise self.wrong(key, f"a number from 0 to {most:,}")
        return int(text) if text.isdigit() else float(text.replace(",", "."))

    def names(self, key: str, default: str | None = None) -> list[str]:
        """They may be set apart by commas, or only by spaces or lines."""
        names = re.split(r",|(?<=\.maz) ", self.setting(key, default))
        return [*dict.fromkeys(name.strip() for name in names if name.strip())]

    def wrong(self, key: str, wanted: str) -> ValueError:
        return ValueError(f"in [{self.name}], {key} must be {wanted}, not {self.values[key]!r}")


def _meant(word: str, known: Collection[str]) -> str:
    close = get_close_matches(word, known, 1)
    return f"did you mean {close[0]}?" if close else f"use one of {', '.join(known)}"


def _sections(path: Path) -> dict[str, _Section]:
    parser = configparser.ConfigParser(interpolation=None, default_section="")
    try:
        parser.read_string(path.read_text("utf-8-sig"))
    except UnicodeError:
        raise ValueError("save it as plain text in UTF-8") from None
    except (configparser.DuplicateSectionError, configparser.DuplicateOptionError) as error:
        repeated = getattr(error, "option", f"[{error.section}]")
        raise ValueError(f"line {error.lineno} gives {repeated} a second time") from None
    except configparser.ParsingError as error:
        line = getattr(error, "lineno", None) or error.errors[0][0]
        raise ValueError(
            f"line {line} is neither a [section] nor a key = value within one; "
            "indent it if it continues the line above"
        ) from None
    sections = {}
    for title in parser.sections():
        name = title.strip().lower()
        if name not in _KEYS and not _QUESTION.fullmatch(name):
            raise ValueError(f"[{title}] is unknown; use [{'], ['.join(_KEYS)}], or q and a number")
        if name in sections:
            raise ValueError(f"[{name}] is given twice")
        sections[name] = _Section(name, _values(parser[title]))
    return {name: _Section(name, {}) for name in _KEYS} | sections


def _values(section: configparser.SectionProxy) -> dict[str, str]:
    """An indented line continues the one above, which must not swallow a key by accident."""
    for key, text in section.items():
        if inner := re.search(rf"(?im)\n({'|'.join(_QUESTION_KEYS)}) *=", text):
            raise ValueError(f"in [{section.name}], {inner[1]} is indented as if part of {key}")
    return {key: " ".join(text.split()) for key, text in section.items()}


def _assignment(sections: dict[str, _Section], folder: Path, marked: list[str]) -> Assignment:
    experiments, search = sections["experiments"], sections["search"]
    provided = configparser.ConfigParser.BOOLEAN_STATES.get(search.setting("provided").lower())
    if provided is None:
        raise search.wrong("provided", "yes or no")
    if "mazes" not in experiments.values:
        raise ValueError("[experiments] needs mazes, even if it is left empty")
    required = experiments.names("mazes", "")
    others = experiments.names("other_mazes", "small.maz, maze1.maz")
    asked = _in_order(sections)
    assignment = Assignment(
        term=sections["edition"].setting("term", ""),
        required=required,
        own_mazes=int(experiments.number("own_mazes", 20, r"\d+")),
        search_is_provided=provided,
        points=_points(sections["points"], sections["by_hand"], marked),
        by_hand=[*sections["by_hand"].values],
        questions={each.name: _question(each) for each in asked},
        pictures={name: _picture(name, folder) for name in others + required},
        challenges={p.name: str(Maze(p)) for p in sorted(folder.glob("mazes/challenge/*.maz"))},
    )
    fixed = {each.name: each.number("points", 10_000) for each in asked if "points" in each.values}
    if QUIZ in sections["points"].values:
        fixed[QUIZ] = sections["points"].number(QUIZ, 10_000)
    return assignment.with_points(fixed)


def _points(points: _Section, by_hand: _Section, marked: list[str]) -> dict[str, float]:
    """marked are the methods that the instructor has added."""
    adding = f" (to add a method, mark its body BEGIN SOLUTION and its name, in {PROBLEM})"
    points.allow([*LINES, *marked, QUIZ], adding)
    for name in marked:
        if name not in points.values:
            raise ValueError(
                f"{PROBLEM} has a block named {name}, so give it a line such as {name} = 10 under "
                "[points]. If it is only a helper, leave the name out of its marker"
            )
    for name in [*marked, *by_hand.values]:
        is_twice = name in marked and name in by_hand.values
        if name in _TAKEN or _QUESTION.fullmatch(name) or is_twice:
            raise ValueError(
                f"{name} already means something in the grades, so choose another name"
            )
        if not name.isidentifier():
            raise ValueError(f"in [by_hand], {name} must be one word, such as code_style")
    lines = [*METHODS, *marked, "experiments", "answers"]
    return {
        **{line: points.number(line, 10_000) for line in lines},
        **{line: by_hand.number(line, 10_000) for line in by_hand.values},
    }


def _in_order(sections: dict[str, _Section]) -> list[_Section]:
    count = len(sections) - len(_KEYS)
    if count > MOST_QUESTIONS:
        raise ValueError(f"there are {count} questions, and the limit is {MOST_QUESTIONS}")
    asked: dict[str, _Section] = {}  # by prompt
    for key in (f"q{number}" for number in range(1, count + 1)):
        if key not in sections:
            raise ValueError(f"there is no [{key}]; number the questions from 1, with no gaps")
        first = asked.setdefault(sections[key].words("prompt"), sections[key])
        if first.name != key:
            raise ValueError(f"[{first.name}] and [{key}] have the same prompt")
    return [*asked.values()]


def _question(section: _Section) -> Question:
    items = {key: section.words(key.lower()) for key in TICK_KEYS if key.lower() in section.values}
    for key, text in items.items():
        if not ITEM.fullmatch(text):
            raise section.wrong(key.lower(), 'a share and some words, as in "25% Say why."')
    evidence = section.setting("evidence", "")
    if evidence and evidence not in EVIDENCE:
        raise section.wrong("evidence", " or ".join(EVIDENCE))
    return Question(section.words("prompt"), 1, section.words("asks", ""), evidence, items)


def _picture(name: str, folder: Path) -> str:
    """The name must be exact, since some students' systems tell capitals apart."""
    paths = {path.name: path for path in [*folder.glob("mazes/*.maz"), *folder.glob("*.maz")]}
    if name not in paths:
        raise ValueError(f"there is no mazes/{name}; {_meant(name, sorted(paths))}")
    return str(Maze(paths[name]))
