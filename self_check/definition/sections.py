"""The lines of assignment.ini, as sections of values. ini.py says what they mean."""

from __future__ import annotations

import re
from collections.abc import Collection
from difflib import get_close_matches
from textwrap import dedent

from self_check.definition.assignment import QUIZ
from self_check.names import INI

TICK_KEYS = "JKLMVBZ"  # of marking items. No vowels, so that no word is a mark
QUESTION_KEYS = ("prompt", "text", "points", "asks", "evidence", *TICK_KEYS.lower())
QUESTION = re.compile(r"q[1-9]\d*")
_HEADER = re.compile(r"\[([^]]+)\]\s*([#;].*)?")
_KEY = re.compile(r"([^=:]+?)\s*[=:]\s*(.*)")

Lines = dict[int, str]  # a value as it was typed, by the number of each line


class Section:
    """One section's values."""

    def __init__(self, name: str, values: dict[str, Lines]) -> None:
        self.name, self.values = name, values
        for key in values:
            self._check_continuations(key)

    def allow(self, known: Collection[str], otherwise: str = "") -> None:
        for key in self.values:
            if key not in known:
                advice = meant(key, known)
                raise ValueError(f"[{self.name}] has an unknown key, {key}; {advice}{otherwise}")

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
        keys = "|".join([*QUESTION_KEYS, QUIZ]) if QUESTION.fullmatch(self.name) else r"\w+"
        for number, line in self._prose(key).items():
            if number == min(self.values[key]):
                continue
            if QUESTION.fullmatch(self.name) and re.match(r"\s*([#;]|[.*][.#*]+$)", line):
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
                    f"{INI}, line {number}: students would read what follows the {sign[1]} in "
                    f"{key}. Give a comment its own line, or write `{sign[1]}` for the sign"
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


def meant(word: str, known: Collection[str]) -> str:
    close = get_close_matches(word, known, 1)
    return f"did you mean {close[0]}?" if close else f"use one of {', '.join(known)}"


def read_sections(source: str) -> dict[str, dict[str, Lines]]:
    """The values by section and key. configparser would drop a text's indents and its walls."""
    sections: dict[str, dict[str, Lines]] = {}
    name, key, margin, comment = "", "", 0, 0
    for number, line in enumerate(source.split("\n"), 1):
        line, words = line.expandtabs(4).rstrip(), line.strip()
        indent = len(line) - len(line.lstrip())
        if key and (indent > margin or not words):
            if words and comment and QUESTION.fullmatch(name):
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
