"""The starter's rubric, with our code standing in for what has already lost points."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cache

from grading.documents import is_provided_anywhere
from grading.handing_out import editions
from grading.handing_out.contents import students_maze_py
from grading.running.quick_plans import plans_for
from grading.scoring.unseen import unseen
from grading.supplied import our_files, our_text
from grading.uploads.tidy import Upload
from self_check.checks.cases import Example, Method
from self_check.definition.assignment import Assignment
from self_check.definition.manifest import Manifest, assignment
from self_check.failures import NOTHING_HAPPENED
from self_check.names import ALWAYS_OURS, PROBLEM, SEARCH
from self_check.rubric import Rubric, Verdict, judge_method
from self_check.runner.job import UNSEEN, Job, Outcome


class WithStandIns(Rubric):
    def __init__(
        self, upload: Upload, asked: Assignment, run: Callable[[Job], Outcome], seconds: float
    ) -> None:
        files = {path: upload[path] for path in upload if not is_provided_anywhere(path)}
        super().__init__(files, [_told(asked), *editions.starters_for(upload)], run, seconds)
        self._has_done_something = False  # whether any of their methods has earned anything
        self.searches = (
            [] if upload.is_ours and not asked.search_is_provided else editions.our_searches()
        )

    def line(self, name: str) -> Verdict:
        verdict = super().line(name)
        if name in self.outcomes and name != "experiments":
            self._has_done_something |= any(result.credit for result in verdict.results)
            if verdict.is_earned and name != "astar":
                self._judge_unseen(name, verdict)
        return verdict

    def unseen_examples(self, line: str) -> dict[str, list[Example]]:
        """The worker is not told their answers."""
        known = [] if line == "astar" else filter(None, map(unseen, self.methods_of(line)))
        return {method.name: _without_answers(method) for method in known}

    def _judge_unseen(self, line: str, verdict: Verdict) -> None:
        """The student was told that this code is right, so only a person may take points off."""
        given = self.outcomes[line].answers.items()
        answers = {key.removeprefix(UNSEEN): each for key, each in given if key.startswith(UNSEEN)}
        for method in self.methods_of(line):
            if not (further := unseen(method)):
                verdict.review = (
                    f"{method.name} passes the starter's cases. No others could be tried, since "
                    "the solution in this clone is not that of their edition."
                )
            elif not (judged := judge_method(further, answers)).is_earned:
                verdict.unseen += judged.failed[:1]
                verdict.review = judged.review or (
                    f"{method.name} passes the starter's cases, but fails one that only the "
                    "grader has."
                )
        if verdict.unseen:
            self.wrong.append(line)

    def experiments(self) -> Verdict:
        verdict = self._run_script()
        runs, *searches = verdict.results
        has_searched = any(result.credit for result in searches) or self.searched.own()
        if runs.credit and not (self._has_done_something or has_searched):  # only our lines ran
            verdict.results = [replace(runs, credit=0, case=NOTHING_HAPPENED), *searches]
        for line, outcome in self.outcomes.items():
            if line != "experiments" and outcome.review and not outcome.imported:
                verdict.review = verdict.review or (
                    f"The script can't run, since {SEARCH if line == 'astar' else PROBLEM} does "
                    f"not load. With ours, it earns {_share(verdict):.0%} of this line."
                )
        return verdict

    def _run_script(self) -> Verdict:
        verdict = self._with_stand_ins(hurry=True)
        if where := self._doubt_the_hurry(verdict):
            verdict = self._with_stand_ins(hurry=False)
            if self.outcomes["experiments"].hit_a_limit:
                verdict.review = (
                    f"The script failed {where} with its long searches cut short, "
                    "and ran into the grader's limits with them run in full."
                )
        return verdict

    def _with_stand_ins(self, hurry: bool) -> Verdict:
        """hurry says whether to cut long searches short."""
        loaded = {
            SEARCH if n == "astar" else PROBLEM for n, o in self.outcomes.items() if o.imported
        }
        ours = assignment().methods  # which may no longer be those of their edition
        wrong = [n for n in self.wrong if self.asked.methods.get(n) == ours.get(n)]
        broken = [*wrong, *sorted({PROBLEM, SEARCH} - loaded)]
        if SEARCH not in loaded:
            broken.append("astar")
        plans = plans_for(*(self.asked.pictures[name] for name in self.asked.required))
        outcome = self.work(
            "experiments", self.seconds, broken=broken, hurry=hurry, plans=plans, ours=_our_code()
        )
        return self.judge_script(outcome)

    def _doubt_the_hurry(self, verdict: Verdict) -> str:
        """Where the script failed, if that may be because a search was cut short."""
        outcome = self.outcomes["experiments"]
        if not verdict.failed or outcome.review or outcome.doubt or outcome.refused:
            return ""
        if outcome.stopped_at:
            return "" if outcome.hit_a_limit else f"({outcome.stopped_at})"
        unsure = [name for name in self.asked.required if self.searched.might_finish(name)]
        return f"to finish on {unsure[0]}" if unsure else ""


@cache
def _without_answers(method: Method) -> list[Example]:
    return [replace(each, expected={}) for each in method.examples]


@cache
def _our_code() -> dict[str, str]:
    """Only the script's job is sent this. The other jobs need none of our solution."""
    return {name: our_text(name) for name in (SEARCH, PROBLEM)}


def _told(asked: Assignment) -> Manifest:
    """What a worker is told. It holds no marking items."""
    told = replace(asked.for_students(), challenges=asked.challenges | _earlier_drawings(asked))
    return Manifest.of(
        told, our_files(*ALWAYS_OURS, SEARCH) | {"maze.py": students_maze_py().encode()}
    )


def _earlier_drawings(asked: Assignment) -> dict[str, str]:
    """A provided maze is nobody's own, however it was drawn in their starter."""
    return {
        f"{name} of starter {number}": starter.assignment.pictures[name]
        for number, starter in enumerate(editions.starters(), 1)
        for name in asked.pictures
        if name in starter.assignment.pictures
    }


def _share(verdict: Verdict) -> float:
    return sum(result.credit for result in verdict.results) / (len(verdict.results) or 1)
