"""Write files and tables so that a crash loses nothing, and read them as spreadsheets save them."""

from __future__ import annotations

import csv
import io
import os
import re
import time
import zipfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import count
from pathlib import Path

Say = Callable[[str], None]  # is given each line of progress

_FORMULA = re.compile(r"'*\s*[=+@-]")
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d\d?)?")


def write_whole(path: Path, content: bytes) -> None:
    """Replace a file in one step, so that it is never found half written."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with open(draft, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def spare_name(path: Path, word: str) -> Path:
    """The first of grades-old-1.csv, grades-old-2.csv and so on that is free."""
    names = (path.with_name(f"{path.stem}-{word}-{n}{path.suffix}") for n in count(1))
    return next(name for name in names if not name.exists())


def write_table(path: Path, content: bytes, say: Say) -> Path:
    """Keep the earlier table, since someone may have typed in it. Returns where this one went."""
    draft = spare_name(path, "new")
    write_whole(draft, content)
    try:
        if path.exists():
            say(f"Kept the earlier {path.name} as {path.rename(spare_name(path, 'old'))}")
        return draft.rename(path)
    except OSError as error:
        say(f"Could not replace {path} ({error.strerror}). Is it open? The new table is {draft}")
        return draft


def zip_bytes(files: Mapping[str, bytes], comment: bytes = b"") -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.comment = comment
        for name, data in files.items():
            member = zipfile.ZipInfo(name.encode(errors="replace").decode(), time.localtime()[:6])
            member.create_system = (
                3  # Unix, so that a script stays executable, wherever it is built
            )
            member.external_attr = (0o100755 if data.startswith(b"#!") else 0o100644) << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def write_our_zip(path: Path, files: Mapping[str, bytes], signature: bytes) -> None:
    """Write a zip. It replaces an earlier one with the same signature, but no other file."""
    if path.exists() and not path.read_bytes().endswith(signature):
        raise ValueError(f"{path} exists and is not a {signature.decode()}; choose another name")
    write_whole(path, zip_bytes(files, signature))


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
