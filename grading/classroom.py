"""Grade a whole class in parallel, into a spreadsheet and a feedback file for each student."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Callable, Generator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from grading import Say
from grading.documents import LIBRARIES
from grading.files import remove_drafts
from grading.finishing.likeness import likenesses
from grading.grader import MEGABYTES, SECONDS, grade
from grading.handing_out.editions import edition_of, starters_for, use
from grading.report import Report, common_mistakes, number
from grading.scoring import sandbox
from grading.storage import attempts
from grading.storage.folder import GradeFolder, Record, digest
from grading.storage.lock import locked
from grading.storage.logs import Logs, Written
from grading.storage.marks import Marks
from grading.storage.opening import mention_changes, opened
from grading.storage.receiving import receive
from grading.storage.score_tables import ScoreTable, automatic_cells
from grading.supplied import our_files
from grading.tables import read_number
from grading.uploads import Student, read_class
from grading.uploads.tidy import Upload
from self_check.names import PROBLEM, SEARCH, WORKER


@dataclass
class Choices:
    """What the instructor has said about one run. The folder remembers those that last."""

    seconds: float | None = None
    only: str = ""  # a student to grade again, alone
    points: Mapping[str, float] = field(default_factory=dict)
    insisted: Sequence[str] = ()  # whose older attempt in this download is to count
    accepted: Sequence[str] = ()  # the ids of other editions
    sandboxed: bool | None = None  # True insists on a sandbox, and False does without
    consents: Callable[[str], bool] | None = None  # asks, if there is no sandbox


def grade_class(
    path: str | Path, out: str | Path, choices: Choices | None = None, say: Say = print
) -> list[Report]:
    """Grade a download or a folder, and return a report for each student in it."""
    return grade_students(_students(Path(path), Path(out), say), out, choices, say)


def grade_students(
    students: Sequence[Student], out: str | Path, choices: Choices | None = None, say: Say = print
) -> list[Report]:
    """Grade those whose work is new or has changed, and bring the folder's tables up to date."""
    choices = choices or Choices()
    _settle_protection(Logs(Path(out, "results", "log")), choices, say)
    with locked(Path(out), "grade"):  # the folder itself is left free, so that marking can go on
        remove_drafts(Path(out), "*.txt", "results/*", "results/attempts/*")
        with opened(out, say, choices.points) as marks:
            folder = marks.folder
            mention_changes(folder, say)
            records = receive(marks, students, choices.only, choices.insisted, say)
            if choices.seconds:
                folder.logs.seconds.put(records[0].key if choices.only else "", choices.seconds)
                whose = f"the script of {records[0].key}" if choices.only else "each script"
                say(f"From now on, {whose} has {choices.seconds:g} seconds of processor time")
            if choices.accepted:  # for everyone, even those who are not in this download
                _accept(folder, choices.accepted)
        _grade(
            folder,
            folder.records if choices.accepted and not choices.only else records,
            choices,
            say,
        )
        present = {record.key for record in records}
        if not choices.only and (absent := [key for key in folder.by_key if key not in present]):
            say(f"Kept from an earlier run, though not in this download: {', '.join(absent)}")
        with opened(out, say) as marks:  # afresh, since people may have marked meanwhile
            _write_tables(marks, say)
    return [folder.report(record) for record in records]


def _settle_protection(logs: Logs, choices: Choices, say: Say) -> None:
    """No student's code runs outside a sandbox until the instructor has agreed to that."""
    if choices.sandboxed is not None:
        sandbox.choose(choices.sandboxed)
        logs.choices.put("no_sandbox", not choices.sandboxed)
    elif choices.consents and not (sandbox.bubblewrap() or logs.choices.read().get("no_sandbox")):
        if not choices.consents(sandbox.lacking()):
            raise ValueError(f"nothing was graded. {sandbox.lacking()}")
        logs.choices.put("no_sandbox", True)
    say(sandbox.in_force(choices.sandboxed))


def _accept(folder: GradeFolder, ids: Sequence[str]) -> None:
    """The manifest is that of a starter built here, or one that came with a hand-in."""
    uploads = (attempts.work(folder, record, record.attempt) for record in folder.records)
    known = {m.assignment.edition: m for each in ({}, *uploads) for m in starters_for(each)[::-1]}
    for edition in ids:
        if edition not in known:
            raise ValueError(
                f"edition {edition} is unknown: no work here came with its manifest. Grade in the "
                "clone that built its starter, or copy that clone's grading/handed_out/ to this one"
            )
        folder.editions.setdefault(edition, known[edition])
    folder.keep_definition()
    use(folder.editions.values())


def _students(path: Path, out: Path, say: Say) -> list[Student]:
    inside = out.resolve().is_relative_to(path.resolve())
    if inside and (out.resolve().parent != path.resolve() or any(out.rglob("*.py"))):
        raise ValueError(f"--out {out} is among the submissions; choose a folder of its own")
    students, strays = read_class(path, out.resolve())
    if not students:
        raise ValueError(f"{path} holds neither students' folders nor files named by a platform")
    for name in strays:
        say(f"Skipped {name}: its name doesn't say whose it is")
    log = Logs(out / "results" / "log").strays
    log.write(log.read() | dict.fromkeys(strays, True))  # so that finish gives its sender no 0
    return students


