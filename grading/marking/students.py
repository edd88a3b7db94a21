"""What marking needs to know of the students: who wrote the same, or nearly."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from grading.documents import worth_showing
from grading.storage.attempts import work
from grading.storage.folder import GradeFolder, Record
from grading.storage.showing import BLANK
from self_check.names import SCRIPT
from self_check.reading.answers import Answers, split
from self_check.reading.comments import PROSE, is_unreadable_text, without_prompts

_POINTS_ELSEWHERE = re.compile(r"\b(my|our|own|see|above|below|attached|same|previous)\b", re.I)
_NEAREST_OF = 200  # answers that are compared at each step, which keeps a large class quick


def originals(folder: GradeFolder, record: Record) -> dict[str, bytes]:
    """A student's documents and pictures, as they sent them."""
    return worth_showing(work(folder, record, record.attempt))


def _has_more_than_text(folder: GradeFolder, record: Record) -> bool:
    return any(
        not name.lower().endswith(PROSE) or is_unreadable_text(name, content)
        for name, content in originals(folder, record).items()
    )


def alike(folder: GradeFolder, question: str) -> dict[str, list[Record]]:
    """For each student whose answer stands by itself, all who gave that answer."""
    groups, asked = defaultdict(list), folder.asked
    is_personal = asked.evidence(question) == "experiments"
    for record in folder.records:
        answers = split(record.report.answers, asked)
        text = without_prompts(answers.by_question[question], asked.prompts).strip()
        mazes = any(Path(name).stem.lower() in text.lower() for name in record.report.mazes)
        if answers.is_blank(question):
            if not _may_be_elsewhere(record, answers):
                groups[BLANK].append(record)
        elif not (is_personal or answers.unsplit or mazes or _POINTS_ELSEWHERE.search(text)):
            groups[text].append(record)
    groups.pop("", None)
    found: dict[str, list[Record]] = {}
    for text, group in groups.items():
        if len(group) > 1 or text == BLANK:
            group = [each for each in group if not _has_more_than_text(folder, each)]
            found |= {record.key: group for record in group}
    return found


def _may_be_elsewhere(record: Record, answers: Answers) -> bool:
    """Whether a blank answer may have been written above or below all the prompts, or not found."""
    questions = [*answers.by_question]
    answered = {question for question in questions if not answers.is_blank(question)}
    if answered:
        return answered <= {questions[0], questions[-1]}
    return not all(prompt in record.files.get(SCRIPT, "") for prompt in answers.prompts)


def like_with_like(texts: Sequence[str]) -> list[int]:
    """Their places, in a chain: each is followed by the one that shares most of its words."""
    words = [frozenset(re.findall(r"\w+", text[:5000].casefold())) for text in texts]
    waiting = [*range(len(texts))]
    chain = [waiting.pop(0)] if waiting else []

    def likeness(other: int) -> float:
        shared = len(words[chain[-1]] & words[other])
        return (shared + 1) / (len(words[chain[-1]]) + len(words[other]) - shared + 1)

    while waiting:
        nearest = max(waiting[:_NEAREST_OF], key=likeness)
        waiting.remove(nearest)
        chain.append(nearest)
    return chain
