"""The grader's run of a script: with our stand-ins, and a word on what it could not tell."""

from __future__ import annotations

import re
import time
from pathlib import Path

from grading.running.job import Job, Outcome
from grading.running.patches import Patches
from self_check.definition.manifest import assignment
from self_check.failures import their_frames
from self_check.searched import searched
from self_check.unattended.patches import prompts
from self_check.unattended.script_run import ScriptRun

_NOT_THE_HURRY = (FileNotFoundError, NameError, ImportError, SyntaxError, MemoryError)
_TAKES_A_VALUE = r"[=(,]|\b(if|while|return|not|and|or)"
_USES_INPUT = re.compile(rf"^[^#\n]*({_TAKES_A_VALUE}) *input\(", re.M)  # name = input("Maze?")


class GradedRun(ScriptRun):
    """Long searches may be cut short, and our code stands in for what has already lost points."""

    def __init__(self, job: Job) -> None:
        patches = Patches(job.broken, job.hurry)
        super().__init__(job.seconds, patches.install)
        self.activity = patches.activity

    def _searching(self) -> bool:
        return time.process_time() - self.activity.last_step < 5 * self._seconds / 100 + 0.5

    def describe(self, outcome: Outcome) -> None:
        """Add what the run showed to an outcome that holds the checks' results."""
        outcome.printed = self._printout.getvalue().decode(errors="replace")
        for picture, name in searched.own().items():
            if name in outcome.mazes:
                name += f" ({len(outcome.mazes) + 1})"
            outcome.mazes[name] = picture
        outcome.hit_a_limit, outcome.was_hurried = self.hit_a_limit, self.activity.hurried
        case = self.failure.case if self.failure else ""
        if all(result.credit == 1 for result in outcome.results):
            outcome.note = case and f"the script was stopped at a limit. {case}"
        elif self.hit_a_limit and self._searching():
            outcome.review = "A search ran into the grader's limits before the other experiments."
        elif prompts and _USES_INPUT.search(self._source):
            outcome.review = "The script acts on what is typed, and the grader only presses Enter."
        elif case and self.activity.hurried and not isinstance(self._error, _NOT_THE_HURRY):
            # Only the place is kept, since the message may hold figures of ours.
            frames = their_frames(self._error, Path.cwd().resolve()) if self._error else []
            where = "somewhere"
            if frames:
                where = f"{Path(frames[-1].filename).name}, line {frames[-1].lineno}"
            outcome.doubt_the_hurry = "" if self.hit_a_limit else f"({where})"
        elif unsure := [name for name in assignment().required if searched.might_finish(name)]:
            outcome.doubt_the_hurry = f"to finish on {unsure[0]}"
        if self.cannot_tell and not outcome.review:
            outcome.review, outcome.unsettled = self.cannot_tell, True
