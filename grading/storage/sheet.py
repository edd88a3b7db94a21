"""marks.csv as a file: read as any spreadsheet saves it, and changed by one program at a time."""

from __future__ import annotations

from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from operator import attrgetter
from pathlib import Path

from grading.files import write_whole
from grading.storage.copies import about_the_latest, keep_copy
from grading.storage.folder import plain
from grading.storage.lock import locked
from grading.tables import as_cell, from_cell, read_number, read_table, table_bytes

COLUMNS: tuple[str, ...] = ("student", "item", "points", "comment", "out_of", "text", "attempt")
COLUMNS += ("ticks", "marked_by")
_cells = attrgetter(*COLUMNS)
student_key = lru_cache(maxsize=None)(plain)  # every key press looks up thousands


@dataclass
class Row:
    """Cells stay as they were typed, so that writing the sheet again loses none, right or wrong."""

    student: str
    item: str
    points: str = ""
    comment: str = ""
    out_of: str = ""
    text: str = ""
    attempt: str = ""  # which of the student's attempts the mark is for
    ticks: str = ""  # the guide's items that were missed, and any points that they gave: JL=1.25
    marked_by: str = ""
    others: list[str] = field(default_factory=list)  # in columns that someone added
    number: int = 0  # as a spreadsheet shows it
    misaligned: bool = False

    @property
    def is_typed(self) -> bool:
        return bool(self.points or self.comment or any(self.others))


class Sheet:
    """The rows of marks.csv, which can be looked up by student and item."""

    def __init__(self, path: Path) -> None:
        self.path, self.separator = path, ","
        self.rows: list[Row] = []
        self._other_columns: list[str] = []
        self._on_disk = path.read_bytes() if path.exists() else None
        self._copy: Path | None = None  # of what this sheet last saved
        self.loss = ""  # what to say if it has fewer marks than we left in it
        try:
            if path.exists():
                self._read()
        except ValueError as error:
            raise ValueError(f"{error}. {about_the_latest(path.parent)}".strip()) from None
        self.keep(lambda row: True)
        self._saved = self._table() if path.exists() else []  # with no questions, it has no rows

    def _read(self) -> None:
        rows, at, self.separator = read_table(
            self.path, lambda cells: {*COLUMNS[:3]} <= {*cells}, "marks.csv: student, item, points"
        )
        header = [cell.strip().casefold() for cell in rows[at]]
        ours = [header.index(name) if name in header else None for name in COLUMNS]
        self._other_columns = [cell for i, cell in enumerate(rows[at]) if i not in ours]
        for number, cells in enumerate(rows):
            filled = sum(bool(cell.strip()) for cell in cells)
            is_title = number < at and filled == 1  # Numbers puts one above the header
            if filled and number != at and not is_title:
                padded = cells + [""] * len(header)
                student, item, points, comment, out_of, text, attempt, ticks, by = (
                    "" if i is None else from_cell(padded[i]) for i in ours
                )
                item, out_of = item.strip().casefold(), out_of.strip()
                row = Row(student, item, points.strip(), comment, out_of, text, attempt.strip())
                row.ticks, row.marked_by, row.number = ticks.strip(), by, number + 1
                row.others = [cell for i, cell in enumerate(cells) if i not in ours]
                # 2,5 typed between commas with no quotes pushes the 5 into the next column.
                row.misaligned = (
                    len(cells) != len(header)
                    and self.separator == ","
                    and points.strip("- ").isdigit()
                    and comment.isdigit()
                )
                self.rows.append(row)

    def keep(self, is_needed: Callable[[Row], bool]) -> None:
        """Drop the other rows, and index those that are left."""
        self.rows = [*filter(is_needed, self.rows)]
        self._index = {
            (student_key(row.student), row.item): row
            for row in sorted(self.rows, key=lambda row: bool(row.points))
        }

    def find(self, student: str, item: str) -> Row | None:
        return self._index.get((student_key(student), item))

    def row(self, student: str, item: str) -> Row:
        """The row for a student and item, added if there is none."""
        if (student_key(student), item) not in self._index:
            self.rows.append(Row(student, item))
            self._index[student_key(student), item] = self.rows[-1]
        return self._index[student_key(student), item]

    def is_current(self) -> bool:
        """Whether the file is still as this sheet read or wrote it."""
        return self.path.exists() and self.path.read_bytes() == self._on_disk

    def save(self) -> None:
        """Write the sheet, if it has changed."""
        if (table := self._table()) != self._saved:
            content = b"".join([BOM_UTF8, *(_line(*each, self.separator) for each in table)])
            try:
                write_whole(self.path, content)
            except PermissionError:
                raise PermissionError(
                    f"could not save {self.path}. If a spreadsheet has it open, close that"
                ) from None
            self._saved, self._on_disk = table, content
            if marks := self.count_marks():
                self._copy = keep_copy(self.path.parent, content, marks, self._copy) or self._copy

    def count_marks(self) -> int:
        return sum(bool(row.points) for row in self.rows)

    def _table(self) -> list[tuple[tuple[str, ...], tuple[str, ...], bool]]:
        rows = [(_cells(row), tuple(row.others), row.misaligned) for row in self.rows]
        return [(COLUMNS, tuple(self._other_columns), False), *rows]


@lru_cache(maxsize=20_000)  # a mark changes one row of thousands
def _line(ours: tuple[str, ...], others: tuple[str, ...], misaligned: bool, between: str) -> bytes:
    cells = [*map(as_cell, ours)]
    for i in (2, 4):  # points and out_of
        if read_number(ours[i]) is not None:  # where ; separates, the decimal mark is a comma
            cells[i] = ours[i].replace(".", ",") if between == ";" else ours[i]
    if misaligned:
        cells[2:4] = f"{ours[2]},{ours[3]}?", ""  # still for a person to settle
    return table_bytes([[*cells, *others]], between).removeprefix(BOM_UTF8)


@contextmanager
def editing(folder: Path, known: Sheet | None = None) -> Iterator[Sheet]:
    """The sheet as it now is. Any change is saved, while no other marker can make one."""
    with locked(folder):
        sheet = known if known and known.is_current() else Sheet(folder / "marks.csv")
        if sheet is not known:
            marks = sheet.count_marks()
            if latest := about_the_latest(folder, more_than=marks):
                sheet.loss = f"marks.csv has lost marks, and now has {marks}. {latest}"
            if marks:  # as people left it, before we change it
                keep_copy(folder, sheet.path.read_bytes(), marks, None)
        yield sheet
        sheet.save()
