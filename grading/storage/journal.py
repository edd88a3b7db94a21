"""Every mark that marks.csv has held, to notice when a spreadsheet saves an older copy over it."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from grading.files import share
from grading.report import number
from grading.storage.sheet import Row
from grading.tables import read_number


class State(NamedTuple):
    """A mark that is typed back by hand keeps the later mark's other cells. An older copy can't."""

    points: str = ""
    others: str = ""


Place = tuple[str, str]  # a student and an item
States = Mapping[Place, State]


def states(rows: Iterable[Row]) -> dict[Place, State]:
    """The marks in some rows. One that came from ticks is its ticks, since it may be reweighed."""
    found: dict[Place, list[State]] = defaultdict(list)
    for row in rows:
        if row.points:
            ticks, _, gave = row.ticks.partition("=")
            points = number(read_number(row.points)) or row.points
            if gave and read_number(gave) == read_number(row.points):
                points = f"the mark for missing {ticks or 'nothing'}"
            others = " ".join([ticks, row.marked_by, *row.comment.split()])
            found[row.student, row.item].append(State(points, others))
    return {
        place: State(*(" and ".join(cells) for cells in zip(*sorted(each))))
        for place, each in found.items()
    }


class Journal:
    """A file that only grows. Its last word on each mark is the one that was last meant."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "results" / "log" / "marks.log"

    def note(self, before: States, after: States) -> None:
        """Record changes that were surely meant."""
        lines = []
        for place in {**before, **after}:
            old, new = before.get(place, State()), after.get(place, State())
            if old != new:
                lines += [[*place, *old], [*place, *new]]
        if lines:
            with open(self._path, "a", encoding="utf-8") as file:
                file.write("".join(f"\n{json.dumps(line)}" for line in lines))
            share(self._path)

    def gone_back(self, now: States, key_of: Callable[[str, str], str]) -> dict[Place, State]:
        """The marks that are as they once were, with what each was last. New ones are recorded."""
        history = self._history(key_of)
        last = {place: each[-1] for place, each in history.items()}
        back = {}
        for place, latest in last.items():
            state = now.get(place, State())
            if state.points != latest.points and state in history[place]:
                back[place] = latest
        self.note(last, {**now, **back})
        return back

    def _history(self, key_of: Callable[[str, str], str]) -> dict[Place, list[State]]:
        history: dict[Place, list[State]] = defaultdict(list)
        text = self._path.read_text("utf-8", "replace") if self._path.exists() else ""
        for line in text.splitlines():
            with suppress(ValueError):  # a crash cut it short, or its name means nobody
                student, item, *state = json.loads(line)
                history[key_of(student, item), item].append(State(*state))
        return history
