"""A PDF's text. It holds only letters and their places, so the meaning is read from those."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from ctypes import c_double
from itertools import groupby
from typing import Any, NamedTuple

Box = tuple[float, float, float, float]  # left, bottom, right and top, from the bottom left
_DRAWN = "(A picture, table or formula is here. See the original.)"


class Letter(NamedTuple):
    text: str
    box: Box
    baseline: float
    size: float


def text(content: bytes) -> str:
    import pypdfium2

    return "\n".join(line for page in pypdfium2.PdfDocument(content) for line in _page_text(page))


def lines_of(page: Any) -> list[list[Letter]]:
    """pdfium may end a line at an exponent, so we go by how far the baseline moves."""
    lines: list[list[Letter]] = []
    for letter in _letters(page):
        first = lines[-1][0] if lines else None
        if first and letter.text.isspace():
            lines[-1].append(lines[-1][-1]._replace(text=" "))
        elif first and abs(letter.baseline - first.baseline) < 0.7 * max(first.size, letter.size):
            lines[-1].append(letter)
        elif not letter.text.isspace():
            lines.append([letter])
    return lines


def _letters(page: Any) -> Iterator[Letter]:
    from pypdfium2 import raw

    found, x, y, matrix = page.get_textpage(), c_double(), c_double(), raw.FS_MATRIX()
    for index in range(found.count_chars()):
        letter = chr(raw.FPDFText_GetUnicode(found, index)).replace("\x02", "-")  # at a line's end
        if not (letter.isprintable() or letter.isspace()):
            letter = "(?)"
        raw.FPDFText_GetCharOrigin(found, index, x, y)
        raw.FPDFText_GetMatrix(found, index, matrix)
        size = raw.FPDFText_GetFontSize(found, index) * math.hypot(matrix.c, matrix.d)
        if letter != "\r":
            yield Letter(letter, found.get_charbox(index, loose=True), y.value, size)


def _page_text(page: Any) -> Iterator[str]:
    """Its lines, each followed by a note if something is drawn between it and the next."""
    from pypdfium2 import raw

    lines = lines_of(page)
    drawn = [each.get_bounds() for each in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])]
    paths = [each.get_bounds() for each in page.get_objects([raw.FPDF_PAGEOBJ_PATH])]
    drawn += [box for box in paths if box[2] - box[0] < 0.95 * page.get_width()]  # not the paper
    rules = [box for box in drawn if box[3] - box[1] < 3]
    heights = [(bottom + top) / 2 for _, bottom, _, top in drawn]
    noted = {sum(line[0].box[3] > height for line in lines) for height in heights}
    if 0 in noted:
        yield _DRAWN
    for number, line in enumerate(lines, 1):
        yield _line_text(line, rules)
        if number in noted:
            yield _DRAWN
    if raw.FPDFPage_GetAnnotCount(page):
        yield "(This page has notes, ink or links on it. See the original.)"


def _line_text(line: list[Letter], rules: list[Box]) -> str:
    main = max(line, key=lambda letter: letter.size)
    if not main.size:
        return "".join(letter.text for letter in line)
    through = [
        box for box in rules if 0.15 < ((box[1] + box[3]) / 2 - main.baseline) / main.size < 0.5
    ]

    def style(letter: Letter) -> str:
        rise, middle = (letter.baseline - main.baseline) / main.size, sum(letter.box[::2]) / 2
        if letter.text != " " and letter.size < main.size and abs(rise) > 0.1:
            return "^({})" if rise > 0 else "_({})"
        is_struck = any(left < middle < right for left, _, right, _ in through)
        return "~~{}~~" if is_struck else "{}"

    runs = (form.format("".join(each.text for each in run)) for form, run in groupby(line, style))
    words = re.sub(r"~~(.*?)( *)~~", r"~~\1~~\2", "".join(runs))
    words = re.sub(r" +(?=[_^]\()|(?<=\)) (?=[.,;])", "", words)  # pdfium put those in
    return re.sub(r"([_^])\((\w)\)(?!\w)", r"\1\2", words).rstrip()
