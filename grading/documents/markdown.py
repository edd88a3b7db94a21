"""Markdown as HTML, without losing the subject's notation: 2**n, A*, and rows such as *#**.

A sign that Markdown would eat is swapped for a private letter while pandoc reads, and then swapped
back. Unlike a backslash, that does no harm inside code.
"""

from __future__ import annotations

import re

from grading.documents import pandoc

_SIGNS, _STAND_INS = "*#._)", "\U000f0000\U000f0001\U000f0002\U000f0003\U000f0004"
_ROW_START, _ROW_END = "\U000f0005", "\U000f0006"
_SWAP = str.maketrans(_SIGNS, _STAND_INS)
_SWAP_BACK = str.maketrans(
    {**dict(zip(_STAND_INS, _SIGNS)), _ROW_START: "<code>", _ROW_END: "</code>"}
)
_PART = re.compile(
    r"""
      (?P<row> ^[ ]*[.#*][.#* ]*$ )             # of a maze
    | (?P<markup>
          \\.                                   # escaped already
        | ^[ \t]*\*(?=[ ])                      # a bullet
        | (?<![^\s(\["|])(?P<stars>\*{1,3})     # emphasis, but only round whole words
          (?=[("`$]?\w) (?:\\.|[^*\\\n])+ (?<!\s)(?P=stars)(?![\w*#])
      )
    | \* | __+
    | ^\d+[.)](?=[ ])                           # a list would show 1, 3 and 6 as 1, 2 and 3
    """,
    re.MULTILINE | re.VERBOSE,
)


def as_html(text: str) -> str:
    guarded = _PART.sub(_guarded, "\n".join(text.splitlines()))
    dialect = "gfm+hard_line_breaks-yaml_metadata_block-emoji"
    return pandoc.convert(guarded.encode(), dialect, "html", "--mathml").translate(_SWAP_BACK)


def _guarded(part: re.Match[str]) -> str:
    if part["markup"]:
        return part[0]
    swapped = part[0].translate(_SWAP)
    return f"{_ROW_START}{swapped}{_ROW_END}" if part["row"] else swapped
