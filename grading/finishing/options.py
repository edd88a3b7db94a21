"""Apply the options that last: to the roster, to marks.csv and to the folder's choices."""

from __future__ import annotations

from pathlib import Path

from grading import Say
from grading.files import write_whole
from grading.finishing.doubts import lateness_is_known
from grading.finishing.enrolment import enrol
from grading.finishing.groups import read_groups
from grading.finishing.wishes import Wishes
from grading.storage.marks import Marks
from grading.storage.migrations.folders import penalty_of_1_1
from grading.storage.migrations.people import share_a_moodle_groups_rows
from grading.uploads.gradebooks import Gradebook, read_gradebook

_EXPORT = "export.csv"


def apply(marks: Marks, wishes: Wishes, say: Say) -> Gradebook | None:
    """Returns the export, if one was given."""
    folder = marks.folder
    book = _export(marks, Path(wishes.gradebook), wishes.column) if wishes.gradebook else None
    folder.choose_points(wishes.points)
    known = {group.id for group in marks.roster.groups}
    table = read_groups(Path(wishes.groups), say) if wishes.groups else None
    enrol(marks.roster, folder.records, book, table)
    for group in marks.roster.groups:
        if group.kind == "worksheet" and group.id not in known:
            share_a_moodle_groups_rows(marks, group)
    if wishes.quiz_out_of:
        marks.mark_quiz_out_of(wishes.quiz_out_of)
    marks.update()
    for question, key in wishes.unticked:
        say(f"Took {key} off {marks.untick(question, key)} of the marks for {question}")
    _choose_penalty(marks, wishes.late_percent, say)
    for name in wishes.excused:
        row = marks.sheet.row(marks.roster.key(marks.roster.called(name)), "late_penalty")
        row.points, row.comment = "0", row.comment or "Excused."
    return book


def _export(marks: Marks, path: Path, column: str) -> Gradebook:
    log = marks.folder.logs.choices
    book = read_gradebook(path, column or log.read().get("column", ""))
    log.put("column", book.column_id)
    return book


def keep_export(marks: Marks, path: Path) -> None:
    """So that the marking window can show the holds that rest on it."""
    write_whole(marks.folder.results / _EXPORT, path.read_bytes())


def last_export(marks: Marks) -> Gradebook | None:
    path, choices = marks.folder.results / _EXPORT, marks.folder.logs.choices.read()
    return read_gradebook(path, choices.get("column", "")) if path.is_file() else None


def _choose_penalty(marks: Marks, percent: float | None, say: Say) -> None:
    log = marks.folder.logs.late_penalty
    if percent and not any(map(lateness_is_known, marks.teams.seats)):
        raise ValueError(
            "--late-penalty would do nothing: only Canvas's download and Moodle's worksheet, in "
            "English, say who was late. Give the worksheet, or add late_penalty rows to marks.csv"
        )
    if percent is None and not log.read():
        percent = penalty_of_1_1(marks, say)
    if percent is not None:
        log.put("percent", percent)
