"""The sentences that open the report: what the instructor should do next."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import mean

from grading.finishing.likeness import likenesses
from grading.finishing.totals import Final
from grading.finishing.upload import Upload
from grading.report import AUTOMATIC
from grading.storage.marks import FILES, Marks
from grading.storage.teams import GROUP
from self_check.definition.assignment import QUIZ

_FAR_BELOW = 0.4  # between the shares of the hand-in's points and of the quiz's
_WEAK = 0.75  # a question's mean share, below which it is worth teaching again
_WHY = {
    FILES: "files from an earlier attempt need your agreement",
    GROUP: "their group made different hand-ins",
}


def unfinished(finals: Sequence[Final], upload: Upload | None) -> Iterator[str]:
    for final in finals:
        by_reason: dict[str, list[str]] = {}
        for item in final.unmarked:
            by_reason.setdefault(_reason(final, item), []).append(item)
        reasons = [f"{', '.join(items)}: {why}" for why, items in by_reason.items()]
        if final.left_out:
            reasons.append(f"not sent, since {final.left_out}")
        if reasons:
            yield f"{final.record.shown_name}. {'; '.join(reasons)}"
    if upload:
        yield from (why for person, why in upload.left_out.items() if person not in upload.owners)


def _reason(final: Final, item: str) -> str:
    if item in _WHY:
        return _WHY[item]
    if final.marks[item].changed:
        return "changed since it was marked"
    return final.report.lines[item].review if item in AUTOMATIC else "not marked"


def worth_a_look(finals: Sequence[Final], marks: Marks) -> Iterator[str]:
    records = marks.folder.records
    namesakes = Counter(each.shown_name for each in records)
    named = {
        each.shown_name if namesakes[each.shown_name] == 1 else each.key: each for each in records
    }
    yield from likenesses(
        {name: record.report for name, record in named.items()},
        marks.folder.asked,
        lambda one, other: marks.teams.are_teammates(named[one], named[other]),
    )
    for final in finals:
        yield from (f"{final.record.shown_name}: {doubt}" for doubt in final.report.doubts)
        yield from _quiz_far_below(final)


def _quiz_far_below(final: Final) -> Iterator[str]:
    lines = [line for line, worth in final.points.items() if worth and line != QUIZ]
    scored = {line: score for line in lines if (score := final.score(line)) is not None}
    if scored and final.points.get(QUIZ) and (score := final.score(QUIZ)) is not None:
        quiz = score / final.points[QUIZ]
        work = sum(scored.values()) / sum(final.points[line] for line in scored)
        if work - quiz >= _FAR_BELOW:
            name = final.record.shown_name
            yield f"{name}: {quiz:.0%} on the quiz, but {work:.0%} on the hand-in."


def to_teach_again(finals: Sequence[Final]) -> Iterator[str]:
    """The weak questions, weakest first, each with the item that most students missed."""
    asked, weak = finals[0].asked, []
    for key, question in asked.questions.items():
        marks = [final.marks[key] for final in finals if final.marks[key].points is not None]
        if marks and asked.worths[key]:
            share = mean(mark.points or 0 for mark in marks) / asked.worths[key]
            missed = Counter(words for mark in marks for words in mark.missed)
            most = "".join(f" {count} missed: {words}" for words, count in missed.most_common(1))
            words = question.asks or question.prompt
            weak.append((share, f'"{words}" The mean is {share:.0%}.{most}'))
    yield from (sentence for share, sentence in sorted(weak) if share < _WEAK)
