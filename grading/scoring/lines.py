"""Score each line of the rubric, or say why a person must."""

from __future__ import annotations

import os
import re
from dataclasses import replace

from grading.documents import is_provided_anywhere
from grading.handing_out import editions
from grading.handing_out.contents import experiments_prompt, mazes_wanted
from grading.handing_out.editions import is_supplied, our_searches
from grading.report import Line, Report
from grading.running.job import Job, Outcome
from grading.running.stand_ins import plans_for
from grading.scoring.layout import file_name, scratch_files
from grading.scoring.processes import Workers
from grading.uploads.tidy import Files, Upload
from self_check.definition.assignment import Assignment
from self_check.definition.manifest import Manifest
from self_check.failures import CHECK_SECONDS, Result
from self_check.names import CITATION_PROMPT, PROBLEM, SCRIPT, SEARCH
from self_check.reading.citation import (
    find_citation,
    is_near_copy,
    is_provided,
    lacks_citation,
    unchecked_search,
)
from self_check.reading.comments import is_unreadable_text

_CLUES = {PROBLEM: rb"class SensorlessProblem", SEARCH: rb"def \w*a_?star", SCRIPT: rb"\.maz\b"}
_HURRY_NOTE = "[Long searches were cut short: 'over N' marks one, and its plan is the grader's.]\n"


def has_work(files: Files) -> bool:
    return bool(files.keys() & {PROBLEM, SCRIPT, SEARCH})


class Scoring:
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
        if is_unreadable_text(SCRIPT, self._files.get(SCRIPT, b"")):
            return Line.for_review("astar", f"{SCRIPT} is not UTF-8. Does it cite the provided A*?")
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
        if outcome.was_hurried:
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
            self._report.settled &= not (outcome.waited or outcome.unsettled)
            return Line(name, None, review=outcome.review, does_not_load=outcome.does_not_load)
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
            if (
                is_provided_anywhere(path)
                or is_supplied(file_name(path))
                or file_name(path) in besides
            ):
                continue
            if path.endswith(".py") and re.search(pattern, content, re.I):
                return path
        return ""

    def _work(self, line: str, seconds: float, asked: Assignment, hurry: bool = False) -> Outcome:
        job = Job(
            line, seconds, self._megabytes, sorted(self._broken), hurry, self._workers.is_sandboxed
        )
        if hurry:
            job.plans = plans_for(*(asked.pictures[name] for name in asked.required))
        outcome = self._workers.run(scratch_files(self._files, asked), job)
        if job.is_sandboxed and os.path.exists(outcome.unseen):
            outcome.review = f"The code opens {outcome.unseen}, which the sandbox hides."
        return outcome


def _share(outcome: Outcome) -> float:
    return sum(result.credit for result in outcome.results) / (len(outcome.results) or 1)
