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
from grading.files import share, spare_name, write_whole
from grading.handing_out import editions
from grading.report import Report, checked_points
from grading.storage.logs import Logs, read_json
from grading.storage.migrations.records import earlier_definition, upgraded_record
from self_check.definition.assignment import Assignment
from self_check.definition.manifest import assignment

_VERSION = 4  # of the files in results/
_UNSAFE_IN_FILE_NAMES = re.compile(r"[^\w-]")
_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.I)


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def plain(name: str) -> str:
    """A name without what a spreadsheet or a typist may change: case, spaces and leading zeros."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split()).lstrip("0")


def plain_id(cell: str) -> str:
    """A spreadsheet may save 1001 as 1001.0."""
    return re.sub(r"^(\d+)[.,]0+$", r"\1", cell.strip())


@dataclass
class Attempt:
    """What a student sent on one occasion."""

    files: str  # the name of a zip in results/attempts
    when: str = ""  # sorts by time, if the platform gave one
    late: bool = False
    return_as: str = ""
    notes: list[str] = field(default_factory=list)  # these four are its Upload's
    doubts: list[str] = field(default_factory=list)
    may_hold_work: dict[str, str] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)
    upgraded: bool = False  # from a release that kept only part of it
    by_instructor: bool = False  # a mended copy, with the time of the attempt that it mends
    as_earlier: bool = field(default=False, compare=False)  # the same work had come on time

    @property
    def is_late(self) -> bool:
        return self.late and not self.as_earlier


@dataclass
class Record:
    """All that is known about one student."""

    key: str  # their name in marks.csv, which no other student has
    stem: str  # their files' name, likewise
    name: str
    canvas_id: str
    platform: str = ""
    report: Report = field(default_factory=lambda: Report({}, "", ""))
    files: dict[str, str] = field(default_factory=dict)  # as text, for a person to read
    graded: str = ""  # a digest of the upload, the grader and its limit
    grader: str = ""  # a digest of the grader alone
    group: bool = False  # whether it is known to be a Moodle group's work
    attempts: list[Attempt] = field(default_factory=list)  # in the order that they reached us
    attempt: int = 0  # the one that counts, from 1
    borrowed: list[str] = field(default_factory=list)  # its files that came from earlier attempts
    earlier_names: list[str] = field(default_factory=list)  # in downloads
    real_name: str = ""  # these two are the roster's
    has_namesake: bool = False

    @property
    def source(self) -> str:
        """Its platform. Early releases knew only Canvas's ids, and so saved none."""
        return self.platform or ("canvas" if self.canvas_id else "")

    @property
    def current(self) -> Attempt:
        """The attempt that counts."""
        return self.attempts[self.attempt - 1] if self.attempts else Attempt("")

    @property
    def shown_name(self) -> str:
        if self.real_name and self.has_namesake:
            return f"{self.real_name} ({self.canvas_id or self.key})"
        return self.real_name or self.key

    @property
    def title(self) -> str:
        return f"Blind Robot: {self.real_name or self.name}"

    @property
    def gaps(self) -> str:
        """What a person must agree to, if this attempt was not whole."""
        names = ", ".join(self.borrowed)
        return (
            f"Taken from an earlier attempt, since this one lacks them: {names}." if names else ""
        )

    @property
    def review(self) -> str:
        return f"{self.report.review} {self.gaps}".strip()


