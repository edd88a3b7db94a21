"""A doubt about a grade is a hold: it has a person, a reason, and one step that clears it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from grading.finishing.totals import Final
from grading.storage.folder import Record
from grading.storage.logs import Owner


class Reason(Enum):
    """What is in doubt, and the step that clears it. In lower case, its name can be typed."""

    UNMARKED = "Not fully marked", "Run mark, or fill in marks.csv."
    LATE = (
        "Late, and no penalty has been chosen",
        "Give --late-penalty P. Choose 0 for none, or if Canvas's own late policy takes it.",
    )
    UNTIMED = (
        "Nothing says whether this was late",
        "Give a late_penalty in mark, under One student, or give --release for none.",
    )
    FILES = (
        "There are two candidates for a file",
        "Give --release if the right one was graded, or else mend the work.",
    )
    REVERTED = (
        "marks.csv has gone back to an earlier mark, as when an older copy is saved over it",
        "Put the later mark back (results/marks/ has copies), or give --release if it is meant.",
    )
    ANSWERS = (
        "The row for answers disagrees with the marks for the questions",
        "Empty that row, or give --release to let it replace them.",
    )
    MENDED = (
        "New work has replaced your mended copy, but the adjustment stands",
        "Change the adjust row, or give --release to keep it.",
    )
    MIXED = (
        "The download and the table of groups disagree",
        "Correct the table and give --groups, or give --release if the right work counts.",
    )
    QUIZ = (
        "The quiz may have been marked on another scale",
        "Give --quiz-out-of N, with the total that is on your key.",
    )
    UNMATCHED = (
        "Not matched to anyone in the course",
        "Correct the folder's name or the table of groups, or give --leave.",
    )
    MISSING = "Sent nothing", "Give --groups if they are in one, or else --zero-missing or --leave."
    TEAMMATE = (
        "Sent nothing, but someone else's work may be theirs",
        "Put them in a group with --groups, or give --release for 0.",
    )
    SCALE = (
        "The gradebook's column is out of other points, so nothing can be uploaded yet",
        "Give --scale to fit the totals to it, or --no-scale to send them as they are.",
    )
    CHANGED = (
        "The gradebook has a grade that is not ours",
        "Give --overrule to send ours, or --leave to keep that one.",
    )
    LOWERED = (
        "Lower in Canvas, most likely by its late policy",
        "Give --overrule-late to send ours, from which Canvas deducts again, or --leave.",
    )
    BLOCKED = (
        "The platform would not take this grade",
        "Change that there and export again, or give --leave.",
    )
    GROUP = (
        "Canvas would copy this grade to the whole group",
        "Send all the members with one total, or else set the assignment to grade each student "
        "individually and give --release group.",
    )

    @property
    def word(self) -> str:
        return self.name.lower()

    @property
    def step(self) -> str:
        return self.value[1]


RELEASABLE = {
    *(Reason.UNTIMED, Reason.FILES, Reason.REVERTED, Reason.ANSWERS, Reason.MENDED),
    *(Reason.MIXED, Reason.TEAMMATE, Reason.GROUP),
}


class Hold(NamedTuple):
    reason: Reason
    detail: str = ""  # a release lasts while this and the attempt stay the same


@dataclass(eq=False)
class Standing:
    """Where one person's grade stands."""

    owner: Owner
    record: Record  # under their own name
    final: Final | None  # None if they sent nothing
    total: float | None = None
    holds: list[Hold] = field(default_factory=list)
    is_left: bool = False  # whether the instructor has said to send no grade
    is_zeroed: bool = False  # or, for this one person, to give 0 for work that never came

    @property
    def is_ready(self) -> bool:
        """The one rule for who is in the upload."""
        return self.total is not None and not (self.holds or self.is_left)

    @property
    def is_held(self) -> bool:
        return bool(self.holds) and not self.is_left


def by_reason(standings: Sequence[Standing]) -> Iterator[tuple[str, str, list[str]]]:
    """For each reason that holds anyone: a heading, the step, and a line for each person."""
    for reason in Reason:
        lines = [
            ": ".join(filter(None, [each.record.shown_name, hold.detail]))
            for each in standings
            for hold in each.holds
            if hold.reason is reason and each.is_held
        ]
        if lines:
            yield f"{reason.value[0]} ({reason.word})", reason.step, lines


def summary(standings: Sequence[Standing]) -> Iterator[str]:
    """Everyone is counted once, and anyone who is neither ready nor held is named."""
    if left := _names(each for each in standings if each.is_left):
        yield f"Left out, as you chose: {left}"
    if others := _names(
        each for each in standings if not (each.is_ready or each.holds or each.is_left)
    ):
        yield f"Sent nothing, and left as the gradebook has them: {others}"
    ready, held = (sum(e.is_ready for e in standings), sum(e.is_held for e in standings))
    yield f"{ready} of {len(standings)} are finished." + (f" Held: {held}." if held else "")


def _names(standings: Iterable[Standing]) -> str:
    return "; ".join(each.record.shown_name for each in standings)
