"""Read assignment.ini. Any mistake in it is a ValueError of one sentence."""

from __future__ import annotations

import re
from configparser import ConfigParser
from dataclasses import replace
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
from self_check.definition.sections import (
    QUESTION,
    QUESTION_KEYS,
    TICK_KEYS,
    Section,
    meant,
    read_sections,
)
from self_check.definition.solution import marked_in, own_method
from self_check.names import INI, PROBLEM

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


def read_assignment(folder: Path) -> Assignment:
    """The definition at the top of a clone, with the pictures of its mazes."""
    marked = [name for name in marked_in(folder / PROBLEM) if name not in _NO_LINES]
    try:
        asked = _assignment(_sections(folder / INI), folder, marked)
    except ValueError as error:
        raise ValueError(f"{INI}: {error}") from None
    return replace(asked, methods={name: own_method(name, folder / PROBLEM) for name in marked})


def refuse_comments(folder: Path) -> None:
    """Do this before building a starter. A course that has one can still be graded."""
    for section in _in_order(_sections(folder / INI)).values():
        for key in section.values.keys() & {"prompt", "text"}:
            section.check_has_no_comment(key)


def _sections(path: Path) -> dict[str, Section]:
    try:
        typed = read_sections(path.read_text("utf-8-sig"))
    except UnicodeError:
        raise ValueError("save it as plain text in UTF-8") from None
    for name in typed:
        if name not in _KEYS and not QUESTION.fullmatch(name):
            raise ValueError(f"[{name}] is unknown; use [{'], ['.join(_KEYS)}], or q and a number")
    sections = {name: Section(name, typed.get(name, {})) for name in [*_KEYS, *typed]}
    for name, section in sections.items():
        if known := _KEYS.get(name, QUESTION_KEYS):
            section.allow(known)
    return sections


def _assignment(sections: dict[str, Section], folder: Path, marked: list[str]) -> Assignment:
    experiments, search = sections["experiments"], sections["search"]
    provided = ConfigParser.BOOLEAN_STATES.get(search.setting("provided").lower())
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
        questions={key: _question(each) for key, each in asked.items()},
        pictures={name: _picture(name, folder) for name in others + required},
        challenges={p.name: str(Maze(p)) for p in sorted(folder.glob("mazes/challenge/*.maz"))},
    )
    fixed = {key: q.number("points", 10_000) for key, q in asked.items() if "points" in q.values}
    if QUIZ in sections["points"].values:
        fixed[QUIZ] = sections["points"].number(QUIZ, 10_000)
    return assignment.with_points(fixed)


def _points(points: Section, by_hand: Section, marked: list[str]) -> dict[str, float]:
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
        if name in _TAKEN or QUESTION.fullmatch(name) or is_twice:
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


def _in_order(sections: dict[str, Section]) -> dict[str, Section]:
    """The questions by key. Their sections' numbers give only the order, so any can be dropped."""
    names = sorted(filter(QUESTION.fullmatch, sections), key=lambda name: int(name[1:]))
    if len(names) > MOST_QUESTIONS:
        raise ValueError(f"there are {len(names)} questions, and the limit is {MOST_QUESTIONS}")
    by_prompt: dict[str, str] = {}
    for name in names:
        first = by_prompt.setdefault(sections[name].words("prompt"), name)
        if first != name:
            raise ValueError(f"[{first}] and [{name}] have the same prompt")
    return {f"q{number}": sections[name] for number, name in enumerate(names, 1)}


def _question(section: Section) -> Question:
    items = {key: section.words(key.lower()) for key in TICK_KEYS if key.lower() in section.values}
    for key, text in items.items():
        if not ITEM.fullmatch(text):
            raise section.wrong(key.lower(), 'a share and some words, as in "25% Say why."')
    evidence = section.setting("evidence", "").lower()
    if evidence and evidence not in EVIDENCE:
        raise section.wrong("evidence", " or ".join(EVIDENCE))
    text = ""
    if "text" in section.values:
        text = "\n".join(section.markdown("text").values()).strip("\n")
    plain = re.sub(r"^\*\*(.+?)\*\*", r"\1", " ".join(text.split()))  # a marker sees no bold
    asks = section.words("asks", "") or plain
    return Question(section.words("prompt"), 1, asks, evidence, items, text, section.name)


def _picture(name: str, folder: Path) -> str:
    """The name must be exact, since some students' systems tell capitals apart."""
    paths = {path.name: path for path in [*folder.glob("mazes/*.maz"), *folder.glob("*.maz")]}
    if name not in paths:
        raise ValueError(f"there is no mazes/{name}; {meant(name, sorted(paths))}")
    return str(Maze(paths[name]))
