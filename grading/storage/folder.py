"""The folder of grades: each student's saved result, the points in force, and feedback files."""

from __future__ import annotations

import hashlib
import json
import re
import shutil
import unicodedata
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path

from grading import Say
from grading.report import Report, checked_points
from grading.rubric import POINTS
from grading.storage.atomic import spare_name, write_whole

_VERSION = 1  # of the files in results/
_UNSAFE_IN_FILE_NAMES = re.compile(r"[^\w-]")
_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.I)


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def plain(name: str) -> str:
    """A name without what a spreadsheet or a typist may change: case, spaces and leading zeros."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split()).lstrip("0")


@dataclass
class Record:
    """All that is known about one student."""

    key: str  # their name in marks.csv, which no other student has
    stem: str  # their files' name, likewise
    name: str
    canvas_id: str
    late: bool = False
    platform: str = ""
    return_as: str = ""
    report: Report = field(default_factory=lambda: Report({}, "", ""))
    files: dict[str, str] = field(default_factory=dict)  # as text, for a person to read
    graded: str = ""  # a digest of the upload, the grader and its limit
    typed: str = ""  # into the answers column of grades.csv

    def is_called(self, name: str) -> bool:
        names = [plain(each) for each in (self.key, self.name, self.canvas_id) if each]
        return bool(name.strip()) and plain(name) in names


class GradeFolder:
    """The folder given as --out. It remembers what it wrote, to tell what a person edited."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        self.results = self.path / "results"
        self._records = {each.key: each for each in map(_load, self.results.glob("*.json"))}
        self._chosen = _read_json(self.path / "points.json")
        self._ledger = self.results / "written.log"  # a digest of each file as we last wrote it
        log = self._ledger.read_text("utf-8", "replace") if self._ledger.exists() else ""
        self._written = {line[65:]: line[:64] for line in log.splitlines()}

    @classmethod
    def graded(cls, path: str | Path) -> GradeFolder:
        """A folder that must already hold results."""
        if not (folder := cls(path)).records:
            raise ValueError(
                f"{path} holds no results. First run: blindrobot grade PATH --out {path}"
            )
        return folder

    @property
    def records(self) -> list[Record]:
        return sorted(self._records.values(), key=lambda record: (record.name, record.canvas_id))

    @property
    def points(self) -> dict[str, float]:
        return {line: self._chosen.get(line, default) for line, default in POINTS.items()}

    def choose_points(self, points: Mapping[str, float]) -> None:
        """Change what some lines are worth, for this and every later command."""
        if points:
            self._chosen |= checked_points(points)
            write_whole(self.path / "points.json", json.dumps(self._chosen, indent=2).encode())

    def report(self, record: Record) -> Report:
        return record.report.worth(self.points)

    def find(self, name: str, canvas_id: str) -> Record | None:
        """An id outlasts a change of name."""
        for record in self._records.values():
            if plain(record.canvas_id) == plain(canvas_id) and (canvas_id or record.name == name):
                return record
        return None

    def new_record(self, name: str, canvas_id: str, namesake: bool = False) -> Record:
        """A record with a key and a file name of its own. It counts once it has been saved."""
        keys = {plain(key) for key in self._records}
        key = f"{name} ({canvas_id})" if canvas_id and (namesake or plain(name) in keys) else name
        stem = _file_stem(name, canvas_id)
        stems = {each.stem.casefold() for each in self._records.values()}
        endings = range(2, len(keys) + 3)
        return Record(
            next(k for k in (key, *(f"{key} ({n})" for n in endings)) if plain(k) not in keys),
            next(s for s in (stem, *(f"{stem}.{n}" for n in endings)) if s.casefold() not in stems),
            name,
            canvas_id,
        )

    def save(self, record: Record) -> None:
        content = json.dumps({"version": _VERSION, **asdict(record)})
        write_whole(self.results / f"{record.stem}.json", content.encode())
        self._records[record.key] = record

    def was_edited(self, name: str) -> bool:
        """Whether a text file is there, and is not as we last wrote it."""
        path = self.path / name
        if not path.exists():
            return False
        return digest(path.read_text("utf-8", "replace")) != self._written.get(name)

    def write_text(self, name: str, text: str, say: Say) -> bool:
        """An edited file stays if we have nothing new to say. Otherwise a copy of it is kept.

        Returns whether the file is now up to date.
        """
        text = "\n".join(text.encode(errors="replace").decode().splitlines()) + "\n"
        path = self.path / name
        if path.exists() and digest(text) == self._written.get(name):
            return True
        try:
            if self.was_edited(name):
                copy = shutil.copyfile(path, spare_name(path, "old"))
                say(f"Kept {name} as {Path(copy).name}, since it may have been edited")
            write_whole(path, text.encode())
        except PermissionError:
            say(f"Could not replace {path}, so it is out of date. Close it, and run this again.")
            return False
        self._written[name] = digest(text)
        with open(self._ledger, "a", encoding="utf-8") as ledger:
            ledger.write(f"{digest(text)} {name}\n")
        return True


def _file_stem(name: str, canvas_id: str) -> str:
    """Such as studentone_1001: a name that any system can store."""
    stem = _UNSAFE_IN_FILE_NAMES.sub("_", name)[:60]
    if canvas_id not in stem[5:]:  # anon_1001 has its id already
        stem = _UNSAFE_IN_FILE_NAMES.sub("_", f"{stem}_{canvas_id}")[:80]
    if _RESERVED_ON_WINDOWS.fullmatch(stem):
        stem += "_"
    return stem


def _read_json(path: Path) -> dict:
    try:
        return dict(json.loads(path.read_bytes())) if path.exists() else {}
    except (ValueError, TypeError) as error:
        raise ValueError(f"{path} is damaged ({error}). Delete it, and grade again") from None


def _load(path: Path) -> Record:
    fields = _read_json(path)
    if fields.pop("version", None) != _VERSION:
        raise ValueError(f"{path} was not written by this release of blindrobot")
    return Record(**{**fields, "report": Report.from_dict(fields["report"])})
