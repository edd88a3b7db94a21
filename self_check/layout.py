"""Text in columns."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import zip_longest


def table_row(cells: Iterable[object], layouts: Iterable[str]) -> str:
    """Each cell has a layout such as "<8" or ">12", so a row can be printed before the rest."""
    return "".join(f"{cell!s:{layout}}" for cell, layout in zip(cells, layouts)).rstrip()


def side_by_side(panels: Iterable[tuple[str, str]], gap: int = 4) -> str:
    """Pictures in a row, each under its title."""
    columns: list[Sequence[str]] = [[title, *picture.splitlines()] for title, picture in panels]
    layouts = [f"<{max(map(len, column)) + gap}" for column in columns]
    return "\n".join(table_row(row, layouts) for row in zip_longest(*columns, fillvalue=""))
