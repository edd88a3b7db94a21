"""CSV tables: read as spreadsheets save them, and written so that text stays text."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from grading import Say
from grading.files import make_folder, spare_name, write_whole

_FORMULA = re.compile(r"'*\s*[=+@-]")
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d\d?)?")


def write_table(path: Path, content: bytes, say: Say) -> Path:
    """Keep the earlier table, since someone may have typed in it. Returns where this one went."""
    if path.is_file() and path.read_bytes() == content:
        return path
    draft = spare_name(path, "new")
    write_whole(draft, content)
    try:
        if path.exists():
            say(f"Kept the earlier {path.name} as {set_aside(path)}")
        return draft.rename(path)
    except OSError as error:
        say(f"Could not replace {path} ({error.strerror}). Is it open? The new table is {draft}")
        return draft


def set_aside(path: Path) -> Path:
    """Move a table to where it can't be taken for the current one."""
    make_folder(old := path.parent / "results" / "old")
    return path.rename(spare_name(old / path.name, "old"))


def as_cell(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def from_cell(cell: str) -> str:
    """The reverse of as_cell."""
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell


def read_number(cell: str) -> float | None:
    """A number with a decimal point or comma, or None if the cell holds anything else."""
    cell = cell.strip().replace("\N{MINUS SIGN}", "-")
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None


def table_bytes(rows: Iterable[Sequence[str]], separator: str = ",") -> bytes:
    """CSV in UTF-8. The byte order mark makes Excel read accented names properly."""
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([c.replace("\0", "") for c in r] for r in rows)
    return text.getvalue().encode("utf-8-sig", "replace")


def read_table(
    path: Path, is_header: Callable[[list[str]], bool], kind: str
) -> tuple[list[list[str]], int, str]:
    """Every row, which of them is the header, and the separator, which depends on the country."""
    try:
        text = path.read_bytes().decode("utf-8-sig")
        for separator in ",;\t":
            rows = list(csv.reader(io.StringIO(text, newline=None), delimiter=separator))
            for number, row in enumerate(rows):
                if is_header([cell.strip().casefold() for cell in row]):
                    return rows, number, separator
    except UnicodeError:
        raise ValueError(f'{path} is not UTF-8 text: save it again as "CSV UTF-8"') from None
    except csv.Error as error:
        raise ValueError(f"{path} can't be read as CSV: {error}") from None
    raise ValueError(f"{path} does not have the columns of {kind}")