class GradeFolder:
    """The folder given as --out. It remembers what it wrote, to tell what a person edited."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        self.results = self.path / "results"
        self.logs = Logs(self.results / "log")
        self.by_key: dict[str, Record] = {}
        self.ignored: list[str] = []  # copies of results, such as a sync tool makes
        self.outdated: list[Record] = []  # those that are still stored in an earlier version
        self._version = 0  # the latest that any result is stored in
        self._by_identity: dict[tuple[str, str], list[Record]] = {}
        self._keys: set[str] = set()
        self._stems: set[str] = set()
        self._load_records()
        self._chosen = read_json(self.path / "points.json", "Move it away, and give --points again")
        if not all(isinstance(each, (int, float)) for each in self._chosen.values()):
            raise ValueError(
                f"{self.path / 'points.json'} is damaged. Delete it, and give --points"
            )
        self.graded_with = self._definition()
        own = self.graded_with.edition
        self.editions = self.logs.editions.read()  # by id: its own, and those that it has accepted
        if own not in self.editions:
            self.editions = {
                own: editions.manifest_for(self.graded_with),
                **(self.editions if self.by_key else {}),
            }
        editions.use(self.editions.values())
        self._apply(self._chosen)
        self._ledger = self.results / "written.log"  # a digest of each file as we last wrote it
        log = self._ledger.read_text("utf-8", "replace") if self._ledger.exists() else ""
        self._written = {line[65:]: line[:64] for line in log.splitlines()}

    def _load_records(self) -> None:
        for path in sorted(self.results.glob("[!.]*.json")):
            record, version = _load(path)
            if plain(path.stem) == plain(record.stem):
                self._add(record)
                self._version = max(self._version, version)
                if version < _VERSION:
                    self.outdated.append(record)
            elif path.with_name(f"{record.stem}.json").exists():
                self.ignored.append(path.name)
            else:
                raise ValueError(f"{path} has been renamed. Call it {record.stem}.json again")

    def _definition(self) -> Assignment:
        """The clone's, until something has been graded."""
        if not (self.by_key or (self.path / "grades.csv").exists()):
            return assignment()
        if self._version < _VERSION:
            return earlier_definition(self.logs, self._version, self._chosen)
        kept = self.logs.assignment.read()
        return Assignment.from_dict(kept) if kept else assignment()  # it has been moved away

    def _apply(self, chosen: dict[str, float]) -> None:
        self.asked = self.graded_with.with_points(chosen)
        self.points, self._chosen = self.asked.points, chosen

    def keep_definition(self) -> None:
        """So that a later change to assignment.ini moves no mark to another question."""
        self.logs.assignment.write(asdict(self.graded_with))
        self.logs.editions.write(self.editions)

    def _add(self, record: Record) -> Record:
        self.by_key[record.key] = record
        self._by_identity.setdefault(_identity(record.name, record.canvas_id), []).append(record)
        self._keys.add(plain(record.key))
        self._stems.add(record.stem.casefold())
        return record

    @property
    def records(self) -> list[Record]:
        return sorted(self.by_key.values(), key=lambda record: (record.name, record.canvas_id))

    def choose_points(self, points: Mapping[str, float]) -> None:
        """Change what some lines or questions are worth. It lasts once it has been saved."""
        wanted = self._chosen | checked_points(points, self.asked)
        questions = wanted.keys() & self.asked.questions.keys()
        for undone in (questions, questions & points.keys(), set()):
            fewer = {item: worth for item, worth in wanted.items() if item not in undone}
            if not undone or (points and self._gives(fewer, wanted)):
                return self._apply(fewer)

    def _gives(self, fewer: dict[str, float], wanted: dict[str, float]) -> bool:
        """A question that is put back must not stay fixed, or the others are shared out afresh."""
        try:
            worths = self.graded_with.with_points(fewer).worths
        except ValueError:
            return False
        return all(worths.get(item) == worth for item, worth in wanted.items())

    def save_points(self) -> None:
        if self._chosen != read_json(self.path / "points.json"):
            write_whole(self.path / "points.json", json.dumps(self._chosen, indent=2).encode())

    def report(self, record: Record) -> Report:
        return record.report.worth(self.points)

    def find(self, name: str, canvas_id: str, platform: str) -> Record | None:
        """An id outlasts a change of name. But in Moodle a group may have a person's number."""
        found = self._by_identity.get(_identity(name, canvas_id), [])
        named = [each for each in found if plain(each.name) == plain(name)]
        return next(iter(named if named or platform == "moodle" else found), None)

    def rename(self, record: Record, name: str, canvas_id: str) -> None:
        """A person's name may change, and so may the id that a group's work carries."""
        if name != record.name and record.name not in record.earlier_names:
            record.earlier_names.append(record.name)
        self._by_identity[_identity(record.name, record.canvas_id)].remove(record)
        record.name, record.canvas_id = name, canvas_id
        self._add(record)

    def new_record(self, name: str, canvas_id: str, namesake: bool = False) -> Record:
        """A record with a key and a file name of its own. It lasts once it has been saved."""
        keys, stems, stem = self._keys, self._stems, file_stem(name, canvas_id)
        key = f"{name} ({canvas_id})" if canvas_id and (namesake or plain(name) in keys) else name
        endings = range(2, len(keys) + 3)
        if plain(key) in keys:
            key = next(f"{key} ({n})" for n in endings if plain(f"{key} ({n})") not in keys)
        if stem.casefold() in stems:
            stem = next(f"{stem}.{n}" for n in endings if f"{stem}.{n}".casefold() not in stems)
        return self._add(Record(key, stem, name, canvas_id))

    def save(self, record: Record) -> None:
        content = json.dumps({"version": _VERSION, **asdict(record)})
        write_whole(self.results / f"{record.stem}.json", content.encode())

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
                share(Path(copy))
                say(f"Kept {name} as {Path(copy).name}, since it may have been edited")
            write_whole(path, text.encode())
        except PermissionError:
            say(f"Could not replace {path}, so it is out of date. Close it, and run this again.")
            return False
        self._written[name] = digest(text)
        with open(self._ledger, "a", encoding="utf-8") as ledger:
            ledger.write(f"{digest(text)} {name}\n")
        share(self._ledger)
        return True


def _identity(name: str, canvas_id: str) -> tuple[str, str]:
    if canvas_id:
        return "id", plain_id(canvas_id).casefold()
    return "name", unicodedata.normalize("NFC", name)


def file_stem(name: str, canvas_id: str) -> str:
    """Such as studentone_1001: a name that any system can store."""
    stem = _UNSAFE_IN_FILE_NAMES.sub("_", name)[:60]
    if canvas_id not in stem[5:]:  # anon_1001 has its id already
        stem = _UNSAFE_IN_FILE_NAMES.sub("_", f"{stem}_{canvas_id}")[:80]
    if _RESERVED_ON_WINDOWS.fullmatch(stem):
        stem += "_"
    return stem


def _load(path: Path) -> tuple[Record, int]:
    """A result, and the version that it is stored in."""
    fields = read_json(path)
    if (version := fields.pop("version", None)) not in range(1, _VERSION + 1):
        raise ValueError(f"{path} is no result that this release can read. Move it away")
    try:
        if version < _VERSION:
            fields = upgraded_record(fields)
        fields["attempts"] = [Attempt(**each) for each in fields["attempts"]]
        return Record(**{**fields, "report": Report.from_dict(fields["report"])}), version
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise ValueError(f"{path} is damaged ({error!r}). Move it away, and grade again") from None
