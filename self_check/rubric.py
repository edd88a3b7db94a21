"""The one list of requirements. The script, pytest, --hand-in and the grader all go by it."""

from __future__ import annotations

import pickle
import re
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Any

from self_check.checks import astar, methods
from self_check.checks.cases import Answers, Check, Example, Method
from self_check.definition.assignment import Assignment, counted
from self_check.definition.manifest import Manifest
from self_check.failures import (
    CHECK_SECONDS,
    NOTHING_HAPPENED,
    STOPPED_FIRST,
    CannotTell,
    Failure,
    Result,
)
from self_check.names import ALWAYS_OURS, PROBLEM, SCRIPT, SCRIPT_SECONDS, SEARCH
from self_check.reading.citation import (
    find_citation,
    is_near_copy,
    is_provided,
    shape_digest,
    unchecked_search,
)
from self_check.reading.comments import as_text, is_unreadable_text
from self_check.reading.own_words import comment_on, own_words
from self_check.runner.job import Job, Outcome
from self_check.searched import GAVE_UP, Searched

_SEARCH = Method("astar_search", astar.CHECKS)
MEGABYTES = 2048
_judged: dict[tuple[Method, bytes], Verdict] = {}
_NEAR_MISS = 0.4  # the credit for a check that fails, when the code plainly has the right idea
_CITE = f'Add a citation at the top of {SCRIPT}, such as "# I used the provided A* search."'
_REWORD = f'Say it plainly at the top of {SCRIPT}: "# Citation: I used the provided A* search."'
_CLUES = {PROBLEM: rb"class SensorlessProblem", SEARCH: rb"def \w*a_?star", SCRIPT: rb"\.maz\b"}


@dataclass
class Verdict:
    """On one line of the rubric."""

    results: list[Result] = field(default_factory=list)
    review: str = ""  # why a person must decide
    advice: str = ""  # what the student can do about that, if review doesn't say
    note: str = ""
    does_not_load: bool = False
    unseen: list[Result] = field(default_factory=list)  # failed, on examples that only a grader has

    def ask_a_person(self, why: str, advice: str = "") -> None:
        self.review, self.advice = why, advice

    @property
    def failed(self) -> list[Result]:
        return [result for result in self.results if result.credit < 1]

    @property
    def is_earned(self) -> bool:
        return not (self.review or self.failed)


def judge(checks: Sequence[Check], subject: Any) -> Verdict:
    """Put some checks to what a student's code did."""

    def holds(question: Callable[[Any], bool]) -> bool:
        try:
            return question(subject)
        except Exception:
            return False

    verdict = Verdict()
    for check in checks:
        result = Result(check.run.__doc__ or "", check.weight, credit=1)
        try:
            check.run(subject)
            if check.only_if and not holds(check.only_if):
                raise Failure("", NOTHING_HAPPENED)
        except Failure as failure:
            result.case, result.hint = failure.case, failure.hint
            result.credit = _NEAR_MISS if check.near_miss and holds(check.near_miss) else 0
        except CannotTell as why:
            verdict.ask_a_person(str(why), why.advice)
        except Exception as error:  # the check itself tripped over something that it was given
            result.case = f"The check could not judge what the code returned: {error!r}"
            result.credit = 0
            verdict.ask_a_person(result.case)
        verdict.results.append(result)
    return verdict


def to_write(asked: Assignment) -> dict[str, Method]:
    """All the code that is checked, by name."""
    return {**methods.table(asked), _SEARCH.name: _SEARCH}


def judge_method(method: Method, answers: Answers) -> Verdict:
    """Right methods all give the same answers, so in a class those are judged only once."""
    key = method, sha256(pickle.dumps(answers)).digest()
    if key not in _judged:
        _judged[key] = _judge_afresh(method, answers)
    return deepcopy(_judged[key])


def _judge_afresh(method: Method, answers: Answers) -> Verdict:
    try:
        subject = answers if method is _SEARCH else methods.Subject(method, answers)
    except (LookupError, TypeError):
        why = f"The code kept the answers of {method.name} from reaching the grader."
        return Verdict(review=why)
    return judge(method.checks, subject)


