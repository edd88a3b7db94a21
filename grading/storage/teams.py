"""Who gets a grade for which work, given the roster and any choices in marks.csv."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, replace

from grading.storage.folder import GradeFolder, Record, file_stem
from grading.storage.logs import Owner
from grading.storage.roster import Roster
from grading.storage.sheet import Sheet, student_key
from grading.tables import read_number
from self_check.definition.assignment import QUIZ

GROUP = "group"  # the item with which a person chooses among a group's different hand-ins
PERSONAL = (QUIZ, "adjust", "late_penalty")  # the items that one member can be given


@dataclass
class Seat:
    """One person who has work to be graded on."""

    owner: Owner
    person: Record  # the work, under their own name
    work: Record
    group: Owner | None = None


class Teams:
    """A team is a group, or one person who is in none."""

    def __init__(self, folder: GradeFolder, sheet: Sheet, roster: Roster) -> None:
        self._folder, self._sheet, self._roster = folder, sheet, roster
        self._hand_ins = self._different_hand_ins()
        self.seats: list[Seat] = []
        self.absent: dict[str, Record] = {}  # those who have no work, by id
        for owner in roster.by_id.values():
            if owner.is_group and (owner.members or not owner.works):
                continue  # but work whose group has lost all its members must still be seen
            if _team(owner) in self._hand_ins:
                self.seats.append(self._seat(owner))
            else:
                self.absent[owner.id] = self._without_work(owner)
        self.seats.sort(key=lambda seat: (seat.person.name, seat.person.canvas_id))
        self.of_group: dict[str, list[Seat]] = defaultdict(list)
        for seat in self.seats:
            self.of_group[seat.owner.group].append(seat)

    @property
    def in_class(self) -> list[Record]:
        """Everyone who may sit the quiz."""
        return [*(seat.person for seat in self.seats), *self.enrolled_without_work.values()]

    @property
    def enrolled_without_work(self) -> dict[str, Record]:
        """By id. Those who have left the course without a hand-in are not among them."""
        owners = self._roster.by_id
        return {id: e for id, e in self.absent.items() if owners[id].listed or owners[id].group}

    def _team_of(self, record: Record) -> str:
        return _team(self._roster.owners[record.key])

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
            team = self._team_of(record)
            if not any(covers(kept, record) for kept in found[team]):
                found[team].append(record)
        return dict(found)

    def rivals(self, record: Record) -> list[Record]:
        """Its team's hand-ins, if they differ and this is one of them."""
        found = self._hand_ins[self._team_of(record)]
        return found if len(found) > 1 and any(each is record for each in found) else []

    def chosen(self, owner: Owner) -> list[Record]:
        """The hand-ins that a person has said are to count for someone. There should be one."""
        rows = ((each, self._sheet.find(each.key, GROUP)) for each in self._hand_ins[_team(owner)])
        chosen = [record for record, row in rows if row and read_number(row.points)]
        return [each for each in chosen if each.key in owner.works] or chosen

    def work_of(self, owner: Owner) -> Record | None:
        """The hand-in that counts, or for now stands in for it."""
        if not (hand_ins := self._hand_ins.get(_team(owner))):
            return None
        own = [each for each in hand_ins if each.key in owner.works]
        return (self.chosen(owner) or own or hand_ins)[0]

    def _seat(self, owner: Owner) -> Seat:
        work = self.work_of(owner)
        assert work
        own = [self._folder.by_key[key] for key in owner.works]
        person = work if work.key in owner.works else next(iter(own), self._without_work(owner))
        attempt = replace(work.current, return_as=person.current.return_as)
        if owner.late is not None:
            attempt.late = owner.late
        theirs = replace(person, report=work.report, borrowed=work.borrowed, attempt=work.attempt)
        theirs.attempts = [*work.attempts[: work.attempt - 1], attempt]
        return Seat(owner, theirs, work, self._roster.by_id.get(owner.group))

    def _without_work(self, owner: Owner) -> Record:
        key, stem = self._roster.label(owner), file_stem(owner.name, owner.number)
        record = Record(key, stem, owner.name, owner.number, real_name=owner.name)
        record.has_namesake = self._roster.has_namesake(owner)
        return record

    def are_teammates(self, one: Record, other: Record) -> bool:
        """Gradescope and older Moodle give a group's one upload to each of its members."""
        if self._team_of(one) == self._team_of(other):
            return True
        if (one.current.files, one.current.when) != (other.current.files, other.current.when):
            return False
        if one.platform == "moodle":
            return "-" in one.name and one.name.split("-")[0] == other.name.split("-")[0]
        return one.platform == "gradescope"


def _team(owner: Owner) -> str:
    return owner.group or owner.id


def _as_sent(record: Record) -> str:
    """The files of their latest attempt, before any mending."""
    sent = (each for each in record.attempts[record.attempt - 1 :: -1] if not each.by_instructor)
    return next(sent, record.current).files
