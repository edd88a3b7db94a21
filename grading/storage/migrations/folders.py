"""Open the folders of earlier releases. Each step can be run again after a crash."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress

from grading import Say
from grading.handing_out.old_starters import handout
from grading.report import Line, Report, number
from grading.storage.attempts import Comparer, documents, is_before, readable, store
from grading.storage.folder import Attempt, GradeFolder, Record, file_stem, plain_id
from grading.storage.logs import Cells, Sent, Written, read_json
from grading.storage.marks import Marks, remember_worths
from grading.storage.migrations.people import keep_what_was_sent, tie_rows_to_ids
from grading.storage.score_tables import ScoreTable, adds_up, automatic_cells, who
from grading.storage.sheet import Sheet
from grading.tables import read_number
from grading.uploads.gradebooks import held_there, read_gradebook
from grading.uploads.tidy import Files
from self_check.definition.assignment import AUTOMATIC, LINES

_OLD_FLAG = "[CHANGED since it was marked. Mark it again, or empty this cell"
_MOODLE_FOLDER = re.compile(r"(.+)_(\d+)_assignsubmission_\w+")
_CAUSES = {"a newer grader": ""}  # nothing else is known of what its totals rested on
_CANVAS_FILE = re.compile(r"_\d+_(\d+)_")


def migrate(folder: GradeFolder, sheet: Sheet, say: Say) -> None:
    for row in sheet.rows:
        if row.points and not row.attempt and row.text.startswith(_OLD_FLAG):
            row.attempt = "0"  # it was given for work that was not kept
    grades = ScoreTable(folder, "grades.csv")
    rows = grades.read()
    if old := [record for record in folder.records if not record.current.files]:
        _from_1_1(folder, old, sheet, grades)
    if rows and "review" not in rows[0] and {"late", "possible"} <= rows[0].keys():
        old += _from_1_0(folder, rows, grades)
    if old or folder.outdated:
        keep_what_was_sent(folder)
        tie_rows_to_ids(folder, sheet)
        _keep_standing_marks(folder, sheet)
    for record in old:  # last, since this is what shows that a student is done
        texts = record.files if record.graded else {}
        files = {name: text.encode(errors="replace") for name, text in texts.items()}
        attempt = record.current
        if record.platform == "canvas" and (file_id := _CANVAS_FILE.search(attempt.return_as)):
            attempt.when = file_id[1].zfill(20)
        attempt.files = store(folder, files)
        folder.save(record)
    for record in folder.outdated:
        folder.save(record)
    if old or folder.outdated:
        say(f"Upgraded {folder.path} from an earlier release, which can no longer open it")


def _keep_standing_marks(folder: GradeFolder, sheet: Sheet) -> None:
    """A mark that outlasted a new attempt stands, though we may now keep those answers whole.

    Its cell shows that the earlier release compared the two, and found that answer unchanged.
    """
    comparer, written = Comparer(folder), folder.logs.tables["grades.csv"].read()
    for record in folder.outdated:
        if record.key not in written or written[record.key][-1].attempt != record.attempt:
            continue  # that release was stopped before it compared them
        for question in folder.asked.questions:
            row = sheet.find(record.key, question)
            if row and row.points and row.text and not row.text.startswith("[CHANGED"):
                since = int(read_number(row.attempt) or 0)
                # A spreadsheet may have put back the cell of an answer that is now gone.
                now = _letters(record.report.searchable)
                is_still_there = all(_letters(line) in now for line in row.text.splitlines())
                if since and is_still_there and comparer.changed(record, question, since):
                    row.attempt = str(record.attempt)
    sheet.save()


def recognise(record: Record, attempt: Attempt, files: Files, sheet: Sheet) -> None:
    """Earlier releases kept only part of an attempt. If this is the whole, put it in its place."""
    if not (record.attempts and record.attempts[0].upgraded and record.attempt == 1):
        return
    if record.graded:
        same = readable(files) == record.files
    else:  # release 1.0 kept nothing but the answers
        sent = _letters(" ".join(readable(files).values()))
        lines = record.report.answers.splitlines()
        same = all(_letters(line) in sent for line in lines if not line.startswith("(blank"))
    if not same or is_before(attempt, record.attempts[0]):
        return
    record.attempts[0] = attempt
    # A mark for what was not kept may be for other work, so a person must confirm it.
    unsure = [] if record.graded else [*AUTOMATIC]
    if documents(files):
        unsure += [*handout().questions, "answers"]
    for item in unsure:
        if (row := sheet.find(record.key, item)) and row.points:
            row.attempt = "0"


def _was_upgraded(row: Written) -> bool:
    """Whether a row was written by a release that kept no log."""
    return row.causes == _CAUSES


def _points(folder: GradeFolder) -> dict[str, float]:
    """What the lines were worth before any --points."""
    return folder.graded_with.points


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text)


def _from_1_1(folder: GradeFolder, old: list[Record], sheet: Sheet, grades: ScoreTable) -> None:
    """It kept no history, so work out what it wrote, and what the items have been worth."""
    known = remember_worths(folder)
    for row in sheet.rows:
        if row.item in known and (value := read_number(row.out_of)) is not None:
            without_comma = [each.replace(".", "") for each in known[row.item]]
            if number(value) not in known[row.item] + without_comma:
                known[row.item].append(number(value))
    folder.logs.out_of.write(known)
    for table in (grades, ScoreTable(folder, "final.csv")):
        found = {(row["student"], plain_id(row.get("canvas_id", ""))): row for row in table.read()}
        written = []
        for record in old:
            cells = found.get((record.name, record.canvas_id), {})
            points = next(
                (p for p in (folder.points, _points(folder)) if _fits(cells, p, table is grades)),
                None,
            )
            if table is grades:
                typed = read_json(folder.results / f"{record.stem}.json").get("typed", "")
                ours = automatic_cells(record, points or folder.points, typed)
                cells = ours if points or not cells else {**_untyped(cells), "answers": typed}
            elif cells:
                cells = _untyped(cells)
            if cells:
                written.append(
                    (record.key, Written(cells, 1, dict(points or folder.points), _CAUSES))
                )
        table.remember(written)


def _fits(cells: Cells, points: Mapping[str, float], automatic_only: bool) -> bool:
    """Whether a row may have been written with these points."""
    possible = sum(points[line] for line in (AUTOMATIC if automatic_only else points))
    return read_number(cells.get("possible", "")) == round(possible, 2)


def _untyped(cells: Cells) -> Cells:
    """A row that we can't work out again. If it doesn't add up, a person must look at it."""
    return {**cells, "total": cells.get("total", "") if adds_up(cells, handout()) else ""}


def _from_1_0(folder: GradeFolder, rows: list[Cells], grades: ScoreTable) -> list[Record]:
    """It had only grades.csv and the feedback files. Returns a record for each row with none."""
    names, written = Counter(row["student"] for row in rows), []
    for row in rows:
        name, canvas_id, platform = row["student"], plain_id(row.get("canvas_id", "")), ""
        path = folder.path / f"{file_stem(name, canvas_id)}.txt"
        if moodle := _MOODLE_FOLDER.fullmatch(name):
            name, canvas_id, platform = moodle[1], moodle[2], "moodle"
        if not folder.find(name, canvas_id, platform):
            record = folder.new_record(name, canvas_id, namesake=names[name] > 1)
            record.attempts = [Attempt("", late=row["late"].casefold() == "yes", upgraded=True)]
            record.attempt, record.platform = 1, platform
            text = path.read_text("utf-8", "replace") if path.is_file() else ""
            record.files = {path.name: text}
            scores = _read_feedback(record, text, row)
            cells = {**who(record), "student": row["student"], "canvas_id": row["canvas_id"]}
            written.append((record.key, Written(cells | scores, 1, _points(folder), _CAUSES)))
    grades.remember(written)
    return [folder.by_key[key] for key, _ in written]


def _read_feedback(record: Record, text: str, row: Cells) -> Cells:
    """Fill in a record's report, and return the scores that the grader is known to have given.

    If the file was edited or moved then none is known, and all of them count as typed.
    """
    prose = re.sub(r"(?m)^#", "", text).partition("\nanswers: not scored")[2].partition("\n")[2]
    answers, _, feedback = prose.partition("\n\nOpening comments, with the feedback:\n")
    record.report = Report({}, answers, feedback)
    scores = dict.fromkeys(LINES, "")
    for name in AUTOMATIC:
        line = Line.for_review(name, "Release 1.0's feedback has no score for this.")
        if found := re.search(rf"^{name}: ([\d.]+) / ([\d.]+)((?:\n  .*)*)", text, re.M):
            scores[name], line = found[1], Line(name, float(found[1]) / (float(found[2]) or 1))
            if "Not met" in found[3]:
                line.failures = [("Graded by an earlier release.", found[3], "")]
        record.report.lines[name] = line
    stated = re.search(r"(?m)^Total[^:\n]*: ([\d.]+) /", text)
    if stated and adds_up({**scores, "total": stated[1]}, handout()):
        return {**scores, "total": stated[1]}
    total = stated[1] if stated else _untyped(row)["total"]
    return {**dict.fromkeys(LINES, ""), "total": total}


def penalty_of_1_1(marks: Marks, say: Say) -> float | None:
    """Release 1.1 kept no note of its penalty, but its final.csv shows what it took."""
    percents: dict[str, float] = {}
    is_hidden = False  # a penalty stops at a total of 0, and so may have been larger
    for key, (*_, row) in marks.folder.logs.tables["final.csv"].read().items():
        own = marks.sheet.find(key, "late_penalty")
        if _was_upgraded(row) and row.cells.get("late") == "yes" and not (own and own.points):
            taken, total, possible = (
                read_number(row.cells.get(name, ""))
                for name in ("late_penalty", "total", "possible")
            )
            if total and possible:
                percents[key] = round(100 * (taken or 0) / possible, 2)
            is_hidden |= bool(taken and not total)
    found = {*percents.values()} - {0}
    if len(found) > 1 or (is_hidden and not found):
        raise ValueError("final.csv shows a late penalty, but not its size. Give --late-penalty")
    if not found:
        return None
    say(f"Carried over a late penalty of {max(found):g}% from final.csv")
    return max(found)


def uploads_of_1_1(folder: GradeFolder) -> dict[str, Sent]:
    """Release 1.1 kept no log, but did keep each gradebook that it wrote."""
    log: dict[str, Sent] = {}
    paths = (*folder.path.glob("gradebook*.csv"), *folder.results.glob("old/gradebook*.csv"))
    for path in sorted(paths, key=lambda path: path.stat().st_mtime):
        with suppress(ValueError):  # it has no rows, or is not ours
            if re.fullmatch(r"gradebook(-old-\d+)?", path.stem):
                book = read_gradebook(path)
                for person in book.people:
                    sent = log.setdefault(f"{book.platform} {person.id}", Sent([""]))
                    sent.grades.append(held_there(person))
    return log
