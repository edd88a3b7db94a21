"""Each student has a number for the quiz, which never changes, and is unlike a neighbour's."""

from __future__ import annotations

import unicodedata
from collections.abc import Mapping, Sequence
from itertools import count

from grading.storage.folder import Record

_KINDS = 4  # numbers that are this far apart get the same kinds of question


def in_printed_order(people: Sequence[Record]) -> dict[str, Record]:
    """By the name on their sheet, in the order of a dictionary: Émile comes before Zoë."""
    names = {each.shown_name: each for each in people}
    return {name: names[name] for name in sorted(names, key=unaccented)}


def unaccented(name: str) -> tuple[str, str]:
    marks = unicodedata.normalize("NFKD", name.casefold().translate(str.maketrans("øłđ", "old")))
    return "".join(each for each in marks if not unicodedata.combining(each)), name


def identity(person: Record) -> str:
    """Real names bring a new order, and so new neighbours."""
    is_a_label = person.key == f"{person.real_name} ({person.canvas_id})"
    return f"{person.shown_name if is_a_label else person.key} {person.real_name}"


def numbered(names: Sequence[str], earlier: Mapping[str, int]) -> dict[str, int]:
    """The earlier numbers, and one for each new name."""
    numbers = dict(earlier)
    used = {numbers[name] for name in names if name in numbers}
    for place, name in enumerate(names):
        if name not in numbers:
            beside = names[max(place - 1, 0) : place + 2]
            kinds = {numbers[each] % _KINDS for each in beside if each in numbers}
            numbers[name] = next(n for n in count() if n not in used and n % _KINDS not in kinds)
            used.add(numbers[name])
    return numbers
