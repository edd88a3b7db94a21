"""The sentences that open the report: what the instructor should do next."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import mean

from grading.finishing.likeness import likenesses
from grading.finishing.totals import Final
from grading.storage.marks import Marks
from self_check.definition.assignment import QUIZ

_FAR_BELOW = 0.4  # between the shares of the hand-in's points and of the quiz's
_WEAK = 0.75  # a question's mean share, below which it is worth teaching again


def worth_a_look(finals: Sequence[Final], marks: Marks) -> Iterator[str]:
    yield from (each.told() for each in likenesses(marks))
    for final in finals:
        yield from _quiz_far_below(final)


def _quiz_far_below(final: Final) -> Iterator[str]:
    lines = [line for line, worth in final.points.items() if worth and line != QUIZ]
    if lines and final.points.get(QUIZ) and not final.unmarked:
        quiz = (final.score(QUIZ) or 0) / final.points[QUIZ]
        work = sum(final.score(n) or 0 for n in lines) / sum(final.points[n] for n in lines)
        if round(work - quiz, 9) >= _FAR_BELOW:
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
    quizzes = [score for final in finals if (score := final.marks[QUIZ].points) is not None]
    if quizzes and asked.points.get(QUIZ):
        share = mean(quizzes) / asked.points[QUIZ]
        weak.append((share, f"The quiz. The mean is {share:.0%}."))
    yield from (sentence for share, sentence in sorted(weak) if share < _WEAK)
