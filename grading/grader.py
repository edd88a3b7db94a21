"""Grade one submission: each rubric line in a process of its own."""

from __future__ import annotations

import textwrap
import threading
import time
from dataclasses import dataclass, field
from typing import Any

from grading import PROVIDED_MAZES, SOLUTION
from grading.comments import cites_provided_search, closing_comments, opening_comments
from grading.processes import run_worker
from grading.provided_search import is_provided
from grading.rubric import POINTS
from grading.uploads import Files

__all__ = ["Line", "Report", "grade"]

SECONDS = 120  # for one student
_SECONDS_FOR_CODE = 10  # for one of the four code lines, which normally take a fraction of one
CODE_LINES = ("is_goal", "get_successors", "astar", "heuristics")

_PROBLEM, _SEARCH, _SCRIPT = "sensorless_problem.py", "astar_search.py", "test_sensorless.py"


@dataclass
class Line:
    """The result of one rubric line. A failure is (requirement, the case drawn, hint)."""

    name: str
    share: float  # of the line's checks that passed
    failures: list[tuple[str, str, str]] = field(default_factory=list)
    note: str = ""

    @property
    def points(self) -> float:
        return round(self.share * POINTS[self.name], 2)

    @property
    def heading(self) -> str:
        return f"{self.name}: {self.points:g} / {POINTS[self.name]:g}"

    def __str__(self) -> str:
        parts = [self.heading]
        for requirement, case, hint in self.failures:
            details = textwrap.indent(f"{case}\nHint: {hint}".strip("\n"), "    ")
            parts.append(f"  Not met: {requirement}\n{details}")
        if self.note:
            parts.append(f"  Note, at no cost: {self.note}")
        return "\n".join(parts)


@dataclass
class Report:
    lines: dict[str, Line]  # every line but answers, which needs a person
    answers: str
    feedback: str

    @property
    def total(self) -> float:
        return round(sum(line.points for line in self.lines.values()), 2)

    @property
    def possible(self) -> float:
        return sum(POINTS[name] for name in self.lines)

    @property
    def for_reading(self) -> str:
        return (
            f"Total without the answers: {self.total:g} / {self.possible:g}\n\n"
            f"answers: not scored; a person awards up to {POINTS['answers']:g} more\n"
            f"{self.answers or '(no closing comment found)'}\n\n"
            f"Opening comments, with the feedback:\n{self.feedback or '(none found)'}\n"
        )

    def __str__(self) -> str:
        return "\n\n".join([*map(str, self.lines.values()), self.for_reading])


def grade(files: Files, seconds: float = SECONDS, stop: threading.Event | None = None) -> Report:
    """Grade the files that one student uploaded, within about this many seconds."""
    grading = _Grading(files, seconds, stop or threading.Event())
    lines = {name: grading.code_line(name) for name in CODE_LINES}
    lines["experiments"] = grading.experiments()
    feedback = [opening_comments(files.get(_SCRIPT, b""))]
    if "#" in (other := opening_comments(files.get(_PROBLEM, b""))):
        feedback.append(f"In {_PROBLEM}:\n{other}")  # some take that to be the main file
    return Report(lines, closing_comments(files.get(_SCRIPT, b"")), "\n".join(feedback).strip())


class _Grading:
    def __init__(self, files: Files, seconds: float, stop: threading.Event) -> None:
        self._files, self._stop = files, stop
        self._deadline = time.monotonic() + seconds
        self._broken = {_PROBLEM, _SEARCH}  # the files and lines that our code must stand in for

    def code_line(self, name: str) -> Line:
        if name == "astar" and (_SEARCH not in self._files or is_provided(self._files[_SEARCH])):
            self._broken.add(name)
            return self._citation()
        if name != "astar" and _PROBLEM not in self._files:
            return self._missing(name, _PROBLEM)
        share = self._seconds_left() / (len(CODE_LINES) - CODE_LINES.index(name) + 1)
        result = self._work(name, min(max(share, 1), _SECONDS_FOR_CODE))
        if result["failures"]:
            self._broken.add(name)
        if result.get("imported"):
            self._broken.discard(_SEARCH if name == "astar" else _PROBLEM)
        return Line(name, result["share"], result["failures"])

    def experiments(self) -> Line:
        if _SCRIPT not in self._files:
            return self._missing("experiments", _SCRIPT)
        result = self._work("experiments", self._seconds_left(), hurry=True)
        if result.get("retry"):  # perhaps it failed only because a search was cut short
            second = self._work("experiments", self._seconds_left())
            result = max(result, second, key=lambda each: each["share"])
        return Line("experiments", result["share"], result["failures"], result.get("note", ""))

    def _citation(self) -> Line:
        if cites_provided_search(self._files.get(_SCRIPT, b"")):
            return Line("astar", 1)
        case = f"No {_SEARCH} of your own was uploaded, and no citation was found."
        hint = f'Start {_SCRIPT} with a comment such as "# I used the provided A* search."'
        return Line("astar", 0, [("The provided A* search is cited.", case, hint)])

    def _missing(self, name: str, filename: str) -> Line:
        case = f"Uploaded: {', '.join(sorted(self._files))[:300] or 'no files'}"
        hint = f"{filename} is missing: upload it under exactly that name."
        return Line(name, 0, [(f"{filename} is uploaded.", case, hint)])

    def _seconds_left(self) -> float:
        return max(self._deadline - time.monotonic(), 1)

    def _work(self, line: str, seconds: float, hurry: bool = False) -> Any:
        provided = ["maze.py", "search_solution.py", *(f"mazes/{m}" for m in PROVIDED_MAZES)]
        files = {**self._files, **{name: (SOLUTION / name).read_bytes() for name in provided}}
        job = {"line": line, "seconds": seconds, "broken": sorted(self._broken), "hurry": hurry}
        return run_worker(files, job, self._stop)
