"""Read assignment.ini. Any mistake in it is a ValueError of one sentence."""

from __future__ import annotations

import re
from collections.abc import Collection
from configparser import ConfigParser
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from textwrap import dedent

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
_QUESTION_KEYS = ("prompt", "text", "points", "asks", "evidence", *TICK_KEYS.lower())
_QUESTION = re.compile(r"q[1-9]\d*")
_HEADER = re.compile(r"\[([^]]+)\]\s*([#;].*)?")
_KEY = re.compile(r"([^=:]+?)\s*[=:]\s*(.*)")

Lines = dict[int, str]  # a value as it was typed, by the number of each line


def read_assignment(folder: Path) -> Assignment:
    """The definition at the top of a clone, with the pictures of its mazes."""
    marked = [name for name in marked_in(folder / PROBLEM) if name not in _NO_LINES]
    try:
        asked = _assignment(_sections(folder / INI), folder, marked)
    except ValueError as error:
        raise ValueError(f"{INI}: {error}") from None
    return replace(asked, methods={name: own_method(name, folder / PROBLEM) for name in marked})


class _Section:
    """One section's values."""

    def __init__(self, name: str, values: dict[str, Lines]) -> None:
        self.name, self.values = name, values
        for key in values:
            self._check_continuations(key)
        if known := _KEYS.get(name, _QUESTION_KEYS):
            self.allow(known)

    def allow(self, known: Collection[str], otherwise: str = "") -> None:
        for key in self.values:
            if key not in known:
                meant = _meant(key, known)
                raise ValueError(f"[{self.name}] has an unknown key, {key}; {meant}{otherwise}")

    def words(self, key: str, default: str | None = None) -> str:
        """As one line."""
        words = " ".join(" ".join(self.values.get(key, {}).values()).split())
        if default is None and not words:
            raise ValueError(f"[{self.name}] needs a value for {key}")
        return words if key in self.values else default or ""

    def setting(self, key: str, default: str | None = None) -> str:
        """Unlike a question's words, this may have quotes round it and comments after it."""
        lines = [*self.values.get(key, {}).values()] or [self.words(key, default)]
        bare = " ".join(re.split(r"(?:^|\s)[#;]", line)[0] for line in lines)
        return re.sub(r"""^["'“‘]([^"'“”‘’]*)["'”’]$""", r"\1", " ".join(bare.split()))

    def markdown(self, key: str) -> Lines:
        """With its lines as they are, less the indent that makes them part of the value."""
        first, *rest = self.values[key].values()
        return dict(zip(self.values[key], [first, *dedent("\n".join(rest)).split("\n")]))

    def _prose(self, key: str) -> Lines:
        """A value's lines, less the code blocks of a text, in which anything may stand."""
        if key != "text":
            return self.values[key]
        prose, fence, opened, is_code, above = {}, "", 0, False, ""
        for number, line in self.markdown(key).items():
            is_code = line.startswith("    ") and (is_code or not above)
            above = line
            if fence:
                fence = "" if line.strip().startswith(fence) else fence
            elif opening := re.fullmatch(r"\s*(`{3,}|~{3,})[^`]*", line):
                fence, opened = opening[1], number
            elif not is_code:
                prose[number] = line
        if fence:
            raise ValueError(f"line {opened} opens a code block that no indented {fence} closes")
        return prose

    def _check_continuations(self, key: str) -> None:
        """An indented line continues the one above, and must not be meant as anything else."""
        keys = "|".join([*_QUESTION_KEYS, QUIZ]) if _QUESTION.fullmatch(self.name) else r"\w+"
        for number, line in self._prose(key).items():
            if number == min(self.values[key]):
                continue
            if re.match(r"\s*([#;]|[.*][.#*]+$)", line):
                raise ValueError(
                    f"line {number} is indented as part of {key}, but looks like a comment or a "
                    "maze. Put a comment at the margin, and a maze in a text between lines of ```"
                )
            if inner := re.match(rf"(?i)\s*(?:({keys}) *[=:]|(\[q\d+\])$)", line):
                raise ValueError(
                    f"line {number}: in [{self.name}], {inner[1] or inner[2]} is indented as if "
                    f"part of {key}. Unindent it, or if it is part, break the line elsewhere"
                )

    def check_has_no_comment(self, key: str) -> None:
        for number, line in self._prose(key).items():
            if sign := re.search(r"(?:^|\s)(;|#(?!\S)|<!--)", re.sub("`[^`]*`", "code", line)):
                raise ValueError(
                    f"line {number}: students would read what follows the {sign[1]} in {key}. "
                    f"Give a comment its own line, or write `{sign[1]}` if you mean the sign"
                )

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
        given = self.words(key)  # which raises the better error, if there is none
        return ValueError(f"in [{self.name}], {key} must be {wanted}, not {given!r}")


