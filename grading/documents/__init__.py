"""Which files may hold written work, and their text. See docs/marking.md."""

from __future__ import annotations

import re
from collections.abc import Mapping
from importlib.util import find_spec

from blindrobot.background import Background
from grading.documents import pandoc, pdf
from grading.handing_out.editions import is_supplied, starters_for, their_words, without_lock_files
from maze_player.page import GENERATOR
from self_check.definition.manifest import MANIFEST, digest
from self_check.names import MAX_FILE, PAGES
from self_check.reading.comments import is_unreadable_text

LIBRARIES = [name for name in ("pypdfium2", "pypandoc") if find_spec(name)]
INSTALL = 'To read it here: python -m pip install ".[documents]"'
SECONDS = 30
_NEEDS = {"pdf": "pypdfium2", "docx": "pypandoc"}
_SHOWN_OTHERWISE = re.compile(r"(\.(py|maz)[-\w]*|\.(txt|tex)|thumbs\.db|desktop\.ini)$", re.I)


def kind(name: str) -> str:
    return name.lower().rpartition(".")[2]


def worth_showing(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """All but code, mazes, plain text, and whatever is still as a starter had it."""
    starters = starters_for(files)

    def is_ours(name: str) -> bool:
        if name in PAGES:
            return not their_words({name: files[name]}).get(name, b"").strip()
        if GENERATOR.encode() in files[name][:400]:  # a page of plans
            return True
        inner = name.rpartition(".zip/")[2]  # the starter's own zip is often left in the folder
        known = [each.files[inner] for each in starters if inner in each.files]
        return bool(known) and len(files[name]) < MAX_FILE and digest(files[name]) in known

    def is_shown_otherwise(name: str) -> bool:
        return bool(_SHOWN_OTHERWISE.search(name)) and not is_unreadable_text(name, files[name])

    names = (
        name for name in without_lock_files(files) if files[name] and not is_shown_otherwise(name)
    )
    return {n: files[n] for n in names if not (is_provided_anywhere(n) or is_ours(n))}


def is_provided_anywhere(name: str) -> bool:
    """Whether it is provided code, in the folder or in a zip there."""
    inner = name.rpartition(".zip/")[2]
    return inner == MANIFEST or is_supplied(inner)


def read_document(name: str, content: bytes) -> str:
    """Its text, or "". This may be garbled, so nobody is ever shown it as the student's words."""
    if _NEEDS.get(kind(name)) not in LIBRARIES:
        return ""
    try:  # in a child, since a damaged file may crash a converter, or keep it busy for ever
        return Background(_text, name, content).wait(SECONDS) or ""
    except ValueError:
        return ""


def _text(name: str, content: bytes, report: object) -> str:
    try:
        return (pdf.text if kind(name) == "pdf" else pandoc.word_text)(content).strip()
    except Exception:  # a damaged file fails in many ways, and must not stop the class
        return ""
