"""How long a student says that the assignment took."""

from __future__ import annotations

import re

from self_check.names import FEEDBACK_PROMPTS

_TIME = re.compile(r"(\d{1,4}|\d{0,4}[.,]\d\d?) ?(hours?|hrs?|h|minutes?|mins?)\.?", re.I)
_PROMPTS = "|".join(FEEDBACK_PROMPTS)


def time_given(feedback: str) -> str:
    """What a student wrote after the prompt for it, on that line or else the next."""
    found = re.search(rf"{FEEDBACK_PROMPTS[0]}\s*(.*)", feedback, re.I)
    return re.split(_PROMPTS, found[1])[0].strip() if found else ""


def hours(words: str) -> float | None:
    """A plain figure and unit, such as 2.5 hours. Anything else is for a person to read."""
    if not (match := _TIME.fullmatch(words.strip())):
        return None
    amount = float(match[1].replace(",", "."))
    return amount / 60 if match[2].lower().startswith("m") else amount