class Rubric:
    """One student's files on their way through the automatic lines, which come in order."""

    megabytes = MEGABYTES

    def __init__(
        self,
        files: Mapping[str, bytes],
        starters: Sequence[Manifest],
        run: Callable[[Job], Outcome],
        seconds: float = SCRIPT_SECONDS,
    ) -> None:
        """starters are all that the work may be built on. It must meet the first."""
        self.files, self.manifest, self._run, self.seconds = files, starters[0], run, seconds
        self.asked, self.words = self.manifest.assignment, own_words(files, starters)
        self.searches = [each.search for each in starters]  # every A* of ours
        self.wrong: list[str] = []  # the lines whose code is not known to be right
        self.outcomes: dict[str, Outcome] = {}  # by line
        self.searched = Searched(self.asked)

    def line(self, name: str) -> Verdict:
        if name == "astar":
            verdict = self._search() if self.asked.search_is_provided else self._own_search()
            if verdict.is_earned and (where := unchecked_search(self.files)):
                verdict.review = f"{where} looks like an A*, and was not checked."
                verdict.advice = f"{verdict.review} Move it into {SEARCH}, or remove it."
            return verdict
        if name == "experiments":
            return self.experiments() if SCRIPT in self.files else self._missing(SCRIPT)
        if PROBLEM not in self.files:
            self.wrong.append(name)
            return self._missing(PROBLEM)
        verdict = self._code(name)
        if name == "get_successors" and (borrower := self._moves_with_the_player()):
            verdict.review = f"{borrower} imports the player, which knows how a robot moves."
            verdict.advice = f"{verdict.review} Work the moves out yourself, with maze.is_floor."
        return verdict

    def work(self, line: str, seconds: float, **stand_ins: Any) -> Outcome:
        job = Job(
            line, seconds, self.megabytes, self.manifest, self._laid_out(), stand_ins=stand_ins
        )
        job.unseen = self.unseen_examples(line)
        self.outcomes[line] = self._run(job)
        return self.outcomes[line]

    def methods_of(self, line: str) -> list[Method]:
        return [to_write(self.asked)[name] for name in self.asked.code.get(line, ())]

    def unseen_examples(self, line: str) -> dict[str, list[Example]]:
        """By method. Only the grader has any."""
        return {}

    def _laid_out(self) -> dict[str, bytes]:
        """The provided files, then the student's, and then those that are always ours."""
        mazes = {f"mazes/challenge/{name}": each for name, each in self.asked.challenges.items()}
        mazes |= {f"mazes/{name}": each for name, each in self.asked.pictures.items()}
        files = {path: f"{picture}\n".encode() for path, picture in mazes.items()}
        if self.manifest.search:
            files[SEARCH] = self.manifest.search.encode()
        for path, content in self.files.items():
            if path.endswith(".maz"):  # a script may look in either place
                name = path.rpartition("/")[2]
                files[name] = files[f"mazes/{name}"] = content
        ours = {name: self.manifest.originals[name].encode() for name in ALWAYS_OURS}
        return {**files, **self.files, **ours}

    def _code(self, line: str) -> Verdict:
        """A short limit for scripts shortens the checks too, but not A*'s, which need seconds."""
        seconds = CHECK_SECONDS if line == "astar" else min(max(self.seconds / 5, 2), CHECK_SECONDS)
        outcome, verdict = self.work(line, seconds), Verdict()
        for method in self.methods_of(line) if outcome.answers else ():
            own = judge_method(method, outcome.answers)
            verdict.results += own.results
            verdict.review = verdict.review or own.review
        verdict = _in_the_light_of(outcome, verdict)
        if not verdict.is_earned:
            self.wrong.append(line)
        return verdict

    def _search(self) -> Verdict:
        """Their own A* is checked. Ours must be cited."""
        is_cited, words = find_citation(self.words)
        source = self.files.get(SEARCH)
        if source is not None and not is_provided(source, self.searches):
            verdict = self._code("astar")
            if is_cited or not is_near_copy(source, self.searches):
                return verdict
            why = f"{SEARCH} is nearly the provided one, and is not clearly cited."
            return Verdict([], f'{why} The comment says: "{words}"' if words else why, _CITE)
        requirement = "The provided A* search is cited."
        if is_cited:
            return Verdict([Result(requirement, credit=1)])
        if is_unreadable_text(SCRIPT, self.files.get(SCRIPT, b"")):
            return Verdict([], f"{SCRIPT} is not UTF-8. Does it cite the provided A*?", _CITE)
        if words:
            return Verdict([], f'Does this cite the provided A*? "{words}"', _REWORD)
        if elsewhere := self._holding(_CLUES[SEARCH], besides=[SEARCH]):
            return Verdict([], f"{elsewhere} may hold an A* of the student's own.", _CITE)
        case = f"No {SEARCH} of your own was uploaded, and no citation was found."
        return Verdict([Result(requirement, 1, 0, case, _CITE)])

    def _own_search(self) -> Verdict:
        """None is provided, so a citation earns nothing."""
        if SEARCH not in self.files:
            self.wrong.append("astar")
            return self._missing(SEARCH)
        source = self.files[SEARCH]
        is_a_copy = self.manifest.withheld and shape_digest(source) == self.manifest.withheld
        if is_a_copy or is_near_copy(source, self.searches):
            why = f"{SEARCH} is ours, or nearly, but students were to write their own."
            return Verdict([], why, f"{SEARCH} is a copy of the instructors' A*. Write your own.")
        return self._code("astar")

    def experiments(self) -> Verdict:
        return self.judge_script(self.work("experiments", self.seconds))

    def judge_script(self, outcome: Outcome) -> Verdict:
        self.searched = Searched(self.asked, **outcome.searched)
        checks = [script_runs, *map(_searches, self.asked.required)]
        if self.asked.own_mazes:
            checks.append(self._searches_own())
        verdict = judge([*map(Check, checks)] if outcome.searched else [], (outcome, self.searched))
        if verdict.failed and outcome.doubt:
            verdict.ask_a_person(outcome.doubt)
        elif verdict.is_earned and outcome.stopped:
            verdict.note = f"the script was stopped at a limit. {outcome.stopped}"
        return _in_the_light_of(outcome, verdict)

    def uncommented(self) -> list[str]:
        """Their own mazes that have no comment that we can find."""
        script, lines = as_text(self.words.get(SCRIPT, b"")), self.searched.lines
        own = self.searched.own().items()
        return [name for picture, name in own if not comment_on(name, script, lines[picture])]

    def _searches_own(self) -> Callable[[Any], None]:
        wanted = self.asked.own_mazes

        def searches(run: tuple[Outcome, Searched]) -> None:
            own, mazes = len(self.searched.own()), counted(wanted, "different maze")
            _require(run, own >= wanted, f"Search {mazes} of your own.", f"You have {own}. ")
            if own - len(bare := self.uncommented()) < wanted:
                names = ", ".join(bare)
                raise CannotTell(
                    f"No comment was found that says what {names} tests. It may be elsewhere.",
                    f"Add a comment above each experiment, to say what it tests: {names}.",
                )

        verb = "is" if wanted == 1 else "are"
        searches.__doc__ = f"At least {self.asked.mazes_of_your_own} {verb} searched."
        return searches

    def _moves_with_the_player(self) -> str:
        """The file that imports it, if sensorless_problem.py does, or a helper of that."""
        if "maze_player.py" in self.files:  # then it is a helper of their own
            return ""
        modules = (name for name in self.files if name.endswith(".py") and name != SCRIPT)
        for name in modules:
            is_used = name == PROBLEM or _imports(self.files[PROBLEM], Path(name).stem)
            if is_used and _imports(self.files[name], "maze_player"):
                return name
        return ""

    def _missing(self, filename: str) -> Verdict:
        if other := self._holding(_CLUES[filename], besides=[PROBLEM, SEARCH]):
            return Verdict([], f"{filename} is missing, but {other} may be meant for it.")
        case = f"Uploaded: {', '.join(sorted(self.files))[:300]}"
        hint = f"{filename} is missing: upload it under exactly that name."
        return Verdict([Result(f"{filename} is uploaded.", 1, 0, case, hint)])

    def _holding(self, pattern: bytes, besides: list[str]) -> str:
        """The name of a Python file of the student's that matches, or ""."""
        for path, content in self.files.items():
            is_passed_over = path.rpartition("/")[2] in (*besides, *ALWAYS_OURS)
            if path.endswith(".py") and not is_passed_over and re.search(pattern, content, re.I):
                return path
        return ""


