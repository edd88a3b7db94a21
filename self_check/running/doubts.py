"""What one search shows besides its plan: a heuristic's faults, or why there is no plan.

Finding no fault proves nothing.
"""

from __future__ import annotations

import inspect
import textwrap
from collections.abc import Callable, Iterator
from pathlib import Path

from maze import MOVES, BeliefState, Maze, Square, find_file
from self_check.layout import side_by_side
from self_check.options import options
from self_check.running.search import Watched

Estimate = Callable[[BeliefState], float]
Fault = tuple[str, list[BeliefState]]  # what is wrong, and the belief states that show it

_ROUNDING = 1e-9


def first_fault(watched: Watched, estimate: Estimate, plan: list[BeliefState]) -> Fault | None:
    """An overestimate on the plan, or else an inconsistency among the states that A* met."""
    fault = next(_overestimates(estimate, plan), None)
    return fault or next(_inconsistencies(watched, estimate, plan + watched.met), None)


def _overestimates(estimate: Estimate, plan: list[BeliefState]) -> Iterator[Fault]:
    for left, state in enumerate(reversed(plan)):
        if (h := float(estimate(state))) > left + _ROUNDING:
            yield f"overestimates: it says {h:g} where the moves left are {left}", [state]


def _inconsistencies(
    problem: Watched, estimate: Estimate, states: list[BeliefState]
) -> Iterator[Fault]:
    for state in sorted(states, key=len):
        before = float(estimate(state))
        for cost, following in problem.get_successors(state):
            if before > cost + (after := float(estimate(following))) + _ROUNDING:
                why = f"is inconsistent: it falls from {before:g} to {after:g} in one move"
                yield why, [state, following]


def check_command(maze: Maze, goal: Square | None, heuristic: Callable[..., float]) -> str:
    """The command that draws a heuristic's faults, or "" if there is none that could."""
    source = getattr(heuristic, "__code__", None)
    has_a_name = source and "<" not in heuristic.__qualname__  # as in <lambda> and <locals>
    if not (has_a_name and (options().folder / "blindrobot.py").is_file() and _is_saved(maze)):
        return ""
    name = f"{Path(inspect.getfile(heuristic)).name}:{heuristic.__name__}"
    command = f'python blindrobot.py check "{maze.name}" --heuristic {name}'
    return command if goal is None else f"{command} --goal {goal[0]},{goal[1]}"


def _is_saved(maze: Maze) -> bool:
    try:
        return find_file(maze.name).is_file()
    except (OSError, ValueError):
        return False


def drawn(maze: Maze, states: list[BeliefState]) -> str:
    """A fault's belief states, for when no command can draw them."""
    panels = zip(("here", "after the move"), map(maze.picture, states))
    return textwrap.indent(side_by_side(panels), "      ")


def kept_apart(
    maze: Maze, start: BeliefState, goal: Square | None
) -> tuple[BeliefState, str] | None:
    """The robots to draw, and a sentence about them. None if walls cut nobody off."""
    first = min(start)
    part = _joined_to(maze, first)
    if others := start - part:
        both = f"{first} and {min(others)}"
        return frozenset({first, min(others)}), f"The robots on {both} can never meet."
    if goal is not None and tuple(goal) not in part:
        return frozenset({first}), f"The robot on {first} can never reach the goal."
    return None


def _joined_to(maze: Maze, square: Square) -> set[Square]:
    floor, part, waiting = maze.floor_squares(), {square}, [square]
    while waiting:
        x, y = waiting.pop()
        beside = {(x + dx, y + dy) for dx, dy in MOVES.values()} & floor
        waiting += beside - part
        part |= beside
    return part
