"""Write every file that finish makes, and say who is held and why."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from grading import Say
from grading.files import write_whole
from grading.finishing import options
from grading.finishing.class_page import class_page
from grading.finishing.feedback import write_feedback
from grading.finishing.feedback_zip import feedback_zip
from grading.finishing.gate import Gate
from grading.finishing.holds import Standing, by_reason, summary
from grading.finishing.totals import Final
from grading.finishing.upload import Upload
from grading.finishing.wishes import Wishes
from grading.report import number
from grading.storage.folder import digest
from grading.storage.logs import Written
from grading.storage.marks import Marks
from grading.storage.opening import mention_changes, opened, require_results
from grading.storage.score_tables import ScoreTable, who
from grading.tables import set_aside, write_table


def finish(path: str | Path, wishes: Wishes | None = None, say: Say = print) -> list[Standing]:
    """Write everything, for those with a total and no hold. No student's code is run."""
    wishes = wishes or Wishes()
    require_results(path)
    if wishes.need_a_gradebook and not wishes.gradebook:
        raise ValueError("the options that choose what to upload need --gradebook")
    with opened(path, say) as marks:
        folder, done = marks.folder, list[str]()
        mention_changes(folder, say)
        with folder.logs.together():  # so that a run that is refused stores nothing
            book = options.apply(marks, wishes, done.append)
            upload = Upload(marks, book, wishes) if book else None
            given = marks.given()
            gate = Gate(marks, given, upload, wishes)
            table = upload.take(gate.standings) if upload else b""
            marks.remember_roll()
        marks.save(meant=gate.meant)
        if wishes.gradebook:
            options.keep_export(marks, Path(wishes.gradebook))
        for line in done:
            say(line)
        finals = [each.final for each in gate.standings if each.final]
        rows = {final.record.key: _row(final) for final in finals}
        changes = ScoreTable(folder, "final.csv").write(rows, say)
        feedback = write_feedback(marks, given, gate.standings, upload, say)
        write_whole(
            folder.path / "report.html", class_page(gate.standings, marks).encode(errors="replace")
        )
        say(f"Wrote final.csv, final/ and report.html in {folder.path}")
        _write_uploads(marks, upload, table, feedback_zip(feedback), say)
        _tell(gate.standings, changes, say)
        return gate.standings


def _write_uploads(
    marks: Marks, upload: Upload | None, table: bytes, zipped: bytes, say: Say
) -> None:
    """No earlier upload is left where it could be taken for this one."""
    path, feedback = marks.folder.path / "gradebook.csv", marks.folder.path / "feedback.zip"
    if upload and not upload.is_withheld:
        if write_table(path, table, say) != path:
            raise OSError(
                f"{path} is out of date, so don't upload it. Close it, and run this again"
            )
        say(f"gradebook.csv has {len(upload.grades)} grades, under {upload.column}")
    elif path.exists():
        say(f"gradebook.csv may be out of date, so it is now {set_aside(path)}")
    if upload and upload.is_withheld:
        feedback.unlink(missing_ok=True)
        return
    write_whole(feedback, zipped)
    order = " Upload it after gradebook.csv." if upload and upload.platform == "moodle" else ""
    say(f"feedback.zip has the feedback of those who are finished.{order}")


def _row(final: Final) -> Written:
    figures = {line: final.score(line) for line in final.points}
    figures |= {"adjust": final.adjust, "late_penalty": final.late_penalty}
    figures |= {"total": final.total, "possible": final.possible}
    cells = who(final.record) | {name: number(figure) for name, figure in figures.items()}
    given = {item: mark.given for item, mark in final.marks.items() if mark.given}
    percent = number(final.late_percent if final.record.current.is_late else 0)
    own_penalty = given.pop("late_penalty", None)
    causes = {
        "the points": digest([*map(number, final.asked.worths.values())])[:12],
        "a mark": digest(sorted(given.items()))[:12],
        "a newer grader": final.record.grader,
        "the late penalty": percent if own_penalty is None else digest([own_penalty])[:12],
        "a hold": str(final.is_held and not final.unmarked),
    }
    return Written(cells, final.record.attempt, dict(final.points), causes)


def _tell(standings: Sequence[Standing], changes: list[str], say: Say) -> None:
    """The most pressing comes last."""
    for line in changes:
        say(line)
    if zeros := [each for each in standings if each.is_ready and not each.final]:
        names = (f"{each.record.shown_name} ({number(each.total)})" for each in zeros)
        say(f"Sent nothing, and so got 0 for the work: {'; '.join(names)}")
    holds = [*by_reason(standings)]
    for heading, step, people in holds:
        say("\n".join([f"\nHeld. {heading}:", *(f"  {each}" for each in people), step]))
    if holds:
        say("\n--release, --leave and --overrule take a name, or the word in brackets for all.")
    for line in summary(standings):
        say(line)
