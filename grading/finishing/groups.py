"""Read who works with whom, and find each member in the export and among the hand-ins."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

from grading import Say
from grading.finishing.matching import match
from grading.storage.folder import GradeFolder, Record, name_forms, plain_id
from grading.storage.logs import Member
from grading.tables import from_cell, read_table
from grading.uploads.gradebooks import Gradebook, Person

Found = TypeVar("Found")

_GROUP = ("group_name", "group", "group name", "team")
_STUDENT = ("name", "student", "full name", "login_id")
_KINDS = "Canvas's export of a group set, or a table of student and group"


def read_groups(path: Path) -> dict[str, Member]:
    """By their id, or else as they were named. Those in no group are left out."""
    rows, at, _ = read_table(path, _is_header, _KINDS)
    header = [cell.strip().casefold() for cell in rows[at]]
    members: dict[str, Member] = {}
    for row in rows[at + 1 :]:
        cells = dict(zip(header, (" ".join(from_cell(cell).split()) for cell in row)))
        group, name = (next(filter(None, map(cells.get, each)), "") for each in (_GROUP, _STUDENT))
        user = plain_id(cells.get("canvas_user_id", ""))
        if group and (name or user):
            member = Member(
                plain_id(name) or user, _as_before(group, members), user, "canvas" if user else ""
            )
            if members.setdefault(user or member.name, member).group != member.group:
                raise ValueError(f"{path} puts {member.name} in two groups")
    return members


def _is_header(cells: list[str]) -> bool:
    return bool({*cells} & {*_GROUP} and {*cells} & {*_STUDENT, "canvas_user_id"})


def _as_before(group: str, members: dict[str, Member]) -> str:
    """A typist may write "Team 1" and then "team 1"."""
    return next(
        (m.group for m in members.values() if m.group.casefold() == group.casefold()), group
    )


class Directory:
    """Looks people and records up by any name or id that an instructor might give."""

    def __init__(self, folder: GradeFolder, book: Gradebook | None) -> None:
        self._people = _index(book.people if book else (), lambda p: (p.name, p.id, *p.logins))
        self._records = _index(folder.records, lambda r: (r.key, r.name, r.canvas_id, r.real_name))

    def person(self, name: str) -> Person | None:
        return _only(self._people, name)

    def record(self, name: str) -> Record | None:
        return _only(self._records, name)


def _index(
    things: Iterable[Found], names: Callable[[Found], Iterable[str]]
) -> dict[str, list[Found]]:
    index = defaultdict(list)
    for thing in things:
        for form in {form for name in names(thing) for form in name_forms(name)}:
            index[form].append(thing)
    return index


def _only(index: dict[str, list[Found]], name: str) -> Found | None:
    found = {id(each): each for form in name_forms(name) for each in index.get(form, [])}
    if len(found) > 1:
        raise ValueError(f"{len(found)} students are called {name!r}; give an id in its place")
    return next(iter(found.values()), None)


def find_members(
    folder: GradeFolder, members: dict[str, Member], book: Gradebook | None, say: Say
) -> None:
    """Note each member's id and own hand-in, afresh each time, since work may have come since."""
    directory = Directory(folder, book)
    owners = match(book, folder.records, lambda line: None) if book and members else {}
    by_id = {(record.platform, record.canvas_id): record for record in folder.records}
    theirs = {record.key: person for person, record in owners.items()}
    for member in members.values():
        record = (
            by_id.get((member.platform, member.id)) if member.id else directory.record(member.name)
        )
        person = _person(member, directory, book) or (theirs.get(record.key) if record else None)
        if person and book:
            if member.name not in (person.name, *member.earlier_names):
                member.earlier_names.append(member.name)
            member.name, member.id, member.platform = person.name, person.id, book.platform
            record = owners.get(person, record)
        if record:
            member.work = record.key
        elif book and not person:
            say(f"{member.name}, of {member.group}, is not in the gradebook and has no work here")
    folder.logs.groups.write(members)


def _person(member: Member, directory: Directory, book: Gradebook | None) -> Person | None:
    if not member.id:
        return directory.person(member.name)
    is_known = book is not None and book.platform == member.platform
    return next((p for p in book.people if p.id == member.id), None) if book and is_known else None
