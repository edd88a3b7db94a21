"""Grade a whole class in parallel, into a spreadsheet and a feedback file for each student."""

from __future__ import annotations

import os
import sys
import threading
from collections import Counter
from collections.abc import Generator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import replace
from functools import cache
from pathlib import Path

from grading import Say
from grading.grader import SECONDS, grade
from grading.report import Report, common_mistakes, number
from grading.storage import marks
from grading.storage.folder import GradeFolder, Record, digest
from grading.storage.grades_table import carry_over, write_grades
from grading.storage.sheet import editing
from grading.supplied import our_files, supplied_code
from grading.uploads import Student, read_class
from grading.uploads.tidy import as_upload
from self_check.names import PROBLEM, SEARCH, is_supplied
from self_check.reading.comments import as_text

__all__ = ["grade_class"]


def grade_class(
    path: str | Path,
    out: str | Path,
    seconds: float = SECONDS,
    say: Say = print,
    only: str = "",
    points: Mapping[str, float] | None = None,
) -> list[Report]:
    """Grade a download or a folder, and return a report for each student in it.

    say is given each line of progress. only names a student to grade again, alone.
    """
    return grade_students(_students(Path(path), Path(out), say), out, seconds, say, only, points)


def grade_students(
    students: Sequence[Student],
    out: str | Path,
    seconds: float = SECONDS,
    say: Say = print,
    only: str = "",
    points: Mapping[str, float] | None = None,
) -> list[Report]:
    """Grade those whose work is new or has changed, and bring the folder's tables up to date."""
    folder = GradeFolder(out)
    if only:
        students = [each for each in students if _record(folder, each).is_called(only)]
        if not students:
            raise ValueError(f"nobody in this download is called {only!r}")
    folder.choose_points(points or {})
    carry_over(folder, say)
    waiting = [each for each in students if only or not _is_graded(folder, each, seconds)]
    if len(waiting) < len(students):
        say(f"{len(students) - len(waiting)} unchanged, and not graded again")
    names = Counter(student.name for student in students)
    with closing(_grade_in_parallel(waiting, seconds)) as results:
        for done, (student, report) in enumerate(results, start=1):
            record = _record(folder, student, names[student.name] > 1)
            record.report, record.files = report, _readable(student)
            record.graded = _fingerprint(student, seconds)
            folder.save(record)
            _write_feedback(folder, record, say)
            report = folder.report(record)
            score = f"{number(report.total) or 'to review'} / {report.possible:g}"
            say(f"[{done}/{len(waiting)}] {record.key}: {score}")
    records = [_record(folder, student) for student in students]
    _write_tables(folder, records, say)
    present = {record.key for record in records}
    if not only and (absent := [each.key for each in folder.records if each.key not in present]):
        say(f"Kept from an earlier run, though not in this download: {', '.join(absent)}")
    _summarise(folder, say)
    return [folder.report(record) for record in records]


def _students(path: Path, out: Path, say: Say) -> list[Student]:
    inside = out.resolve().is_relative_to(path.resolve())
    if inside and (out.resolve().parent != path.resolve() or any(out.rglob("*.py"))):
        raise ValueError(f"--out {out} is among the submissions; choose a folder of its own")
    students, strays = read_class(path, out.resolve())
    if not students:
        raise ValueError(f"{path} holds neither students' folders nor files named by a platform")
    for name in strays:
        say(f"Skipped {name}: its name doesn't say whose it is")
    return students


def _record(folder: GradeFolder, student: Student, namesake: bool = False) -> Record:
    """A student's saved record, or a new one, with what this download says about them."""
    record = folder.find(student.name, student.canvas_id)
    record = record or folder.new_record(student.name, student.canvas_id, namesake)
    return replace(
        record,
        name=student.name,
        late=student.late,
        platform=student.platform,
        return_as=student.return_as,
    )


def _is_graded(folder: GradeFolder, student: Student, seconds: float) -> bool:
    record = folder.find(student.name, student.canvas_id)
    if record is None:
        return False
    return record.report.settled and record.graded == _fingerprint(student, seconds)


def _fingerprint(student: Student, seconds: float) -> str:
    upload = as_upload(student.files)
    return digest(sorted(upload.items()), vars(upload), float(seconds), _grader_version())


@cache
def _grader_version() -> str:
    """Everything of ours that can change a result. The points can't: they are applied later."""
    packages = ("grading/**/*.py", "blindrobot/planners/*.py")
    files = (
        our_files(*packages, "blindrobot/*.py", "blindrobot/checks/*.py", PROBLEM, SEARCH)
        | supplied_code()
    )
    del files["grading/rubric.py"]
    return digest(sys.version_info[:2], files)


def _grade_in_parallel(
    students: Sequence[Student], seconds: float
) -> Generator[tuple[Student, Report], None, None]:
    """Each report as soon as it is known. However this ends, no worker is left running."""
    stop = threading.Event()
    with ThreadPoolExecutor(os.cpu_count()) as pool:  # the threads only wait for processes
        try:
            running = {pool.submit(grade, each.files, seconds, stop): each for each in students}
            while running:  # on Windows, a wait with no timeout ignores Ctrl-C
                for done in wait(running, 0.2, FIRST_COMPLETED).done:
                    yield running.pop(done), done.result()
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)


def _readable(student: Student) -> dict[str, str]:
    """The files that a marker may need to read, or that feedback is returned in."""
    return {
        name: as_text(name, content)[:200_000]
        for name, content in student.files.items()
        if name.lower().endswith((".py", ".maz", ".txt", ".md", ".html")) and not is_supplied(name)
    }


def _write_feedback(folder: GradeFolder, record: Record, say: Say) -> None:
    if record.graded:  # otherwise an earlier release wrote it, and it says more than we know
        text = f"Blind Robot: {record.name}\n\n{folder.report(record)}"
        folder.write_text(f"{record.stem}.txt", text, say)


def _write_tables(folder: GradeFolder, fresh: Sequence[Record], say: Say) -> None:
    for record in fresh:  # the same files may have come again, late or under new ids
        if record != folder.find(record.name, record.canvas_id):
            folder.save(record)
    for record in folder.records:  # the points may have changed
        _write_feedback(folder, record, say)
    say(f"Wrote {write_grades(folder, say)} and the feedback files")
    try:
        with editing(folder.path) as sheet:
            marks.update(sheet, folder)
    except (ValueError, PermissionError) as error:
        say(f"marks.csv is as it was: {error}. Then grade again, which will be quick.")
        return
    say(f"The written answers are in {sheet.path}. Next: blindrobot mark {folder.path}")
    for row in sheet.rows:
        if row.text.startswith(marks.CHANGED):
            say(f"Changed since it was marked: {row.student}, {row.item}")


def _summarise(folder: GradeFolder, say: Say) -> None:
    mistakes = common_mistakes([record.report for record in folder.records])[:10]
    rows = [f"{mistake.students:>5}  {mistake.title}" for mistake in mistakes] or ["  none"]
    reviews = [f"Review {r.key}: {r.report.review}" for r in folder.records if r.report.review]
    for line in ("", "Most common mistakes, with the number of students:", *rows, "", *reviews):
        say(line)
    say(f"{len(reviews)} of {len(folder.records)} need a look.")