def _grade(folder: GradeFolder, records: Sequence[Record], choices: Choices, say: Say) -> None:
    """An attempt is saved together with its result, so the two always agree."""
    waiting, limits = [], folder.logs.seconds.read()
    for record in records:
        upload = attempts.work(folder, record, record.attempt)
        seconds = limits.get(record.key, limits.get("", SECONDS))
        edition = edition_of(upload, folder.asked)
        rules = (_grader_version(), folder.asked.edition, edition.id, edition.id in folder.editions)
        graded = digest(sorted(upload.items()), vars(upload), float(seconds), rules)
        record.borrowed = attempts.borrowed(folder, record, upload)
        is_partial = record.current.upgraded
        if is_partial or (record.graded == graded and record.report.settled and not choices.only):
            folder.save(record)
        else:
            record.graded, record.grader = graded, _grader_version()[:12]
            waiting.append((record, upload, seconds))
    if len(waiting) < len(records):
        say(f"{len(records) - len(waiting)} unchanged, and not graded again")
    sent = folder.logs.sent_before.read()
    with closing(_grade_in_parallel(waiting, folder, choices.sandboxed)) as results:
        for done, (record, upload, report) in enumerate(results, start=1):
            if sent.get(record.canvas_id or record.name, "").startswith(f"{record.attempt} "):
                _keep_scores(record.report, report)
            record.report, record.files = report, attempts.readable(upload)
            folder.save(record)
            _write_feedback(folder, record, say)
            report = folder.report(record)
            score = f"{number(report.total) or 'to review'} / {report.possible:g}"
            say(f"[{done}/{len(waiting)}] {record.key}: {score}")


def _keep_scores(old: Report, new: Report) -> None:
    """A grade that an earlier release sent is not reopened because this one asks for more."""
    for name, line in old.lines.items():
        if new.lines[name].review and not line.review:
            new.lines[name] = line


@cache
def _grader_version() -> str:
    """A digest of our code, and of the Python that runs it."""
    return digest(
        sys.version_info[:2], LIBRARIES, our_files(*WORKER, PROBLEM, SEARCH, "grading/**/*.py")
    )


def _grade_in_parallel(
    waiting: Sequence[tuple[Record, Upload, float]], folder: GradeFolder, sandboxed: bool | None
) -> Generator[tuple[Record, Upload, Report], None, None]:
    """Each report as soon as it is known. However this ends, no worker is left running."""
    stop = threading.Event()
    with ThreadPoolExecutor(os.cpu_count()) as pool:  # the threads only wait for processes
        try:
            terms = (stop, MEGABYTES, folder.asked, sandboxed, [*folder.editions])
            running = {
                pool.submit(grade, upload, seconds, *terms): (record, upload)
                for record, upload, seconds in waiting
            }
            while running:  # on Windows, a wait with no timeout ignores Ctrl-C
                for done in wait(running, 0.2, FIRST_COMPLETED).done:
                    yield (*running.pop(done), done.result())
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)


def _write_feedback(folder: GradeFolder, record: Record, say: Say) -> None:
    if record.graded:  # otherwise an earlier release wrote it, and it says more than we know
        text = "\n\n".join(filter(None, [record.title, record.gaps, str(folder.report(record))]))
        folder.write_text(f"{record.stem}.txt", text, say)


def _write_tables(marks: Marks, say: Say) -> None:
    folder, rows = marks.folder, {}
    for record in folder.records:
        _write_feedback(folder, record, say)  # the points may have changed
        answers = marks.sheet.find(record.key, "answers")
        is_current = answers and read_number(answers.out_of) == folder.points["answers"]
        typed = number(read_number(answers.points)) if answers and is_current else ""
        cells = automatic_cells(record, folder.points, typed)
        causes = {"a newer grader": record.grader}
        rows[record.key] = Written(cells, record.attempt, folder.points, causes)
    changes = ScoreTable(folder, "grades.csv").write(rows, say)
    say(f"Wrote the grades and the feedback files in {folder.path}")
    say(f"The written answers are in {marks.sheet.path}.")
    say(f"Next: python blindrobot.py mark {folder.path}")
    _summarise(marks, changes, say)


def _summarise(marks: Marks, changes: list[str], say: Say) -> None:
    records = marks.folder.records
    mistakes = common_mistakes([record.report for record in records])[:10]
    rows = [f"{mistake.students:>5}  {mistake.title}" for mistake in mistakes] or ["  none"]
    for line in ("", "Most common mistakes, with the number of students:", *rows, "", *changes):
        say(line)
    if alike := [f"  {each.told()}" for each in likenesses(marks)]:
        say("\n".join(["Alike, which may be innocent and changes no score:", *alike]))
    looks = 0
    for record in records:
        marked = [marks.sheet.find(record.key, item) for item in marks.folder.asked.worths]
        stale = ", ".join(row.item for row in marked if row and marks.is_stale(row))
        if record.review:
            say(f"Review {record.key}: {record.review}")
        if stale:
            say(f"Changed since it was marked: {record.key}, {stale}")
        if record.review or stale:
            looks += 1
    say(f"{looks} of {len(records)} need a look.")
