"""How long a student says that the assignment took."""

from __future__ import annotations

import re

from self_check.definition.assignment import NUMBERS

_WORDS = {"a": 1, "an": 1, "half an": 0.5, "a couple of": 2}
_WORDS |= {word: n for n, word in enumerate(NUMBERS) if n}
_AMOUNT = rf"\d+(?:[.,]\d+)?|{'|'.join(sorted(_WORDS, key=len, reverse=True))}"  # 2.5, or two
_TIME = re.compile(
    rf"\b(?P<low>{_AMOUNT})(?P<half> and a half)?"  # two and a half
    rf"(?:\s*(?:-|–|to|or)\s*(?P<high>{_AMOUNT}))?"  # to 3
    r"\s*(?:\+|-?ish)?\s*(?P<unit>hours?|hrs?|h|minutes?|mins?)\b"  # hours
    r"(?P<half_after> and a half)?(?:,? (?:and )?(?P<minutes>\d+) ?min)?"  # and 30 minutes
)


def hours(feedback: str) -> float | None:
    """The first length of time that a comment gives. A range counts as its middle."""
    if not (match := _TIME.search(feedback.lower())):
        return None
    ends = (match["low"], match["high"] or match["low"])
    amount = sum(_WORDS.get(end) or float(end.replace(",", ".")) for end in ends) / 2
    if match["half"] or match["half_after"]:
        amount += 0.5
    if match["unit"].startswith("m"):
        return amount / 60
    return amount + int(match["minutes"] or 0) / 60
