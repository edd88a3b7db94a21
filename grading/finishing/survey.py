"""How long a student says that the assignment took."""

from __future__ import annotations

import re

from self_check.definition.assignment import NUMBERS
from self_check.names import FEEDBACK_PROMPTS

_WORDS = {"a": 1, "an": 1, "half an": 0.5, "a couple of": 2}
_WORDS |= {word: n for n, word in enumerate(NUMBERS) if n}
_AMOUNT = rf"\d*\.\d+|\d+(?:,\d\d?)?|{'|'.join(sorted(_WORDS, key=len, reverse=True))}"  # 2.5, two
_TIME = re.compile(
    rf"(?<![\w.,/:])(?P<low>{_AMOUNT})(?P<half> and a half| 1/2| ?½)?"  # two and a half
    rf"(?:\s*(?:-|–|to|or)\s*(?P<high>{_AMOUNT}))?"  # to 3
    r"\s*(?:\+|-?ish)?\s*(?P<unit>hours?|hrs?|h|minutes?|mins?)\b"  # hours
    r"(?P<half_after> and a half)?(?:,? (?:and )?(?P<minutes>\d+) ?min\w*)?"  # and 30 minutes
)
_UNCLEAR = re.compile(r"\d|\b(hour|minute|day|week|night|evening|quarter|half|each|per|not)")
_PROMPTS = "|".join(FEEDBACK_PROMPTS)


def time_given(feedback: str) -> str:
    """What a student wrote after the prompt for it, on that line or else the next."""
    found = re.search(rf"{FEEDBACK_PROMPTS[0]}\s*(.*)", feedback, re.I)
    return re.split(_PROMPTS, found[1])[0].strip() if found else ""


def hours(words: str) -> float | None:
    """The one length of time in some words, or None if it isn't clear. A range is its middle."""
    match = _TIME.search(words.lower())
    if not match or _UNCLEAR.search(words.lower().replace(match[0], "", 1)):
        return None
    ends = (match["low"], match["high"] or match["low"])
    amount = sum(_WORDS.get(end) or float(end.replace(",", ".")) for end in ends) / 2
    if match["half"] or match["half_after"]:
        amount += 0.5
    if match["unit"].startswith("m"):
        return amount / 60
    return amount + int(match["minutes"] or 0) / 60
