"""Write every file that finish makes, and say what the instructor should know first."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from grading import Say
from grading.finishing.class_page import class_page
from grading.finishing.feedback_zip import feedback_zip
from grading.finishing.gradebooks import Gradebook, Person, read_gradebook
from grading.finishing.matching import match
from grading.finishing.sent import held_there, to_send
from grading.finishing.totals import Final
from grading.report import number
from grading.storage.atomic import spare_name, write_whole
from grading.storage.folder import GradeFolder, Record, digest
from grading.storage.opening import mention_changes, opened, require_results
from grading.storage.score_tables import ScoreTable, Written, who
from grading.storage.tables import write_table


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
    if not book and (overruled or changed_only or zero_missing):
        raise ValueError("--overrule, --changed-only and --zero-missing need --gradebook")
    with opened(path, say, points) as marks:
        folder = marks.folder
        mention_changes(folder, say)
        if late_percent is not None:
            folder.remember("late_penalty", {"percent": late_percent})
        percent = folder.recall("late_penalty").get("percent", 0)
        owners = _owners(folder, book, say) if book else {}
        insisted = [person for name in overruled for person in _people(folder, owners, name)]
        for record in [folder.called(name) for name in excused]:
            row = marks.sheet.row(record.key, "late_penalty")
            row.points, row.comment = "0", row.comment or "Excused."
        marks.sheet.save()
        given = marks.given()
        finals = [
            Final(r, folder.report(r), given[r.key], folder.asked, percent) for r in folder.records
        ]
        changes = ScoreTable(folder, "final.csv").write(
            {f.record.key: _row(f) for f in finals}, say
        )
        ready = {final.record.key: final.total for final in finals if final.total is not None}
        if book:
            totals = {person: ready[r.key] for person, r in owners.items() if r.key in ready}
            if zero_missing:
                totals |= _zeros(folder, book, owners, say)
            totals = to_send(folder, book, totals, insisted, say)
            kept_out = {r.key for person, r in owners.items() if person not in totals}
            kept_out -= {r.key for person, r in owners.items() if person in totals}
            ready = {key: total for key, total in ready.items() if key not in kept_out}
            if changed_only:
                totals = {p: total for p, total in totals.items() if number(total) != held_there(p)}
                ready = {owners[p].key: total for p, total in totals.items() if p in owners}
            penalised = any(final.late_penalty for final in finals)
            content = book.filled(totals, finals[0].possible, penalised, say)
            write_table(folder.path / "gradebook.csv", content, say)
        elif (stale := folder.path / "gradebook.csv").exists():
            kept = stale.rename(spare_name(stale, "old"))
            say(f"gradebook.csv may be out of date, so it is now {kept.name}")
        _write_feedback(folder, finals, ready, say)
    write_whole(folder.path / "report.html", class_page(finals).encode(errors="replace"))
    say(f"Wrote final.csv, final/, feedback.zip and report.html in {folder.path}")
    _mention(folder, finals, changes, say)
    return finals


def _owners(folder: GradeFolder, book: Gradebook, say: Say) -> dict[Person, Record]:
    """Whose work each person in the gradebook gets the grade of. Their names are remembered."""
    owners = match(book, folder.records, say)
    sharers = Counter(record.key for record in owners.values())
    for person, record in owners.items():
        if sharers[record.key] == 1 and not record.group:
            record.real_name = person.name
    folder.remember("names", {record.key: record.real_name for record in folder.records})
    return owners


def _people(folder: GradeFolder, owners: Mapping[Person, Record], name: str) -> list[Person]:
    """One member of a group can be named, or the whole of it."""
    if len(named := [person for person in owners if person.name == name]) == 1:
        return named
    record = folder.called(name)
    return [person for person in owners if owners[person] is record]


def _zeros(
    folder: GradeFolder, book: Gradebook, owners: Mapping[Person, Record], say: Say
) -> dict[Person, float]:
    """0 for those with no work and no grade. Unmatched work might be theirs, unless by user id."""
    matched = {record.key for record in owners.values()}
    strays = [record for record in folder.records if record.key not in matched]
    unsure = [r.key for r in strays if (r.platform, book.platform) != ("canvas", "canvas")]
    if unsure:
        say(f"Gave nobody 0, since it isn't known whose work this is: {'; '.join(unsure)}")
        return {}
    missing = [p for p in book.people if p not in owners and not p.excused and not held_there(p)]
    say(f"Gave 0, for sending nothing: {'; '.join(person.name for person in missing) or 'nobody'}")
    return dict.fromkeys(missing, 0)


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
        "the late penalty": number(final.late_percent if final.record.late else 0),
    }
    return Written(cells, final.record.attempt, dict(final.points), causes)


def _write_feedback(
    folder: GradeFolder, finals: Sequence[Final], to_upload: Collection[str], say: Say
) -> None:
    """The zip takes each file as it stands, so an instructor's edits to it reach the student."""
    finished = []
    for final in finals:
        name = f"final/{final.record.stem}.txt"
        text = final.feedback()
        current = folder.write_text(name, text, say)
        if final.record.key in to_upload:
            if current:
                text = (folder.path / name).read_text("utf-8-sig", "replace")
            finished.append((final.record, text))
    write_whole(folder.path / "feedback.zip", feedback_zip(finished))


def _mention(folder: GradeFolder, finals: Sequence[Final], changes: list[str], say: Say) -> None:
    """What the instructor should know before uploading, the most pressing last."""
    by_platform = any(final.record.return_as for final in finals)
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
    if record.late and not final.late_percent and given["late_penalty"].points is None:
        yield "late, but no --late-penalty was given"
    if by_platform and not record.return_as:
        yield "the platform can't take this feedback; send it yourself"
    if record.graded and folder.was_edited(f"{record.stem}.txt"):
        yield f"edits to {record.stem}.txt are not passed on; make them in final/"
    if given["answers"].points is not None and any(given[q].points for q in folder.asked.questions):
        yield "the row for answers replaces the marks for the questions"
    if record.report.doubts:
        yield " ".join(record.report.doubts)
    if changed := [item for item in final.unmarked if given[item].changed]:
        yield f"changed since it was marked, so confirm or change the mark: {', '.join(changed)}"
