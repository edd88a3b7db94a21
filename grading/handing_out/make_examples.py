"""Write self_check's examples from our solution: python -m grading.handing_out.make_examples"""

from __future__ import annotations

import json
import random
from collections.abc import Iterator
from itertools import combinations
from typing import Any

from maze import BeliefState, Maze, Square
from self_check.checks.cases import FILE
from sensorless_problem import SensorlessProblem

_SMALL = ".#.. .... ..#."  # the handout's
_TALL, _WIDE = ".. #. .. .# ..", "....#.. .#..... ...#.#. ......."  # for a width taken as a height
_LARGE = " ".join(["......#.......", "..#.......#...", "....#...#....."] * 4 + ["." * 14])


def examples_text() -> str:
    """What examples.json should hold."""
    pictures = [rows.replace(" ", "\n") for rows in (_SMALL, _TALL, _WIDE, _LARGE)]
    stored = {"mazes": [on_one_maze(each) for each in pictures]}
    return json.dumps(stored, separators=(",", ":")).replace("]]],[", "]]],\n[") + "\n"


def _states(floor: list[Square]) -> Iterator[BeliefState]:
    """Every belief state of a small maze. Otherwise a sample, both scattered and huddled."""
    if len(floor) <= 10:
        for size in range(1, len(floor) + 1):
            yield from map(frozenset, combinations(floor, size))
        return
    chance = random.Random(0)
    yield from (frozenset([square]) for square in floor[:: len(floor) // 30 + 1] + floor[-1:])
    for size in (2, 3, 4, 6, 9, min(13, len(floor) - 1)) * 8:
        x, y = chance.choice(floor)
        nearest = sorted(floor, key=lambda square: abs(square[0] - x) + abs(square[1] - y))
        yield frozenset(chance.sample(floor, size))
        yield frozenset(chance.sample(nearest[: size + 3], size))
    yield frozenset(floor)


def on_one_maze(picture: str) -> dict[str, Any]:
    maze = Maze.from_text(picture)
    floor = sorted(maze.floor_squares())
    goals = [floor[-1], floor[0], floor[4]]
    plain = SensorlessProblem(maze)
    problems = {goal: SensorlessProblem(maze, goal) for goal in goals}

    def pack(state: BeliefState) -> int:
        return sum(1 << floor.index(square) for square in state)

    def with_goal(state: BeliefState, goal: Square) -> list[int]:
        ours = problems[goal]
        farthest = max(abs(x - goal[0]) + abs(y - goal[1]) for x, y in state)
        return [int(ours.is_goal(state)), farthest, ours.bounding_box_heuristic(state)]

    rows = [
        [
            pack(state),
            [pack(after) for _, after in plain.get_successors(state)],
            int(plain.is_goal(state)),
            plain.size_heuristic(state),
            plain.bounding_box_heuristic(state),
            [with_goal(state, goal) for goal in goals],
        ]
        for state in dict.fromkeys(_states(floor))
    ]
    return {"picture": picture, "goals": goals, "rows": rows}


if __name__ == "__main__":
    FILE.write_bytes(examples_text().encode())
