"""The checks of the methods. A check's docstring is the requirement that the student reads.

Each forgives what the others look at, so that one mistake fails one check.
"""

from __future__ import annotations

import ast
import copy
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from numbers import Real
from typing import Any

from maze import BeliefState, Maze
from self_check.checks import hints
from self_check.checks.cases import (
    Answers,
    Call,
    Case,
    Check,
    Example,
    Method,
    answer_to,
    examples,
    make_problem,
    small_maze,
    unpack,
)
from self_check.definition.assignment import Assignment, OwnMethod
from self_check.failures import ONE_SQUARE, Failure, brief

_BOX = "bounding_box_heuristic"
_START, _CHANGES = "start_state", "changes to the maze"


def _group(method: str, with_goal: bool) -> str:
    return f"{method} with a goal" if with_goal else method


def calls(
    method: str, examples: Sequence[Example], problem_class: Any
) -> dict[str, Iterable[Call]]:
    """All that one method is asked. Like the states of a search, the examples share a problem."""
    problem = cache(lambda text, goal: make_problem(problem_class, Maze.from_text(text), goal))

    def ask(example: Example) -> Any:
        if not callable(theirs := getattr(problem(example.maze, example.goal), method, None)):
            hint = f"Define {method} inside the class, with exactly that name."
            raise Failure(hint, f"SensorlessProblem has no method {method}.")
        return theirs(example.state)

    def changes(example: Example) -> list[str]:
        maze = Maze.from_text(example.maze)
        before = copy.deepcopy(vars(maze))
        list(make_problem(problem_class, maze, None).get_successors(example.state) or ())
        return [name for name, value in vars(maze).items() if before.get(name) != value]

    asked: dict[str, Iterable[Call]] = {}
    for with_goal in (False, True):
        chosen = [each for each in examples if with_goal == (each.goal is not None)]
        asked[_group(method, with_goal)] = (partial(ask, each) for each in chosen)
    if method == "get_successors":
        asked[_START] = [lambda: getattr(problem(str(small_maze()), None), "start_state", None)]
        asked[_CHANGES] = [partial(changes, each) for each in examples[:30]]
    return asked


class Subject:
    """What one of the student's methods answered, beside the examples that it was asked."""

    def __init__(self, method: Method, answers: Answers) -> None:
        self.answers, self._cases = answers, []
        places = {False: 0, True: 0}
        for example in method.examples:
            with_goal = example.goal is not None
            answer = answer_to(answers, _group(method.name, with_goal), places[with_goal])
            self._cases.append(Case(method.name, example, answer))
            places[with_goal] += 1

    def cases(self, with_goal: bool | None = None) -> list[Case]:
        """With a goal, without, or both."""
        return [each for each in self._cases if with_goal in (None, each.example.goal is not None)]


def goal_anywhere(subject: Subject) -> None:
    """With no goal location, is_goal says whether the belief state has one square."""
    hint = "With no goal location, any single square is a goal, and nothing larger is."
    _check_is_goal(subject.cases(with_goal=False), hint)


def goal_location(subject: Subject) -> None:
    """With a goal location, is_goal accepts only the belief state of just that square."""
    hint = "With a goal location, the state must be a set of that square and no other."
    cases = subject.cases(with_goal=True)
    if not any(case.value for case in cases):
        hint = "Nothing is ever a goal. A state is a set of squares, and so never equals a square."
        hint += f" Also, {ONE_SQUARE}"
    _check_is_goal(cases, hint)


def _check_is_goal(cases: Iterable[Case], hint: str) -> None:
    for case in cases:
        if bool(case.value) != case.expected:
            raise case.wrong(case.expected, case.value, hint)


def _doubtful(subject: Subject) -> Iterator[Case]:
    """The cases of get_successors, less those that are right at a glance. That saves time."""
    for case in subject.cases():
        right = [(1, state) for state in case.expected.values()]
        if case.value != right or any(type(state) is not frozenset for _, state in case.value):
            yield case


