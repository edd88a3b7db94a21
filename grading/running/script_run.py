"""The grader's worker. It is the starter's, but a script's run has our stand-ins."""

from __future__ import annotations

import sys
import time
from pathlib import Path
from types import ModuleType

import blindrobot  # noqa: F401  (so that its planners can be found from the student's folder)
from self_check.failures import their_frames
from self_check.runner.guard import Guard
from self_check.runner.job import Job, Outcome
from self_check.runner.patches import patch_surroundings
from self_check.runner.script_run import ScriptRun
from self_check.runner.worker import serve

_NOT_THE_HURRY = (FileNotFoundError, NameError, ImportError, SyntaxError, MemoryError)


class GradedRun(ScriptRun):
    """Long searches may be cut short, and our code stands in for what has already lost points."""

    def __init__(self, job: Job, guard: Guard) -> None:
        super().__init__(job, guard)
        for name, source in job.stand_ins["ours"].items():
            module = sys.modules[name.removesuffix(".py")] = ModuleType(name.removesuffix(".py"))
            exec(compile(source, f"<our {name}>", "exec"), vars(module))
        from grading.running.patches import Patches  # only now, since these import our solution
        from grading.running.stand_ins import known_plans

        known_plans.update(job.stand_ins["plans"])
        self._patches = Patches(job.stand_ins["broken"], job.stand_ins["hurry"])

    def install(self) -> None:
        patch_surroundings(self._source, self._guard)
        self._patches.install()

    def _searching(self) -> bool:
        since_a_step = time.process_time() - self._patches.activity.last_step
        return since_a_step < 5 * self._job.seconds / 100 + 0.5

    def describe(self, outcome: Outcome) -> None:
        super().describe(outcome)
        outcome.was_hurried = self._patches.activity.hurried
        if outcome.was_hurried and self.error and not isinstance(self.error, _NOT_THE_HURRY):
            outcome.stopped_at = "somewhere"  # only the place, since a message may hold our figures
            for frame in their_frames(self.error, Path.cwd().resolve()):
                outcome.stopped_at = f"{Path(frame.filename).name}, line {frame.lineno}"


def main() -> None:
    serve(GradedRun)
