"""Seeded random mazes of any size, with all their floor connected."""

from __future__ import annotations

import heapq
import random

from maze import MOVES, Maze, Square


def _maze(name: str, side: int, floor: set[Square]) -> Maze:
    rows = ("".join("." if (x, y) in floor else "#" for x in range(side)) for y in range(side))
    return Maze.from_text("\n".join(rows), name)


def scatter(side: int, seed: int = 0) -> Maze:
    """Connected floor with 30% walls."""
    chance = random.Random(seed)
    ease = {(x, y): chance.random() for x in range(side) for y in range(side)}
    # Grow from the middle, always through the easiest square on the border.
    floor: set[Square] = set()
    border = [(0.0, (side // 2, side // 2))]
    while len(floor) < 0.7 * side * side:
        _, (x, y) = heapq.heappop(border)
        floor.add((x, y))
        for square in [(x + dx, y + dy) for dx, dy in MOVES.values()]:
            if square in ease:
                heapq.heappush(border, (ease.pop(square), square))
    return _maze(f"scatter{side}-{seed}.maz", side, floor)


def corridors(side: int, seed: int = 0) -> Maze:
    """Winding corridors with no loops. An even side leaves a wall along two edges."""
    chance = random.Random(seed)
    floor, trail = {(0, 0)}, [(0, 0)]
    while trail:
        x, y = trail[-1]
        ahead = [(x + 2 * dx, y + 2 * dy) for dx, dy in MOVES.values()]
        fresh = [s for s in ahead if s not in floor and min(s) >= 0 and max(s) < side]
        if fresh:
            next_x, next_y = chance.choice(fresh)
            floor |= {(next_x, next_y), ((x + next_x) // 2, (y + next_y) // 2)}
            trail.append((next_x, next_y))
        else:
            trail.pop()
    return _maze(f"corridors{side}-{seed}.maz", side, floor)
