"""marks.csv as a file: read as any spreadsheet saves it, and changed by one program at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from grading.storage.atomic import write_whole
from grading.storage.folder import plain
from grading.storage.lock import locked
from grading.storage.tables import as_cell, from_cell, read_number, read_table, table_bytes

COLUMNS = ("student", "item", "points", "comment", "out_of", "text", "attempt")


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
    others: list[str] = field(default_factory=list)  # in columns that someone added
    number: int = 0  # as a spreadsheet shows it
    misaligned: bool = False


class Sheet:
    """The rows of marks.csv, which can be looked up by student and item."""

    def __init__(self, path: Path) -> None:
        self.path, self.separator = path, ","
        self.rows: list[Row] = []
        self._other_columns: list[str] = []
        if path.exists():
            self._read()
        self.keep(lambda row: True)
        self._saved = self._table()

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
                student, item, points, comment, out_of, text, attempt = (
                    "" if i is None else from_cell(padded[i]) for i in ours
                )
                item, out_of = item.strip().casefold(), out_of.strip()
                row = Row(student, item, points.strip(), comment, out_of, text, attempt.strip())
                row.number = number + 1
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
            (plain(row.student), row.item): row
            for row in sorted(self.rows, key=lambda row: bool(row.points))
        }

    def find(self, student: str, item: str) -> Row | None:
        return self._index.get((plain(student), item))

    def row(self, student: str, item: str) -> Row:
        """The row for a student and item, added if there is none."""
        if (plain(student), item) not in self._index:
            self.rows.append(Row(student, item))
            self._index[plain(student), item] = self.rows[-1]
        return self._index[plain(student), item]

    def save(self) -> None:
        """Write the sheet, if it has changed."""
        if (table := self._table()) != self._saved:
            try:
                write_whole(self.path, table_bytes(table, self.separator))
            except PermissionError:
                raise PermissionError(
                    f"could not save {self.path}. If a spreadsheet has it open, close that"
                ) from None
            self._saved = table

    def _table(self) -> list[list[str]]:
        return [[*COLUMNS, *self._other_columns], *map(self._cells, self.rows)]

    def _cells(self, row: Row) -> list[str]:
        cells = [as_cell(getattr(row, column)) for column in COLUMNS]
        for i, cell in ((2, row.points), (4, row.out_of)):
            if read_number(cell) is not None:  # where ; separates, the decimal mark is a comma
                cells[i] = cell.replace(".", ",") if self.separator == ";" else cell
        if row.misaligned:
            cells[2:4] = f"{row.points},{row.comment}?", ""  # still for a person to settle
        return cells + row.others


@contextmanager
def editing(folder: Path) -> Iterator[Sheet]:
    """Read the sheet afresh, and save any change, while no other marker can."""
    with locked(folder):
        sheet = Sheet(folder / "marks.csv")
        yield sheet
        sheet.save()
