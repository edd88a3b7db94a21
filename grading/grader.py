"""Grade one submission: each rubric line in a process of its own."""

from __future__ import annotations

import re
import threading
from contextlib import closing

from grading.handing_out import editions
from grading.report import AUTOMATIC, Line, Report
from grading.scoring import sandbox
from grading.scoring.lines import Scoring
from grading.scoring.processes import Workers
from grading.scoring.prose import read_prose
from grading.uploads.tidy import Files, Upload, as_upload
from self_check.definition.assignment import Assignment
from self_check.names import OF_A_CLONE, SCRIPT_SECONDS

SECONDS = SCRIPT_SECONDS
MEGABYTES = 2048
_IMPORTS_THE_GRADER = re.compile(
    rb"(?m)^[^#\n]*(\bimport ([\w., ]*, *)?grading\b|\bfrom grading[\w.]* import"
    rb"|(import_module|__import__|sys\.modules(\.get)?)[(\[].grading\b)"
)


def grade(
    files: Files,
    seconds: float = SECONDS,
    stop: threading.Event | None = None,
    megabytes: int = MEGABYTES,
    asked: Assignment | None = None,
    sandboxed: bool | None = None,
) -> Report:
    """Grade one student's files. Raises OSError if the machine, not the student, is at fault.

    sandboxed=True insists on a sandbox, False does without, and None has one if it can.
    """
    upload, asked = as_upload(files), asked or editions.assignment()
    report = read_prose(upload, asked)
    workers = Workers(stop or threading.Event(), sandbox.choose(sandboxed))
    report.protection = "bubblewrap" if workers.is_sandboxed else "guard"
    with closing(workers):
        grading = Scoring(upload, asked, report, seconds, megabytes, workers)
        importer = _imports_the_grader(upload)
        for name in AUTOMATIC:
            line = _unless_in_doubt(grading.line(name), upload)
            if importer:
                line = Line.for_review(name, f"{importer} imports the grader's own modules.")
            report.lines[name] = line
    return report


def _unless_in_doubt(line: Line, upload: Upload) -> Line:
    if (
        line.failures and upload.may_hold_work
    ):  # what was lost may be in a file that we couldn't read
        unread = "; ".join(f"{path} ({why})" for path, why in upload.may_hold_work.items())
        return Line.for_review(line.name, f"Could not read {unread[:300]}.")
    return line


def _imports_the_grader(upload: Upload) -> str:
    """The name of a file that does, or "". Someone who hands in a whole clone has ours too."""
    is_a_clone = "grading/__init__.py" in upload
    for name, source in upload.items():
        is_ours = is_a_clone and name.startswith(OF_A_CLONE)
        if name.endswith(".py") and not is_ours and _IMPORTS_THE_GRADER.search(source):
            return name
    return ""