def _pairs(case: Case, cost_first: bool = True) -> list[Any]:
    """What get_successors returned, with any swapped pair put right unless cost_first is off."""
    returned = case.value
    try:
        pairs = [(first, second) for first, second in returned or ()][:99]
    except (TypeError, ValueError):
        pairs = []
    if not pairs or not all(isinstance(a, Real) or isinstance(b, Real) for a, b in pairs):
        hint = "Return a list of (cost, next_state) pairs, one for each move."
        raise case.wrong("[(1, frozenset(...)), ...]", returned, hint)
    return [pair[::-1] if cost_first and isinstance(pair[1], Real) else pair for pair in pairs]


def _next_states(case: Case) -> list[BeliefState]:
    """The next states that get_successors gave, whatever kind of collection each came in."""
    states = [state for _, state in _pairs(case)]
    try:
        return [frozenset((x, y) for x, y in state) for state in states]
    except (TypeError, ValueError):
        hint = "A next state holds (x, y) pairs: every square that the robot might then be on."
        raise case.wrong("frozenset({(x, y), ...})", states[0], hint) from None


def four_pairs(subject: Subject) -> None:
    """get_successors returns four (cost, next_state) pairs."""
    for case in _doubtful(subject):
        pairs = _pairs(case, cost_first=False)
        for pair in pairs:
            if isinstance(pair[1], Real):
                hint = "Put the cost first: each pair is (cost, next_state)."
                raise case.wrong("(1, frozenset(...))", pair, hint)
        if len(pairs) != 4:
            hint = "Return one pair for each of the four MOVES, and no others."
            if len(pairs) < 4:
                hint = "Keep all four moves, in a list, even those that repeat or change nothing."
            if all(len(_pairs(each)) == 1 for each in subject.cases()):
                hint = "Only one pair ever comes back: is the return inside the loop?"
            raise case.wrong("4 pairs", len(pairs), hint)


def unit_costs(subject: Subject) -> None:
    """Each move from get_successors costs 1."""
    for case in _doubtful(subject):
        costs = [cost for cost, _ in _pairs(case)]
        if any(cost != 1 for cost in costs):
            hint = "Every move costs 1, even a move that changes nothing."
            raise case.wrong("costs [1, 1, 1, 1]", costs, hint)


def frozensets(subject: Subject) -> None:
    """The start state and each next state from get_successors are frozensets."""
    for case in _doubtful(subject):
        for _, state in _pairs(case):
            if not isinstance(state, frozenset):
                hint = "Make each next state a frozenset, so that equal states are one dict key."
                raise case.wrong("frozenset(...)", state, hint)
    answer = answer_to(subject.answers, _START, 0)
    start = answer.error or unpack(answer.value)
    if not isinstance(start, frozenset) or start != small_maze().floor_squares():
        hint = "Keep start_state as the frozenset of all the floor squares."
        raise Failure(hint, f"{small_maze()}\nstart_state is {brief(start)}")


def squares_move(subject: Subject) -> None:
    """get_successors moves each square one step, unless a wall or the edge is in the way."""
    answers = [(case, _next_states(case)) for case in _doubtful(subject)]
    wrong = [(case, got) for case, got in answers if hints.missing_moves(case.example, got)]
    if wrong:
        raise _wrong_move(*wrong[0], hints.for_moves([(case.example, got) for case, got in wrong]))


def _wrong_move(case: Case, actual: list[BeliefState], hint: str) -> Failure:
    """Successors may come in any order, so draw the unexpected state that is most alike."""
    maze, right = Maze.from_text(case.example.maze), case.expected
    move = hints.missing_moves(case.example, actual)[0]
    unexpected = Counter(actual) - Counter(right.values())
    alike = min(unexpected, key=lambda each: len(each ^ right[move]), default=None)
    panels = [
        (title, "(none)" if each is None else f"{maze.picture(each)}\n{brief(sorted(each))}")
        for title, each in ((f"expected after {move}", right[move]), ("actual", alike))
    ]
    return case.failure(hint, *panels)


