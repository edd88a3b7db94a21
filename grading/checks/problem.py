"""The starter's own checks of the four methods, with weights and partial credit."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from numbers import Real

from grading.checks import Check
from self_check.checks import methods
from self_check.checks.cases import Subject
from self_check.checks.methods import next_states
from self_check.failures import Failure

_BOX = "bounding_box_heuristic"


def _accepts_goals(subject: Subject, with_goal: bool) -> bool:
    """Whether is_goal says yes to every goal, and no to at least half of the rest."""
    cases = [
        c for c in subject.cases("is_goal", with_goal) if len(c.example.state) == 1 or not with_goal
    ]
    right: dict[bool, list[bool]] = {True: [], False: []}
    for case in cases:
        expected = case.example.expected["is_goal"]
        right[expected].append(bool(case.ask("is_goal")) == expected)
    return all(right[True]) and sum(right[False]) >= len(right[False]) / 2


def _moves_rightly(subject: Subject, share: float) -> bool:
    """Whether get_successors gets more than this share of one robot's unblocked moves right."""
    right = [
        state in next_states(case)
        for case in subject.cases("get_successors")
        if len(case.example.state) == 1
        for state in case.example.expected["get_successors"].values()
        if state != case.example.state
    ]
    return sum(right) > share * len(right)


def _follows(subject: Subject, method: str, with_goal: bool = False) -> bool:
    """Whether a heuristic's estimates rise with the right ones, which a constant's don't."""
    estimates: dict[int, list[float]] = {}
    for case in subject.cases(method, with_goal):
        if not with_goal or len(case.example.state) == 1:  # there, only the goal can matter
            estimates.setdefault(case.example.expected[method], []).append(case.ask(method))
    means = [sum(each) / len(each) for _, each in sorted(estimates.items())][:4]
    return all(lower < higher for lower, higher in zip(means, means[1:]))


def _box_with_goal(subject: Subject) -> None:
    """Expect the student's own box here, right or wrong: the check before has charged for that."""
    theirs = {(c.example.maze, c.example.state): c for c in subject.cases(_BOX, False)}
    try:
        methods.bounding_box_with_goal(subject)
    except Failure:
        examples = []
        for example in (each for each in subject.examples if each.goal is not None):
            box = theirs[example.maze, example.state].ask(_BOX)
            if not isinstance(box, Real) or box != box:
                raise
            joined = {"box": box, _BOX: max(box, example.expected["farthest"])}
            examples.append(replace(example, expected={**example.expected, **joined}))
        try:
            methods.bounding_box_with_goal(replace(subject, examples=examples))
            return
        except Failure:
            pass
        raise  # the first failure, whose expected value is the true one


_box_with_goal.__doc__ = methods.bounding_box_with_goal.__doc__
_of_successors = partial(Check, only_if=partial(_moves_rightly, share=0))

CHECKS = {
    "is_goal": [
        Check(methods.goal_anywhere, 1, partial(_accepts_goals, with_goal=False)),
        Check(methods.goal_location, 1, partial(_accepts_goals, with_goal=True)),
    ],
    "get_successors": [
        _of_successors(methods.four_pairs, 3),
        _of_successors(methods.unit_costs, 2),
        _of_successors(methods.frozensets, 3),
        Check(methods.squares_move, 10, partial(_moves_rightly, share=0.5)),
        _of_successors(methods.maze_unchanged, 2),
    ],
    "heuristics": [
        Check(methods.size, 6, partial(_follows, method="size_heuristic"), method="size"),
        Check(methods.bounding_box, 8, partial(_follows, method=_BOX), method="box"),
        Check(_box_with_goal, 6, partial(_follows, method=_BOX, with_goal=True), method="box"),
    ],
}
