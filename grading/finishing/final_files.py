"""Write every file that finish makes, and say what the instructor should know first."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from grading import Say
from grading.finishing.class_page import class_page
from grading.finishing.feedback_zip import feedback_zip
from grading.finishing.gradebooks import read_gradebook
from grading.finishing.totals import Final
from grading.finishing.upload import Sending, Upload
from grading.report import number
from grading.storage.atomic import spare_name, write_whole
from grading.storage.folder import GradeFolder, digest
from grading.storage.logs import Written
from grading.storage.marks import Marks
from grading.storage.opening import mention_changes, opened, require_results
from grading.storage.score_tables import ScoreTable, who


def finish(
    path: str | Path,
    gradebook: str | Path | None = None,
    column: str = "",
    late_percent: float | None = None,
    excused: Sequence[str] = (),
    points: Mapping[str, float] | None = None,
    say: Say = print,
    *,
    overruled: Sequence[str] = (),
    changed_only: bool = False,
    zero_missing: bool = False,
) -> list[Final]:
    """Write everything, for the students who are fully marked. No student's code is run."""
    require_results(path)
    book = read_gradebook(Path(gradebook), column) if gradebook else None
    wishes = Sending(tuple(overruled), changed_only, zero_missing)
    if not book and wishes != Sending():
        raise ValueError("--overrule, --changed-only and --zero-missing need --gradebook")
    with opened(path, say, points) as marks:
        folder = marks.folder
        mention_changes(folder, say)
        upload = Upload(folder, book, wishes, say) if book else None
        finals = _finals(marks, late_percent, excused)
        changes = ScoreTable(folder, "final.csv").write(
            {f.record.key: _row(f) for f in finals}, say
        )
        if upload:
            upload.write(finals)
        else:
            _set_aside(folder.path / "gradebook.csv", say)
        _write_feedback(folder, finals, upload, say)
    write_whole(folder.path / "report.html", class_page(finals).encode(errors="replace"))
    say(f"Wrote final.csv, final/, feedback.zip and report.html in {folder.path}")
    _mention(folder, finals, changes, say)
    return finals


def _finals(marks: Marks, late_percent: float | None, excused: Sequence[str]) -> list[Final]:
    """Everyone's grade, once the penalty and the excuses have been stored."""
    folder = marks.folder
    if late_percent is not None:
        folder.logs.late_penalty.put("percent", late_percent)
    for record in [folder.called(name) for name in excused]:
        row = marks.sheet.row(record.key, "late_penalty")
        row.points, row.comment = "0", row.comment or "Excused."
    marks.sheet.save()
    given, percent = marks.given(), folder.logs.late_penalty.read().get("percent", 0)
    return [Final(r, folder.report(r), given[r.key], folder.asked, percent) for r in folder.records]


def _set_aside(stale: Path, say: Say) -> None:
    if stale.exists():
        kept = stale.rename(spare_name(stale, "old"))
        say(f"{stale.name} may be out of date, so it is now {kept.name}")


def _row(final: Final) -> Written:
    figures = {line: final.score(line) for line in final.points}
    figures |= {"adjust": final.adjust, "late_penalty": final.late_penalty}
    figures |= {"total": final.total, "possible": final.possible}
    cells = who(final.record) | {name: number(figure) for name, figure in figures.items()}
    shares = sorted((item, mark.given) for item, mark in final.marks.items() if mark.given)
    causes = {
        "the points": digest([*map(number, final.asked.worths.values())])[:12],
        "a mark": digest(shares)[:12],
        "a newer grader": final.record.grader,
        "the late penalty": number(final.late_percent if final.record.current.late else 0),
    }
    return Written(cells, final.record.attempt, dict(final.points), causes)


def _write_feedback(
    folder: GradeFolder, finals: Sequence[Final], upload: Upload | None, say: Say
) -> None:
    """The zip takes each file as it stands, so an instructor's edits to it reach the student."""
    finished = []
    for final in finals:
        name = f"final/{final.record.stem}.txt"
        text = final.feedback()
        current = folder.write_text(name, text, say)
        if final.total is not None and (not upload or upload.sends_feedback(final.record)):
            if current:
                text = (folder.path / name).read_text("utf-8-sig", "replace")
            finished.append((final.record, text))
    write_whole(folder.path / "feedback.zip", feedback_zip(finished))


def _mention(folder: GradeFolder, finals: Sequence[Final], changes: list[str], say: Say) -> None:
    """What the instructor should know before uploading, the most pressing last."""
    by_platform = any(final.record.current.return_as for final in finals)
    for final in finals:
        for warning in _warnings(folder, final, by_platform):
            say(f"{final.record.key}: {warning}")
    for line in changes:
        say(line)
    for final in finals:
        if unmarked := ", ".join(final.unmarked):
            say(f"Unfinished, and left out of the uploads: {final.record.key} ({unmarked})")
    say(f"{sum(not final.unmarked for final in finals)} of {len(finals)} are finished.")


def _warnings(folder: GradeFolder, final: Final, by_platform: bool) -> Iterator[str]:
    record, given = final.record, final.marks
    if record.current.late and not final.late_percent and given["late_penalty"].points is None:
        yield "late, but no --late-penalty was given"
    if by_platform and not record.current.return_as:
        yield "the platform can't take this feedback; send it yourself"
    if record.graded and folder.was_edited(f"{record.stem}.txt"):
        yield f"edits to {record.stem}.txt are not passed on; make them in final/"
    if given["answers"].points is not None and any(given[q].points for q in folder.asked.questions):
        yield "the row for answers replaces the marks for the questions"
    if record.report.doubts:
        yield " ".join(record.report.doubts)
    if changed := [item for item in final.unmarked if given[item].changed]:
        yield f"changed since it was marked, so confirm or change the mark: {', '.join(changed)}"
