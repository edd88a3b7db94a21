"""grades.csv: write it, and carry over what a person typed in it or an earlier release left."""

from __future__ import annotations

import re
from collections import Counter
from pathlib import Path

from grading import Say
from grading.report import AUTOMATIC, Line, Report, number
from grading.rubric import POINTS
from grading.storage.folder import GradeFolder, Record
from grading.storage.sheet import Sheet, editing
from grading.storage.tables import (
    as_cell,
    from_cell,
    read_number,
    read_table,
    table_bytes,
    write_table,
)


def who(record: Record) -> list[str]:
    """The cells under student, canvas_id and late."""
    return [as_cell(record.name), as_cell(record.canvas_id), "yes" if record.late else "no"]


def write_grades(folder: GradeFolder, say: Say) -> Path:
    rows = [["student", "canvas_id", "late", *POINTS, "total", "possible", "review"]]
    for record in folder.records:
        report = folder.report(record)
        scores = [
            number(report.lines[n].points) if n in AUTOMATIC else as_cell(record.typed)
            for n in POINTS
        ]
        totals = [number(report.total), number(report.possible)]
        rows.append([*who(record), *scores, *totals, as_cell(report.review)])
    return write_table(folder.path / "grades.csv", table_bytes(rows), say)


def carry_over(folder: GradeFolder, say: Say) -> None:
    """Move typed scores into marks.csv, and give a record to each student who has only a row."""
    if not (path := folder.path / "grades.csv").is_file():
        return
    try:
        table, at, _ = read_table(
            path, lambda cells: {"student", "answers"} <= {*cells}, "grades.csv"
        )
    except PermissionError:
        say(f"Could not read {path}, so nothing typed in it is carried over yet")
        return
    header = [cell.strip().casefold() for cell in table.pop(at)]
    rows = [{name: from_cell(cell).strip() for name, cell in zip(header, row)} for row in table]
    names = Counter(row.get("student") for row in rows)
    for row in (row for row in rows if row.get("student") and "late" in row):
        name, canvas_id, answers = row["student"], row.get("canvas_id", ""), row.get("answers", "")
        record = folder.find(name, canvas_id)
        if record is None and "review" not in header:
            record = folder.new_record(name, canvas_id, namesake=names[name] > 1)
            retyped = _upgrade(folder, record, row)
            _take(folder, record, {**retyped, "answers": answers}, say)
        elif record and answers != record.typed:
            _take(folder, record, {"answers": answers}, say)


def _take(folder: GradeFolder, record: Record, typed: dict[str, str], say: Say) -> None:
    """The marks are saved before the record, so that a crash between the two loses nothing."""
    if scores := {item: cell for item, cell in typed.items() if cell}:
        with editing(folder.path) as sheet:
            _type_in(sheet, record, scores)
        say(f"Carried over to marks.csv for {record.key}: {', '.join(scores)}")
    record.typed = typed["answers"]
    folder.save(record)


def _type_in(sheet: Sheet, record: Record, scores: dict[str, str]) -> None:
    for item, cell in scores.items():
        row = sheet.row(record.key, item)
        row.points, row.out_of, row.text = cell, "", ""


def _upgrade(folder: GradeFolder, record: Record, row: dict[str, str]) -> dict[str, str]:
    """Fill a record from version 1's row and feedback file. Returns any retyped scores."""
    path = folder.path / f"{record.stem}.txt"
    text = path.read_text("utf-8", "replace") if path.is_file() else ""
    prose = re.sub(r"(?m)^#", "", text).partition("\nanswers: not scored")[2].partition("\n")[2]
    answers, _, feedback = prose.partition("\n\nOpening comments, with the feedback:\n")
    record.late, record.files = row["late"].casefold() == "yes", {path.name: text}
    record.report = Report({}, answers, feedback)
    changed = {}
    for name in AUTOMATIC:
        cell = read_number(row.get(name, ""))
        written = re.search(rf"^{name}: ([\d.]+) / ([\d.]+)((?:\n  .*)*)", text, re.M)
        points, out_of = (float(written[1]), float(written[2])) if written else (cell, POINTS[name])
        if points is None:
            line = Line.for_review(name, "grades.csv had no score.")
        else:
            line = Line(name, points / (out_of or 1))
        if written and "Not met" in written[3]:
            line.failures = [("Graded by an earlier release.", written[3], "")]
        record.report.lines[name] = line
        if cell != points:
            changed[name] = row.get(name, "")
    return changed
