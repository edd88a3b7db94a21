"""Grade one submission: each rubric line in a process of its own."""

from __future__ import annotations

import re
import threading
from collections.abc import Collection
from contextlib import closing

from grading.documents import is_provided_anywhere
from grading.handing_out import editions
from grading.report import Line, Report
from grading.scoring import sandbox
from grading.scoring.doubts import what_may_explain
from grading.scoring.lines import WithStandIns
from grading.scoring.prose import read_prose
from grading.uploads.tidy import Files, Upload, as_upload
from self_check.definition.assignment import Assignment
from self_check.names import OF_A_CLONE, PROBLEM, SCRIPT, SCRIPT_SECONDS, SEARCH
from self_check.rubric import MEGABYTES, Rubric, Verdict
from self_check.runner.processes import Workers

SECONDS = SCRIPT_SECONDS
_HURRY_NOTE = "[Long searches were cut short: 'over N' marks one, and its plan is the grader's.]\n"
_IMPORTS_THE_GRADER = re.compile(
    rb"(?m)^[^#\n]*(\bimport ([\w., ]*, *)?grading\b|\bfrom grading[\w.]* import"
    rb"|(import_module|__import__|sys\.modules(\.get)?)[(\[].grading\b"
    rb"|\bself_check(\.| import )checks\b)"  # which holds the expected answers
)


def grade(
    files: Files,
    seconds: float = SECONDS,
    stop: threading.Event | None = None,
    megabytes: int = MEGABYTES,
    asked: Assignment | None = None,
    sandboxed: bool | None = None,
    accepted: Collection[str] = (),
) -> Report:
    """Grade one student's files. Raises OSError if the machine, not the student, is at fault.

    sandboxed=True insists on a sandbox, False does without, and None has one if it can.
    accepted are the editions, besides asked, that may be scored.
    """
    upload, asked = as_upload(files), asked or editions.assignment()
    report = read_prose(upload, asked)
    within = sandbox.bubblewrap() if sandbox.choose(sandboxed) else []
    report.protection = "bubblewrap" if within else "guard"
    edition = editions.edition_of(upload, asked)
    if why := _why_nothing_runs(upload, edition, asked, accepted):
        report.lines = {name: Line.for_review(name, why) for name in asked.automatic}
        return report
    lines = asked.automatic
    if edition.id != asked.edition and edition.manifest and not upload.is_ours:
        asked = edition.manifest.assignment
        report.notes.append(f"Scored as edition {edition.id}, which is that of your starter.")
    with closing(
        Workers(sandbox.kit(), stop, within, "grading.running.script_run", sandbox.user)
    ) as workers:
        rubric = WithStandIns(upload, asked, workers.run, seconds)
        rubric.megabytes = megabytes
        importer = _imports_the_grader(upload)
        verdicts = {name: rubric.line(name) for name in asked.automatic}
        for name, verdict in verdicts.items():
            if verdict.failed and not verdict.review:
                verdict.review = what_may_explain(name, upload, edition, rubric)
            line = _as_line(name, verdict)
            if importer:
                line = Line.for_review(name, f"{importer} imports the grader's own modules.")
            report.lines[name] = line
    _add_what_ran(report, rubric)
    lacking = f"Their starter, of edition {edition.id}, did not ask for this."
    report.lines = {n: report.lines.get(n) or Line.for_review(n, lacking) for n in lines}
    return report


def _why_nothing_runs(
    upload: Upload, edition: editions.Edition, asked: Assignment, accepted: Collection[str]
) -> str:
    if not has_work(upload):
        uploaded = ", ".join(sorted({*upload, *upload.skipped}))[:200]
        return f"None of the assignment's files is here: {uploaded or 'only text or a link'}."
    if edition.id == asked.edition or edition.id in accepted or upload.is_ours:
        return ""
    which = f"This work is from edition {edition.id} of the starter, not {asked.edition}."
    accept = f"The instructor can score all such work with: grade --accept-edition {edition.id}"
    if edition.manifest:
        differences = ", ".join(edition.manifest.assignment.differences(asked))
        return f"{which} It differs in {differences}. {accept}"
    return (
        f"{which} Its definition did not come with it, so that must be in another student's zip, "
        f"or in grading/handed_out/ of the clone that built the starter. {accept}"
    )


def has_work(files: Files) -> bool:
    return bool(files.keys() & {PROBLEM, SCRIPT, SEARCH})


def _as_line(name: str, verdict: Verdict) -> Line:
    if verdict.review:
        drawn = [(each.requirement, each.case, each.hint) for each in verdict.unseen]
        return Line(name, None, drawn, review=verdict.review, does_not_load=verdict.does_not_load)
    return Line.scored(name, verdict.results, verdict.note)


def _add_what_ran(report: Report, rubric: Rubric) -> None:
    for name, outcome in rubric.outcomes.items():
        if report.lines[name].review and (outcome.waited or outcome.unsettled):
            report.settled = False
    if script := rubric.outcomes.get("experiments"):
        report.printed = _HURRY_NOTE + script.printed if script.was_hurried else script.printed
        if script.hit_a_limit and report.lines["experiments"].failures:
            report.notes.append(
                f"The script was stopped at a limit. It had {rubric.seconds:g} seconds of "
                "processor time, and an instructor can allow more with: grade --seconds N"
            )
    for picture, name in rubric.searched.own().items():
        if name in report.mazes:
            name += f" ({len(report.mazes) + 1})"
        report.mazes[name] = picture


def _imports_the_grader(upload: Upload) -> str:
    """The name of a file that does, or "". Someone who hands in a whole clone has ours too."""
    is_a_clone = "grading/__init__.py" in upload
    for name, source in upload.items():
        is_ours = is_provided_anywhere(name) or (is_a_clone and name.startswith(OF_A_CLONE))
        if name.endswith(".py") and not is_ours and _IMPORTS_THE_GRADER.search(source):
            return name
    return ""
