"""Read who works with whom: Canvas's export of a group set, or a table that someone typed."""

from __future__ import annotations

import re
from collections import Counter
from pathlib import Path

from grading import Say
from grading.storage.folder import plain, plain_id
from grading.storage.logs import Owner
from grading.tables import from_cell, read_table

_GROUP = ("group_name", "group", "group name", "team")
_STUDENT = ("name", "student", "full name", "member", "login_id")
_KINDS = "Canvas's export of a group set, or a table of student and group"


def read_groups(path: Path, say: Say) -> list[Owner]:
    """The groups. A member is known by Canvas's id, or for now only as they were named."""
    table, at, _ = read_table(path, _is_header, _KINDS)
    header = [_title(cell) for cell in table[at]]
    rows = [[" ".join(from_cell(cell).split()) for cell in row] for row in table[at + 1 :]]
    rows = [row + [""] * (len(header) - len(row)) for row in rows if any(row)]
    names = [row[header.index(next(each for each in _GROUP if each in header))] for row in rows]
    filled = names if "canvas_user_id" in header else _filled_down(names, path)
    if filled != names:
        say(f"In {path}, a student with no group beside them is taken to be in the group above")
    groups: dict[str, Owner] = {}
    for name, row in zip(filled, rows):
        number = plain_id(dict(zip(header, row)).get("canvas_group_id", ""))
        id = f"canvas-group {number}" if number else f"group {plain(name)}"
        if name:
            group = groups.setdefault(id, Owner(id, name, is_group=True))
            group.members |= _members(header, row, path)
    return [*groups.values()]


def _title(cell: str) -> str:
    """Student 1 and Student 2 are both a student."""
    return re.sub(r"[ _#]*\d+$", "", cell.strip().casefold())


def _is_header(cells: list[str]) -> bool:
    titles = {*map(_title, cells)}
    return bool(titles & {*_GROUP} and titles & {*_STUDENT, "canvas_user_id"})


def _filled_down(names: list[str], path: Path) -> list[str]:
    """A blank is the group above if each group is named once, and no group if none is."""
    counts = Counter(map(plain, filter(None, names)))
    above_a_blank = [name for name, below in zip(names, names[1:]) if name and not below]
    if not (once := [name for name in above_a_blank if counts[plain(name)] == 1]):
        return names
    if max(counts.values()) > 1:
        raise ValueError(
            f"{path} has a student with no group just below {once[0]}. Are they in it? "
            "Name the group on every row, and leave out those who are in none"
        )
    filled = [""]
    for name in names:
        filled.append(name or filled[-1])
    return filled[1:]


def _members(header: list[str], row: list[str], path: Path) -> dict[str, str]:
    """Their names, by id. A row may have several, even past the last title."""
    cells = dict(zip(header, row))
    kind = next((each for each in _STUDENT if each in header and cells[each]), "")
    if user := plain_id(cells.get("canvas_user_id", "")):
        return {f"canvas {user}": cells.get(kind) or user}
    kind = kind or next((each for each in _STUDENT if each in header), "")
    titles = [*header, *[""] * len(row)]
    last = max(i for i, title in enumerate(header) if title)
    if any(row[last + 1 :]) and header[last] != kind:
        raise ValueError(f"{path} has more cells than titles in the row {', '.join(row)}")
    names = [plain_id(cell) for i, cell in enumerate(row) if titles[i] == kind or i > last]
    return {f"named {plain(name)}": name for name in names if name}