def maze_unchanged(subject: Subject) -> None:
    """get_successors leaves the maze as it was."""
    for place, case in enumerate(subject.cases()[:30]):
        _pairs(case)
        case = Case(case.method, case.example, answer_to(subject.answers, _CHANGES, place))
        if case.value:
            hint = "Every state shares one maze: read from it, but never store anything in it."
            raise case.wrong("no change", f"maze.{case.value[0]} changed", hint)


def _check_values(cases: Sequence[Case], suspects: hints.Suspects, otherwise: str) -> None:
    """Draw the first wrong answer. A suspect is named only if it explains all of the answers."""
    if wrong := [case for case in cases if case.value != case.expected]:
        are_numbers = all(isinstance(case.value, Real) for case in cases)
        fitting = (
            hint
            for hint, explains in suspects.items()
            if are_numbers and all(explains(case.example, case.value) for case in cases)
        )
        raise wrong[0].wrong(wrong[0].expected, wrong[0].value, next(fitting, otherwise))


def size(subject: Subject) -> None:
    """size_heuristic is the number of squares, minus 1."""
    otherwise = "Count the squares of the state passed in that a plan must get rid of."
    _check_values(subject.cases(), hints.SIZE, otherwise)


def bounding_box(subject: Subject) -> None:
    """bounding_box_heuristic is the width plus the height of the box round the squares."""
    otherwise = "Width is the largest x minus the smallest, and height is the same for y. Add them."
    _check_values(subject.cases(with_goal=False), hints.BOX, otherwise)


def bounding_box_with_goal(subject: Subject) -> None:
    """With a goal, bounding_box_heuristic is the box or the farthest distance, if larger."""
    otherwise = "Take the larger of the box and the largest Manhattan distance to the goal."
    try:
        _check_values(subject.cases(with_goal=True), hints.BOX_WITH_GOAL, otherwise)
    except Failure:
        if not _is_right_but_for_the_box(subject):  # the check before has charged for that
            raise


def _is_right_but_for_the_box(subject: Subject) -> bool:
    boxes = {(each.example.maze, each.example.state): each for each in subject.cases(False)}
    for case in subject.cases(with_goal=True):
        box = boxes[case.example.maze, case.example.state].value
        if not isinstance(box, Real) or case.value != max(box, case.example.expected["farthest"]):
            return False
    return True


def _accepts_goals(subject: Subject, with_goal: bool) -> bool:
    """Whether is_goal says yes to every goal, and no to at least half of the rest."""
    right: dict[bool, list[bool]] = {True: [], False: []}
    for case in subject.cases(with_goal):
        if len(case.example.state) == 1 or not with_goal:
            right[case.expected].append(bool(case.value) == case.expected)
    return all(right[True]) and sum(right[False]) >= len(right[False]) / 2


def _moves_rightly(subject: Subject, share: float = 0) -> bool:
    """Whether get_successors gets more than this share of one robot's unblocked moves right."""
    right = []
    for case in subject.cases():
        if len(case.example.state) == 1:
            actual = _next_states(case)
            right += [
                each in actual for each in case.expected.values() if each != case.example.state
            ]
    return sum(right) > share * len(right)


def _follows(subject: Subject, with_goal: bool = False) -> bool:
    """Whether a heuristic's estimates rise with the right ones, which a constant's don't."""
    estimates: dict[int, list[float]] = {}
    for case in subject.cases(with_goal):
        if not with_goal or len(case.example.state) == 1:  # there, only the goal can matter
            estimates.setdefault(case.expected, []).append(case.value)
    means = [sum(each) / len(each) for _, each in sorted(estimates.items())][:4]
    return all(lower < higher for lower, higher in zip(means, means[1:]))


