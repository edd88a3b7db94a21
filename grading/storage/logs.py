"""The logs in results/log: what each one holds, and the one way to read and write it."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from grading.files import write_whole
from self_check.definition.manifest import Manifest

Entry = TypeVar("Entry")
Cells = dict[str, str]  # by column
_PLATFORMS_IDS = ("canvas", "moodle", "canvas-group")


@dataclass
class Written:
    """A student's row as we once wrote it, and what its total then rested on."""

    cells: Cells
    attempt: int
    points: dict[str, float]
    causes: dict[str, str] = field(default_factory=dict)  # by what to call a change in each


@dataclass
class Sent:
    """One person's grades: those that we wrote for upload, and those that they were to replace."""

    grades: list[str] = field(default_factory=list)
    seen: int = 0  # which of them the platform was last known to hold


@dataclass
class Owner:
    """A person or a group in the roster."""

    id: str  # its kind and then the rest, as in "canvas 1001"
    name: str  # "" for someone who is known only by their work
    names: list[str] = field(default_factory=list)  # any others that we have shown
    works: list[str] = field(default_factory=list)  # the keys of their own hand-ins, oldest first
    logins: list[str] = field(default_factory=list)
    alias: str = ""  # what stands for their name in Moodle's anonymous download
    listed: bool = False  # whether the latest export has them
    late: bool | None = None  # if Moodle's worksheet says
    group: str = ""  # its id
    is_group: bool = False
    members: dict[str, str] = field(default_factory=dict)  # as the table named them, by id

    @property
    def kind(self) -> str:
        return self.id.partition(" ")[0]

    @property
    def number(self) -> str:
        """The platform's own id for them, if that is known."""
        return self.id.partition(" ")[2] if self.kind in _PLATFORMS_IDS else ""

    @property
    def all_names(self) -> list[str]:
        return [self.name, *self.names]

    def rename(self, name: str) -> None:
        self.name, self.names = name, [each for each in self.all_names if each != name]


class Claim(NamedTuple):
    """What a marker has on show."""

    student: str
    item: str
    since: float


class Log(Generic[Entry]):
    """One file, with an entry for each key. make turns what JSON gives into an entry."""

    def __init__(self, path: Path, make: Callable[[Any], Entry], remedy: str) -> None:
        self.path, self._make, self._remedy = path, make, remedy
        self.is_deferred = False
        self.unwritten: bytes | None = None

    def read(self) -> dict[str, Entry]:
        stored = (
            json.loads(self.unwritten) if self.unwritten else read_json(self.path, self._remedy)
        )
        try:
            return {key: self._make(each) for key, each in stored.items()}
        except (TypeError, ValueError) as error:
            raise damaged(self.path, error, self._remedy) from None

    def write(self, entries: dict[str, Entry]) -> None:
        self.unwritten = json.dumps(entries, default=_fields).encode()
        if not self.is_deferred:
            self.flush()

    def flush(self) -> None:
        content, self.unwritten = self.unwritten, None
        if content and content != (self.path.read_bytes() if self.path.exists() else b"{}"):
            write_whole(self.path, content)

    def put(self, key: str, entry: Entry) -> None:
        self.write(self.read() | {key: entry})


class Logs:
    """All of one folder's logs."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._all: list[Log[Any]] = []

        def log(
            name: str, make: Callable[[Any], Entry], remedy: str = "Move it away"
        ) -> Log[Entry]:
            self._all.append(Log(folder / f"{name}.json", make, remedy))
            return self._all[-1]

        def rows(stored: list[Any]) -> list[Written]:
            return [Written(**each) for each in stored]

        def again(option: str) -> str:
            return f"Move it away, and give finish {option} again"

        same = "Move it away only if assignment.ini is still as it was when you graded"
        self.assignment: Log[Any] = log("assignment", lambda each: each, same)  # its fields
        accept = "Move it away, and give grade any --accept-edition again"
        self.editions = log("editions", Manifest.from_dict, accept)  # its own, and those accepted
        self.seconds = log("seconds", float)  # the time limit: by student, and under "" for all
        self.choices: Log[Any] = log(
            "choices", lambda each: each
        )  # what the instructor has settled
        self.roster = log("roster", lambda each: Owner(**each), again("--gradebook and --groups"))
        self.strays = log("strays", bool)  # the files in downloads that belong to nobody
        self.out_of: Log[list[str]] = log("out_of", list)  # all that each item has been worth
        typed = "Put any score that you typed in that table into marks.csv, and move this away"
        self.tables = {f"{name}.csv": log(name, rows, typed) for name in ("grades", "final")}
        self.behind = log("behind", bool)  # by table: whether we could not replace it
        self.late_penalty = log("late_penalty", float, again("--late-penalty"))  # under "percent"
        self.cleared = log("cleared", str)  # by hold: a digest of the facts when it was cleared
        self.sent_before = log("sent_before", str)  # an earlier release's attempt and total, by id
        replaces = "Move it away. The next upload then replaces any grade that you changed there"
        self.sent = log("sent", lambda each: Sent(**each), replaces)  # by platform and id
        self.marking = log("marking", lambda each: Claim(*each))  # by marker
        self.quiz = log("quiz", int, "Move it away. Named quiz sheets will then change")  # by name

    @contextmanager
    def together(self) -> Iterator[None]:
        """Write nothing until the block has ended, and nothing at all if it raises."""
        for log in self._all:
            log.is_deferred = True
        yield
        for log in self._all:
            log.is_deferred = False
            log.flush()


def _fields(entry: Any) -> dict[str, Any]:
    return {each.name: getattr(entry, each.name) for each in fields(entry)}


def read_json(path: Path, remedy: str = "Move it away, and grade again") -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes())) if path.exists() else {}
    except (ValueError, TypeError) as error:
        raise damaged(path, error, remedy) from None


def damaged(path: Path, error: Exception, remedy: str) -> ValueError:
    return ValueError(f"{path} is damaged ({error}). Restore it, or else: {remedy}")
