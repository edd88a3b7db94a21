"""The starter's rubric, with our code standing in for what has already lost points."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from grading.documents import is_provided_anywhere
from grading.handing_out import editions
from grading.handing_out.contents import experiments_prompt, mazes_wanted
from grading.running.stand_ins import plans_for
from grading.supplied import our_text, supplied_code
from grading.uploads.tidy import Upload
from self_check.definition.assignment import Assignment
from self_check.definition.manifest import Manifest
from self_check.names import CITATION_PROMPT, PROBLEM, SCRIPT, SEARCH
from self_check.rubric import Rubric, Verdict
from self_check.runner.job import Job, Outcome


class WithStandIns(Rubric):
    def __init__(
        self, upload: Upload, asked: Assignment, run: Callable[[Job], Outcome], seconds: float
    ) -> None:
        files = {path: upload[path] for path in upload if not is_provided_anywhere(path)}
        super().__init__(files, [_told(asked), *editions.starters_for(upload)], run, seconds)
        self._upload, self._script = upload, upload.get(SCRIPT, b"").decode(errors="replace")
        self.searches = (
            [] if upload.is_ours and not asked.search_is_provided else editions.our_searches()
        )

    def _own_search(self) -> Verdict:
        if SEARCH not in self.files and CITATION_PROMPT in self._script:
            return Verdict(review="The script is from a starter that provided an A*.")
        return super()._own_search()

    def experiments(self) -> Verdict:
        """A student is not charged for what has changed since their starter was built."""
        asked, verdict = self.asked, self._run_script(self.asked)
        for starter in self._with_other_mazes():
            if verdict.failed:
                verdict = max(verdict, self._run_on_mazes_of(starter), key=_share)
        if verdict.failed and (earlier := self._other_request()):
            verdict.review = (
                f"It doesn't do all that is now asked ({mazes_wanted(asked)}), but may be "
                f"from a starter that asked for {mazes_wanted(earlier)}. Score it by that."
            )
        for line, outcome in self.outcomes.items():
            if line != "experiments" and outcome.review and not outcome.imported:
                verdict.review = verdict.review or (
                    f"The script can't run, since {SEARCH if line == 'astar' else PROBLEM} does "
                    f"not load. With ours, it earns {_share(verdict):.0%} of this line."
                )
        return verdict

    def _with_other_mazes(self) -> list[Manifest]:
        """The starters that differ over a maze which the script names: one for each difference."""
        found: dict[str, Manifest] = {}
        for starter in editions.starters_for(self._upload):
            changed = starter.assignment.pictures.items() - self.asked.pictures.items()
            if any(name.removesuffix(".maz") in self._script for name, _ in changed):
                found.setdefault(repr(sorted(changed)), starter)
        return [*found.values()]

    def _run_on_mazes_of(self, starter: Manifest) -> Verdict:
        pictures = self.asked.pictures | starter.assignment.pictures
        verdict = self._run_script(replace(self.asked, pictures=pictures))
        verdict.note = f"your own starter's mazes were used. {verdict.note}".strip()
        if starter not in editions.starters():  # only the student's upload vouches for it
            verdict.review = "It does better on the mazes of a starter that we don't know."
        return verdict

    def _other_request(self) -> Assignment | None:
        """A version that asked for other mazes, if the script has its prompt or satisfies it."""
        built = {mazes_wanted(each.assignment): each.assignment for each in editions.built_here()}
        known = (each.assignment for each in editions.starters_for(self._upload))
        for version in known:
            if (
                mazes_wanted(version) != mazes_wanted(self.asked)
                and experiments_prompt(version) in self._script
            ):
                return version
        if experiments_prompt(self.asked) in self._script:
            return None
        built.pop(mazes_wanted(self.asked), None)
        return next((each for each in built.values() if _share(self._run_script(each)) == 1), None)

    def _run_script(self, asked: Assignment) -> Verdict:
        kept = self.asked, self.manifest
        self.asked, self.manifest = asked, _told(asked)
        verdict = self._with_stand_ins(hurry=True)
        if where := self._doubt_the_hurry(verdict):
            verdict = self._with_stand_ins(hurry=False)
            if self.outcomes["experiments"].hit_a_limit:
                verdict.review = (
                    f"The script failed {where} with its long searches cut short, "
                    "and ran into the grader's limits with them run in full."
                )
        self.asked, self.manifest = kept
        return verdict

    def _with_stand_ins(self, hurry: bool) -> Verdict:
        """hurry says whether to cut long searches short."""
        loaded = {
            SEARCH if n == "astar" else PROBLEM for n, o in self.outcomes.items() if o.imported
        }
        broken = [*self.wrong, *sorted({PROBLEM, SEARCH} - loaded)]
        if SEARCH not in loaded:
            broken.append("astar")
        plans = plans_for(*(self.asked.pictures[name] for name in self.asked.required))
        outcome = self.work("experiments", self.seconds, broken=broken, hurry=hurry, plans=plans)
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


def _told(asked: Assignment) -> Manifest:
    """What a worker is told. It holds no marking items."""
    told = replace(asked.for_students(), challenges=asked.challenges | _earlier_drawings(asked))
    return Manifest.of(told, supplied_code() | {SEARCH: our_text(SEARCH).encode()})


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
