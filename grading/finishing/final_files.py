"""Write every file that finish makes, and say what the instructor should know first."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from grading import Say
from grading.finishing.class_page import class_page
from grading.finishing.feedback_zip import feedback_zip
from grading.finishing.gradebooks import read_gradebook
from grading.finishing.totals import Final
from grading.report import number
from grading.storage import marks
from grading.storage.atomic import spare_name, write_whole
from grading.storage.folder import GradeFolder, Record
from grading.storage.grades_table import carry_over, who
from grading.storage.sheet import Sheet, editing
from grading.storage.tables import table_bytes, write_table
from self_check.reading.answers import QUESTIONS


def finish(
    path: str | Path,
    gradebook: str | Path | None = None,
    column: str = "",
    late_percent: float = 0,
    excused: Sequence[str] = (),
    points: Mapping[str, float] | None = None,
    say: Say = print,
) -> list[Final]:
    """Write everything, for the students who are fully marked. No student's code is run."""
    folder = GradeFolder.graded(path)
    book = read_gradebook(Path(gradebook), column) if gradebook else None
    excused_records = [_one_student(folder, name) for name in excused]
    carry_over(folder, say)
    folder.choose_points(points or {})
    given = _given_marks(folder, excused_records)
    finals = [
        Final(r, folder.report(r), given[r.key], folder.points, late_percent)
        for r in folder.records
    ]
    _write(folder.path / "final.csv", _final_table(finals), say)
    _write_feedback(folder, finals, say)
    if book:
        _write(folder.path / "gradebook.csv", book.filled(finals, say), say)
    elif (stale := folder.path / "gradebook.csv").exists():
        kept = stale.rename(spare_name(stale, "old"))
        say(f"gradebook.csv may be out of date, so it is now {kept.name}")
    write_whole(folder.path / "report.html", class_page(finals).encode(errors="replace"))
    say(f"Wrote final.csv, final/, feedback.zip and report.html in {folder.path}")
    _mention(folder, finals, say)
    return finals


def _one_student(folder: GradeFolder, name: str) -> Record:
    found = [each for each in folder.records if each.key == name]
    found = found or [each for each in folder.records if each.is_called(name)]
    if len(found) != 1:
        raise ValueError(
            f"{len(found) or 'no'} students are called {name!r}; see marks.csv for their names"
        )
    return found[0]


def _given_marks(
    folder: GradeFolder, excused: Sequence[Record]
) -> dict[str, dict[str, marks.Mark]]:
    """The sheet is only read, unless someone is being excused, so it may be open in Excel."""
    if excused:
        with editing(folder.path) as sheet:
            for record in excused:
                row = sheet.row(record.key, "late_penalty")
                row.points, row.comment = "0", row.comment or "Excused."
    sheet = Sheet(folder.path / "marks.csv")
    marks.update(sheet, folder)
    return marks.given_marks(sheet, folder)


def _write(path: Path, content: bytes, say: Say) -> None:
    if not path.is_file() or path.read_bytes() != content:
        write_table(path, content, say)


def _final_table(finals: Sequence[Final]) -> bytes:
    lines = [*finals[0].points]
    rows = [["student", "canvas_id", "late", *lines, "adjust", "late_penalty", "total", "possible"]]
    for final in finals:
        scores = [final.score(line) for line in lines]
        figures = [*scores, final.adjust, final.late_penalty, final.total, final.possible]
        rows.append([*who(final.record), *map(number, figures)])
    return table_bytes(rows)


def _write_feedback(folder: GradeFolder, finals: Sequence[Final], say: Say) -> None:
    """The zip takes each file as it stands, so an instructor's edits to it reach the student."""
    finished = []
    for final in finals:
        name = f"final/{final.record.stem}.txt"
        text = final.feedback()
        current = folder.write_text(name, text, say)
        if final.total is not None:
            if current:
                text = (folder.path / name).read_text("utf-8-sig", "replace")
            finished.append((final.record, text))
    write_whole(folder.path / "feedback.zip", feedback_zip(finished))


def _mention(folder: GradeFolder, finals: Sequence[Final], say: Say) -> None:
    """What the instructor should know before uploading, the most pressing last."""
    by_platform = any(final.record.return_as for final in finals)
    for final in finals:
        for warning in _warnings(folder, final, by_platform):
            say(f"{final.record.key}: {warning}")
    for final in finals:
        if unmarked := ", ".join(final.unmarked):
            say(f"Unfinished, and left out of the uploads: {final.record.key} ({unmarked})")
    say(f"{sum(not final.unmarked for final in finals)} of {len(finals)} are finished.")


def _warnings(folder: GradeFolder, final: Final, by_platform: bool) -> Iterator[str]:
    record, given = final.record, final.marks
    if record.late and not final.late_percent and given["late_penalty"].points is None:
        yield "late, but no --late-penalty was given"
    if by_platform and not record.return_as:
        yield "the platform can't take this feedback; send it yourself"
    if record.graded and folder.was_edited(f"{record.stem}.txt"):
        yield f"edits to {record.stem}.txt are not passed on; make them in final/"
    if given["answers"].points is not None and any(given[q].points for q in QUESTIONS):
        yield "the row for answers replaces the marks for the questions"
    if record.report.doubts:
        yield " ".join(record.report.doubts)
    if changed := [item for item, mark in given.items() if mark.changed]:
        yield f"changed since it was marked, and the mark stands: {', '.join(changed)}"
