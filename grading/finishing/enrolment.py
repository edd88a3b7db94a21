"""Bring the roster up to date from the platform's export, and from a table of groups."""

from __future__ import annotations

from collections.abc import Sequence

from grading.storage.folder import Record, plain
from grading.storage.logs import Owner
from grading.storage.names import letters
from grading.storage.roster import Roster
from grading.uploads.gradebooks import Gradebook


def enrol(
    roster: Roster, records: Sequence[Record], book: Gradebook | None, table: list[Owner] | None
) -> None:
    """Raises ValueError if nobody matches the export, or if a member could be several people."""
    if book:
        _take_people(roster, book, {record.canvas_id for record in records})
    if table is None and book and all(each.kind == "worksheet" for each in roster.groups):
        table = _of_the_worksheet(book, records) or None
    if table is not None:
        _take_groups(roster, table)
    roster.place()
    if table and roster.in_two_groups:
        raise ValueError(f"the table puts {min(roster.in_two_groups.values())} in two groups")
    if book and not any(each.listed and (each.works or each.group) for each in roster.people):
        raise ValueError(f"no student matches the gradebook. {_likely_cause(book, records)}")


def _take_people(roster: Roster, book: Gradebook, senders: set[str]) -> None:
    for person in roster.people:
        person.listed = False
    for id, row in book.by_id.items():
        person = roster.by_id.setdefault(id, Owner(id, row.name))
        person.rename(row.name)
        person.logins, person.alias, person.late = [*row.logins], row.alias, row.late
        person.listed = not row.is_for_testing or row.id in senders


def _of_the_worksheet(book: Gradebook, records: Sequence[Record]) -> list[Owner]:
    """Moodle's groups, if any of them has a folder: Team Red, or Team Red-Ann One."""
    groups: dict[str, Owner] = {}
    for id, row in book.by_id.items():
        if row.group:
            group = Owner(f"worksheet {plain(row.group)}", row.group, is_group=True)
            groups.setdefault(letters(row.group), group).members[id] = row.name
    parts = (each.name.split("-") for each in records)
    folders = {letters("".join(each[: n + 1])) for each in parts for n in range(len(each))}
    return [*groups.values()] if groups.keys() & folders else []


def _take_groups(roster: Roster, table: list[Owner]) -> None:
    """A group keeps its work and its earlier names. One that is gone stays, if it has work."""
    earlier = {group.id: group for group in roster.groups}
    for group in table:
        for id in (id for id in group.members if id.startswith("canvas ")):
            roster.by_id.setdefault(id, Owner(id, group.members[id]))
    members = {id: {*group.members} for id, group in earlier.items()}
    for group in earlier.values():
        group.members = {}
    roster.place()
    gone = [each for each in earlier.values() if all(each.id != group.id for group in table)]
    for group in table:
        group.members = {_id(roster, id, name): name for id, name in group.members.items()}
        same = [each for each in gone if members[each.id] == {*group.members}]
        same = same or [each for each in gone if plain(each.name) == plain(group.name)]
        if old := earlier.get(group.id) or next(iter(same), None):
            group.works, group.names = old.works, [*dict.fromkeys([*old.all_names, *group.names])]
            if old in gone:
                gone.remove(old)
                group.names.append(roster.label(old))
    kept = [each for each in gone if each.works and table]
    roster.by_id = {each.id: each for each in (*roster.people, *table, *kept)}


def _id(roster: Roster, id: str, name: str) -> str:
    person = roster.find(name) if id.startswith("named ") else None
    return person.id if person and not person.is_group else id


def _likely_cause(book: Gradebook, records: Sequence[Record]) -> str:
    platforms = {record.source for record in records}
    if any(record.name.startswith("anon_") for record in records):
        return "Under anonymous grading no export has the download's ids: post, and download again"
    if book.platform == "moodle" and "moodle" in platforms:
        return "Is it another assignment's worksheet, or a group one without its Group column?"
    if book.platform == "moodle" or "moodle" in platforms:
        return "Moodle's worksheet and Moodle's download match only each other"
    if "canvas" in platforms:
        return "Is it another course's export?"
    return "Each student's id, or folder's name, must be an SIS id or login in the export"
