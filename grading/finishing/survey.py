"""Look across a class's prose: the time it took, what was hard, and what is nearly the same."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import combinations

from grading.marking.guide import model_answers
from grading.storage.folder import Record

_WORDS = {"a": 1, "an": 1, "half an": 0.5, "a couple of": 2}
_WORDS |= {
    word: n
    for n, word in enumerate(
        ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"], 1
    )
}
_AMOUNT = rf"(\d+(?:[.,]\d+)?|{'|'.join(sorted(_WORDS, key=len, reverse=True))})"
_TIME = re.compile(
    rf"\b{_AMOUNT}( and a half)?(?:\s*(?:-|–|to|or)\s*{_AMOUNT})?"
    rf"\s*(hours?|hrs?|h|minutes?|mins?)\b"
    r"( and a half)?(?:,? (?:and )?(\d+) ?min)?"
)
_ALIKE = 0.6  # the share of three-word runs that two texts have in common
_FEWEST_RUNS = 20  # in less text than this, likeness means nothing


def hours(feedback: str) -> float | None:
    """The first length of time that a comment gives. A range counts as its middle."""
    if not (match := _TIME.search(feedback.lower())):
        return None
    low, high = (
        _WORDS.get(each) or float(each.replace(",", "."))
        for each in (match[1], match[3] or match[1])
    )
    amount = (low + high) / 2 + 0.5 * bool(match[2] or match[5])
    return amount / 60 if match[4].startswith("m") else amount + int(match[6] or 0) / 60


def remarks(feedback: str, topic: str) -> Iterator[str]:
    """What a comment says on a topic, which is a pattern. A prompt is joined to its answer."""
    joined = re.sub(r"([?:])[ \t]*\n\s*(?!What\b|Was\b|\d[.)])|\n\s*(?=[a-z])", r"\1 ", feedback)
    for line in joined.splitlines():
        prompt, answer = re.findall(r"^\W*(?:\d[.)] *)?(.{0,60}?[?:](?: |$))?(.*)", line)[0]
        sentences = (
            [answer]
            if re.search(topic, prompt, re.I)
            else [each for each in re.split(r"(?<=[.!]) ", answer) if re.search(topic, each, re.I)]
        )
        yield from (
            each.strip()
            for each in sentences
            if not re.fullmatch(r"\W*(no|nothing|none|n/a)?\W*", each, re.I)
        )


def likenesses(records: Sequence[Record]) -> Iterator[str]:
    """Things for a person to look at. None of them changes a score."""
    ours = _runs(" ".join(model_answers().values()))
    runs = {record.key: _runs(record.report.answers) for record in records}
    for key, theirs in runs.items():
        if len(theirs) >= _FEWEST_RUNS and len(theirs & ours) >= _ALIKE * min(
            len(theirs), len(ours)
        ):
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
