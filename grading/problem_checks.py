"""The checks for is_goal, get_successors and heuristics. Each tries its smallest cases first.

A check's docstring is the sentence that the student reads.
"""

from __future__ import annotations

import copy
import math
import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from numbers import Real
from typing import Any

from blindrobot.checks.student_code import make_problem
from grading import SOLUTION
from grading.failure import Failure, attempt, brief, side_by_side
from maze import MOVES, BeliefState, Maze, Square
from sensorless_problem import SensorlessProblem

# small.maz, then a tall maze and a wide one, to catch a width that is mistaken for a height.
_SMALL = (SOLUTION / "mazes/small.maz").read_text()
_MAZES = (_SMALL, "..\n#.\n..\n.#\n..", "....#..\n.#.....\n...#.#.\n.......")


@dataclass
class Case:
    theirs: Any
    ours: SensorlessProblem
    state: BeliefState

    def drawn(self, call: str, **panels: str) -> str:
        goal = "" if self.ours.goal is None else f", with the goal location {self.ours.goal}"
        pictures = side_by_side({"state": self.ours.maze.picture(self.state), **panels})
        return f"{call}(frozenset({set(self.state)})){goal}\n{pictures}"

    def ask(self, method: str) -> Any:
        return attempt(lambda: getattr(self.theirs, method)(self.state), lambda: self.drawn(method))

    def wrong(self, method: str, expected: object, actual: object, hint: str) -> Failure:
        return Failure(hint, self.drawn(method, expected=str(expected), actual=brief(actual)))


def _cases(problem_class: type, with_goal: bool = False) -> Iterator[Case]:
    """Every belief state of the small mazes, and a seeded sample from the larger one."""
    chance = random.Random(0)
    for text in _MAZES:
        floor = sorted(Maze.from_text(text).floor_squares())
        sizes = range(1, len(floor) + 1)
        if len(floor) <= 10:
            states = [frozenset(each) for n in sizes for each in combinations(floor, n)]
        else:
            states = [frozenset(chance.sample(floor, n)) for n in sizes for _ in range(8)]
        goals: list[Square | None] = [floor[-1], floor[0], floor[4]] if with_goal else [None]
        problems = [_both_problems(problem_class, text, goal) for goal in goals]
        yield from (Case(theirs, ours, state) for state in states for theirs, ours in problems)


def _both_problems(problem_class: type, text: str, goal: Square | None) -> tuple[Any, Any]:
    call = f"SensorlessProblem(maze{'' if goal is None else f', {goal}'})"
    theirs = attempt(lambda: make_problem(problem_class, Maze.from_text(text), goal), lambda: call)
    return theirs, SensorlessProblem(Maze.from_text(text), goal)


# is_goal


def goal_anywhere(problem_class: type) -> None:
    """With no goal location, a goal is a belief state with one square."""
    _check_is_goal(_cases(problem_class), "With no goal location, any single square is a goal.")


def goal_location(problem_class: type) -> None:
    """With a goal location, the only goal is the belief state of just that square."""
    hint = "With a goal location, is_goal needs that square and no other."
    _check_is_goal(_cases(problem_class, with_goal=True), hint)


def _check_is_goal(cases: Iterator[Case], hint: str) -> None:
    for case in cases:
        expected, actual = case.ours.is_goal(case.state), case.ask("is_goal")
        if bool(actual) != expected:
            raise case.wrong("is_goal", expected, actual, hint)


# get_successors. Each check forgives what the others look at, so a mistake costs one check.


def _successors(case: Case) -> list[Any]:
    returned = case.ask("get_successors")
    hint = "get_successors must return a list of (cost, next_state) pairs."
    pairs = attempt(
        lambda: [(first, second) for first, second in returned],
        lambda: case.drawn("get_successors", actual=brief(returned)),
        hint,
    )
    return pairs


def _cost_first(case: Case) -> list[Any]:
    return [pair[::-1] if isinstance(pair[1], Real) else pair for pair in _successors(case)]


def four_pairs(problem_class: type) -> None:
    """get_successors returns four (cost, next_state) pairs."""
    for case in _cases(problem_class):
        pairs = _successors(case)
        if any(isinstance(second, Real) for _, second in pairs):
            hint = "Put the cost first: each pair is (cost, next_state)."
            raise case.wrong("get_successors", "(1, frozenset(...))", pairs[0], hint)
        if len(pairs) != 4:
            hint = "Return one pair for each of the four MOVES, and no others."
            if len(pairs) < 4:
                hint = "Keep all four moves, in a list, even those that repeat or change nothing."
            raise case.wrong("get_successors", "4 pairs", len(pairs), hint)


def unit_costs(problem_class: type) -> None:
    """Each move costs 1."""
    for case in _cases(problem_class):
        costs = [cost for cost, _ in _cost_first(case)]
        if any(cost != 1 for cost in costs):
            hint = "Every move costs 1, even a move that changes nothing."
            raise case.wrong("get_successors", "costs [1, 1, 1, 1]", costs, hint)


def frozensets(problem_class: type) -> None:
    """The start state and each next state are frozensets."""
    for case in _cases(problem_class):
        for _, state in _cost_first(case):
            if not isinstance(state, frozenset):
                hint = "Make each next state a frozenset, so that equal states are one dict key."
                raise case.wrong("get_successors", "frozenset(...)", state, hint)
        start = getattr(case.theirs, "start_state", None)
        if not isinstance(start, frozenset) or start != case.ours.start_state:
            hint = "Keep start_state as the frozenset of all the floor squares."
            raise Failure(hint, f"{case.ours.maze}\nstart_state is {brief(start)}")


