"""Why a method is wrong. A hint is given only if it explains every wrong answer."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from numbers import Real
from typing import Any

from maze import MOVES, BeliefState, Maze
from self_check.checks.cases import Case, Example, examples

NextStates = list[BeliefState]
Suspect = Callable[[Example, NextStates], bool]  # whether a mistake would give these next states


def missing_moves(example: Example, actual: NextStates) -> list[str]:
    """The moves whose states aren't there. One that was only left out is another check's."""
    expected = example.expected["get_successors"]
    missing = Counter(expected.values()) - Counter(actual)
    forgiven = [] if len(actual) == 4 else [example.state, *actual]
    return [move for move, state in expected.items() if state in missing and state not in forgiven]


def for_moves(wrong: Sequence[tuple[Example, NextStates]]) -> str:
    """The hint for the first suspect that fits, or "" if none does."""
    for suspect, hint in _HINTS.items():
        if all(suspect(*answer) for answer in wrong):
            return hint
    return ""


@cache
def _floor(picture: str) -> BeliefState:
    return frozenset(Maze.from_text(picture).floor_squares())


@cache
def _right_somewhere() -> set[tuple[BeliefState, frozenset[BeliefState]]]:
    moved = (each for each in examples() if "get_successors" in each.expected)
    return {(each.state, frozenset(each.expected["get_successors"].values())) for each in moved}


def _of_another_maze(example: Example, actual: NextStates) -> bool:
    return (example.state, frozenset(actual)) in _right_somewhere()


def _off_the_floor(example: Example, actual: NextStates) -> bool:
    return any(not state <= _floor(example.maze) for state in actual)


def _unmoved(example: Example, actual: NextStates) -> bool:
    return all(state == example.state for state in actual)


def _piled_up(example: Example, actual: NextStates) -> bool:
    growing = all(before <= after for before, after in zip(actual, actual[1:]))
    right = example.expected["get_successors"].values()
    return growing and all(each <= actual[-1] for each in right)


def _slid(example: Example, actual: NextStates) -> bool:
    def at_a_wall(state: BeliefState, dx: int, dy: int) -> bool:
        return bool(state) and all((x + dx, y + dy) not in _floor(example.maze) for x, y in state)

    return all(any(at_a_wall(state, *step) for state in actual) for step in MOVES.values())


def _each_move(fits: Callable[[BeliefState, BeliefState, BeliefState, str], bool]) -> Suspect:
    """A suspect, from a test of one move: its state before, and the right and actual one after."""

    def suspect(example: Example, actual: NextStates) -> bool:
        right = example.expected["get_successors"]
        return all(
            any(fits(example.state, right[move], state, move) for state in actual)
            for move in missing_moves(example, actual)
        )

    return suspect


@_each_move
def _arrivals_lost(before: BeliefState, right: BeliefState, actual: BeliefState, move: str) -> bool:
    """Each lost square was occupied, and had another robot right behind it."""
    dx, dy = MOVES[move]
    return actual < right and all({(x, y), (x - dx, y - dy)} <= before for x, y in right - actual)


@_each_move
def _blocked_lost(before: BeliefState, right: BeliefState, actual: BeliefState, move: str) -> bool:
    return actual < right and right - actual <= before


@_each_move
def _left_behind(before: BeliefState, right: BeliefState, actual: BeliefState, move: str) -> bool:
    return actual > right and actual - right <= before


@_each_move
def _held_back(before: BeliefState, right: BeliefState, actual: BeliefState, move: str) -> bool:
    return actual != right and actual - right <= before


_HINTS: dict[Suspect, str] = {
    _unmoved: "Nothing moved: take each square (dx, dy) on, wherever maze.is_floor allows it.",
    _of_another_maze: "That is right for another maze. Keep any cache or maze on self, so that "
    "problems don't share it.",
    _off_the_floor: "A square went into a wall or off the maze: ask maze.is_floor first.",
    _piled_up: "The four moves share one set: start a new, empty one for each move.",
    _slid: "The robot slid as far as the wall, but a move takes it just one square.",
    _arrivals_lost: "Build each next state afresh: editing a copy loses squares that have just "
    "arrived.",
    _blocked_lost: "A blocked robot stays where it is: keep its square in the next state.",
    _left_behind: "A square that moves must not also stay behind.",
    _held_back: "A square stayed with nothing in its way: let maze.is_floor alone decide.",
}


Suspects = dict[str, Callable[[Example, Any], bool]]  # a hint, and which values it explains

SIZE: Suspects = {
    "Subtract 1 from the number of squares: one square is already a goal.": lambda e, h: (
        h == len(e.state)
    ),
    "The size heuristic takes no notice of the goal location.": lambda e, h: (
        e.goal is not None or h == e.expected["size_heuristic"]
    ),
}
BOX: Suspects = {
    "It is always 0: is the return inside a loop over the squares?": lambda e, h: h == 0,
    "Use the whole box, not the farthest two squares.": lambda e, h: (
        h == max(abs(x - u) + abs(y - v) for x, y in e.state for u, v in e.state)
    ),
    "Measure the box, in place of counting rows and columns.": lambda e, h: (
        sum(len(set(line)) for line in zip(*e.state)) - h in (0, 2)
    ),
    "Add the box's sides, in place of taking its diagonal.": lambda e, h: (
        abs(h - sum((max(line) - min(line)) ** 2 for line in zip(*e.state)) ** 0.5) < 1e-9
    ),
    "Don't add 1 to a side: one square has width 0.": lambda e, h: (
        h == e.expected["bounding_box_heuristic"] + 2
    ),
}


def _joined(how: Callable[[int, int], int]) -> Callable[[Example, Any], bool]:
    return lambda e, h: h == how(e.expected["box"], e.expected["farthest"])


def _with_each_square(example: Example) -> list[int]:
    """What h would be if just one of the squares were measured from, for each of them."""
    u, v = example.goal or (0, 0)
    return [max(example.expected["box"], abs(x - u) + abs(y - v)) for x, y in example.state]


BOX_WITH_GOAL: Suspects = {
    "The goal location is ignored. The distance to it counts, even from one square, since the "
    "robot must still walk there.": _joined(lambda b, d: b),
    "With a goal location, one square scores 0 only if it is the goal. Anywhere else the "
    "robot must still walk there.": _joined(lambda b, d: max(b, d) if b else 0),
    "The box still counts: take the larger of it and the distance.": _joined(lambda b, d: d),
    "Take the larger of the box and the distance, not their sum.": _joined(lambda b, d: b + d),
    "Take the larger of the box and the distance, not the smaller.": _joined(min),
    "That is the nearest square's distance. Take the largest Manhattan distance.": lambda e, h: (
        h == min(_with_each_square(e))
    ),
    "Only one square is measured from: is the return inside the loop? Take the largest Manhattan "
    "distance.": lambda e, h: h in _with_each_square(e),
}


def for_any_method(wrong: Sequence[Case], everything: Sequence[Case]) -> str:
    """What can be said without knowing what a method is for."""
    expected, actual = wrong[0].expected, wrong[0].value
    if isinstance(expected, set) != isinstance(actual, (set, frozenset)) and expected is not None:
        return "Return a set." if isinstance(expected, set) else "The answer is not a set."
    if all(case.example.goal is not None for case in wrong):
        return "It is right whenever there is no goal location. What should self.goal change?"
    if all(case.example.goal is None for case in wrong):
        return "It is wrong only when there is no goal location, and self.goal is None."
    if all(len(case.example.state) == 1 for case in wrong):
        return "It is wrong only when the belief state has just one square."
    if all(isinstance(each, Real) for case in everything for each in (case.value, case.expected)):
        gap, *others = {case.value - case.expected for case in everything}
        if not others:
            return f"Every answer is {abs(gap):g} too {'high' if gap > 0 else 'low'}."
    return ""
