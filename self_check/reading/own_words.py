"""A student's own words: their files less what came with the starter, and each maze's comment."""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Mapping, Sequence
from difflib import SequenceMatcher

from self_check.definition.manifest import Manifest, line_digest
from self_check.names import GUIDE, NOTEBOOK, PAGES, PROBLEM, SCRIPT
from self_check.reading.comments import (
    COMMENT,
    PROSE,
    as_text,
    is_blank,
    is_unreadable_text,
    says_nothing,
)

NO_CELLS = json.dumps({"cells": []}).encode()
_NOTHING = line_digest("")
_STRING = re.compile(r"\"[^\"]*\"|'[^']*'")
_ANOTHER_EXPERIMENT = re.compile(r"\b(experiment|astar_search)\(|\.maz\b")


def own_words(files: Mapping[str, bytes], starters: Sequence[Manifest]) -> dict[str, bytes]:
    """The files as they are to be read for comments and answers. starters are all they may hold."""
    prompts = [prompt for each in starters for prompt in each.assignment.prompts]
    pages = {each.lines[name] for each in starters for name in PAGES if name in each.lines}
    theirs = {}
    for name, content in files.items():
        if is_unreadable_text(name, content):
            theirs[name] = content
        elif name in (SCRIPT, PROBLEM):
            ours = {line for each in starters for line in each.lines.get(name, "").split()}
            theirs[name] = _without_remarks(as_text(content), ours, prompts).encode()
        elif name.lower().endswith(PROSE):
            theirs[name] = _added_to_a_page(as_text(content), pages).encode()
        elif name.lower().endswith(NOTEBOOK):
            theirs[name] = own_cells(content, starters)
        else:
            theirs[name] = content
    return theirs


def own_cells(notebook: bytes, starters: Sequence[Manifest]) -> bytes:
    """A notebook without the starter's cells or any empty one. It may be NO_CELLS."""
    ours = {_NOTHING, *(cell for each in starters for cell in each.lines.get(GUIDE, "").split())}
    try:
        cells = json.loads(notebook)["cells"]
        added = [cell for cell in cells if line_digest("".join(cell["source"])) not in ours]
    except (ValueError, LookupError, TypeError, RecursionError):
        return notebook
    return json.dumps({"cells": added}).encode()


def _without_remarks(script: str, ours: Collection[str], prompts: Sequence[str]) -> str:
    """The starter's comments are emptied, and every line keeps its number."""

    def emptied(line: str) -> str:
        if line_digest(line) not in ours or says_nothing(line, prompts):
            return line
        return line.replace(line.strip(" \t#\"'"), "")

    return COMMENT.sub(lambda comment: "\n".join(map(emptied, comment[0].split("\n"))), script)


def _added_to_a_page(text: str, pages: Collection[str]) -> str:
    """If a text holds most of a starter's page, only the rest of it. Otherwise, all of it."""
    lines = text.splitlines()
    digests = [*map(line_digest, lines)]
    shared = {page: len({*page.split()} & {*digests}) for page in sorted(pages)}
    page = max(shared, key=shared.__getitem__, default="")
    if 2 * shared.get(page, 0) <= len({*page.split()}):
        return text
    matcher = SequenceMatcher(_NOTHING.__eq__, page.split(), digests, autojunk=False)
    added = (lines[start:end] for how, _, _, start, end in matcher.get_opcodes() if how != "equal")
    return "\n".join(line for run in added for line in run)


def comment_on(name: str, script: str, searched_at: Collection[int] = ()) -> str:
    """In a script's own_words: a comment on a maze.

    That is one by a line that names the maze or searched it, or else any that names it.
    """
    lines = script.splitlines()
    stem = re.escape(name.partition(".maz")[0])
    quoted = re.compile(rf"[\"'/\\]{stem}(\.maz)?[\"']")  # "room", or the end of "mazes/room.maz"
    naming = [i for i, line in enumerate(lines) if quoted.search(_code(line))]
    searching = [number - 1 for number in sorted(searched_at) if number <= len(lines)]
    searching = [at for at in searching if "main(globals(" not in lines[at]]  # it leads to all
    beside = (_by_line(lines, at) for at in naming + searching)
    about = (
        _remark(line) for line in lines if name in _remark(line) and not is_blank(_remark(line))
    )
    return next(filter(None, beside), "") or next(about, "")


def _code(line: str) -> str:
    """A line without its comment. A # within a string is a wall."""
    hidden = _STRING.sub(lambda string: "_" * len(string[0]), line)
    return line[: len(hidden.partition("#")[0])]


def _by_line(lines: list[str], at: int) -> str:
    """The comments on a line and above it, back to another experiment, or to above its def."""
    found, is_above_the_def = [_remark(lines[at])], False
    for line in reversed(lines[max(at - 20, 0) : at]):
        if _ANOTHER_EXPERIMENT.search(_code(line)) or (is_above_the_def and _code(line).strip()):
            break
        is_above_the_def |= line.startswith(("def ", "if __name__"))
        found.insert(0, _remark(line))
    return " ".join(each for each in found if not (is_blank(each) or says_nothing(each)))


def _remark(line: str) -> str:
    """A line's comment, or the line itself if it is a docstring or is printed."""
    is_prose = line.strip().startswith(('"""', "'''", 'print("', "print('"))
    words = line.replace("print(", "").rstrip(")") if is_prose else line[len(_code(line)) :]
    return words.strip().strip("#\"' ")
