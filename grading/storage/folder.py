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

from grading.report import Report, checked_points
from grading.rubric import POINTS
from grading.storage.files import Say, spare_name, write_whole

_VERSION = 1  # of the files in results/
_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.I)  # Windows can't store these names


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
        return bool(name.strip()) and plain(name) in map(
            plain, filter(None, (self.key, self.name, self.canvas_id))
        )


class GradeFolder:
    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        self.results = self.path / "results"
        self._records = {each.key: each for each in map(_load, self.results.glob("*.json"))}
        self._chosen = _read_json(self.path / "points.json")
        self._ledger = self.results / "written.log"  # a digest of each file as we last wrote it
        lines = (
            self._ledger.read_text("utf-8", "replace").splitlines() if self._ledger.exists() else []
        )
        self._written = {line[65:]: line[:64] for line in lines}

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
        same_id = (
            each for each in self._records.values() if plain(each.canvas_id) == plain(canvas_id)
        )
        return next((each for each in same_id if canvas_id or each.name == name), None)

    def new_record(self, name: str, canvas_id: str, namesake: bool = False) -> Record:
        """A record with a key and a file name of its own. It counts once it has been saved."""
        keys = {plain(key) for key in self._records}
        key = f"{name} ({canvas_id})" if canvas_id and (namesake or plain(name) in keys) else name
        stem = re.sub(r"[^\w-]", "_", name)[:60]
        stem += f"_{canvas_id}" if canvas_id not in stem[5:] else ""
        stem = re.sub(r"[^\w-]", "_", stem)[:80] + "_" * bool(_DEVICES.fullmatch(stem))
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
        return path.exists() and digest(path.read_text("utf-8", "replace")) != self._written.get(
            name
        )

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
