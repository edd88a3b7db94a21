"""Refuse an added method if a student who wrote it rightly could still fail its check."""

from __future__ import annotations

import copy
import os
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from grading import SOLUTION
from maze import Maze, Square
from self_check.checks.cases import Example, call_in_words
from self_check.definition.assignment import Assignment, OwnMethod
from self_check.definition.solution import examples_for, returned, solution_in
from self_check.names import PROBLEM

_SECONDS = 2  # for all the cases. A student's code gets ten times as long
_OURS = Path(__file__).resolve().parents[2]
_BREAK_TIES = "Break ties, or sort a list, and say how in the docstring"


_RECORD = (
    "import pathlib, sys; from self_check.definition.solution import own_method; "
    "print(own_method(sys.argv[1], pathlib.Path(sys.argv[2])).cases)"
)


def vet(asked: Assignment) -> None:
    for name, own in asked.methods.items():
        solution = solution_in(SOLUTION / PROBLEM)
        faults = chain(
            _faults(name, solution, examples_for(name, solution)), _in_other_runs(name, own)
        )
        if fault := next(faults, ""):
            raise ValueError(f"{PROBLEM}: {fault}")


def _in_other_runs(name: str, own: OwnMethod) -> Iterator[str]:
    """Each run of Python has its own order for a set of strings, such as the names of moves."""
    for seed in ("1", "2", "3"):
        command = [sys.executable, "-c", _RECORD, name, str(SOLUTION / PROBLEM)]
        variables = os.environ | {"PYTHONHASHSEED": seed, "PYTHONUTF8": "1"}
        run = subprocess.run(
            command, cwd=_OURS, env=variables, capture_output=True, encoding="utf-8"
        )
        if not run.stdout.strip().endswith(own.cases):
            yield f"{name} is not deterministic: its answers differ from run to run. {_BREAK_TIES}"


def _faults(name: str, solution: Any, cases: Sequence[Example]) -> Iterator[str]:
    began = time.process_time()
    values = returned(name, solution, cases)
    if (seconds := time.process_time() - began) > _SECONDS:
        yield (
            f"{name} is too slow: its {len(cases)} small cases take {seconds:.1f} s, "
            f"and the limit is {_SECONDS} s"
        )
    if changed := next((each for each in cases if _changes(name, solution, each)), None):
        yield f"{call_in_words(name, changed)} changes the maze, the goal or the start state"
    if len({*values}) == 1:
        yield f"{name} returns {values[0]} for every case, so students need not write it"
    again = returned(name, solution, cases[::-1])[::-1]
    for case in _differing(name, cases, values, again):
        yield f"{name} is not deterministic: {case} on another call"
    solution.__init__.__globals__.update(set=_BackwardSet, frozenset=_Backward)
    backward = [replace(each, state=_Backward(each.state)) for each in cases]
    for case in _differing(name, cases, values, returned(name, solution, backward)):
        yield (
            f"{name} is not deterministic: {case} if the squares come in another order. "
            f"{_BREAK_TIES}"
        )


def _changes(name: str, solution: Any, example: Example) -> bool:
    problem = solution(Maze.from_text(example.maze), example.goal)
    before = copy.deepcopy((vars(problem.maze), problem.goal, problem.start_state))
    returned(name, lambda *_: problem, [example])
    return before != (vars(problem.maze), problem.goal, problem.start_state)


def _differing(
    name: str, cases: Sequence[Example], first: list[str], second: list[str]
) -> Iterator[str]:
    for case, one, other in zip(cases, first, second):
        if one != other:
            yield f"{call_in_words(name, case)} returns {one}, but {other}"


class _Backward(frozenset):
    """The same belief state, but a loop over it goes the other way."""

    def __iter__(self) -> Iterator[Square]:
        return reversed([*super().__iter__()])


class _BackwardSet(set):
    def __iter__(self) -> Iterator[Square]:
        return reversed([*super().__iter__()])
