"""For each hold, the buttons that clear it. Each does what one of finish's options would."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from grading.finishing.holds import Hold, Reason
from grading.finishing.wishes import Wishes
from grading.marking.student.dossier import LATE, Dossier
from grading.marking.student.register import Change
from grading.storage.marks import FILES
from grading.storage.teams import GROUP
from grading.tables import read_number

_RELEASES = {
    Reason.UNTIMED: "Count it as on time",
    Reason.FILES: "Agree that the right file was graded",
    Reason.REVERTED: "Keep the marks as they are now",
    Reason.ANSWERS: "Count the mark for answers, not the questions",
    Reason.MENDED: "Keep the adjustment",
    Reason.MIXED: "Agree that this is the right work",
    Reason.TEAMMATE: "Give them 0 for the work all the same",
}
_OF_THE_GRADEBOOK = (Reason.CHANGED, Reason.LOWERED)
_MAY_BE_LEFT = (Reason.UNMATCHED, Reason.MISSING, Reason.TEAMMATE, Reason.BLOCKED)


class Remedy(NamedTuple):
    words: str
    change: Change


class Figure(NamedTuple):
    """A remedy that must first ask for a number."""

    words: str
    question: str
    least: float
    wishes: Callable[[float], Wishes]

    def given(self, typed: str) -> Wishes:
        figure = read_number(typed.strip(" %"))
        if figure is None or not self.least <= figure <= 100:
            raise ValueError(f"Type a number from {self.least:g} to 100.")
        return self.wishes(figure)


def _wish(words: str, wishes: Wishes) -> Remedy:
    return Remedy(words, lambda _: wishes)


def remedies(dossier: Dossier, hold: Hold) -> Iterator[Remedy | Figure]:
    reason, who = hold.reason, [dossier.marks.roster.key(dossier.standing.owner)]
    if reason is Reason.UNMARKED:
        yield from _agreements(dossier)
    if reason is Reason.LATE:
        yield Remedy("Excuse the whole group" if dossier.group else "Excuse this student", _excuse)
        question = "What per cent of the possible points does late work lose?"
        yield Figure("Set the penalty for everyone", question, 0, lambda n: Wishes(late_percent=n))
    if reason is Reason.QUIZ:
        question = "What is the total on the quiz's key?"
        yield Figure("Say what the key was out of", question, 1, lambda n: Wishes(quiz_out_of=n))
    if reason is Reason.ANSWERS:
        yield Remedy("Count the questions' marks", lambda now: now.give("answers", ""))
    if reason in _RELEASES:
        yield _wish(_RELEASES[reason], Wishes(released=who, releasable=[reason]))
    if reason is Reason.MISSING and dossier.has_export:
        yield _wish("Give them 0 for the work", Wishes(zeroed=who))
    if reason is Reason.SCALE:
        yield _wish("Scale everyone's total to fit", Wishes(scale=True))
        yield _wish("Send everyone's total as it is", Wishes(scale=False))
    if reason is Reason.GROUP:
        words = "I have set Canvas to grade each student individually"
        yield _wish(words, Wishes(released=[reason.word], releasable=[reason]))
    if reason in _OF_THE_GRADEBOOK:
        yield _wish("Replace the gradebook's grade with ours", Wishes(overruled=who))
        yield _wish("Keep the gradebook's grade", Wishes(left=who))
    if reason in _MAY_BE_LEFT:
        yield _wish("Send no grade for them", Wishes(left=who))


def take_back(dossier: Dossier) -> Remedy:
    who = [dossier.marks.roster.key(dossier.standing.owner)]
    return _wish("Take that back", Wishes(reopened=who))


def _excuse(dossier: Dossier) -> None:
    dossier.give(LATE, "0")


def _agreements(dossier: Dossier) -> Iterator[Remedy]:
    """An item that has no mark yet needs no button: its points are typed."""
    final, earlier = dossier.standing.final, []
    for item in final.unmarked if final else ():
        if item == GROUP:
            yield from _choices(dossier)
        elif item == FILES:
            yield Remedy("Agree to use the files from the earlier attempt", _agree_to_files)
        elif final and final.marks[item].changed:
            earlier.append(item)
            yield _keep(f"Keep {final.score(item) or 0:g} for {item} on the new work", [item])
    if len(earlier) > 1:
        yield _keep(f"Keep all {len(earlier)} of these marks", earlier)


def _keep(words: str, items: list[str]) -> Remedy:
    def change(now: Dossier) -> None:
        for item in items:
            now.keep(item)

    return Remedy(words, change)


def _agree_to_files(dossier: Dossier) -> None:
    dossier.give(FILES, "0")


def _choices(dossier: Dossier) -> Iterator[Remedy]:
    rivals = dossier.marks.teams.rivals(dossier.work) if dossier.work else []
    keys = [each.key for each in rivals]

    def choose(chosen: list[str]) -> Change:
        def change(now: Dossier) -> None:
            for key in keys:
                now.stamp(now.marks.sheet.row(key, GROUP), float(key in chosen))

        return change

    for each in rivals:
        when = "late" if each.current.is_late else "on time"
        yield Remedy(f"Count for all: {each.shown_name}, {when}", choose([each.key]))
    if all(not dossier.marks.roster.owners[key].is_group for key in keys):
        yield Remedy("Count each hand-in for its own author", choose(keys))
