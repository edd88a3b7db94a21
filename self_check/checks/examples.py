"""Belief states, and what each method should make of them.

examples.json holds the answers, since code that worked them out would give the methods away.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from maze import BeliefState, Maze, Square

FILE = Path(__file__).with_name("examples.json")
MOVE_NAMES = ("north", "east", "south", "west")


@dataclass(frozen=True)
class Example:
    """A belief state, and what each method should make of it."""

    maze: str
    state: BeliefState
    goal: Square | None
    expected: dict[str, Any]  # by method. With a goal, "box" and "farthest" are there for hints


@cache
def _stored() -> dict[str, Any]:
    return json.loads(FILE.read_bytes())


def small_maze() -> Maze:
    """The handout's first maze, whatever has since been done to its file."""
    return Maze.from_text(_stored()["mazes"][0]["picture"], "a small maze")


@cache
def examples() -> list[Example]:
    """The handout's own two, and then the rest, smallest first."""
    found = [example for each in _stored()["mazes"] for example in _on_one_maze(**each)]
    handouts = [{(3, 0), (3, 1), (3, 2)}, {(0, 1), (2, 2), (3, 1)}]

    def place(example: Example) -> tuple[bool, int]:
        is_handouts = example.maze == found[0].maze and example.state in handouts
        return not is_handouts, len(example.state)

    return sorted(found, key=place)


def _on_one_maze(picture: str, goals: list[list[int]], rows: list[Any]) -> Iterator[Example]:
    floor = sorted(Maze.from_text(picture).floor_squares())

    @cache
    def unpack(bits: int) -> BeliefState:
        """A belief state is stored as a number, with a bit for each floor square."""
        return frozenset(square for place, square in enumerate(floor) if bits >> place & 1)

    for bits, after, is_goal, size, box, with_goals in rows:
        state = unpack(bits)
        moved = {"get_successors": dict(zip(MOVE_NAMES, map(unpack, after)))}
        values = {"is_goal": bool(is_goal), "size_heuristic": size, "bounding_box_heuristic": box}
        yield Example(picture, state, None, values | moved)
        for (x, y), (is_goal, farthest, estimate) in zip(goals, with_goals):
            expected = values | {"is_goal": bool(is_goal), "bounding_box_heuristic": estimate}
            expected |= {"box": box, "farthest": farthest}
            if len(state) <= 2:  # enough to show that a goal changes no move, and quick
                expected |= moved
            yield Example(picture, state, (x, y), expected)
