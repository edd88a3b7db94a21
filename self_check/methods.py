"""The checks of the four methods. A check's docstring is the requirement that the student reads.

Each forgives what the others look at, so that one mistake fails one check.
"""

from __future__ import annotations

import copy
from collections import Counter
from collections.abc import Callable, Iterable
from numbers import Real
from typing import Any

from maze import MOVES, BeliefState, Maze
from self_check.cases import Case, Subject
from self_check.examples import Example
from self_check.failures import Failure, attempt, brief


def goal_anywhere(subject: Subject) -> None:
    """With no goal location, is_goal says whether the belief state has one square."""
    hint = "With no goal location, any single square is a goal, and nothing larger is."
    _check_is_goal(subject.cases("is_goal"), hint)


def goal_location(subject: Subject) -> None:
    """With a goal location, is_goal accepts only the belief state of just that square."""
    hint = "With a goal location, the state must be a set of that square and no other."
    _check_is_goal(subject.cases("is_goal", with_goal=True), hint)


def _check_is_goal(cases: Iterable[Case], hint: str) -> None:
    for case in cases:
        expected, actual = case.example.expected["is_goal"], case.ask("is_goal")
        if bool(actual) != expected:
            raise case.wrong("is_goal", expected, actual, hint)


def _pairs(case: Case, cost_first: bool = True) -> list[Any]:
    """What get_successors returned, with any swapped pair put right unless cost_first is off."""
    returned = case.ask("get_successors")
    try:
        pairs = [(first, second) for first, second in attempt(lambda: [*(returned or ())][:99])]
    except (TypeError, ValueError):
        pairs = []
    if not pairs or not all(isinstance(a, Real) or isinstance(b, Real) for a, b in pairs):
        hint = "Return a list of (cost, next_state) pairs, one for each move."
        raise case.wrong("get_successors", "[(1, frozenset(...)), ...]", returned, hint)
    return [pair[::-1] if cost_first and isinstance(pair[1], Real) else pair for pair in pairs]


def next_states(case: Case) -> list[BeliefState]:
    """The next states that get_successors gave, whatever kind of collection each came in."""
    states = [state for _, state in _pairs(case)]
    try:
        return [frozenset((x, y) for x, y in state) for state in states]
    except (TypeError, ValueError):
        hint = "A next state holds (x, y) pairs: every square that the robot might then be on."
        raise case.wrong("get_successors", "frozenset({(x, y), ...})", states[0], hint) from None


def four_pairs(subject: Subject) -> None:
    """get_successors returns four (cost, next_state) pairs."""
    for case in subject.cases("get_successors"):
        pairs = _pairs(case, cost_first=False)
        for pair in pairs:
            if isinstance(pair[1], Real):
                hint = "Put the cost first: each pair is (cost, next_state)."
                raise case.wrong("get_successors", "(1, frozenset(...))", pair, hint)
        if len(pairs) != 4:
            hint = "Return one pair for each of the four MOVES, and no others."
            if len(pairs) < 4:
                hint = "Keep all four moves, in a list, even those that repeat or change nothing."
            raise case.wrong("get_successors", "4 pairs", len(pairs), hint)


def unit_costs(subject: Subject) -> None:
    """Each move from get_successors costs 1."""
    for case in subject.cases("get_successors"):
        costs = [cost for cost, _ in _pairs(case)]
        if any(cost != 1 for cost in costs):
            hint = "Every move costs 1, even a move that changes nothing."
            raise case.wrong("get_successors", "costs [1, 1, 1, 1]", costs, hint)


def frozensets(subject: Subject) -> None:
    """The start state and each next state from get_successors are frozensets."""
    for case in subject.cases("get_successors"):
        for _, state in _pairs(case):
            if not isinstance(state, frozenset):
                hint = "Make each next state a frozenset, so that equal states are one dict key."
                raise case.wrong("get_successors", "frozenset(...)", state, hint)
    maze = Maze.from_text(subject.examples[0].maze)
    start = getattr(subject.problem(maze), "start_state", None)
    if not isinstance(start, frozenset) or start != maze.floor_squares():
        hint = "Keep start_state as the frozenset of all the floor squares."
        raise Failure(hint, f"{maze}\nstart_state is {brief(start)}")


def squares_move(subject: Subject) -> None:
    """get_successors moves each square one step, unless a wall or the edge is in the way."""
    for case in subject.cases("get_successors"):
        expected, actual = case.example.expected["get_successors"], next_states(case)
        right = Counter(expected.values())
        missing, extra = right - Counter(actual), Counter(actual) - right
        for move, state in expected.items():
            if state in missing and (
                len(actual) == 4 or state not in [case.example.state, *actual]
            ):
                raise _wrong_move(case, move, [*extra])


