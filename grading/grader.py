"""Grade one submission: each rubric line in a process of its own."""

from __future__ import annotations

import os
import re
import threading
from contextlib import closing
from dataclasses import replace

from grading.documents import is_provided_anywhere, read_document, worth_showing
from grading.handing_out import editions
from grading.handing_out.contents import experiments_prompt, mazes_wanted
from grading.handing_out.editions import is_supplied, our_searches
from grading.report import AUTOMATIC, Line, Report, Result
from grading.running import sandbox
from grading.running.job import Job, Outcome
from grading.running.processes import Workers
from grading.running.stand_ins import plans_for
from grading.supplied import supplied_code
from grading.uploads.tidy import Files, Upload, as_upload
from self_check.definition.assignment import Assignment
from self_check.definition.manifest import MANIFEST, Manifest
from self_check.failures import CHECK_SECONDS
from self_check.names import CITATION_PROMPT, PROBLEM, SCRIPT, SCRIPT_SECONDS, SEARCH
from self_check.reading.answers import OTHER_VERSION, has_other_prompts
from self_check.reading.citation import find_citation, lacks_citation
from self_check.reading.comments import PROSE, UNREAD, find_feedback
from self_check.reading.provided_search import is_near_copy, is_provided, unchecked_search

__all__ = ["Line", "Report", "grade"]

SECONDS = SCRIPT_SECONDS
MEGABYTES = 2048
_OF_A_CLONE = ("benchmarks", "blindrobot", "grading", "tests")
_IMPORTS_THE_GRADER = re.compile(
    rb"(?m)^[^#\n]*(\bimport ([\w., ]*, *)?grading\b|\bfrom grading[\w.]* import"
    rb"|(import_module|__import__|sys\.modules(\.get)?)[(\[].grading\b)"
)
_CLUES = {PROBLEM: rb"class SensorlessProblem", SEARCH: rb"def \w*a_?star", SCRIPT: rb"\.maz\b"}
_HURRY_NOTE = "[Long searches were cut short: 'over N' marks one, and its plan is the grader's.]\n"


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
    upload, asked = as_upload(files), asked or editions.todays()
    report = read_prose(upload, asked)
    workers = Workers(stop or threading.Event(), sandbox.choose(sandboxed))
    report.protection = "bubblewrap" if workers.is_sandboxed else "guard"
    with closing(workers):
        grading = _Grading(upload, asked, report, seconds, megabytes, workers)
        importer = _imports_the_grader(upload)
        for name in AUTOMATIC:
            line = _unless_in_doubt(grading.line(name), upload)
            if importer:
                line = Line.for_review(name, f"{importer} imports the grader's own modules.")
            report.lines[name] = line
    return report


def _unless_in_doubt(line: Line, upload: Upload) -> Line:
    if line.failures and upload.unread:  # what was lost may be in a file that we couldn't read
        return Line.for_review(line.name, f"Could not read {'; '.join(upload.unread)[:300]}.")
    return line


def _imports_the_grader(upload: Upload) -> str:
    """The name of a file that does, or "". Someone who hands in a whole clone has ours too."""
    is_a_clone = "grading/grader.py" in upload
    for name, source in upload.items():
        is_ours = is_a_clone and name.partition("/")[0] in _OF_A_CLONE
        if name.endswith(".py") and not is_ours and _IMPORTS_THE_GRADER.search(source):
            return name
    return ""


def has_work(files: Files) -> bool:
    return bool(files.keys() & {PROBLEM, SCRIPT, SEARCH})


def read_prose(upload: Upload, asked: Assignment) -> Report:
    """A report with all that can be told without running anything, and no lines yet."""
    answers = editions.their_answers(upload, asked, read_document)
    answers = "\n\n".join(filter(None, [answers, *_unshown(upload, answers)]))
    feedback = find_feedback(editions.their_words(upload))
    doubts = [OTHER_VERSION] if asked.questions and has_other_prompts(answers, asked) else []
    return Report({}, answers, feedback, [*upload.notes], upload.doubts + doubts)


def _unshown(upload: Upload, answers: str) -> list[str]:
    """A line for each file whose words we don't have, so that no answer is taken for blank."""
    names = [name for name in worth_showing(upload) if not name.lower().endswith(PROSE)]
    names += [name for name in upload if _may_answer(name)]
    lines = [f"[In {_as_source(name)}]\n{UNREAD}" for name in names if f"[In {name}" not in answers]
    for note in upload.notes:
        if left := re.fullmatch(r"Not read: (.*?) \((?!\d+\))(.*)\)\.", note):
            lines.append(f"[In {_as_source(left[1])}]\n{UNREAD} It was not read: {left[2]}.")
    return lines


