"""The late penalty, and who is excused from it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from grading import Say
from grading.finishing.groups import Directory
from grading.storage.folder import Record
from grading.storage.marks import Marks
from grading.storage.migrations.folders import penalty_of_1_1
from grading.uploads.gradebooks import Gradebook, Person


def percent_in_force(marks: Marks, given: float | None, say: Say) -> float:
    """The one given now, or else the one remembered."""
    log = marks.folder.logs.late_penalty
    if given is None and not log.read():
        given = penalty_of_1_1(marks, say)
    if given is not None:
        log.put("percent", given)
    return log.read().get("percent", 0)


def excuse(
    marks: Marks,
    names: Sequence[str],
    book: Gradebook | None,
    owners: Mapping[Person, Record],
    say: Say,
) -> None:
    """An extension may come before the work. It then waits, under the person's id."""
    folder, waiting = marks.folder, marks.folder.logs.excused.read()
    directory = Directory(folder, book)
    keys = {
        f"{seat.person.platform} {seat.person.canvas_id}": seat.person.key
        for seat in marks.teams.seats
    }
    if book:
        keys |= {f"{book.platform} {person.id}": record.key for person, record in owners.items()}
    for name in names:
        person = None if name in folder.by_key else directory.person(name)
        if book and person:
            waiting[f"{book.platform} {person.id}"] = person.name
            if person not in owners:
                say(f"{person.name} is excused from the late penalty, once their work comes")
        else:
            _excuse(marks, marks.called(name))
    for who in waiting.keys() & keys.keys():
        _excuse(marks, keys[who])
    marks.sheet.save()  # first, so that a crash loses no excuse
    folder.logs.excused.write({who: name for who, name in waiting.items() if who not in keys})


def _excuse(marks: Marks, key: str) -> None:
    row = marks.sheet.row(key, "late_penalty")
    row.points, row.comment = "0", row.comment or "Excused."