def agrees(expected: Any, actual: Any) -> bool:
    """Whether two answers are the same, but for a float's last digits or a tuple for a list."""
    if isinstance(expected, Real) and float in (type(expected), type(actual)):
        return isinstance(actual, Real) and math.isclose(
            expected, actual, rel_tol=1e-6, abs_tol=1e-9
        )
    if isinstance(expected, (list, tuple)):
        is_alike = isinstance(actual, (list, tuple)) and len(actual) == len(expected)
        return is_alike and all(map(agrees, expected, actual))
    if isinstance(expected, set):
        is_alike = isinstance(actual, (set, frozenset)) and len(actual) == len(expected)
        return is_alike and all(any(agrees(one, each) for each in actual) for one in expected)
    return bool(expected == actual)


def _as_its_docstring_says(subject: Subject) -> None:
    if wrong := [case for case in subject.cases() if not agrees(case.expected, case.value)]:
        case, hint = wrong[0], hints.for_any_method(wrong, subject.cases())
        if isinstance(case.expected, set) and isinstance(case.value, (set, frozenset)):
            maze, both = Maze.from_text(case.example.maze), [case.expected, case.value]
            shown = [f"{{{', '.join(sorted(map(repr, each)))[:200]}}}" for each in both]
            if case.expected | case.value <= maze.floor_squares():
                shown = [f"{maze.picture(each)}\n{words}" for each, words in zip(both, shown)]
            raise case.failure(hint, ("expected", shown[0]), ("actual", shown[1]))
        raise case.wrong(repr(case.expected), case.value, hint)


def _is_mostly_right(subject: Subject) -> bool:
    """Each different answer counts the same, so that always giving the commonest earns nothing."""
    right: dict[str, list[bool]] = {}
    for case in subject.cases():
        is_right = not case.answer.error and agrees(case.expected, case.value)
        right.setdefault(repr(case.expected), []).append(is_right)
    return sum(sum(each) / len(each) for each in right.values()) > 2 / 3 * len(right)


_CHECKS = {
    "is_goal": [
        Check(goal_anywhere, near_miss=partial(_accepts_goals, with_goal=False)),
        Check(goal_location, near_miss=partial(_accepts_goals, with_goal=True)),
    ],
    "get_successors": [
        Check(four_pairs, 3, only_if=_moves_rightly),
        Check(unit_costs, 2, only_if=_moves_rightly),
        Check(frozensets, 3, only_if=_moves_rightly),
        Check(squares_move, 10, near_miss=partial(_moves_rightly, share=0.5)),
        Check(maze_unchanged, 2, only_if=_moves_rightly),
    ],
    "size_heuristic": [Check(size, 6, near_miss=_follows)],
    _BOX: [
        Check(bounding_box, 8, near_miss=_follows),
        Check(bounding_box_with_goal, 6, near_miss=partial(_follows, with_goal=True)),
    ],
}


def table(asked: Assignment) -> dict[str, Method]:
    """Every method of SensorlessProblem that students write, by name."""
    handouts = [*map(_of_the_handout, _CHECKS)]
    added = [_added(name, own) for name, own in asked.methods.items()]
    return {method.name: method for method in handouts + added}


@cache
def _of_the_handout(name: str) -> Method:
    return Method(name, _CHECKS[name], [each for each in examples() if name in each.expected])


@cache
def _added(name: str, own: OwnMethod) -> Method:
    def check(subject: Subject) -> None:
        _as_its_docstring_says(subject)

    summary = " ".join(own.docstring.split("\n\n")[0].split())
    check.__doc__ = f"{name} returns what its docstring says: {summary}"
    rows = map(ast.literal_eval, own.cases.splitlines())
    asked = [Example(maze, frozenset(at), goal, {name: right}) for maze, at, goal, right in rows]
    return Method(name, [Check(check, near_miss=_is_mostly_right)], asked)