def _may_answer(name: str) -> bool:
    """Such as answers.py, which is neither a main file nor prose."""
    return name.endswith(".py") and "answer" in name.lower() and not is_provided_anywhere(name)


def _as_source(name: str) -> str:
    """Text is divided into files at lines such as [In notes.txt], which need an ending."""
    return name if re.search(r"\.\w{2,5}$", name) else f"{name}.file"


class _Grading:
    """One submission on its way through the rubric."""

    def __init__(
        self,
        files: Upload,
        asked: Assignment,
        report: Report,
        seconds: float,
        megabytes: int,
        workers: Workers,
    ) -> None:
        self._files, self._asked, self._report, self._workers = files, asked, report, workers
        self._script = files.get(SCRIPT, b"").decode(errors="replace")
        self._seconds, self._megabytes = seconds, megabytes
        self._unloaded: list[str] = []  # files that are there, but do not load
        self._broken = {PROBLEM, SEARCH}  # the files and lines that our code must stand in for

    def line(self, name: str) -> Line:
        """Grade one line. Experiments must come last, when it is known what is broken."""
        if not has_work(self._files):
            uploaded = ", ".join(sorted(self._files))[:200] or "no files, only text or a link"
            return Line.for_review(name, f"None of the assignment's files is here: {uploaded}.")
        if name == "astar":
            line = self._search() if self._asked.search_is_provided else self._own_search()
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
        outcome = self._work(name, seconds, self._asked)
        file = SEARCH if name == "astar" else PROBLEM
        if outcome.imported:
            self._broken.discard(file)
        elif outcome.review:
            self._unloaded.append(file)
        return self._scored(name, outcome)

    def _search(self) -> Line:
        """Their own A* is checked. Ours must be cited."""
        theirs = editions.their_words(self._files)
        cited, words = not lacks_citation(theirs, our_searches()), find_citation(theirs)[1]
        if SEARCH in self._files and not is_provided(self._files[SEARCH], our_searches()):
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
        if elsewhere := self._holding(_CLUES[SEARCH], besides=[SEARCH]):
            return Line.for_review("astar", f"{elsewhere} may hold an A* of the student's own.")
        case = f"No {SEARCH} of your own was uploaded, and no citation was found."
        hint = f'Start {SCRIPT} with a comment such as "# I used the provided A* search."'
        return Line.scored("astar", [Result(requirement, 1, 0, case, hint)])

    def _own_search(self) -> Line:
        """None is provided, so a citation earns nothing."""
        source = self._files.get(SEARCH)
        if source is not None and (self._files.is_ours or not is_near_copy(source, our_searches())):
            return self._code("astar")
        if source is not None:
            why = f"{SEARCH} is ours, or nearly, but students were to write their own."
            return Line.for_review("astar", why)
        if CITATION_PROMPT in self._script:
            return Line.for_review("astar", "The script is from a starter that provided an A*.")
        return self._missing("astar", SEARCH)

    def _experiments(self) -> Line:
        """A student is not charged for what has changed since their starter was built."""
        outcome = self._run_script(self._asked)
        for starter in self._with_other_mazes():
            if _share(outcome) < 1:
                outcome = max(outcome, self._run_on_mazes_of(starter), key=_share)
        if _share(outcome) < 1 and (earlier := self._other_request()):
            outcome.review = (
                f"It doesn't do all that is now asked ({mazes_wanted(self._asked)}), but may be "
                f"from a starter that asked for {mazes_wanted(earlier)}. Score it by that."
            )
        if self._unloaded and not outcome.review:
            outcome.review = (
                f"The script can't run, since {self._unloaded[0]} does not load. "
                f"With ours in its place, it earns {_share(outcome):.0%} of this line."
            )
        self._report.printed = outcome.printed
        if re.search(r"over \d", outcome.printed):
            self._report.printed = _HURRY_NOTE + outcome.printed
        self._report.mazes = outcome.mazes
        return self._scored("experiments", outcome)

    def _with_other_mazes(self) -> list[Manifest]:
        """The starters that differ over a maze which the script names: one for each difference."""
        found: dict[str, Manifest] = {}
        for starter in editions.starters_for(self._files):
            changed = starter.assignment.pictures.items() - self._asked.pictures.items()
            if any(name.removesuffix(".maz") in self._script for name, _ in changed):
                found.setdefault(repr(sorted(changed)), starter)
        return [*found.values()]

    def _run_on_mazes_of(self, starter: Manifest) -> Outcome:
        pictures = self._asked.pictures | starter.assignment.pictures
        outcome = self._run_script(replace(self._asked, pictures=pictures))
        outcome.note = f"your own starter's mazes were used. {outcome.note}".strip()
        if starter not in editions.starters():  # only the student's upload vouches for it
            outcome.review = "It does better on the mazes of a starter that we don't know."
        return outcome

    def _other_request(self) -> Assignment | None:
        """A version that asked for other mazes, if the script has its prompt or satisfies it."""
        built = {mazes_wanted(each.assignment): each.assignment for each in editions.built_here()}
        known = (each.assignment for each in editions.starters_for(self._files))
        for version in known:
            if (
                mazes_wanted(version) != mazes_wanted(self._asked)
                and experiments_prompt(version) in self._script
            ):
                return version
        if experiments_prompt(self._asked) in self._script:
            return None
        built.pop(mazes_wanted(self._asked), None)
        return next((each for each in built.values() if _share(self._run_script(each)) == 1), None)

    def _run_script(self, asked: Assignment) -> Outcome:
        outcome = self._work("experiments", self._seconds, asked, hurry=True)
        if where := outcome.doubt_the_hurry:
            outcome = self._work("experiments", self._seconds, asked)
            if outcome.hit_a_limit:
                outcome.review = (
                    f"The script failed {where} with its long searches cut short, "
                    "and ran into the grader's limits with them run in full."
                )
        return outcome

    def _scored(self, name: str, outcome: Outcome) -> Line:
        if outcome.review:
            self._report.settled &= not (
                outcome.waited or outcome.unsettled or "installed" in outcome.review
            )
            return Line.for_review(name, outcome.review)
        return Line.scored(name, outcome.results, outcome.note)

    def _missing(self, name: str, filename: str) -> Line:
        if other := self._holding(_CLUES[filename], besides=[PROBLEM, SEARCH]):
            return Line.for_review(name, f"{filename} is missing, but {other} may be meant for it.")
        case = f"Uploaded: {', '.join(sorted(self._files))[:300]}"
        hint = f"{filename} is missing: upload it under exactly that name."
        return Line.scored(name, [Result(f"{filename} is uploaded.", 1, 0, case, hint)])

    def _holding(self, pattern: bytes, besides: list[str]) -> str:
        """The name of a Python file of the student's that matches, or ""."""
        for path, content in self._files.items():
            if is_provided_anywhere(path) or is_supplied(_name(path)) or _name(path) in besides:
                continue
            if path.endswith(".py") and re.search(pattern, content, re.I):
                return path
        return ""

    def _work(self, line: str, seconds: float, asked: Assignment, hurry: bool = False) -> Outcome:
        mazes = {f"mazes/challenge/{name}": each for name, each in asked.challenges.items()}
        mazes |= {f"mazes/{name}": each for name, each in asked.pictures.items()}
        files = {path: f"{picture}\n".encode() for path, picture in mazes.items()}
        for path, content in self._files.items():
            if path.endswith(".maz"):  # a script may look in either place
                files[_name(path)] = files[f"mazes/{_name(path)}"] = content
        files |= {path: each for path, each in self._files.items() if not is_supplied(path)}
        files |= supplied_code()
        told = replace(asked.for_students(), challenges=asked.challenges | _earlier_drawings(asked))
        files[MANIFEST] = Manifest.of(told, supplied_code()).to_bytes()
        if "maze_drawing.py" in files:  # a helper of theirs, from before we had that name
            files = {path: files[path] for path in files if not path.startswith("maze_drawing/")}
        job = Job(
            line, seconds, self._megabytes, sorted(self._broken), hurry, self._workers.is_sandboxed
        )
        if hurry:
            job.plans = plans_for(*(asked.pictures[name] for name in asked.required))
        outcome = self._workers.run(files, job)
        if job.is_sandboxed and os.path.exists(outcome.unseen):
            outcome.review = f"The code opens {outcome.unseen}, which the sandbox hides."
        return outcome


def _earlier_drawings(asked: Assignment) -> dict[str, str]:
    """A provided maze is nobody's own, however it was drawn in their starter."""
    return {
        f"{name} of starter {number}": starter.assignment.pictures[name]
        for number, starter in enumerate(editions.starters(), 1)
        for name in asked.pictures
        if name in starter.assignment.pictures
    }


def _share(outcome: Outcome) -> float:
    return sum(result.credit for result in outcome.results) / (len(outcome.results) or 1)


def _name(path: str) -> str:
    return path.rpartition("/")[2]
