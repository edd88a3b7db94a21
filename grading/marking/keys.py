"""What typed keys mean. None changes a mark before Enter, so stray typing does no harm."""

from __future__ import annotations

import re
import sys
from dataclasses import dataclass

from grading.marking.marker import Marker
from grading.tables import read_number
from self_check.definition.sections import TICK_KEYS

BANK_KEYS = "QWRTYSD"  # the letters with no other use, but for vowels: no word may be a mark
# The letters of an American keyboard, each at the index of its key's code.
_MAC = "ASDFHGZXCV BQWERYT             OU IP LJ K    NM"
_PC = " " * (16 if sys.platform == "win32" else 24) + "QWERTYUIOP    ASDFGHJKL     ZXCVBNM"


def latin(text: str, scan_code: int, virtual_key: int) -> str:
    """What was typed, as a capital. In another alphabet, the Latin letter on the same key."""
    if text.isascii():
        return text.upper()
    letters, code = (_MAC, virtual_key) if sys.platform == "darwin" else (_PC, scan_code)
    return letters[code : code + 1].strip() or "?"


@dataclass
class Entry:
    """What some keys would give."""

    points: float | None
    ticks: str
    from_ticks: bool
    comments: list[str]


def read_entry(keys: str, marker: Marker) -> Entry | None:
    """Ticks, comments' letters, and F, H or a number. Anything else is None."""
    question = marker.marks.guide.get(marker.item)
    items, bank = question.items if question else {}, dict(zip(BANK_KEYS, marker.bank))
    match = re.fullmatch(rf"([{TICK_KEYS}{BANK_KEYS}]*)(F|H|P?[\d.,]+)?", keys)
    if not match or len(set(match[1]) & {*items, *bank}) != len(match[1]):
        return None
    ticks = "".join(key for key in items if key in match[1])
    comments = [bank[key] for key in match[1] if key in bank]
    if not match[2]:
        points = question.points(ticks, marker.out_of) if question and ticks else None
        return Entry(points, ticks, True, comments)
    named = {"F": marker.out_of, "H": round(2 * marker.out_of) / 4}
    points = named.get(match[2], read_number(match[2].removeprefix("P")))
    return None if points is None else Entry(points, ticks, False, comments)


def read_experiments(keys: str, marker: Marker) -> float | None:
    """The points that X and a number give for experiments, where those are on show."""
    return read_number(keys[1:]) if keys[:1] == "X" and marker.shows_experiments else None
