"""Show why there is no plan: two robots that can never meet."""

from __future__ import annotations

from maze import MOVES, BeliefState, Maze, Square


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