def _imports(source: bytes, module: str) -> bool:
    name = re.escape(module.encode(errors="replace"))
    return bool(re.search(rb"(?m)(^|;)\s*(from|import) [\w., ]*\b%b\b" % name, source))


def _in_the_light_of(outcome: Outcome, verdict: Verdict) -> Verdict:
    """Add what the worker could not tell. A refusal is never a silent loss of points."""
    if not verdict.results:
        verdict.results = [Result("The code runs to its end.", 1, 0, outcome.stopped, outcome.hint)]
    if outcome.review:
        verdict.ask_a_person(outcome.review)
        verdict.does_not_load = outcome.does_not_load
    if outcome.refused:
        what = f"to {', '.join([*dict.fromkeys(outcome.refused)][:3])[:300]}, which is not allowed"
        if verdict.failed:
            verdict.ask_a_person(f"The code tried {what} during grading. {verdict.review}".strip())
        else:
            verdict.note = f"the code tried {what} during grading. {verdict.note}".strip()
    return verdict


def script_runs(run: tuple[Outcome, Searched]) -> None:
    """test_sensorless.py runs its searches without an error."""
    outcome, searched = run
    # A script that got through all its mazes may simply be slow, and that is no mistake.
    if outcome.stopped and not (outcome.hit_a_limit and searched.is_enough()):
        raise Failure(outcome.hint, outcome.stopped)
    _require(run, bool(searched.names), "Run A* on each maze: loading it is not enough.")


def _searches(name: str) -> Callable[[Any], None]:
    def searches(run: tuple[Outcome, Searched]) -> None:
        hint = GAVE_UP.format(name) if run[1].began(name) else f"Load {name} and search it."
        _require(run, run[1].has(name), hint)

    searches.__doc__ = f"The provided {name} is searched."
    return searches


def _require(run: tuple[Outcome, Searched], is_met: bool, hint: str, count: str = "") -> None:
    outcome, searched = run
    if not is_met and outcome.stopped:
        raise Failure("", STOPPED_FIRST)
    if not is_met:
        raise Failure(hint, f"{count}Different mazes searched: {searched.summary()[:400]}")
