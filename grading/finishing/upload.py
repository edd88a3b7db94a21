"""Which grades go into the upload, given the export and all that we have sent before."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from grading import Say
from grading.finishing.gradebooks import Gradebook, Person, read_gradebook
from grading.finishing.matching import match
from grading.finishing.totals import Final
from grading.report import number
from grading.storage.folder import GradeFolder, Record
from grading.storage.logs import Sent
from grading.storage.tables import read_number, write_table


@dataclass
class Sending:
    """What the instructor wants of the upload."""

    overruled: Sequence[str] = ()
    changed_only: bool = False
    zero_missing: bool = False


class Upload:
    """The totals to send, by person. It starts with all that are finished, and loses some."""

    def __init__(self, folder: GradeFolder, book: Gradebook, wishes: Sending, say: Say) -> None:
        self._folder, self._book, self._wishes, self._say = folder, book, wishes, say
        self.owners = match(book, folder.records, say)  # whose work each person gets the grade of
        self._people: dict[str, list[Person]] = {}  # the reverse, by key
        for person, record in self.owners.items():
            self._people.setdefault(record.key, []).append(person)
        self.totals: dict[Person, float] = {}
        self._remember_names()
        self._overruled = {person for name in wishes.overruled for person in self._called(name)}

    def write(self, finals: Sequence[Final]) -> None:
        """Choose the totals, and write gradebook.csv."""
        self._add_finished(finals)
        if self._wishes.zero_missing:
            self._add_zeros()
        self._drop_decided()
        if self._wishes.changed_only:
            self._drop_unchanged()
        is_penalised = any(final.late_penalty for final in finals)
        content = self._book.filled(self.totals, finals[0].possible, is_penalised, self._say)
        write_table(self._folder.path / "gradebook.csv", content, self._say)

    def sends_feedback(self, record: Record) -> bool:
        """It goes with a grade. Work that has no row in the gradebook gets it all the same."""
        if record.key not in self._people:
            return not self._wishes.changed_only
        return any(person in self.totals for person in self._people[record.key])

    def _remember_names(self) -> None:
        for person, record in self.owners.items():
            if len(self._people[record.key]) == 1 and not record.group:
                record.real_name = person.name
        self._folder.logs.names.write({each.key: each.real_name for each in self._folder.records})

    def _called(self, name: str) -> list[Person]:
        """One member of a group can be named, or the whole of it."""
        if len(named := [person for person in self.owners if person.name == name]) == 1:
            return named
        return self._people.get(self._folder.called(name).key, [])

    def _add_finished(self, finals: Sequence[Final]) -> None:
        totals = {final.record.key: final.total for final in finals}
        for person, record in self.owners.items():
            if (total := totals[record.key]) is not None:
                self.totals[person] = total

    def _add_zeros(self) -> None:
        """For those with no work and no grade, unless some unmatched work might be theirs."""
        strays = [each for each in self._folder.records if each.key not in self._people]
        unsure = [
            r.key for r in strays if (r.platform, self._book.platform) != ("canvas", "canvas")
        ]
        if unsure:
            self._say(
                f"Gave nobody 0, since it isn't known whose work this is: {'; '.join(unsure)}"
            )
            return
        absent = (person for person in self._book.people if person not in self.owners)
        missing = [person for person in absent if not person.excused and not held_there(person)]
        names = "; ".join(person.name for person in missing)
        self._say(f"Gave 0, for sending nothing: {names or 'nobody'}")
        self.totals |= dict.fromkeys(missing, 0)

    def _drop_decided(self) -> None:
        """Leave out whoever the instructor has excused or regraded there, and log the rest."""
        log = self._folder.logs.sent.read() or _from_earlier_uploads(self._folder)
        for person in [*self.totals]:
            key = f"{self._book.platform} {person.id}"
            sent = log.get(key, Sent())
            if reason := self._decided(person, sent, person in self._overruled):
                self._say(f"Left out of gradebook.csv, since {reason}")
                del self.totals[person]
            else:
                self._log(person, log.setdefault(key, sent))
        self._folder.logs.sent.write(log)

    def _decided(self, person: Person, sent: Sent, is_overruled: bool) -> str:
        """Why a person's grade in the export is somebody's decision, or ""."""
        theirs, ours = held_there(person), number(self.totals[person])
        if person.excused:
            return f"it has them as excused: {person.name}"
        if is_overruled or not sent.grades or theirs == ours or _place(theirs, sent) is not None:
            return ""
        return (
            f"it was changed there: {person.name} has {theirs or 'no grade'}, "
            f"and we have {ours}. --overrule NAME sends ours."
        )

    def _log(self, person: Person, sent: Sent) -> None:
        theirs, ours = held_there(person), number(self.totals[person])
        if (place := _place(theirs, sent)) is None:
            if theirs not in ("", ours):
                self._say(f"Replaces a grade that is not ours: {person.name}, {theirs} to {ours}")
            place = len(sent.grades)
            sent.grades.append(theirs)
        sent.seen = place
        if sent.grades[-1] != ours:
            sent.grades.append(ours)

    def _drop_unchanged(self) -> None:
        self.totals = {
            p: total for p, total in self.totals.items() if number(total) != held_there(p)
        }


def held_there(person: Person) -> str:
    """A person's grade in the export, written as we would write it."""
    return number(read_number(person.grade)) or person.grade.strip(" -")


def _place(theirs: str, sent: Sent) -> int | None:
    """Which logged grade the platform holds. It may lag behind us, but it never goes back."""
    return next(
        (at for at in range(sent.seen, len(sent.grades)) if sent.grades[at] == theirs), None
    )


def _from_earlier_uploads(folder: GradeFolder) -> dict[str, Sent]:
    """Release 1.1 kept no log, but did keep each gradebook that it wrote."""
    log: dict[str, Sent] = {}
    for path in sorted(folder.path.glob("gradebook*.csv"), key=lambda path: path.stat().st_mtime):
        with suppress(ValueError):  # it has no rows, or is not ours
            if re.fullmatch(r"gradebook(-old-\d+)?", path.stem):
                book = read_gradebook(path)
                for person in book.people:
                    sent = log.setdefault(f"{book.platform} {person.id}", Sent([""]))
                    sent.grades.append(held_there(person))
    return log
