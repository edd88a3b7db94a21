"""The logs in results/log: what each one holds, and the one way to read and write it."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from grading.storage.atomic import write_whole

Entry = TypeVar("Entry")
Cells = dict[str, str]  # by column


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


class Claim(NamedTuple):
    """What a marker has on show."""

    student: str
    item: str
    since: float


class Log(Generic[Entry]):
    """One file, with an entry for each key. make turns what JSON gives into an entry."""

    def __init__(self, path: Path, make: Callable[[Any], Entry]) -> None:
        self.path, self._make = path, make

    def read(self) -> dict[str, Entry]:
        return {key: self._make(each) for key, each in read_json(self.path).items()}

    def write(self, entries: dict[str, Entry]) -> None:
        content = json.dumps(entries, default=vars).encode()
        if content != (self.path.read_bytes() if self.path.exists() else b"{}"):
            write_whole(self.path, content)

    def put(self, key: str, entry: Entry) -> None:
        self.write(self.read() | {key: entry})


class Logs:
    """All of one folder's logs."""

    def __init__(self, folder: Path) -> None:
        def log(name: str, make: Callable[[Any], Entry]) -> Log[Entry]:
            return Log(folder / f"{name}.json", make)

        def rows(stored: list[Any]) -> list[Written]:
            return [Written(**each) for each in stored]

        self.assignment: Log[Any] = log("assignment", lambda each: each)  # its fields, by name
        self.names = log("names", str)  # real names, by student
        self.out_of: Log[list[str]] = log("out_of", list)  # all that each item has been worth
        self.tables = {f"{name}.csv": log(name, rows) for name in ("grades", "final")}  # by student
        self.behind = log("behind", bool)  # by table: whether we could not replace it
        self.late_penalty = log("late_penalty", float)  # under "percent"
        self.sent = log("sent", lambda each: Sent(**each))  # by platform and id
        self.marking = log("marking", lambda each: Claim(*each))  # by marker


def read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes())) if path.exists() else {}
    except (ValueError, TypeError) as error:
        raise ValueError(f"{path} is damaged ({error}). Move it away, and grade again") from None
