"""What can be told from a submission without running it: its answers and its feedback."""

from __future__ import annotations

import re

from grading.documents import is_provided_anywhere, read_document, worth_showing
from grading.handing_out import editions
from grading.handing_out.editions import find_feedback
from grading.report import Report
from grading.uploads.tidy import Upload
from self_check.definition.assignment import Assignment
from self_check.reading.answers import OTHER_VERSION, has_other_prompts
from self_check.reading.comments import PROSE, UNREAD, is_unreadable_text


def read_prose(upload: Upload, asked: Assignment) -> Report:
    """A report with all that can be told without running anything, and no lines yet."""
    answers = typed_and_named(upload, asked)
    feedback = find_feedback(editions.their_words(upload))
    doubts = [OTHER_VERSION] if asked.questions and has_other_prompts(answers, asked) else []
    for name in (name for name in upload if is_unreadable_text(name, upload[name])):
        doubts.append(f"{name} is not UTF-8 text, so it must be read from the original.")
    report = Report({}, answers, feedback, [*upload.notes], upload.doubts + doubts)
    texts = (read_document(name, content) for name, content in worth_showing(upload).items())
    report.document_text = "\n\n".join(filter(None, texts))
    return report


def typed_and_named(upload: Upload, asked: Assignment) -> str:
    """The answers that were typed, and the name of each other file that may hold some."""
    answers = editions.their_answers(upload, asked)
    return "\n\n".join(filter(None, [answers, *_unshown(upload, answers)]))


def _unshown(upload: Upload, answers: str) -> list[str]:
    """A line for each file whose words we don't have, so that no answer is taken for blank."""
    names = [name for name in worth_showing(upload) if not name.lower().endswith(PROSE)]
    names += [name for name in upload if _may_answer(name)]
    lines = [f"[In {_as_source(name)}]\n{UNREAD}" for name in names if f"[In {name}" not in answers]
    for name, why in upload.skipped.items():
        lines.append(f"[In {_as_source(name)}]\n{UNREAD} It was not read: {why}.")
    return lines


def _may_answer(name: str) -> bool:
    """Such as answers.py, which is neither a main file nor prose."""
    return name.endswith(".py") and "answer" in name.lower() and not is_provided_anywhere(name)


def _as_source(name: str) -> str:
    """Text is divided into files at lines such as [In notes.txt], which need an ending."""
    return name if re.search(r"\.\w{2,5}$", name) else f"{name}.file"
