"""Refuse an added method if a student who wrote it rightly could still fail its check."""

from __future__ import annotations

import copy
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from grading import SOLUTION
from maze import Maze, Square
from self_check.checks.cases import Example, call_in_words, examples
from self_check.definition.assignment import Assignment
from self_check.definition.solution import returned, sample, solution_in
from self_check.names import PROBLEM

_SECONDS = 2  # for all the cases. A student's code gets ten times as long


def vet(asked: Assignment) -> None:
    for name in asked.methods:
        if fault := next(_faults(name, solution_in(SOLUTION / PROBLEM), sample(examples())), ""):
            raise ValueError(f"{PROBLEM}: {fault}")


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
    backward = [replace(each, state=_Backward(each.state)) for each in cases]
    for case in _differing(name, cases, values, returned(name, solution, backward)):
        yield (
            f"{name} is not deterministic: {case} if the squares come in another order. "
            "Break ties, or sort a list, and say how in the docstring"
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
