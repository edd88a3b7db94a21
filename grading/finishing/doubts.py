"""The doubts about a total itself, which hold it back with a gradebook or without one."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from grading.finishing.holds import Hold, Reason
from grading.finishing.totals import Final
from grading.report import number
from grading.storage.folder import Record
from grading.storage.journal import Place, State, states
from grading.storage.logs import Owner
from grading.storage.marks import FILES, Marks
from grading.storage.teams import GROUP, PERSONAL, Seat
from grading.tables import read_number
from self_check.definition.assignment import QUIZ, USUAL_QUIZ

_WHY = {
    FILES: "files from an earlier attempt need your agreement",
    GROUP: "choose among different hand-ins",
}


class Doubts:
    def __init__(self, marks: Marks, has_penalty: bool) -> None:
        self._marks, self._has_penalty = marks, has_penalty
        self._now = states(marks.sheet.rows)
        self._quiz_scale = _quiz_scale(marks)
        self._gone_back: dict[str, list[str]] = defaultdict(list)  # items, by student
        for student, item in marks.gone_back:
            self._gone_back[student].append(item)
        records = sorted(marks.folder.records, key=lambda each: each.current.when)
        self._latest = {f"canvas {r.canvas_id}": r for r in records if r.source == "canvas"}
        named = (marks.roster.group_named(each.name, each.canvas_id) for each in records)
        self._table_has_canvass_names = any(named)
        self._namesakes = dict(_confused_namesakes(marks))

    def about_work(self, seat: Seat, final: Final) -> Iterator[Hold]:
        work, given = seat.work, final.marks
        if given["late_penalty"].points is None:
            if seat.person.current.is_late and not self._has_penalty:
                yield Hold(Reason.LATE)
            elif final.late_percent and not lateness_is_known(seat):
                yield Hold(Reason.UNTIMED)
        if work.current.doubts:
            yield Hold(Reason.FILES, " ".join(work.current.doubts))
        questions = [given[each].points for each in final.asked.questions]
        whole, added = number(given["answers"].points), number(sum(filter(None, questions)))
        if any(questions) and whole not in ("", added):
            yield Hold(Reason.ANSWERS, f"{whole} against {added}")
        hand_ins = self._marks.teams.rivals(work) or [work]
        was_mended = any(each.by_instructor for one in hand_ins for each in one.attempts)
        if final.adjust and was_mended and not work.current.by_instructor:
            yield Hold(Reason.MENDED, f"adjust {final.adjust:+g}")
        if seat.group:
            yield from self._about_the_name(work, seat.group)
            yield from self.about_namesakes(seat.group.id)

    def about_namesakes(self, group: str) -> Iterator[Hold]:
        if group in self._namesakes:
            yield Hold(Reason.MIXED, self._namesakes[group])

    def _about_the_name(self, work: Record, group: Owner) -> Iterator[Hold]:
        roster, names = self._marks.roster, (*work.earlier_names, work.name)
        named = {each.id for name in names if (each := roster.group_named(name, work.canvas_id))}
        if len(named) > 1:
            yield Hold(Reason.MIXED, f"one id's attempts are named {' and '.join(names)}")
        elif work.key in group.works and not named and self._table_has_canvass_names:
            yield Hold(Reason.MIXED, f"{group.name} would get the work named {work.name}")

    def about_moving(self, person: Owner) -> Hold | None:
        """Whether the table may be out of date. The latest work under their id shows that."""
        roster = self._marks.roster
        if person.id in roster.in_two_groups:
            return Hold(Reason.MIXED, "the table has them in two groups")
        if work := self._latest.get(person.id):
            owner = roster.owners[work.key]
            if owner.is_group and owner.members and owner.id != person.group:
                return Hold(Reason.MIXED, f"their id is on the work of {owner.name}")
        return None

    def about_marks(self, owner: Owner, work: str, has_quiz: bool) -> Iterator[Hold]:
        if changes := "; ".join(map(self._change, self.reverted(owner, work))):
            yield Hold(Reason.REVERTED, changes)
        if has_quiz and self._quiz_scale:
            yield Hold(Reason.QUIZ, self._quiz_scale)

    def reverted(self, owner: Owner, work: str) -> list[Place]:
        """The marks that have gone back, among those on which someone's total rests."""
        roster = self._marks.roster
        group = roster.by_id.get(owner.group)
        own = {*roster.keys(owner), *(roster.keys(group) if group else ())}
        team = [roster.by_id[id] for id in group.members] if group else []
        shared = {key for each in team for key in roster.keys(each)}
        return [
            (key, item)
            for key in sorted({work, *own, *shared})
            for item in self._gone_back.get(key, ())
            if key in own or item == "late_penalty" or item not in PERSONAL
        ]

    def _change(self, place: Place) -> str:
        was, now = self._marks.gone_back[place], self._now.get(place, State())
        return f"{place[1]} was {was.points or 'blank'}, and is now {now.points or 'blank'}"


def _confused_namesakes(marks: Marks) -> Iterator[tuple[str, str]]:
    """Groups with one name are told apart only by the sender, who may have moved between them."""
    for key, owner in marks.roster.owners.items():
        work = marks.folder.by_key[key]
        senders = marks.roster.group_named(work.name, work.canvas_id)
        if owner.is_group and senders and senders is not owner:
            why = f"{key} may be the work of another {owner.name}"
            yield from ((owner.id, why), (senders.id, why))


def lateness_is_known(seat: Seat) -> bool:
    """Canvas's download says, and so does Moodle's worksheet."""
    return seat.work.source == "canvas" or seat.owner.late is not None


def unmarked(final: Final) -> Hold:
    by_cause: dict[str, list[str]] = defaultdict(list)
    for item in final.unmarked:
        by_cause[_cause(final, item)].append(item)
    parts = (", ".join(items) + (f" ({why})" if why else "") for why, items in by_cause.items())
    return Hold(Reason.UNMARKED, "; ".join(parts))


def _cause(final: Final, item: str) -> str:
    if item in _WHY:
        return _WHY[item]
    if final.marks[item].changed:
        return "changed since it was marked, so confirm it in mark, or empty its attempt cell"
    line = final.report.lines.get(item)
    return " ".join(line.review.split()) if line else ""


def _quiz_scale(marks: Marks) -> str:
    """A key may have been printed with a lower total. A mark above that total would settle it."""
    folder = marks.folder
    if marks.quiz_out_of or not folder.points.get(QUIZ):
        return ""
    rows = [row for row in marks.sheet.rows if row.item == QUIZ and row.points]
    highest = max((read_number(row.points) or 0 for row in rows), default=0)
    out_of = max((read_number(row.out_of) or 0 for row in rows), default=0)
    unnamed = folder.graded_with.points.get(QUIZ) or USUAL_QUIZ
    for total in (unnamed, *map(float, folder.logs.out_of.read()[QUIZ])):
        if 0 < highest <= total < out_of:
            return f"it is counted out of {out_of:g}, but no mark is above {total:g}"
    return ""
