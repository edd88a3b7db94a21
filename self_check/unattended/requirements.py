"""The checks on a run of test_sensorless.py. They have equal shares of the experiments line."""

from __future__ import annotations

from collections.abc import Callable

from self_check.definition.assignment import Assignment, counted
from self_check.failures import Failure
from self_check.searched import GAVE_UP, searched
from self_check.unattended.script_run import ScriptRun

Requirement = Callable[[ScriptRun], None]  # raises Failure


def requirements(asked: Assignment) -> list[Requirement]:
    """The run, each required maze, and the student's own."""
    own = [_searches_own(asked)] if asked.own_mazes else []
    return [script_runs, *map(_searches, asked.required), *own]


def script_runs(run: ScriptRun) -> None:
    """test_sensorless.py runs its searches without an error."""
    # A script that got through all its mazes may simply be slow, and that is no mistake.
    if run.failure and not (run.hit_a_limit and searched.is_enough()):
        raise run.failure
    _require(run, bool(searched.names), "Run A* on each maze: loading it is not enough.")


def _searches(name: str) -> Requirement:
    def searches(run: ScriptRun) -> None:
        hint = f"Load {name} and search it (Part 4)."
        _require(run, searched.has(name), GAVE_UP.format(name) if searched.began(name) else hint)

    searches.__doc__ = f"The provided {name} is searched."
    return searches


def _searches_own(asked: Assignment) -> Requirement:
    def searches(run: ScriptRun) -> None:
        mazes = counted(asked.own_mazes, "different maze")
        hint = f"Search {mazes} of your own, and upload their files (Part 4)."
        _require(run, len(searched.own()) >= asked.own_mazes, hint)

    verb = "is" if asked.own_mazes == 1 else "are"
    searches.__doc__ = f"At least {asked.mazes_of_your_own} {verb} searched."
    return searches


def _require(run: ScriptRun, satisfied: bool, hint: str) -> None:
    if not satisfied:
        raise run.failure or Failure(hint, f"Different mazes searched: {searched.summary()[:400]}")
