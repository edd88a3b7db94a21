"""Write every file that finish makes, and say what the instructor should know first."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from grading import Say
from grading.files import spare_name, write_whole
from grading.finishing.class_page import class_page
from grading.finishing.feedback_zip import feedback_zip
from grading.finishing.groups import find_members, read_groups
from grading.finishing.lateness import excuse, percent_in_force
from grading.finishing.totals import Final, Given, final_of, sum_of
from grading.finishing.upload import Sending, Upload
from grading.report import number
from grading.storage.folder import GradeFolder, Record, digest
from grading.storage.logs import Written
from grading.storage.marks import Mark, Marks
from grading.storage.opening import mention_changes, opened, require_results
from grading.storage.score_tables import ScoreTable, who
from grading.uploads.gradebooks import Gradebook, read_gradebook
from self_check.definition.assignment import QUIZ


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
    overrule_late: bool = False,
    groups: str | Path | None = None,
    unticked: Sequence[tuple[str, str]] = (),
) -> Finals:
    """Write everything, for the students who are fully marked. No student's code is run."""
    require_results(path)
    book = read_gradebook(Path(gradebook), column) if gradebook else None
    wishes = Sending(tuple(overruled), changed_only, zero_missing, overrule_late)
    if not book and wishes != Sending():
        raise ValueError("the options that choose what to upload need --gradebook")
    with opened(path, say, points) as marks:
        mention_changes(marks.folder, say)
        _take_groups(marks, groups, book, say)
        for question, key in unticked:
            say(f"Took {key} off {marks.untick(question, key)} of the marks for {question}")
        upload = Upload(marks, book, wishes, say) if book else None
        percent = percent_in_force(marks, late_percent, say)
        excuse(marks, excused, book, upload.owners if upload else {}, say)
        return _write_all(marks, percent, upload, say)


class Finals(list[Final]):
    """Everyone's grade."""

    is_complete = True  # whether all are finished, and none was left out of the upload


def _take_groups(marks: Marks, file: str | Path | None, book: Gradebook | None, say: Say) -> None:
    members = read_groups(Path(file)) if file else marks.folder.logs.groups.read()
    if file or members:
        find_members(marks.folder, members, book, say)
        marks.update()


def _write_all(marks: Marks, late_percent: float, upload: Upload | None, say: Say) -> Finals:
    folder, given = marks.folder, marks.given()
    finals = Finals(final_of(seat, marks, given, late_percent) for seat in marks.teams.seats)
    changes = ScoreTable(folder, "final.csv").write({f.record.key: _row(f) for f in finals}, say)
    if upload:
        upload.write(finals)
    else:
        _set_aside(folder.path / "gradebook.csv", say)
    to_send = _write_feedback(folder, finals, upload, say)
    to_send = _with_whole_groups(marks, given, finals, to_send)
    write_whole(folder.path / "feedback.zip", feedback_zip(to_send))
    page = class_page(finals, marks, upload)
    write_whole(folder.path / "report.html", page.encode(errors="replace"))
    say(f"Wrote final.csv, final/, feedback.zip and report.html in {folder.path}")
    _mention(marks, finals, changes, say)
    finals.is_complete = not any(final.unmarked or final.left_out for final in finals)
    finals.is_complete &= not (upload and upload.left_out)
    return finals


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
        "the late penalty": number(final.late_percent if final.record.current.is_late else 0),
    }
    return Written(cells, final.record.attempt, dict(final.points), causes)


def _write_feedback(
    folder: GradeFolder, finals: Sequence[Final], upload: Upload | None, say: Say
) -> list[tuple[Record, str]]:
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
    return finished


def _with_whole_groups(
    marks: Marks, given: Given, finals: Sequence[Final], sent: list[tuple[Record, str]]
) -> list[tuple[Record, str]]:
    """The platform shows a group one text, which leaves out what is one member's own."""
    texts = {record.key: (record, text) for record, text in sent}
    for seat, final in zip(marks.teams.seats, finals):
        records = marks.teams.under_the_name_of(seat.group) if seat.group else []
        if records and seat.person.key in texts:
            del texts[seat.person.key]
            keys = {marks.key_of(seat.group), *(each.key for each in records)}
            shared = {"adjust": sum_of([given[key]["adjust"] for key in sorted(keys)])}
            shared["late_penalty"] = Mark(final.late_penalty)
            asked = final.asked.with_points({QUIZ: 0})
            whole = Final(
                seat.work, final.report, defaultdict(Mark, final.marks, **shared), asked, 0
            )
            texts[records[-1].key] = records[-1], whole.feedback()
    return [*texts.values()]


def _mention(marks: Marks, finals: Sequence[Final], changes: list[str], say: Say) -> None:
    """What the instructor should know before uploading, the most pressing last."""
    by_platform = any(final.record.current.return_as for final in finals)
    for seat, final in zip(marks.teams.seats, finals):
        has_their_own = bool(final.marks[QUIZ].points is not None or final.adjust)
        is_on_its_own = by_platform and (
            has_their_own or not marks.teams.is_whole_groups(seat.work)
        )
        for warning in _warnings(marks.folder, final, is_on_its_own):
            say(f"{final.record.key}: {warning}")
    for line in changes:
        say(line)
    for final in finals:
        if unmarked := ", ".join(final.unmarked):
            say(f"Unfinished, and left out of the uploads: {final.record.key} ({unmarked})")
    if left_out := "; ".join(final.record.shown_name for final in finals if final.left_out):
        say(f"Finished, but left out of gradebook.csv: {left_out}")
    say(f"{sum(not final.unmarked for final in finals)} of {len(finals)} are finished.")


def _warnings(folder: GradeFolder, final: Final, by_platform: bool) -> Iterator[str]:
    record, given = final.record, final.marks
    if record.current.is_late and not final.late_percent and given["late_penalty"].points is None:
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