def squares_move(problem_class: type) -> None:
    """Each square moves one step, or stays if a wall or the edge is in the way."""
    for case in _cases(problem_class):
        actual = _next_states(case)
        expected = [state for _, state in case.ours.get_successors(case.state)]
        missing, extra = Counter(expected) - Counter(actual), Counter(actual) - Counter(expected)
        for move, state in zip(MOVES, expected):
            if state in missing and (len(actual) == 4 or state not in [case.state, *actual]):
                raise _wrong_move(case, move, state, list(extra))


def _next_states(case: Case) -> list[BeliefState]:
    states = [state for _, state in _cost_first(case)]
    return attempt(
        lambda: [frozenset((x, y) for x, y in state) for state in states],
        lambda: case.drawn("get_successors", actual=brief(states)),
        "A next state must hold (x, y) pairs.",
    )


def _wrong_move(case: Case, move: str, expected: BeliefState, extra: list[BeliefState]) -> Failure:
    # Successors may come in any order, so blame the unexpected state that is most alike.
    actual = min(extra, key=lambda state: len(state ^ expected), default=frozenset())
    maze = case.ours.maze
    if not all(square in case.ours.start_state for square in actual):
        hint = "A square went into a wall or off the maze: ask maze.is_floor before moving it."
    elif len(case.state) > 1:
        hint = "Build each next state afresh: editing a copy loses squares that have just arrived."
    elif not actual:
        hint = "A blocked robot stays where it is: keep its square in the next state."
    else:
        hint = "Add the move's (dx, dy) to (x, y), and let maze.is_floor decide what is blocked."
    panels = {
        f"expected after {move}": f"{maze.picture(expected)}\n{sorted(expected)}",
        "actual": f"{maze.picture(actual)}\n{brief(sorted(actual, key=str))}",
    }
    return Failure(hint, case.drawn("get_successors", **panels))


def maze_unchanged(problem_class: type) -> None:
    """get_successors leaves the maze as it was."""
    maze = Maze.from_text(_SMALL)
    before = copy.deepcopy(vars(maze))
    theirs = attempt(lambda: problem_class(maze))
    ours = SensorlessProblem(Maze.from_text(_SMALL))
    for state in [*(frozenset({square}) for square in sorted(ours.start_state)), ours.start_state]:
        case = Case(theirs, ours, state)
        _successors(case)
        if changed := [name for name, value in vars(maze).items() if before.get(name) != value]:
            hint = "Every state shares one maze: read from it, but never store anything in it."
            raise case.wrong("get_successors", "no change", f"maze.{changed[0]} changed", hint)


# heuristics


def size(problem_class: type) -> None:
    """size_heuristic is the number of squares, minus 1."""
    for case in _cases(problem_class):
        expected, actual = len(case.state) - 1, case.ask("size_heuristic")
        if actual != expected:
            hint = "Subtract 1 from the number of squares: one square is already a goal."
            raise case.wrong("size_heuristic", expected, actual, hint)


def bounding_box(problem_class: type) -> None:
    """bounding_box_heuristic is the width plus the height of the box round the squares."""
    for case in _cases(problem_class):
        expected = case.ours.bounding_box_heuristic(case.state)
        actual = case.ask("bounding_box_heuristic")
        if actual != expected:
            hint = _box_hint(case.state, actual)
            raise case.wrong("bounding_box_heuristic", expected, actual, hint)


def _box_hint(state: BeliefState, actual: object) -> str:
    xs, ys = {x for x, _ in state}, {y for _, y in state}
    width, height = max(xs) - min(xs), max(ys) - min(ys)
    apart = max(abs(x - u) + abs(y - v) for x, y in state for u, v in state)
    suspects = [
        (apart, "Use the whole box, not the farthest two squares"),
        (math.hypot(width, height), "Add the box's sides, in place of taking its diagonal"),
        (len(xs) + len(ys) - 2, "Measure the box, in place of counting rows and columns"),
    ]
    advice = next((text for value, text in suspects if value == actual), "Measure the box")
    return f"{advice}: (max x - min x) + (max y - min y)."


def bounding_box_with_goal(problem_class: type) -> None:
    """With a goal location, it is the larger of the box and the farthest square's distance."""
    plain = {(str(case.ours.maze), case.state): case for case in _cases(problem_class)}
    for case in _cases(problem_class, with_goal=True):
        expected = case.ours.bounding_box_heuristic(case.state)
        actual = case.ask("bounding_box_heuristic")
        if actual != expected:
            # A wrong box has been charged for already, so allow it here.
            box = plain[str(case.ours.maze), case.state].ask("bounding_box_heuristic")
            goal_x, goal_y = case.ours.goal or (0, 0)
            farthest = max(abs(x - goal_x) + abs(y - goal_y) for x, y in case.state)
            if not isinstance(box, (int, float)) or actual != max(box, farthest):
                hint = "With a goal, return max(box, largest Manhattan distance to the goal)."
                raise case.wrong("bounding_box_heuristic", expected, actual, hint)


CHECKS = {
    "is_goal": [goal_anywhere, goal_location],
    "get_successors": [four_pairs, unit_costs, frozensets, squares_move, maze_unchanged],
    "heuristics": [size, bounding_box, bounding_box_with_goal],
}
