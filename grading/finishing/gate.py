"""Decide where everyone's grade stands. The upload, the terminal and the report all go by this."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property

from grading.finishing.doubts import Doubts, unmarked
from grading.finishing.holds import Hold, Reason, Standing
from grading.finishing.totals import Given, final_of, own_marks
from grading.finishing.upload import Upload
from grading.finishing.wishes import Chosen, Wishes
from grading.finishing.zeros import Mentions, named_like_groups, refuse_unknown_groups
from grading.report import number
from grading.storage.folder import Record, digest
from grading.storage.journal import Place
from grading.storage.logs import Owner
from grading.storage.marks import Marks
from grading.storage.teams import Seat
from self_check.definition.assignment import QUIZ


class Gate:
    """Everyone's standing. What the instructor clears stays cleared, until the facts change."""

    def __init__(self, marks: Marks, given: Given, upload: Upload | None, wishes: Wishes) -> None:
        self._marks, self._given, self._upload, self._wishes = marks, given, upload, wishes
        logs = marks.folder.logs
        self._percent = logs.late_penalty.read().get("percent")
        self._doubts = Doubts(marks, self._percent is not None)
        self._cleared, self._sent_before = logs.cleared.read(), logs.sent_before.read()
        self._released = Chosen(marks.roster, wishes.released, "--release", wishes.releasable)
        self._left = Chosen(marks.roster, wishes.left, "--leave", [*Reason])
        self._reopened = Chosen(marks.roster, wishes.reopened, "", [])
        self.meant: list[Place] = []  # the earlier marks that are to stand
        self.standings = [*map(self._with_work, marks.teams.seats)]
        self._add_absent()
        if upload:
            self._against_the_export(upload)
        self._leave(self.standings)
        logs.cleared.write(self._cleared)

    def _with_work(self, seat: Seat) -> Standing:
        final = final_of(seat, self._marks, self._given, self._percent or 0)
        standing = Standing(seat.owner, seat.person, final, final.total)
        if final.unmarked:
            standing.holds.append(unmarked(final))
        if not self._was_sent(standing):
            self._hold(standing, self._doubts.about_work(seat, final))
        if moved := self._doubts.about_moving(seat.owner):
            self._hold(standing, [moved], is_answered=bool(self._wishes.groups))
        self._check_marks(standing, seat.work.key, final.marks[QUIZ].points is not None)
        final.is_held = bool(standing.holds)
        if self._upload and not seat.owner.listed:
            standing.holds.append(Hold(Reason.UNMATCHED, "the gradebook has no row for them"))
        return standing

    def _check_marks(self, standing: Standing, work: str, has_quiz: bool) -> None:
        has_quiz = has_quiz and not self._was_sent(standing)
        for hold in self._doubts.about_marks(standing.owner, work, has_quiz):
            if hold.reason is Reason.REVERTED and self._released.releases(standing, hold.reason):
                self.meant += self._doubts.reverted(standing.owner, work)
            else:
                standing.holds.append(hold)

    def _was_sent(self, standing: Standing) -> bool:
        """Whether an earlier release sent this very grade. Upgrading must not reopen it."""
        work = [standing.final.record] if standing.final else []
        if standing.owner.group:  # a Moodle group then had one row
            work += [s.work for s in self._marks.teams.of_group[standing.owner.group][:1]]
        now = f"{standing.record.attempt} {number(standing.total)}"
        if self._upload and not self._upload.has_sent(standing):
            return False
        return any(self._sent_before.get(each.canvas_id or each.name) == now for each in work)

    def _hold(self, standing: Standing, holds: Iterable[Hold], is_answered: bool = False) -> None:
        for hold in holds:
            record = standing.record
            facts = digest(record.attempt, record.current.files, hold.detail)[:12]
            if hold.reason is Reason.GROUP:  # that is a setting in Canvas, so it is told once
                facts = "graded individually"
            place = f"{hold.reason.word} {record.key} {facts}"
            if is_answered or self._released.releases(standing, hold.reason):
                self._cleared[place] = facts
            if place not in self._cleared:
                standing.holds.append(hold)

    def _add_absent(self) -> None:
        roster = self._marks.roster
        if (self._wishes.zero_missing or self._wishes.zeroed) and not roster.groups:
            refuse_unknown_groups(self._marks)
        for name in self._wishes.zeroed:
            self._cleared[f"zero {roster.called(name).id}"] = "sent nothing"
        absent = [
            self._absent(roster.by_id[id], each) for id, each in self._marks.teams.absent.items()
        ]
        self.standings += sorted(filter(None, absent), key=lambda each: each.record.key)
        if self._upload and any(each and each.total is not None for each in absent):
            self._doubt_zeros(self._upload)

    def _absent(self, owner: Owner, record: Record) -> Standing | None:
        """Someone with no work has their quiz and adjustments, and 0 for the rest."""
        standing, own = Standing(owner, record, None), own_marks(owner, self._marks, self._given)
        quiz = own[QUIZ].points
        total = round(max((quiz or 0) + (own["adjust"].points or 0), 0), 2)
        if not (self._upload and owner.listed):
            if self._upload and owner.kind == "named":
                standing.holds.append(Hold(Reason.UNMATCHED, "the table of groups names them"))
            elif total and (owner.listed or not self._upload):
                standing.holds.append(Hold(Reason.MISSING, f"marks.csv gives them {total:g}"))
            return standing if standing.holds else None
        if self._upload.is_settled(owner, total):
            return standing
        if self._reopened.names(standing):
            self._cleared.pop(f"zero {owner.id}", None)
        standing.is_zeroed = f"zero {owner.id}" in self._cleared and self._groups_are_known
        if not (self._wishes.zero_missing or standing.is_zeroed):
            standing.holds.append(
                Hold(Reason.MISSING, f"marks.csv gives them {total:g}" if total else "")
            )
        elif quiz is None and self._marks.folder.points.get(QUIZ):
            standing.holds.append(Hold(Reason.UNMARKED, QUIZ))
        else:
            standing.total = total
            self._hold(standing, self._doubts.about_namesakes(owner.group))
            self._check_marks(standing, "", quiz is not None)
        return standing

    @cached_property
    def _groups_are_known(self) -> bool:
        """Or else a later download may hold their group's work."""
        return bool(self._marks.roster.groups) or not named_like_groups(self._marks)

    def _doubt_zeros(self, upload: Upload) -> None:
        """Work that matches nobody may be theirs, unless Canvas's own ids say that it isn't."""
        strays = [each for each in self.standings if not each.owner.listed]
        self._leave(strays)
        unsure = "; ".join(
            each.record.shown_name
            for each in strays
            if each.is_held and (each.record.source, upload.platform) != ("canvas", "canvas")
        )
        mentions = Mentions(self._marks.folder)
        for standing in self.standings:
            if not standing.final and standing.total is not None:
                why = f"it isn't known who this is: {unsure}" if unsure else ""
                if why := why or mentions.of(standing.owner):
                    self._hold(standing, [Hold(Reason.TEAMMATE, why)])

    def _against_the_export(self, upload: Upload) -> None:
        with_totals = [e for e in self.standings if e.total is not None and e.owner.listed]
        unscaled = [each for each in with_totals if each.total and not self._was_sent(each)]
        if upload.needs_scale and unscaled:  # 0 is 0 on any scale
            upload.is_withheld = not any(map(self._was_sent, with_totals))
        for standing in with_totals:
            if upload.needs_scale and (upload.is_withheld or standing in unscaled):
                standing.holds.append(Hold(Reason.SCALE, upload.needs_scale))
            elif not standing.holds:
                standing.holds += upload.holds(standing)
        self._leave(self.standings)
        for members, detail in upload.groups_at_risk(self.standings):
            if not all(each.is_ready and self._was_sent(each) for each in members):
                for standing in (each for each in members if each.is_ready):
                    self._hold(standing, [Hold(Reason.GROUP, detail)])

    def _leave(self, standings: Sequence[Standing]) -> None:
        for standing in (each for each in standings if not each.is_left):
            place = f"left {standing.record.key}"
            reasons = [hold.reason for hold in standing.holds]
            facts = digest(standing.record.attempt, standing.total, reasons)[:12]
            if self._left.names(standing) or any(self._left.covers(standing, r) for r in reasons):
                self._cleared[place] = facts
            elif self._released.names(standing) or self._reopened.names(standing):
                self._cleared.pop(place, None)
            standing.is_left = self._cleared.get(place) == facts
