"""Choose which grades go into an upload, from the export and from all that we have sent before."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from grading import Say
from grading.finishing.gradebooks import Gradebook, Person, read_gradebook
from grading.report import number
from grading.storage.folder import GradeFolder
from grading.storage.tables import read_number


@dataclass
class _History:
    """One person's grades: those that we wrote for upload, and those that they were to replace."""

    grades: list[str] = field(default_factory=list)
    seen: int = 0  # which of them the platform was last known to hold

    def explains(self, theirs: str) -> bool:
        """An upload may not have been made yet, but the platform never goes back by itself."""
        if theirs not in self.grades[self.seen :]:
            return False
        self.seen = self.grades.index(theirs, self.seen)
        return True


def held_there(person: Person) -> str:
    """A person's grade in the export, written as we would write it."""
    return number(read_number(person.grade)) or person.grade.strip(" -")


def _from_earlier_uploads(folder: GradeFolder) -> dict[str, Any]:
    """Release 1.1 kept no log, but did keep each gradebook that it wrote."""
    log: dict[str, Any] = {}
    for path in sorted(folder.path.glob("gradebook*.csv"), key=lambda path: path.stat().st_mtime):
        with suppress(ValueError):  # it has no rows, or is not ours
            if re.fullmatch(r"gradebook(-old-\d+)?", path.stem):
                book = read_gradebook(path)
                for person in book.people:
                    history = log.setdefault(f"{book.platform} {person.id}", {"grades": [""]})
                    history["grades"].append(held_there(person))
    return log


def to_send(
    folder: GradeFolder,
    book: Gradebook,
    totals: Mapping[Person, float],
    overruled: Collection[Person],
    say: Say,
) -> dict[Person, float]:
    """The totals that overwrite nobody's decision. They are added to the log of what was sent."""
    log, chosen = folder.recall("sent") or _from_earlier_uploads(folder), {}
    for person, total in totals.items():
        if person.excused:
            say(f"Left out of gradebook.csv, since it has them as excused: {person.name}")
            continue
        key, theirs, ours = f"{book.platform} {person.id}", held_there(person), number(total)
        history = _History(**log.get(key, {}))
        if not history.explains(theirs):
            if history.grades and theirs != ours and person not in overruled:
                say(
                    f"Left out of gradebook.csv, since it was changed there: {person.name} has "
                    f"{theirs or 'no grade'}, and we have {ours}. --overrule NAME sends ours."
                )
                continue
            if theirs not in ("", ours):
                say(f"Replaces a grade that is not ours: {person.name}, {theirs} to {ours}")
            history.seen = len(history.grades)
            history.grades.append(theirs)
        if history.grades[-1] != ours:
            history.grades.append(ours)
        log[key], chosen[person] = vars(history), total
    folder.remember("sent", log)
    return chosen
