"""Take out of a student's files the words that came with their starter. Its prompts stay."""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Mapping, Sequence
from difflib import SequenceMatcher

from self_check.definition.manifest import Manifest, line_digest
from self_check.names import GUIDE, NOTEBOOK, PAGES, PROBLEM, SCRIPT
from self_check.reading.comments import COMMENT, PROSE, as_text, says_nothing

NO_CELLS = json.dumps({"cells": []}).encode()
_NOTHING = line_digest("")
_CODING = re.compile(r"\A(.*\n)?[ \t]*#.*coding[:=] *(?i:utf|latin|iso|cp|ascii|windows|gb).*")


def own_words(files: Mapping[str, bytes], starters: Sequence[Manifest]) -> dict[str, bytes]:
    """The files as they are to be read for comments and answers. starters are all they may hold."""
    prompts = [prompt for each in starters for prompt in each.assignment.prompts]
    pages = {each.lines[name] for each in starters for name in PAGES if name in each.lines}
    theirs = {}
    for name, content in files.items():
        if name in (SCRIPT, PROBLEM):
            ours = {line for each in starters for line in each.lines.get(name, "").split()}
            text = _without_remarks(as_text(name, content), ours, prompts)
            theirs[name] = _CODING.sub(r"\1", text).encode(errors="replace")  # it is UTF-8 now
        elif name.lower().endswith(PROSE):
            theirs[name] = _added_to_a_page(as_text(name, content), pages).encode(errors="replace")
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
