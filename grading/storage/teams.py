"""Who gets a grade for which work, once the instructor has said who works together."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, replace

from grading.storage.folder import GradeFolder, Record, file_stem, plain
from grading.storage.logs import Member
from grading.storage.sheet import Sheet, student_key
from grading.storage.tables import read_number

GROUP = "group"  # the item with which a person chooses among a group's different hand-ins


@dataclass
class Seat:
    """One person who gets a grade. Without groups, each record is both of these."""

    person: Record  # the work, under their own name
    work: Record
    group: str = ""


def letters(name: str) -> str:
    """As much of a name as Canvas keeps in a download."""
    return re.sub(r"[\W_]", "", plain(name))


class Teams:
    """The folder's groups, and the hand-ins of each."""

    def __init__(self, folder: GradeFolder, sheet: Sheet) -> None:
        self._folder, self._sheet = folder, sheet
        self._members = [*folder.logs.groups.read().values()]
        groups = {letters(member.group): member.group for member in self._members}
        self.group_of = {member.work: member.group for member in self._members if member.work}
        self._whole = {r.key for r in folder.records if letters(r.name) in groups}
        self.group_of |= {key: groups[letters(folder.by_key[key].name)] for key in self._whole}
        self._hand_ins = self._different_hand_ins()
        self.seats = self._seats()

    def _different_hand_ins(self) -> dict[str, list[Record]]:
        """Of identical ones, the one that is on time, and then the one with the most marks."""
        marked = Counter(student_key(row.student) for row in self._sheet.rows if row.points)
        found: dict[str, dict[str, Record]] = {}
        for record in sorted(
            self._folder.records, key=lambda r: (r.current.is_late, -marked[student_key(r.key)])
        ):
            if group := self.group_of.get(record.key):
                found.setdefault(group, {}).setdefault(record.current.files, record)
        return {group: [*each.values()] for group, each in found.items()}

    def rivals(self, record: Record) -> list[Record]:
        """Its group's hand-ins, if they differ and this is one of them."""
        found = self._hand_ins.get(self.group_of.get(record.key, ""), [])
        return found if len(found) > 1 and any(each is record for each in found) else []

    def chosen(self, group: str) -> list[Record]:
        """The hand-ins that a person has said are to count."""
        rows = ((each, self._sheet.find(each.key, GROUP)) for each in self._hand_ins[group])
        return [record for record, row in rows if row and read_number(row.points)]

    def is_whole_groups(self, record: Record) -> bool:
        """Whether it was handed in under the group's name, and not a person's."""
        return record.key in self._whole

    def _seats(self) -> list[Seat]:
        seats = [Seat(each, each) for each in self._folder.records if each.key not in self.group_of]
        taken = {plain(key) for key in self._folder.by_key}
        for member in self._members:
            if member.group in self._hand_ins:
                seats.append(self._seat(member, taken))
                taken.add(plain(seats[-1].person.key))
        return sorted(seats, key=lambda seat: (seat.person.name, seat.person.canvas_id))

    def _seat(self, member: Member, taken: set[str]) -> Seat:
        own = None if member.work in self._whole else self._folder.by_key.get(member.work)
        chosen = self.chosen(member.group) or self._hand_ins[member.group]
        work = next((each for each in chosen if each is own), chosen[0])
        person = own or _without_work(member, taken)
        attempt = replace(work.current, return_as=person.current.return_as)
        theirs = replace(person, report=work.report, borrowed=work.borrowed)
        attempts = [*work.attempts[: work.attempt - 1], attempt]
        return Seat(replace(theirs, attempts=attempts, attempt=work.attempt), work, member.group)

    def are_teammates(self, one: Record, other: Record) -> bool:
        """Gradescope and older Moodle give a group's one upload to each of its members."""
        if one.key in self.group_of and self.group_of[one.key] == self.group_of.get(other.key):
            return True
        if (one.current.files, one.current.when) != (other.current.files, other.current.when):
            return False
        if one.platform == "moodle":
            return "-" in one.name and one.name.split("-")[0] == other.name.split("-")[0]
        return one.platform == "gradescope"


def _without_work(member: Member, taken: set[str]) -> Record:
    key = (
        f"{member.name} ({member.id or member.group})"
        if plain(member.name) in taken
        else member.name
    )
    stem = file_stem(key, member.id)
    return Record(key, stem, member.name, member.id, member.platform, real_name=member.name)
