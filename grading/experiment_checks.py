"""The checks on a run of test_sensorless.py. A check's docstring is what the student reads."""

from __future__ import annotations

from grading.failure import TOO_SLOW, Failure
from grading.script_run import ScriptRun


def script_runs(run: ScriptRun) -> None:
    """test_sensorless.py runs without an error."""
    # A script that got through all its mazes may simply be slow, and that is no mistake.
    if run.failure and not (run.failure.hint == TOO_SLOW and run.complete()):
        raise run.failure


def loads_maze2(run: ScriptRun) -> None:
    """maze2.maz is tested."""
    _require(run, run.has_loaded("maze2.maz"), "Load maze2.maz and search it (Part 4).")


def loads_split(run: ScriptRun) -> None:
    """split.maz is tested."""
    _require(run, run.has_loaded("split.maz"), "Load split.maz and search it (Part 4).")


def loads_own_mazes(run: ScriptRun) -> None:
    """At least three mazes of your own are tested."""
    hint = "Test three different mazes of your own, and upload their files (Part 4)."
    _require(run, len(run.own_mazes()) >= 3, hint)


def _require(run: ScriptRun, satisfied: bool, hint: str) -> None:
    if not satisfied:
        loaded = f"Different mazes loaded: {', '.join(run.loaded.values())[:300] or 'none'}"
        raise run.failure or Failure(hint, loaded)


CHECKS = [script_runs, loads_maze2, loads_split, loads_own_mazes]
