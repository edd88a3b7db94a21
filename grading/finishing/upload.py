"""Which grades go into the upload, given the export and all that we have sent before."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from grading import Say
from grading.finishing.matching import match
from grading.finishing.totals import Final
from grading.finishing.zeros import named_in, refuse_unknown_groups
from grading.report import number
from grading.storage.folder import Record
from grading.storage.logs import Sent
from grading.storage.marks import Marks
from grading.storage.migrations.folders import uploads_of_1_1
from grading.tables import read_number, write_table
from grading.uploads.gradebooks import Gradebook, Person, held_there
from self_check.definition.assignment import QUIZ


@dataclass
class Sending:
    """What the instructor wants of the upload."""

    overruled: Sequence[str] = ()
    changed_only: bool = False
    zero_missing: bool = False
    overrule_late: bool = False


class Upload:
    """The totals to send, by person. It starts with all that are finished, and loses some."""

    def __init__(self, marks: Marks, book: Gradebook, wishes: Sending, say: Say) -> None:
        self._marks, self._folder = marks, marks.folder
        self._book, self._wishes, self._say = book, wishes, say
        self._everyone = [seat.person for seat in marks.teams.seats]
        self.owners = match(book, self._everyone, say)  # whose work each person gets the grade of
        self._people: dict[str, list[Person]] = {}  # the reverse, by key
        for person, record in self.owners.items():
            self._people.setdefault(record.key, []).append(person)
        self.totals: dict[Person, float] = {}
        self.zeros: list[Person] = []
        self.left_out: dict[Person, str] = {}  # with the reason
        if wishes.zero_missing and not marks.teams.group_of:
            refuse_unknown_groups(self.owners)
        self._remember_names()
        self._overruled = {person for name in wishes.overruled for person in self._called(name)}

    def write(self, finals: Sequence[Final]) -> None:
        """Choose the totals, and write gradebook.csv."""
        self._add_finished(finals)
        if self._wishes.zero_missing:
            self._add_zeros()
        self._drop_decided()
        self._explain(finals)
        is_penalised = any(final.late_penalty for final in finals)
        content = self._book.filled(self.totals, finals[0].possible, is_penalised, self._say)
        write_table(self._folder.path / "gradebook.csv", content, self._say)

    def sends_feedback(self, record: Record) -> bool:
        """It goes with a grade. Work that has no row in the gradebook gets it all the same."""
        if record.key not in self._people:
            return not self._wishes.changed_only
        return any(person in self.totals for person in self._people[record.key])

    def _explain(self, finals: Sequence[Final]) -> None:
        """Note on each finished grade that is not sent why it isn't, and warn of groups."""
        for final in (each for each in finals if each.total is not None):
            people = self._people.get(final.record.key)
            reasons = [self.left_out[each] for each in people or () if each in self.left_out]
            final.left_out = " ".join(reasons) if people else "they have no row in the gradebook"
        totals: dict[str, set[float | None]] = {}
        for seat, final in zip(self._marks.teams.seats, finals):
            totals.setdefault(seat.group, set()).add(final.total)
        differing = [group for group in totals if group and len(totals[group]) > 1]
        if differing and self._book.platform == "canvas":
            self._say(
                f"Members' grades differ in {'; '.join(differing)}. Canvas copies one to the whole "
                "group, unless the assignment is set to grade each student individually."
            )

    def _remember_names(self) -> None:
        for person, record in self.owners.items():
            if len(self._people[record.key]) == 1 and not record.group:
                record.real_name = person.name
        names = {each.key: each.real_name for each in (*self._folder.records, *self._everyone)}
        self._folder.logs.names.write(names)

    def _called(self, name: str) -> list[Person]:
        """One member of a group can be named, or the whole of it."""
        if len(named := [person for person in self.owners if person.name == name]) == 1:
            return named
        return self._people.get(self._marks.called(name), [])

    def _add_finished(self, finals: Sequence[Final]) -> None:
        totals = {final.record.key: final.total for final in finals}
        for person, record in self.owners.items():
            if (total := totals[record.key]) is not None:
                self.totals[person] = total

    def _add_zeros(self) -> None:
        """For those with no work and no grade, unless some unmatched work might be theirs."""
        strays = [each for each in self._everyone if each.key not in self._people]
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
        for person in missing:
            if work := named_in(person, self._everyone):
                self._leave_out(
                    person,
                    f"{person.name} sent nothing, but is named in the work of {work.shown_name}. "
                    "Put them in a group with --groups, or enter their grade yourself.",
                )
            else:
                self.zeros.append(person)
        names = "; ".join(person.name for person in self.zeros)
        self._say(f"Gave 0, for sending nothing: {names or 'nobody'}")
        if self.zeros and self._folder.points.get(QUIZ):
            self._say("If any of them sat the quiz, enter that mark in the gradebook yourself.")
        self.totals |= dict.fromkeys(self.zeros, 0)

    def _leave_out(self, person: Person, reason: str) -> None:
        self._say(f"Left out of gradebook.csv, since {reason}")
        self.totals.pop(person, None)
        self.left_out[person] = reason

    def _drop_decided(self) -> None:
        """Leave out whoever the instructor has excused or regraded there, and log the rest."""
        log = self._folder.logs.sent.read() or uploads_of_1_1(self._folder)
        for person in [*self.totals]:
            key = f"{self._book.platform} {person.id}"
            sent = log.get(key, Sent())
            if reason := self._decided(person, sent):
                self._leave_out(person, reason)
                continue
            is_there = self._is_there(person, sent)
            self._log(person, log.setdefault(key, sent))
            if is_there and self._wishes.changed_only:
                del self.totals[person]
        self._folder.logs.sent.write(log)

    def _decided(self, person: Person, sent: Sent) -> str:
        """Why a person's grade in the export is somebody's decision, or ""."""
        theirs, ours = held_there(person), number(self.totals[person])
        if person.excused:
            return f"it has them as excused: {person.name}"
        is_explained = not sent.grades or theirs == ours or self._place(person, sent) is not None
        if is_explained or person in self._overruled:
            return ""
        both = f"{person.name} has {theirs or 'no grade'}, and we have {ours}"
        if not self._may_be_late_policy(person, sent):
            return f"it was changed there: {both}. --overrule NAME sends ours."
        if self._wishes.overrule_late:
            return ""
        return (
            f"it is lower there, most likely by Canvas's late policy: {both}. "
            "--overrule-late sends ours for all such students, and Canvas deducts again."
        )

    def _may_be_late_policy(self, person: Person, sent: Sent) -> bool:
        """Canvas goes by its own record of lateness, whatever we have excused."""
        theirs, last = read_number(person.grade), read_number(sent.grades[-1])
        is_late = person in self.owners and self.owners[person].current.late
        return is_late and theirs is not None and last is not None and theirs < last

    def _is_there(self, person: Person, sent: Sent) -> bool:
        """Whether the platform already has this total, even if it shows it rounded."""
        ours = number(self.totals[person])
        return held_there(person) == ours or (
            sent.grades[-1:] == [ours] and self._shows(person, ours)
        )

    def _shows(self, person: Person, grade: str) -> bool:
        """Moodle's worksheet rounds, half up, to as many places as it shows."""
        if held_there(person) == grade:
            return True
        if self._book.platform != "moodle" or None in map(read_number, (person.grade, grade)):
            return False
        shown = Decimal(person.grade.strip().replace(",", "."))
        return Decimal(grade).quantize(shown, ROUND_HALF_UP) == shown

    def _place(self, person: Person, sent: Sent) -> int | None:
        """Which logged grade the platform holds. It may lag behind us, but it never goes back."""
        places = range(sent.seen, len(sent.grades))
        return next((at for at in places if self._shows(person, sent.grades[at])), None)

    def _log(self, person: Person, sent: Sent) -> None:
        theirs, ours = held_there(person), number(self.totals[person])
        if (place := self._place(person, sent)) is None:
            if theirs not in ("", ours):
                self._say(f"Replaces a grade that is not ours: {person.name}, {theirs} to {ours}")
            place = len(sent.grades)
            sent.grades.append(theirs)
        sent.seen = place
        if sent.grades[-1] != ours:
            sent.grades.append(ours)
