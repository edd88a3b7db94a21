"""What the instructor asks of one run of finish."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from grading.finishing.holds import RELEASABLE, Reason, Standing
from grading.storage.roster import Roster


@dataclass
class Wishes:
    gradebook: str | Path | None = None
    column: str = ""
    groups: str | Path | None = None
    points: Mapping[str, float] = field(default_factory=dict)
    late_percent: float | None = None
    quiz_out_of: float | None = None
    scale: bool | None = None
    excused: Sequence[str] = ()
    unticked: Sequence[tuple[str, str]] = ()  # a question, and an item's letter
    released: Sequence[str] = ()  # these three hold names of people and groups, or reasons
    left: Sequence[str] = ()
    overruled: Sequence[str] = ()
    overrule_late: bool = False
    changed_only: bool = False
    zero_missing: bool = False
    zeroed: Sequence[str] = ()  # the same for only these people, and for good
    reopened: Sequence[str] = ()  # those who are no longer to be zeroed or left
    releasable: Collection[Reason] = frozenset(RELEASABLE)  # the holds that a name releases

    @property
    def need_a_gradebook(self) -> bool:
        flags = (self.overruled, self.overrule_late, self.changed_only, self.zero_missing)
        return any(flags) or self.scale is not None


class Chosen:
    """Whom an option names: people, groups, or all who are held for some reason."""

    def __init__(
        self, roster: Roster, names: Iterable[str], option: str, reasons: Collection[Reason]
    ) -> None:
        self._allowed = reasons
        self._ids: set[str] = set()
        self._reasons: set[Reason] = set()
        for name in names:
            reason = Reason.__members__.get(name.strip().upper())
            if not reason or roster.find(name):
                self._ids.add(roster.called(name).id)
            elif reason in reasons:
                self._reasons.add(reason)
            else:
                raise ValueError(f"{option} does not clear the hold {reason.word}. {reason.step}")

    def names(self, standing: Standing) -> bool:
        return bool({standing.owner.id, standing.owner.group} & self._ids)

    def covers(self, standing: Standing, reason: Reason) -> bool:
        return reason in self._reasons or self.names(standing)

    def releases(self, standing: Standing, reason: Reason) -> bool:
        """A name must not clear the hold on a group too, which may not have been shown yet."""
        by_name = reason in self._allowed and reason is not Reason.GROUP and self.names(standing)
        return by_name or reason in self._reasons
