"""The checks on a run of test_sensorless.py."""

from __future__ import annotations

from grading.checks import Check
from grading.running.script_run import ScriptRun
from self_check.failures import Failure
from self_check.searched import OWN_MAZES, searched


def script_runs(run: ScriptRun) -> None:
    """test_sensorless.py runs its searches without an error."""
    # A script that got through all its mazes may simply be slow, and that is no mistake.
    if run.failure and not (run.hit_a_limit and searched.is_enough()):
        raise run.failure
    _require(run, bool(searched.names), "Run A* on each maze: loading it is not enough.")


def searches_maze2(run: ScriptRun) -> None:
    """The provided maze2.maz is searched."""
    _require(run, searched.has("maze2.maz"), "Load maze2.maz and search it (Part 4).")


def searches_split(run: ScriptRun) -> None:
    """The provided split.maz is searched."""
    _require(run, searched.has("split.maz"), "Load split.maz and search it (Part 4).")


def searches_own_mazes(run: ScriptRun) -> None:
    """At least three mazes of your own are searched."""
    hint = "Search three different mazes of your own, and upload their files (Part 4)."
    _require(run, len(searched.own()) >= OWN_MAZES, hint)


def _require(run: ScriptRun, satisfied: bool, hint: str) -> None:
    if not satisfied:
        raise run.failure or Failure(hint, f"Different mazes searched: {searched.summary()[:400]}")


CHECKS = [
    Check(each, 1) for each in (script_runs, searches_maze2, searches_split, searches_own_mazes)
]
