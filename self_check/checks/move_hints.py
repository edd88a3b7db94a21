"""Why get_successors is wrong. A hint is given only if it explains every wrong answer."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache

from maze import MOVES, BeliefState, Maze
from self_check.checks.cases import Example, examples

NextStates = list[BeliefState]
Suspect = Callable[[Example, NextStates], bool]  # whether a mistake would give these next states


def missing_moves(example: Example, actual: NextStates) -> list[str]:
    """The moves whose states aren't there. One that was only left out is another check's."""
    expected = example.expected["get_successors"]
    missing = Counter(expected.values()) - Counter(actual)
    forgiven = [] if len(actual) == 4 else [example.state, *actual]
    return [move for move, state in expected.items() if state in missing and state not in forgiven]


def hint_for_moves(answers: Sequence[tuple[Example, NextStates]]) -> str:
    """The hint for the first suspect that fits, or "" if none does."""
    wrong = [answer for answer in answers if missing_moves(*answer)]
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
