"""Set our totals against the export, and against all that we have sent before."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import ROUND_HALF_UP, Decimal

from grading.finishing.holds import Hold, Reason, Standing
from grading.finishing.wishes import Chosen, Wishes
from grading.finishing.zeros import named_like_groups
from grading.report import number
from grading.storage.logs import Owner, Sent
from grading.storage.marks import Marks
from grading.storage.migrations.folders import uploads_of_1_1
from grading.tables import read_number
from grading.uploads.gradebooks import Gradebook, Person, held_there
from self_check.definition.assignment import QUIZ


class Upload:
    def __init__(self, marks: Marks, book: Gradebook, wishes: Wishes) -> None:
        self._marks, self._book, self._wishes = marks, book, wishes
        self.platform, self.column = book.platform, book.header[book.column]
        self._log = marks.folder.logs.sent.read() or uploads_of_1_1(marks.folder)
        reasons = (Reason.CHANGED, Reason.LOWERED)
        self._overruled = Chosen(marks.roster, wishes.overruled, "--overrule", reasons)
        self._factor, self.needs_scale = 1.0, ""
        self._settle_scale()
        self.is_withheld = False  # until a scale is chosen
        self.grades: dict[str, str] = {}  # what is sent, by id

    def _settle_scale(self) -> None:
        """To send them as they are is a choice about two figures, so it lapses if one changes."""
        log = self._marks.folder.logs.choices
        ours, theirs = sum(self._marks.folder.points.values()), self._book.possible
        figures = [number(theirs), number(ours)]
        if self._wishes.scale is not None:
            log.put("scale", self._wishes.scale)
            log.put("scale_chosen_for", figures)
        choices = log.read()
        if theirs is not None and ours and number(theirs) != number(ours):
            if choices.get("scale"):
                self._factor = theirs / ours
            elif choices.get("scale_chosen_for") != figures:
                self.needs_scale = f"{number(theirs)} there, and {number(ours)} here"

    def has_sent(self, standing: Standing) -> bool:
        """Whether the last grade that we wrote for them is their total, as it stands."""
        return self._log.get(standing.owner.id, Sent()).grades[-1:] == [number(standing.total)]

    def _grade(self, total: float | None) -> str:
        return number(None if total is None else total * self._factor)

    def is_settled(self, owner: Owner, total: float) -> bool:
        """Whether the gradebook's word on someone with no work is the last word."""
        row, sent = self._book.by_id[owner.id], self._log.get(owner.id, Sent())
        if row.excused or self._shows(row, self._grade(total)):
            return True
        is_ours = self._place(row, sent) not in (None, 0)
        return bool(held_there(row)) and not (total or is_ours)

    def holds(self, standing: Standing) -> Iterator[Hold]:
        row, ours = self._book.by_id[standing.owner.id], self._grade(standing.total)
        sent, theirs = self._log.get(standing.owner.id, Sent()), held_there(row)
        is_new = not self._is_there(row, ours, sent)
        if is_new and (obstacle := self._book.obstacle(row, float(ours))):
            yield Hold(Reason.BLOCKED, obstacle)
        elif is_new and (theirs or sent.grades) and self._place(row, sent) is None:
            reason = Reason.LOWERED if self._is_lowered(standing, row, sent) else Reason.CHANGED
            is_overruled = reason is Reason.LOWERED and self._wishes.overrule_late
            if is_overruled or self._overruled.covers(standing, reason):
                # It lasts, though the group may keep our grade back for now.
                self._see(row, self._log.setdefault(standing.owner.id, sent))
            else:
                yield Hold(reason, f"it has {theirs or 'no grade'}, and we have {ours}")

    def _is_lowered(self, standing: Standing, row: Person, sent: Sent) -> bool:
        """Canvas goes by its own record of lateness, whatever we have excused."""
        if not (self.platform == "canvas" and standing.record.current.late and sent.grades):
            return False
        theirs, last = read_number(row.grade), read_number(sent.grades[-1])
        return theirs is not None and last is not None and theirs < last

    def groups_at_risk(self, standings: Sequence[Standing]) -> Iterator[tuple[list[Standing], str]]:
        """Those whose row would give a teammate a wrong grade, and why."""
        if self.platform != "canvas":
            return
        groups, copied = defaultdict(list), self._copied_groups()
        for standing in standings:
            has_dropped_out = standing.is_left and not standing.owner.listed
            if standing.owner.group in copied and not has_dropped_out:
                groups[standing.owner.group].append(standing)
        for members in groups.values():
            if held := [each.record.shown_name for each in members if each.holds or each.is_left]:
                yield members, f"that would reach {'; '.join(held)}"
            elif len(totals := dict.fromkeys(map(self._to_have, members))) > 1:
                yield members, f"the members have {' and '.join(totals)}"
        if not self._marks.roster.groups:
            yield from self._unknown_groups(standings)

    def _to_have(self, standing: Standing) -> str:
        """Our grade, or the gradebook's if that is the last word."""
        if standing.is_ready:
            return self._grade(standing.total)
        return held_there(self._book.by_id[standing.owner.id])

    def _copied_groups(self) -> set[str]:
        """Canvas names a download for a group only if it grades each group as one."""
        roster, records = self._marks.roster, self._marks.folder.by_key
        whole = {
            group.id
            for group in roster.groups
            if any(records[key].source == "canvas" for key in group.works)
            and not all(roster.by_id[member].works for member in group.members)
        }
        has_work = {seat.owner.group for seat in self._marks.teams.seats}
        without_work = {group.id for group in roster.groups} - has_work
        return whole | without_work if whole else set()

    def _unknown_groups(
        self, standings: Sequence[Standing]
    ) -> Iterator[tuple[list[Standing], str]]:
        """Someone with no work, but with a grade that we never sent, may be in any of them."""
        ours = {"", *(grade for sent in self._log.values() for grade in sent.grades[1:])}
        absent = (each for each in standings if each.owner.listed and not each.final)
        rows = (self._book.by_id[each.owner.id] for each in absent)
        graded = [row.name for row in rows if number(read_number(row.grade)) not in ours]
        keys = {record.key for record in named_like_groups(self._marks)}
        for standing in (each for each in standings if each.record.key in keys):
            if graded or self._has_their_own_mark(standing.owner):
                yield [standing], "it looks like a group's work, so give --groups"

    def _has_their_own_mark(self, person: Owner) -> bool:
        roster, sheet = self._marks.roster, self._marks.sheet
        quizzes = [sheet.find(key, QUIZ) for key in roster.keys(person)]
        return any(
            row and row.points for row in (sheet.find(roster.key(person), "adjust"), *quizzes)
        )

    def take(self, standings: Sequence[Standing]) -> bytes:
        """Log the grades that are ready as sent, and return the file that holds them."""
        for standing in (each for each in standings if each.is_ready):
            id, ours = standing.owner.id, self._grade(standing.total)
            row, sent = self._book.by_id[id], self._log.setdefault(id, Sent())
            if not (self._wishes.changed_only and self._is_there(row, ours, sent)):
                self.grades[id] = ours
            self._see(row, sent)
            if sent.grades[-1] != ours:
                sent.grades.append(ours)
        self.remember()
        return self._book.filled(self.grades)

    def remember(self) -> None:
        """Keep what has been sent, and which of the gradebook's grades may be replaced."""
        self._marks.folder.logs.sent.write(self._log)

    def _is_there(self, row: Person, ours: str, sent: Sent) -> bool:
        """Whether the platform already has this total, even if it shows it rounded."""
        return held_there(row) == ours or (sent.grades[-1:] == [ours] and self._shows(row, ours))

    def _shows(self, row: Person, grade: str) -> bool:
        """Moodle's worksheet rounds, half up, to as many places as it shows."""
        if held_there(row) == grade:
            return True
        if self.platform != "moodle" or None in map(read_number, (row.grade, grade)):
            return False
        shown = Decimal(row.grade.strip().replace(",", "."))
        return Decimal(grade).quantize(shown, ROUND_HALF_UP) == shown

    def _place(self, row: Person, sent: Sent) -> int | None:
        """Which logged grade the platform holds. It may lag behind us, but it never goes back."""
        places = range(sent.seen, len(sent.grades))
        return next((at for at in places if self._shows(row, sent.grades[at])), None)

    def _see(self, row: Person, sent: Sent) -> None:
        """From now on, the grade that the platform holds is one that we may replace."""
        if (place := self._place(row, sent)) is None:
            place = len(sent.grades)
            sent.grades.append(held_there(row))
        sent.seen = place
