"""Who gets a grade for which work, once the instructor has said who works together."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, replace

from grading.storage.folder import GradeFolder, Record, file_stem, letters, plain
from grading.storage.logs import Member
from grading.storage.sheet import Sheet, student_key
from grading.tables import read_number
from self_check.definition.assignment import QUIZ

GROUP = "group"  # the item with which a person chooses among a group's different hand-ins
PERSONAL = (QUIZ, "adjust", "late_penalty")  # the items that one member can be given


@dataclass
class Seat:
    """One person who gets a grade. Without groups, each record is both of these."""

    person: Record  # the work, under their own name
    work: Record
    group: str = ""


class Teams:
    """The folder's groups, and the hand-ins of each."""

    def __init__(self, folder: GradeFolder, sheet: Sheet) -> None:
        self._folder, self._sheet = folder, sheet
        self._members = [*folder.logs.groups.read().values()]
        self.group_of = {member.work: member.group for member in self._members if member.work}
        groups = {member.group for member in self._members}
        for record in folder.records:
            named = [group for group in groups if letters(group) == letters(record.name)]
            if len(named) == 1:  # but an id is surer
                self.group_of.setdefault(record.key, named[0])
        self.former_keys: dict[str, str] = {}  # what members were called before they had these
        self._hand_ins = self._different_hand_ins()
        self.seats = self._seats()

    def _different_hand_ins(self) -> dict[str, list[Record]]:
        """Identical ones are one, unless a mark would be lost by that."""
        marks: dict[str, set[tuple[str, str]]] = defaultdict(set)
        for row in self._sheet.rows:
            if row.points and row.item not in (*PERSONAL, GROUP):
                marks[student_key(row.student)].add((row.item, row.points))

        def fitness(record: Record) -> tuple[bool, bool, int]:
            current = record.current
            return current.by_instructor, not current.is_late, len(marks[student_key(record.key)])

        def covers(kept: Record, twin: Record) -> bool:
            has_its_marks = marks[student_key(twin.key)] <= marks[student_key(kept.key)]
            return has_its_marks and _as_sent(kept) == _as_sent(twin)

        found: dict[str, list[Record]] = defaultdict(list)
        for record in sorted(self._folder.records, key=fitness, reverse=True):
            group = self.group_of.get(record.key)
            if group and not any(covers(kept, record) for kept in found[group]):
                found[group].append(record)
        return dict(found)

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
        return letters(record.name) == letters(self.group_of.get(record.key, "")) != ""

    def under_the_name_of(self, group: str) -> list[Record]:
        """The latest comes last."""
        records = (self._folder.by_key.get(k) for k, each in self.group_of.items() if each == group)
        whole = [record for record in records if record and self.is_whole_groups(record)]
        return sorted(whole, key=lambda record: record.current.when)

    def _seats(self) -> list[Seat]:
        seats = [Seat(each, each) for each in self._folder.records if each.key not in self.group_of]
        taken = {plain(key) for key in self._folder.by_key}
        for member in self._members:
            if member.group in self._hand_ins:
                seats.append(self._seat(member, taken))
                taken.add(plain(seats[-1].person.key))
                names = (member.name, *member.earlier_names)
                self.former_keys |= dict.fromkeys(map(student_key, names), seats[-1].person.key)
        return sorted(seats, key=lambda seat: (seat.person.name, seat.person.canvas_id))

    def _seat(self, member: Member, taken: set[str]) -> Seat:
        own = self._folder.by_key.get(member.work)
        if own and self.is_whole_groups(own):
            own = None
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


def _as_sent(record: Record) -> str:
    """The files of their latest attempt, before any mending."""
    sent = (each for each in record.attempts[record.attempt - 1 :: -1] if not each.by_instructor)
    return next(sent, record.current).files


def _without_work(member: Member, taken: set[str]) -> Record:
    key = (
        f"{member.name} ({member.id or member.group})"
        if plain(member.name) in taken
        else member.name
    )
    stem = file_stem(key, member.id)
    return Record(key, stem, member.name, member.id, member.platform, real_name=member.name)
