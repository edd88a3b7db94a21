"""Look across a class's prose: the time it took, what was hard, and what is nearly the same."""

from __future__ import annotations

import re
from collections.abc import Iterator

_COUNTING = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_WORDS = {"a": 1, "an": 1, "half an": 0.5, "a couple of": 2}
_WORDS |= {word: n for n, word in enumerate(_COUNTING, 1)}
_AMOUNT = rf"\d+(?:[.,]\d+)?|{'|'.join(sorted(_WORDS, key=len, reverse=True))}"  # 2.5, or two
_TIME = re.compile(
    rf"\b(?P<low>{_AMOUNT})(?P<half> and a half)?"  # two and a half
    rf"(?:\s*(?:-|–|to|or)\s*(?P<high>{_AMOUNT}))?"  # to 3
    r"\s*(?P<unit>hours?|hrs?|h|minutes?|mins?)\b"  # hours
    r"(?P<half_after> and a half)?(?:,? (?:and )?(?P<minutes>\d+) ?min)?"  # and 30 minutes
)
_AFTER_PROMPT = r"([?:])[ \t]*\n\s*(?!What\b|Was\b|\d[.)])"  # the line end in "Hard:\nThe proof"
_IN_SENTENCE = r"\n\s*(?=[a-z])"  # the line end in "It was\nhard"
_PROMPT = r"^\W*(?:\d[.)] *)?(.{0,60}?[?:](?: |$))?"  # "2. What was hard? ", if it is there
_NOTHING = re.compile(r"\W*(no|nothing|none|n/a)?\W*", re.I)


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


def remarks(feedback: str, topic: str) -> Iterator[str]:
    """What a comment says on a topic, which is a pattern. A prompt is joined to its answer."""
    joined = re.sub(f"{_AFTER_PROMPT}|{_IN_SENTENCE}", r"\1 ", feedback)
    for line in joined.splitlines():
        prompt, answer = re.findall(f"{_PROMPT}(.*)", line)[0]
        if re.search(topic, prompt, re.I):
            said = [answer]
        else:
            sentences = re.split(r"(?<=[.!]) ", answer)
            said = [each for each in sentences if re.search(topic, each, re.I)]
        yield from (each.strip() for each in said if not _NOTHING.fullmatch(each))
