"""Look across a class's prose: the time it took, what was hard, and what is nearly the same."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import combinations

from grading.marking.guide import model_answers
from grading.storage.folder import Record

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
_ALIKE = 0.6  # the share of three-word runs that two texts have in common
_FEWEST_RUNS = 20  # in less text than this, likeness means nothing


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


def likenesses(records: Sequence[Record]) -> Iterator[str]:
    """Things for a person to look at. None of them changes a score."""
    ours = _runs(" ".join(model_answers().values()))
    runs = {record.key: _runs(record.report.answers) for record in records}
    for key, theirs in runs.items():
        shorter = min(len(theirs), len(ours))
        if len(theirs) >= _FEWEST_RUNS and len(theirs & ours) >= _ALIKE * shorter:
            yield f"{key}: the answers are nearly ours."
    for a, b in combinations(records, 2):
        mean = (len(runs[a.key]) + len(runs[b.key])) / 2
        if mean >= _FEWEST_RUNS and (shared := len(runs[a.key] & runs[b.key]) / mean) >= _ALIKE:
            yield f"{a.key} and {b.key}: {shared:.0%} of the answers is the same."
        if (same := len({*a.report.mazes.values()} & {*b.report.mazes.values()})) >= 3:
            yield f"{a.key} and {b.key}: the same {same} mazes."


def _runs(text: str) -> set[tuple[str, str, str]]:
    """Every run of three words. Many students copy out the questions, so those are left out."""
    words = re.findall(r"[^\W_]+", re.sub(r"[^.?!]{0,300}\?", "", text[:30_000]).casefold())
    return set(zip(words, words[1:], words[2:]))