def _wrong_move(case: Case, move: str, extra: list[BeliefState]) -> Failure:
    """Successors may come in any order, so blame the unexpected state that is most alike."""
    maze, state = Maze.from_text(case.example.maze), case.example.state
    expected = case.example.expected["get_successors"][move]
    actual = min(extra, key=lambda each: len(each ^ expected), default=None)
    if actual is None:
        hint = f"No successor is the state after {move}."
    elif not actual <= maze.floor_squares():
        hint = "A square went into a wall or off the maze: ask maze.is_floor before moving it."
    elif actual == state:
        hint = "Nothing moved: take each square (dx, dy) on, wherever maze.is_floor allows it."
    elif actual < expected and _just_arrived(expected - actual, state, move):
        hint = "Build each next state afresh: editing a copy loses squares that have just arrived."
    elif actual < expected and expected - actual <= state:
        hint = "A blocked robot stays where it is: keep its square in the next state."
    elif actual > expected and actual - expected <= state:
        hint = "A square that moves must not also stay behind."
    else:
        hint = ""
    panels = [
        (title, "(none)" if each is None else f"{maze.picture(each)}\n{brief(sorted(each))}")
        for title, each in ((f"expected after {move}", expected), ("actual", actual))
    ]
    return Failure(hint, case.drawn("get_successors", *panels))


def _just_arrived(lost: BeliefState, state: BeliefState, move: str) -> bool:
    """Whether each lost square was occupied, and had another robot right behind it."""
    dx, dy = MOVES[move]
    return all((x, y) in state and (x - dx, y - dy) in state for x, y in lost)


def maze_unchanged(subject: Subject) -> None:
    """get_successors leaves the maze as it was."""
    for example in [each for each in subject.examples if "get_successors" in each.expected][:30]:
        maze = Maze.from_text(example.maze)
        before = copy.deepcopy(vars(maze))
        case = Case(example, subject.problem(maze))
        _pairs(case)
        if changed := [name for name, value in vars(maze).items() if before.get(name) != value]:
            hint = "Every state shares one maze: read from it, but never store anything in it."
            raise case.wrong("get_successors", "no change", f"maze.{changed[0]} changed", hint)


Suspects = dict[str, Callable[[Example, Any], bool]]  # a hint, and which answers it explains


def _check_values(cases: Iterable[Case], method: str, suspects: Suspects, otherwise: str) -> None:
    """Draw the first wrong answer. A suspect is named only if it explains all of the answers."""
    answers = [(case, case.ask(method)) for case in cases]
    for case, actual in answers:
        if actual != case.example.expected[method]:
            numbers = all(isinstance(value, Real) for _, value in answers)
            fitting = (
                hint
                for hint, explains in suspects.items()
                if numbers and all(explains(each.example, value) for each, value in answers)
            )
            raise case.wrong(
                method, case.example.expected[method], actual, next(fitting, otherwise)
            )


def size(subject: Subject) -> None:
    """size_heuristic is the number of squares, minus 1."""
    hint = "Subtract 1 from the number of squares: one square is already a goal."
    suspects: Suspects = {hint: lambda example, h: h == len(example.state)}
    otherwise = "Count the squares of the state passed in that a plan must get rid of."
    _check_values(subject.cases("size_heuristic"), "size_heuristic", suspects, otherwise)


def bounding_box(subject: Subject) -> None:
    """bounding_box_heuristic is the width plus the height of the box round the squares."""
    method = "bounding_box_heuristic"
    suspects: Suspects = {
        "Use the whole box, not the farthest two squares.": lambda e, h: (
            h == max(abs(x - u) + abs(y - v) for x, y in e.state for u, v in e.state)
        ),
        "Measure the box, in place of counting rows and columns.": lambda e, h: (
            sum(len(set(line)) for line in zip(*e.state)) - h in (0, 2)
        ),
        "Add the box's sides, in place of taking its diagonal.": lambda e, h: (
            abs(h - sum((max(line) - min(line)) ** 2 for line in zip(*e.state)) ** 0.5) < 1e-9
        ),
        "Don't add 1 to a side: one square has width 0.": lambda e, h: h == e.expected[method] + 2,
    }
    otherwise = "Width is the largest x minus the smallest, and height is the same for y. Add them."
    _check_values(subject.cases(method), method, suspects, otherwise)


def bounding_box_with_goal(subject: Subject) -> None:
    """With a goal, bounding_box_heuristic is the box or the farthest distance, if larger."""

    def joined(how: Callable[[int, int], int]) -> Callable[[Example, Any], bool]:
        return lambda e, h: h == how(e.expected["box"], e.expected["farthest"])

    suspects: Suspects = {
        "The goal location is ignored: the distance to it counts too.": joined(lambda b, d: b),
        "The box still counts: take the larger of it and the distance.": joined(lambda b, d: d),
        "Take the larger of the box and the distance, not their sum.": joined(lambda b, d: b + d),
        "Take the larger of the box and the distance, not the smaller.": joined(min),
    }
    otherwise = "Take the larger of the box and the largest Manhattan distance to the goal."
    cases = subject.cases("bounding_box_heuristic", with_goal=True)
    _check_values(cases, "bounding_box_heuristic", suspects, otherwise)


CHECKS = {
    "is_goal": [goal_anywhere, goal_location],
    "get_successors": [four_pairs, unit_costs, frozensets, squares_move, maze_unchanged],
    "size_heuristic": [size],
    "bounding_box_heuristic": [bounding_box, bounding_box_with_goal],
}
