"""The checks on a run of test_sensorless.py."""

from __future__ import annotations

from grading.checks import Check
from grading.running.script_run import ScriptRun
from self_check.definition.assignment import Assignment, counted
from self_check.failures import Failure
from self_check.searched import searched


def checks(asked: Assignment) -> list[Check]:
    """They have equal shares: the run, each required maze, and the student's own."""
    own = [_searches_own(asked)] if asked.own_mazes else []
    return [Check(script_runs, 1), *map(_searches, asked.required), *own]


def script_runs(run: ScriptRun) -> None:
    """test_sensorless.py runs its searches without an error."""
    # A script that got through all its mazes may simply be slow, and that is no mistake.
    if run.failure and not (run.hit_a_limit and searched.is_enough()):
        raise run.failure
    _require(run, bool(searched.names), "Run A* on each maze: loading it is not enough.")


def _searches(name: str) -> Check:
    def searches(run: ScriptRun) -> None:
        _require(run, searched.has(name), f"Load {name} and search it (Part 4).")

    searches.__doc__ = f"The provided {name} is searched."
    return Check(searches, 1)


def _searches_own(asked: Assignment) -> Check:
    def searches(run: ScriptRun) -> None:
        mazes = counted(asked.own_mazes, "different maze")
        hint = f"Search {mazes} of your own, and upload their files (Part 4)."
        _require(run, len(searched.own()) >= asked.own_mazes, hint)

    verb = "is" if asked.own_mazes == 1 else "are"
    searches.__doc__ = f"At least {asked.mazes_of_your_own} {verb} searched."
    return Check(searches, 1)


def _require(run: ScriptRun, satisfied: bool, hint: str) -> None:
    if not satisfied:
        raise run.failure or Failure(hint, f"Different mazes searched: {searched.summary()[:400]}")
