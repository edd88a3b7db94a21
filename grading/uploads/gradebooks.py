"""Fill in Canvas's gradebook export or Moodle's grading worksheet, ready to import again."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from grading.report import number
from grading.tables import as_cell, read_number, read_table, table_bytes

# Moodle's words are in the user's language.
_PARTICIPANT = re.compile(r"([^\W\d][^\d,;\t]*?)\s*(\d+)")
_LAST_MODIFIED = re.compile(r".+[(\uff08]\D+[)\uff09]")  # Last modified (grade)
_GROUP = ("group", "groep", "groupe", "grupa", "grupo", "grupp", "gruppe", "gruppo")
_NO = ("no", "não", "nee", "nei", "nein", "nej", "nie", "non")
_LATE = re.compile(r"\blate\b")  # Submitted for grading - 2 days 3 hours late - Graded
_NAME_COLUMNS = ("student", "lastname", "firstname")
_KINDS = "Canvas's gradebook export or Moodle's worksheet"
Cells = list[str]


@dataclass(frozen=True)
class Person:
    """One student's row in the gradebook."""

    name: str
    id: str  # Canvas's user id, or Moodle's participant number
    grade: str  # the cell as exported
    cells: tuple[str, ...]  # their row, as it is to be written
    excused: bool = False
    locked: bool = False
    logins: tuple[str, ...] = ()  # Canvas's SIS id and login
    group: str = ""  # the name of their Moodle group
    alias: str = ""  # Moodle's "Participant", which stands for the name in an anonymous download
    late: bool | None = None  # if the export says
    is_for_testing: bool = False  # Canvas's test student


@dataclass
class Gradebook:
    """A platform's export, and the column of it that takes our totals."""

    platform: str
    header: Cells
    column: int  # ours
    possible: float | None
    people: list[Person]

    @cached_property
    def by_id(self) -> dict[str, Person]:
        """By their id in the roster."""
        return {f"{self.platform} {person.id}": person for person in self.people}

    @property
    def column_id(self) -> str:
        """What picks our column again, even if Canvas's assignment is renamed."""
        title = self.header[self.column]
        return title[title.rfind("(") :] if self.platform == "canvas" else title

    def filled(self, grades: Mapping[str, str]) -> bytes:
        """Only those with a grade get a row, since in Canvas a blank cell erases one."""
        rows = [self.header]
        for id, person in self.by_id.items():
            if id in grades:
                rows.append([*person.cells])
                rows[-1][self.column] = grades[id]
        return table_bytes(rows)

    def obstacle(self, person: Person, grade: float) -> str:
        """Why the platform would not take a grade, or must not be given one. Usually ""."""
        if person.excused:
            return "they are excused there"
        if person.grade.upper() == "N/A":
            return "they are not assigned this"
        if person.locked:
            return "their grade is locked"
        if self.platform == "moodle" and self.possible and grade > self.possible:
            return f"{grade:g} is over the maximum of {self.possible:g}"
        return ""


def read_gradebook(path: Path, column: str = "") -> Gradebook:
    """Raises ValueError if this is neither platform's file, or our column isn't clear."""
    rows, at, _ = read_table(path, lambda cells: _is_canvas(cells) or _is_moodle(cells), _KINDS)
    header = rows[at]
    rows = _padded(rows[at + 1 :], len(header))
    book = _canvas(header, rows, column) if _is_canvas(header) else _moodle(header, rows, column)
    if len({person.id for person in book.people}) < len(book.people):
        raise ValueError(f"{path} has two rows with the same id. Export it again")
    is_ticked = any(each.grade.casefold() in ("complete", "incomplete") for each in book.people)
    if is_ticked or (book.platform == "moodle" and book.possible is None):
        raise ValueError(
            f"the assignment in {path} is not graded in points, so every grade might be skipped. "
            "Set it to points, and export again"
        )
    return book


def _is_canvas(header: Cells) -> bool:
    names = [cell.strip().casefold() for cell in header]
    return {"id", "section"} <= set(names) and names[0] in _NAME_COLUMNS


def _is_moodle(header: Cells) -> bool:
    """In any language, the worksheet has two columns for when something was last modified."""
    dates = [cell for cell in header if _LAST_MODIFIED.fullmatch(cell)]
    return len(header) > 3 and (header[0] == "identifier" or len(dates) > 1)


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
        logins = tuple(cell for cell, title in zip(row, names) if "sis " in title and cell.strip())
        cells = (as_cell(name), as_cell(canvas_id), as_cell(row[section]), "")
        grade = row[ours].strip()
        person = Person(name, canvas_id, grade, cells, grade.upper() == "EX", logins=logins)
        people.append(replace(person, is_for_testing=_is_test_student(person)))
    header = ["Student", "ID", "Section", header[ours].strip()]
    return Gradebook("canvas", header, 3, possible, people)


def _is_test_student(person: Person) -> bool:
    """In any language, its only login is one that Canvas made up."""
    is_made_up = [bool(re.fullmatch(r"[0-9a-f]{40}", each)) for each in person.logins] == [True]
    return is_made_up or person.name in ("Student, Test", "Test Student")


def _moodle(header: Cells, rows: list[Cells], wanted: str) -> Gradebook:
    """Every other cell is kept, since Moodle checks the dates and a blank comment erases one."""
    names = [cell.strip().casefold() for cell in header]
    participants = [found for row in rows if (found := _PARTICIPANT.fullmatch(row[0].strip()))]
    if len(participants) < len(rows) or len({found[1] for found in participants}) != 1:
        raise ValueError(f"this is not {_KINDS}: its rows don't start like Participant 42")
    # In any language, the grade comes just before the maximum, which is the same in every row.
    constant = [i for i in range(1, len(header)) if len({row[i] for row in rows}) == 1]
    maximums = [i for i in constant if read_number(rows[0][i])]
    if "grade" in names:
        ours = names.index("grade")
    elif maximums:
        ours = maximums[-1] - 1
    else:
        ours = _pick(header, range(len(header)), wanted)
    group = next((i for i, name in enumerate(names) if name in _GROUP), None)
    # An anonymous worksheet has only the identifier, the status and any group before the grade.
    anonymous = "full name" not in names and (names[1] == "status" or (group or ours) <= 2)
    is_english = {"identifier", "status", "grade"} <= {*names}
    status = names.index("status") if is_english else None
    people = []
    for row, participant in zip(rows, participants):
        # A lone - is Moodle's "never", and the last cell is the instructor's own comment.
        cells = [cell if len(cell) < 2 else as_cell(cell) for cell in row[:-1]] + row[-1:]
        person = Person(
            name=row[0] if anonymous else row[1],
            id=participant[2],
            grade=row[ours].strip(),
            cells=tuple(cells),
            locked=any(cell.strip().casefold() in _NO for cell in row[ours + 2 : -1]),
            group=row[group] if group else "",
            alias=participant[1],
            late=bool(_LATE.search(row[status])) if status else None,
        )
        people.append(person)
    return Gradebook("moodle", header, ours, read_number([*rows[0], ""][ours + 1]), people)


def held_there(person: Person) -> str:
    """A person's grade in the export, written as we would write it."""
    return number(read_number(person.grade)) or person.grade.strip(" -")