def _meant(word: str, known: Collection[str]) -> str:
    close = get_close_matches(word, known, 1)
    return f"did you mean {close[0]}?" if close else f"use one of {', '.join(known)}"


def _sections(path: Path) -> dict[str, _Section]:
    try:
        typed = _typed(path.read_text("utf-8-sig"))
    except UnicodeError:
        raise ValueError("save it as plain text in UTF-8") from None
    for name in typed:
        if name not in _KEYS and not _QUESTION.fullmatch(name):
            raise ValueError(f"[{name}] is unknown; use [{'], ['.join(_KEYS)}], or q and a number")
    return {name: _Section(name, typed.get(name, {})) for name in [*_KEYS, *typed]}


def _typed(source: str) -> dict[str, dict[str, Lines]]:
    """The values by section and key. configparser would drop a text's indents and its walls."""
    sections: dict[str, dict[str, Lines]] = {}
    name, key, margin, comment = "", "", 0, 0
    for number, line in enumerate(source.split("\n"), 1):
        line, words = line.expandtabs(4).rstrip(), line.strip()
        indent = len(line) - len(line.lstrip())
        if key and (indent > margin or not words):
            if words and comment and _QUESTION.fullmatch(name):
                raise ValueError(
                    f"line {comment} is a comment, but the indented line {number} continues "
                    f"{key} past it. Indent both, or neither"
                )
            sections[name][key][number] = line
        elif not words or words[0] in "#;":
            comment = number
        elif header := _HEADER.fullmatch(words):
            name, key = header[1].strip().lower(), ""
            if name in sections:
                raise ValueError(f"line {number} gives [{name}] a second time")
            sections[name] = {}
        elif name and (pair := _KEY.fullmatch(words)):
            key, margin, comment = pair[1].lower(), indent, 0
            if key in sections[name]:
                raise ValueError(f"line {number} gives {key} a second time")
            sections[name][key] = {number: pair[2]}
        else:
            raise ValueError(
                f"line {number} is neither a [section] nor a key = value within one; "
                "indent it if it continues the line above"
            )
    return sections


def _assignment(sections: dict[str, _Section], folder: Path, marked: list[str]) -> Assignment:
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


def _in_order(sections: dict[str, _Section]) -> dict[str, _Section]:
    """The questions by key. Their sections' numbers give only the order, so any can be dropped."""
    names = sorted(filter(_QUESTION.fullmatch, sections), key=lambda name: int(name[1:]))
    if len(names) > MOST_QUESTIONS:
        raise ValueError(f"there are {len(names)} questions, and the limit is {MOST_QUESTIONS}")
    by_prompt: dict[str, str] = {}
    for name in names:
        first = by_prompt.setdefault(sections[name].words("prompt"), name)
        if first != name:
            raise ValueError(f"[{first}] and [{name}] have the same prompt")
    return {f"q{number}": sections[name] for number, name in enumerate(names, 1)}


def _question(section: _Section) -> Question:
    items = {key: section.words(key.lower()) for key in TICK_KEYS if key.lower() in section.values}
    for key, text in items.items():
        if not ITEM.fullmatch(text):
            raise section.wrong(key.lower(), 'a share and some words, as in "25% Say why."')
    evidence = section.setting("evidence", "").lower()
    if evidence and evidence not in EVIDENCE:
        raise section.wrong("evidence", " or ".join(EVIDENCE))
    section.check_has_no_comment("prompt")
    text = ""
    if "text" in section.values:
        section.check_has_no_comment("text")
        text = "\n".join(section.markdown("text").values()).strip("\n")
    plain = re.sub(r"^\*\*(.+?)\*\*", r"\1", " ".join(text.split()))  # a marker sees no bold
    asks = section.words("asks", "") or plain
    return Question(section.words("prompt"), 1, asks, evidence, items, text, section.name)


def _picture(name: str, folder: Path) -> str:
    """The name must be exact, since some students' systems tell capitals apart."""
    paths = {path.name: path for path in [*folder.glob("mazes/*.maz"), *folder.glob("*.maz")]}
    if name not in paths:
        raise ValueError(f"there is no mazes/{name}; {_meant(name, sorted(paths))}")
    return str(Maze(paths[name]))
