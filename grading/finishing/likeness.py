"""Work that is nearly the same, for a person to look at. None of it changes a score."""

from __future__ import annotations

import re
import struct
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Set
from heapq import nlargest
from itertools import chain
from typing import NamedTuple

from grading.handing_out.model_answers import model_answers
from grading.storage.folder import Record
from grading.storage.marks import Marks
from self_check.definition.assignment import Assignment
from self_check.reading.comments import without_prompts

_ALIKE = 0.6  # the share of three-word runs that two texts have in common
_FEWEST_RUNS = 20  # in less text than this, likeness means nothing
_MOST_NAMED = 3  # for one student, so that a class of copies doesn't fill the page


class Likeness(NamedTuple):
    records: tuple[Record, ...]
    what: str

    def told(self, name: Callable[[Record], str] = lambda record: record.shown_name) -> str:
        return f"{' and '.join(map(name, self.records))}: {self.what}"


def likenesses(marks: Marks) -> Iterator[Likeness]:
    """Work that is like our solution, or like that of someone who is no teammate."""
    records, asked = {each.key: each for each in marks.folder.records}, marks.folder.asked
    ours = _runs(" ".join(model_answers(asked).values()), asked)
    runs = {key: _runs(each.report.searchable, asked) for key, each in records.items()}
    for key, theirs in runs.items():
        shorter = min(len(theirs), len(ours))
        if shorter >= _FEWEST_RUNS and len(theirs & ours) >= _ALIKE * shorter:
            yield Likeness((records[key],), "the answers are nearly ours.")
    pairs = []
    for a, b, count in _most_shared(runs):
        mean = (len(runs[a]) + len(runs[b])) / 2
        if mean >= _FEWEST_RUNS and count >= _ALIKE * mean:
            pairs.append((a, b, f"{count / mean:.0%} of the answers is the same."))
    mazes = {key: {*each.report.mazes.values()} for key, each in records.items()}
    pairs += [(a, b, f"the same {n} mazes.") for a, b, n in _most_shared(mazes) if n >= 3]
    for a, b, what in pairs:
        if not marks.teams.are_teammates(records[a], records[b]):
            yield Likeness((records[a], records[b]), what)


def _most_shared(sets: Mapping[str, Set[Hashable]]) -> Iterator[tuple[str, str, int]]:
    """For each set, the earlier ones that share the most with it, and how much."""
    names, popularity = [*sets], Counter(chain.from_iterable(sets.values()))
    tally = _Tally()
    for place, (name, items) in enumerate(sets.items()):
        common = [item for item in items if popularity[item] > 1]
        shared = tally.shared_with(common, place)
        closest = nlargest(_MOST_NAMED, range(place), key=shared.__getitem__)
        for other in closest:
            yield names[other], name, shared[other]
        is_a_copy = any(sets[names[other]] == items for other in closest)
        if not is_a_copy:  # if it is, its original stands for it
            tally.add(common, place)


class _Tally:
    """Counts what one set shares with all the others at once, since pair by pair is slow.

    Each item has one long number, with two bytes for each set, which are 1 if that set holds it.
    """

    def __init__(self) -> None:
        self._holders: dict[Hashable, int] = defaultdict(int)

    def add(self, items: Iterable[Hashable], place: int) -> None:
        one = 1 << (16 * place)
        for item in items:
            self._holders[item] += one

    def shared_with(self, items: Iterable[Hashable], places: int) -> tuple[int, ...]:
        """How many of these items the set at each place holds."""
        total = sum(self._holders[item] for item in items)
        return struct.unpack(f"<{places}H", total.to_bytes(2 * places, "little"))


def _runs(text: str, asked: Assignment) -> set[tuple[str, str, str]]:
    """Every run of three words. Many students copy out the questions, so those are left out."""
    words = without_prompts(text[:30_000], asked.prompts)
    found = re.findall(r"[^\W_]+", re.sub(r"[^.?!]{0,300}\?", "", words).casefold())
    return set(zip(found, found[1:], found[2:]))
