"""Read a grid map in the Moving AI format."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from blindrobot.routes.problem import MAX_PIXELS, Mask

Lines = Iterator[tuple[int, str]]


def read_map(path: str | Path) -> tuple[Mask, Mask]:
    """Which cells can be stood on, and which of those are water."""
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        numbered = enumerate(iter(partial(file.readline, MAX_PIXELS + 100), ""), start=1)
        lines = ((number, line.strip()) for number, line in numbered if line.strip())
        width, height = _read_header(lines, path)
        rows = _read_rows(lines, width, height, path)
    cells = np.frombuffer("".join(rows).encode(), np.uint8).reshape(height, width)
    return np.isin(cells, list(b".GSW")), cells == ord("W")


def _read_header(lines: Lines, path: str | Path) -> tuple[int, int]:
    """The width and the height."""
    sizes = {}
    for number, line in lines:
        if line.lower() == "map":
            break
        if match := re.fullmatch(r"(width|height)\s+(\d{1,18})", line.lower()):
            sizes[match[1]] = int(match[2])
        elif not line.lower().startswith("type"):
            expected = "type, height, width or map, as UTF-8 text"
            raise ValueError(f"{path}, line {number}: expected {expected}; found {line[:20]!r}")
    width, height = sizes.get("width", 0), sizes.get("height", 0)
    if not width or not height:
        raise ValueError(f"{path}: the header must give a height and a width above 0")
    if width * height > MAX_PIXELS:
        raise ValueError(f"{path}: {width} by {height} is too large; the limit is 50 million cells")
    return width, height


def _read_rows(lines: Lines, width: int, height: int, path: str | Path) -> list[str]:
    rows: list[str] = []
    for number, row in lines:
        where = f"{path}, line {number}"
        if len(rows) == height:
            raise ValueError(f"{where}: more rows than the header's height, {height}")
        if stray := re.search(r"[^.GSW@OT]", row):
            raise ValueError(f"{where}, column {stray.start() + 1}: unknown terrain {stray[0]!r}")
        if len(row) != width:
            raise ValueError(f"{where}: a row of {len(row)}, but the header's width is {width}")
        rows.append(row)
    if len(rows) < height:
        raise ValueError(f"{path}: {len(rows)} rows, but the header's height is {height}")
    return rows
