"""The checks of the four methods. A check's docstring is the requirement that the student reads.

Each forgives what the others look at, so that one mistake fails one check.
"""

from __future__ import annotations

import copy
from collections import Counter
from collections.abc import Callable, Iterable
from numbers import Real
from typing import Any

from maze import BeliefState, Maze
from self_check.checks.cases import Case, Example, Subject
from self_check.checks.move_hints import hint_for_moves, missing_moves
from self_check.failures import Failure, attempt, brief


def goal_anywhere(subject: Subject) -> None:
    """With no goal location, is_goal says whether the belief state has one square."""
    hint = "With no goal location, any single square is a goal, and nothing larger is."
    _check_is_goal(subject.cases("is_goal", with_goal=False), hint)


def goal_location(subject: Subject) -> None:
    """With a goal location, is_goal accepts only the belief state of just that square."""
    hint = "With a goal location, the state must be a set of that square and no other."
    cases = [*subject.cases("is_goal", with_goal=True)]
    if not any(case.ask("is_goal") for case in cases):
        hint = "Nothing is ever a goal. A state is a set of squares, and so never equals a square."
    _check_is_goal(cases, hint)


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
    answers = [(case, next_states(case)) for case in subject.cases("get_successors")]
    wrong = [(case, actual) for case, actual in answers if missing_moves(case.example, actual)]
    if wrong:
        hint = hint_for_moves([(case.example, actual) for case, actual in answers])
        raise _wrong_move(*wrong[0], hint)


def _wrong_move(case: Case, actual: list[BeliefState], hint: str) -> Failure:
    """Successors may come in any order, so draw the unexpected state that is most alike."""
    maze, right = Maze.from_text(case.example.maze), case.example.expected["get_successors"]
    move = missing_moves(case.example, actual)[0]
    unexpected = Counter(actual) - Counter(right.values())
    alike = min(unexpected, key=lambda each: len(each ^ right[move]), default=None)
    panels = [
        (title, "(none)" if each is None else f"{maze.picture(each)}\n{brief(sorted(each))}")
        for title, each in ((f"expected after {move}", right[move]), ("actual", alike))
    ]
    return Failure(hint, case.drawn("get_successors", *panels))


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
    hint = "The size heuristic takes no notice of the goal location."
    suspects[hint] = lambda e, h: e.goal is not None or h == e.expected["size_heuristic"]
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
    _check_values(subject.cases(method, with_goal=False), method, suspects, otherwise)


def bounding_box_with_goal(subject: Subject) -> None:
    """With a goal, bounding_box_heuristic is the box or the farthest distance, if larger."""

    def joined(how: Callable[[int, int], int]) -> Callable[[Example, Any], bool]:
        return lambda e, h: h == how(e.expected["box"], e.expected["farthest"])

    suspects: Suspects = {
        "The goal location is ignored. The distance to it counts, even from one square, since the "
        "robot must still walk there.": joined(lambda b, d: b),
        "With a goal location, one square scores 0 only if it is the goal. Anywhere else the "
        "robot must still walk there.": joined(lambda b, d: max(b, d) if b else 0),
        "The box still counts: take the larger of it and the distance.": joined(lambda b, d: d),
        "Take the larger of the box and the distance, not their sum.": joined(lambda b, d: b + d),
        "Take the larger of the box and the distance, not the smaller.": joined(min),
    }
    otherwise = "Take the larger of the box and the largest Manhattan distance to the goal."
    cases = subject.cases("bounding_box_heuristic", with_goal=True)
    _check_values(cases, "bounding_box_heuristic", suspects, otherwise)


# For each method: its checks, and the weight of each within its line of the rubric.
CHECKS: dict[str, dict[Any, float]] = {
    "is_goal": {goal_anywhere: 1, goal_location: 1},
    "get_successors": {
        four_pairs: 3,
        unit_costs: 2,
        frozensets: 3,
        squares_move: 10,
        maze_unchanged: 2,
    },
    "size_heuristic": {size: 6},
    "bounding_box_heuristic": {bounding_box: 8, bounding_box_with_goal: 6},
}
