"""Fill in Canvas's gradebook export or Moodle's grading worksheet, ready to import again."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from grading import Say
from grading.finishing.totals import Final
from grading.report import number
from grading.storage.folder import Record, plain
from grading.storage.tables import as_cell, read_number, read_table, table_bytes

_PARTICIPANT = re.compile(r"[^\d,;\t]+?\s*(\d+)")  # Moodle's word for it is in the user's language
_NAME_COLUMNS = ("student", "lastname", "firstname")
Cells = list[str]


@dataclass
class _Person:
    """One student's row in the gradebook."""

    name: str
    ids: dict[str, list[str]]  # by the platform whose download would give them; "" for any other
    cells: Cells  # their row, as it is to be written
    excused: bool = False

    def matches(self, record: Record) -> bool:
        """A folder has no id, but may be named by a login."""
        platform = record.platform or ("canvas" if record.canvas_id else "")
        ids = self.ids.get(platform if platform in ("canvas", "moodle") else "", [])
        theirs = [plain(each) for each in ids if each.strip()]
        return plain(record.canvas_id or record.name) in theirs


@dataclass
class Gradebook:
    """A platform's export, and the column of it that takes our totals."""

    header: Cells
    column: int  # ours
    possible: float | None
    people: list[_Person]

    def filled(self, finals: Sequence[Final], say: Say) -> bytes:
        """Only finished students get a row, since in Canvas a blank cell erases a grade."""
        rows, theirs_only, matched = [self.header], [], set()
        for person in self.people:
            found = [final for final in finals if person.matches(final.record)]
            matched |= {final.record.key for final in found}
            if not found:
                theirs_only.append(person.name)
            elif len(found) > 1:
                theirs_only.append(f"{person.name} (matches several)")
            elif person.excused:
                say(f"Left out of gradebook.csv, since it has them as excused: {person.name}")
            elif found[0].total is not None:
                rows.append([*person.cells])
                rows[-1][self.column] = number(found[0].total)
        ours_only = [final.record.key for final in finals if final.record.key not in matched]
        if theirs_only:
            say(f"In the gradebook, with no work here: {'; '.join(theirs_only)}")
        if ours_only:
            say(f"Graded, with no match in the gradebook: {'; '.join(ours_only)}")
        if self.possible not in (None, finals[0].possible):
            say(
                f"Points Possible is {self.possible:g} in the gradebook, "
                f"but {finals[0].possible:g} here. "
                "Nothing was scaled: change one, with --points for ours."
            )
        say(f"gradebook.csv has {len(rows) - 1} grades, under {self.header[self.column]}")
        return table_bytes(rows)


def read_gradebook(path: Path, column: str = "") -> Gradebook:
    """Raises ValueError if this is neither platform's file, or our column isn't clear."""

    def is_canvas(cells: Cells) -> bool:
        return {"id", "section"} <= {cell.strip().casefold() for cell in cells}

    def is_known(cells: Cells) -> bool:
        return is_canvas(cells) or bool(len(cells) > 3 and _PARTICIPANT.fullmatch(cells[0]))

    rows, at, _ = read_table(path, is_known, "Canvas's gradebook export or Moodle's worksheet")
    if is_canvas(rows[at]):
        return _canvas(rows[at], _padded(rows[at + 1 :], len(rows[at])), column)
    header = next(row for row in [*rows[:at][::-1], rows[at]] if any(row))
    return _moodle(header, _padded(rows[at:], len(header)), column)


def _padded(rows: list[Cells], width: int) -> list[Cells]:
    return [row + [""] * (width - len(row)) for row in rows if any(cell.strip() for cell in row)]


def _pick(header: Cells, choices: Sequence[int], wanted: str) -> int:
    """The one column that --column names: by its whole title or its id, or else by a part."""
    wanted = wanted.strip().casefold()
    titles = {i: header[i].strip().casefold() for i in choices}
    exact = [i for i, title in titles.items() if wanted in (title, *_name_and_id(title))]
    fitting = exact or [i for i, title in titles.items() if wanted in title]
    if len(fitting) != 1:
        listed = "; ".join(header[i] for i in fitting or choices)
        listed = listed or "none, so create it there first"
        raise ValueError(f"choose the assignment with --column TEXT. The gradebook has: {listed}")
    return fitting[0]


def _name_and_id(title: str) -> list[str]:
    """For example, "mazes (7)" gives "mazes" and "7"."""
    return title.removesuffix(")").rsplit(" (", 1)


def _canvas(header: Cells, rows: list[Cells], wanted: str) -> Gradebook:
    """Keep the least that Canvas needs, since it takes any other column for an assignment."""
    names = [cell.strip().casefold() for cell in header]
    user, section = names.index("id"), names.index("section")
    assignments = [i for i, name in enumerate(names) if re.search(r"\(\d+\)$", name)]
    ours = _pick(header, assignments, wanted)
    people, possible = [], None
    for row in rows:
        if not row[user].strip():  # the rows for manual posting and for points possible
            possible = read_number(row[ours]) or possible
            continue
        name = ", ".join(cell for cell, title in zip(row, names) if title in _NAME_COLUMNS)
        canvas_id = re.sub(r"[.,]0+$", "", row[user].strip())  # as a spreadsheet may show it
        ids = {"canvas": [canvas_id], "": [c for c, title in zip(row, names) if "sis " in title]}
        cells = [as_cell(name), as_cell(canvas_id), as_cell(row[section]), ""]
        people.append(_Person(name, ids, cells, row[ours].strip().upper() == "EX"))
    return Gradebook(["Student", "ID", "Section", header[ours].strip()], 3, possible, people)


def _moodle(header: Cells, rows: list[Cells], wanted: str) -> Gradebook:
    """Every other cell is kept, since Moodle checks the dates and a blank comment erases one."""
    names = [cell.strip().casefold() for cell in header]
    # In any language, the grade comes just before the maximum, which is the same in every row.
    constant = [i for i in range(1, len(header)) if len({row[i] for row in rows}) == 1]
    maximums = [i for i in constant if read_number(rows[0][i])]
    if "grade" in names:
        ours = names.index("grade")
    elif maximums:
        ours = maximums[-1] - 1
    else:
        ours = _pick(header, range(len(header)), wanted)
    people = []
    for row in rows:
        participant = _PARTICIPANT.fullmatch(row[0].strip())
        # A lone - is Moodle's "never", and the last cell is the instructor's own comment.
        cells = [cell if len(cell) < 2 else as_cell(cell) for cell in row[:-1]] + row[-1:]
        name = f"{row[0]} ({row[1]})" if ours > 2 else row[0]
        people.append(_Person(name, {"moodle": [participant[1] if participant else ""]}, cells))
    return Gradebook(header, ours, read_number([*rows[0], ""][ours + 1]), people)
