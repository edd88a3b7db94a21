"""A PDF's text, as pdfium gives it. It is for searching and scrolling, and is never shown."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

Box = tuple[int, int, int, int]  # left, top, right and bottom, in the page's picture


class Line(NamedTuple):
    words: str
    boxes: list[Box]  # one for each letter


def text(content: bytes) -> str:
    import pypdfium2

    pages = (page.get_textpage().get_text_bounded() for page in pypdfium2.PdfDocument(content))
    return "\n".join(line for page in pages for line in page.splitlines())


def lines_of(page: Any, picture: Any) -> Iterator[Line]:
    """Where its letters are in the picture that pdfium drew of it, however the page is turned."""
    from pypdfium2 import PdfPosConv, raw

    found = page.get_textpage()
    place = PdfPosConv(page, (0, 0, picture.width, picture.height, 0)).to_bitmap
    line = Line("", [])
    for index in range(found.count_chars()):
        letter = chr(raw.FPDFText_GetUnicode(found, index))
        left, bottom, right, top = found.get_charbox(index, loose=True)
        across, down = zip(place(left, top), place(right, bottom))
        box = min(across), min(down), max(across), max(down)
        is_apart = line.boxes and not letter.isspace() and not _are_in_line(line.boxes[-1], box)
        if line.boxes and (letter == "\n" or is_apart):  # pdfium misses some ends of lines
            yield line
            line = Line("", [])
        if not letter.isspace():
            line = Line(line.words + letter, [*line.boxes, box])
        elif line.boxes:
            line = Line(f"{line.words} ", [*line.boxes, line.boxes[-1]])
    if line.boxes:
        yield line


def _are_in_line(one: Box, other: Box) -> bool:
    """Side by side, or on a page that is turned, one above the other."""
    left, top, right, bottom = one
    x, y = (other[0] + other[2]) / 2, (other[1] + other[3]) / 2
    return top <= y <= bottom or left <= x <= right
