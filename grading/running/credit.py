"""The starter's own checks of the four methods and of A*, with weights and partial credit."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from numbers import Real
from typing import Any

from self_check.checks import astar, methods
from self_check.checks.at_home import CHECKS, METHODS
from self_check.checks.cases import Subject
from self_check.checks.methods import next_states
from self_check.failures import Failure

_BOX = "bounding_box_heuristic"
NEAR_MISS = 0.4  # the credit for a check that fails, when the code plainly has the right idea


@dataclass(frozen=True)
class Check:
    """One requirement within a rubric line, and how it is scored."""

    run: Callable[[Any], None]  # raises Failure
    weight: float  # against the line's other checks
    near_miss: Callable[[Any], bool] | None = None
    # Doing nothing breaks few rules. So some checks count only if this says something happened.
    only_if: Callable[[Any], bool] | None = None
    method: str = ""  # when a method runs out of time, its other checks are not waited for

    @property
    def requirement(self) -> str:
        return self.run.__doc__ or ""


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
_NEAR_MISSES: dict[Any, Callable[[Subject], bool]] = {
    methods.goal_anywhere: partial(_accepts_goals, with_goal=False),
    methods.goal_location: partial(_accepts_goals, with_goal=True),
    methods.squares_move: partial(_moves_rightly, share=0.5),
    methods.size: partial(_follows, method="size_heuristic"),
    methods.bounding_box: partial(_follows, method=_BOX),
    methods.bounding_box_with_goal: partial(_follows, method=_BOX, with_goal=True),
}
# For a method: the check that shows its job done, and a sign of life that the others need.
_SIGNS_OF_LIFE: dict[str, tuple[Any, Callable[[Any], bool]]] = {
    "get_successors": (methods.squares_move, partial(_moves_rightly, share=0)),
    "astar_search": (astar.cheapest_path, astar.searches_at_all),
}


def checks(line: str) -> list[Check]:
    """A line's checks, in the order in which the starter runs them."""
    return [_check(line, method, run) for method in METHODS[line] for run in CHECKS[method]]


def _check(line: str, method: str, run: Any) -> Check:
    main, sign_of_life = _SIGNS_OF_LIFE.get(method, (None, None))
    return Check(
        _box_with_goal if run is methods.bounding_box_with_goal else run,
        CHECKS[method][run],
        near_miss=_NEAR_MISSES.get(run),
        only_if=None if run is main else sign_of_life,
        method=method if line == "heuristics" else "",
    )
