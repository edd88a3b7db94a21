"""Grade one submission: each rubric line in a process of its own."""

from __future__ import annotations

import re
import threading

from grading.documents import read_document
from grading.report import AUTOMATIC, Line, Report, Result
from grading.running.job import Job, Outcome
from grading.running.processes import run_worker
from grading.supplied import our_files, supplied_code, supplied_mazes
from grading.uploads.tidy import Files, Upload, as_upload
from self_check.failures import CHECK_SECONDS
from self_check.names import PROBLEM, SCRIPT, SEARCH, is_supplied
from self_check.reading.citation import find_citation, lacks_citation
from self_check.reading.comments import find_answers, find_feedback
from self_check.reading.provided_search import is_provided, unchecked_search

__all__ = ["Line", "Report", "grade"]

SECONDS = 120  # of processor time for a student's script
MEGABYTES = 2048
_HURRY_NOTE = "[Long searches were cut short: 'over N' marks one, and its plan is the grader's.]\n"


def grade(
    files: Files,
    seconds: float = SECONDS,
    stop: threading.Event | None = None,
    megabytes: int = MEGABYTES,
) -> Report:
    """Grade one student's files. Raises OSError if the machine, not the student, is at fault."""
    upload = as_upload(files)
    answers = find_answers(upload, read_document)
    report = Report({}, answers, find_feedback(upload), upload.notes, upload.doubts)
    grading = _Grading(upload, report, seconds, megabytes, stop or threading.Event())
    for name in AUTOMATIC:
        line = grading.line(name)
        if line.failures and upload.unread:  # what was lost may be in a file that we couldn't read
            line = Line.for_review(name, f"Could not read {'; '.join(upload.unread)[:300]}.")
        report.lines[name] = line
    return report


class _Grading:
    """One submission on its way through the rubric."""

    def __init__(
        self, files: Upload, report: Report, seconds: float, megabytes: int, stop: threading.Event
    ) -> None:
        self._files, self._report, self._stop = files, report, stop
        self._seconds, self._megabytes = seconds, megabytes
        self._broken = {PROBLEM, SEARCH}  # the files and lines that our code must stand in for

    def line(self, name: str) -> Line:
        """Grade one line. Experiments must come last, when it is known what is broken."""
        if not self._files.keys() & {PROBLEM, SCRIPT, SEARCH}:
            uploaded = ", ".join(sorted(self._files))[:200] or "no files, only text or a link"
            return Line.for_review(name, f"None of the assignment's files is here: {uploaded}.")
        if name == "astar":
            line = self._search()
            if line.share == 1 and (where := unchecked_search(self._files)):
                line = Line.for_review(name, f"{where} looks like an A*, and was not checked.")
        elif name == "experiments":
            line = self._experiments() if SCRIPT in self._files else self._missing(name, SCRIPT)
        else:
            line = self._code(name) if PROBLEM in self._files else self._missing(name, PROBLEM)
        if line.share != 1:
            self._broken.add(name)
        return line

    def _code(self, name: str) -> Line:
        """A short limit for scripts shortens the checks too, but not A*'s, which need seconds."""
        seconds: float = CHECK_SECONDS
        if name != "astar":
            seconds = min(max(self._seconds / 5, 2), CHECK_SECONDS)
        outcome = self._work(name, seconds)
        if outcome.imported:
            self._broken.discard(SEARCH if name == "astar" else PROBLEM)
        return self._scored(name, outcome)

    def _search(self) -> Line:
        """Their own A* is checked. Ours must be cited."""
        cited, words = not lacks_citation(self._files), find_citation(self._files)[1]
        if SEARCH in self._files and not is_provided(self._files[SEARCH]):
            line = self._code("astar")
            if cited:
                return line
            why = f"{SEARCH} is nearly the provided one, and is not clearly cited."
            return Line.for_review("astar", f'{why} The comment says: "{words}"' if words else why)
        self._broken.add("astar")
        requirement = "The provided A* search is cited."
        if cited:
            return Line.scored("astar", [Result(requirement, credit=1)])
        if words:
            return Line.for_review("astar", f'Does this cite the provided A*? "{words}"')
        if elsewhere := self._holding(rb"def \w*a_?star", besides=[SEARCH]):
            return Line.for_review("astar", f"{elsewhere} may hold an A* of the student's own.")
        case = f"No {SEARCH} of your own was uploaded, and no citation was found."
        hint = f'Start {SCRIPT} with a comment such as "# I used the provided A* search."'
        return Line.scored("astar", [Result(requirement, 1, 0, case, hint)])

    def _experiments(self) -> Line:
        outcome = self._work("experiments", self._seconds, hurry=True)
        if where := outcome.doubt_the_hurry:
            outcome = self._work("experiments", self._seconds)
            if outcome.hit_a_limit:
                outcome.review = (
                    f"The script failed {where} with its long searches cut short, "
                    "and ran into the grader's limits with them run in full."
                )
        self._report.printed = outcome.printed
        if re.search(r"over \d", outcome.printed):
            self._report.printed = _HURRY_NOTE + outcome.printed
        self._report.mazes = outcome.mazes
        return self._scored("experiments", outcome)

    def _scored(self, name: str, outcome: Outcome) -> Line:
        if outcome.review:
            self._report.settled &= not (outcome.waited or "installed" in outcome.review)
            return Line.for_review(name, outcome.review)
        return Line.scored(name, outcome.results, outcome.note)

    def _missing(self, name: str, filename: str) -> Line:
        clue = rb"class SensorlessProblem" if filename == PROBLEM else rb"\.maz\b"
        if other := self._holding(clue, besides=[PROBLEM, SEARCH]):
            return Line.for_review(name, f"{filename} is missing, but {other} may be meant for it.")
        case = f"Uploaded: {', '.join(sorted(self._files))[:300]}"
        hint = f"{filename} is missing: upload it under exactly that name."
        return Line.scored(name, [Result(f"{filename} is uploaded.", 1, 0, case, hint)])

    def _holding(self, pattern: bytes, besides: list[str]) -> str:
        """The name of a Python file of the student's that matches, or ""."""
        for path, content in self._files.items():
            if is_supplied(path) or is_supplied(_name(path)) or _name(path) in besides:
                continue
            if path.endswith(".py") and re.search(pattern, content, re.I):
                return path
        return ""

    def _work(self, line: str, seconds: float, hurry: bool = False) -> Outcome:
        files = supplied_mazes() | our_files("mazes/challenge/*.maz")
        for path, content in self._files.items():
            if path.endswith(".maz") and not is_supplied(path):  # a script may look in either place
                files[_name(path)] = files[f"mazes/{_name(path)}"] = content
        files |= self._files | supplied_code()
        if "maze_drawing.py" in files:  # a helper of theirs, from before we had that name
            files = {path: files[path] for path in files if not path.startswith("maze_drawing/")}
        files.pop("self_check.py", None)  # an earlier starter's, which our package replaces
        job = Job(line, seconds, self._megabytes, sorted(self._broken), hurry)
        return run_worker(files, job, self._stop)


def _name(path: str) -> str:
    return path.rpartition("/")[2]
