"""The assignment's A* and the planners: python -m benchmarks.planning_speed [LADDER_FOLDER]"""

from __future__ import annotations

import csv
import heapq
import sys
from itertools import count
from pathlib import Path

from benchmarks.measure import heading, measure, row
from blindrobot.planners import Plan, find_plan
from blindrobot.watch.random_mazes import corridors, scatter
from maze import MOVES, Maze
from sensorless_problem import SensorlessProblem
from tests.searches import solve


def plain_astar(maze: Maze) -> int:
    """The baseline: the assignment taken literally, with the box. Returns states explored."""
    box, start = SensorlessProblem(maze).bounding_box_heuristic, frozenset(maze.floor_squares())
    frontier, explored, counter = [(box(start), 0, 0, 0, start, start)], {}, count(1)
    while True:
        _, steps, _, cost, state, parent = heapq.heappop(frontier)
        if state not in explored:
            explored[state] = parent
            if len(state) == 1:
                return len(explored)
            for dx, dy in MOVES.values():
                after = frozenset(
                    (x + dx, y + dy) if maze.is_floor(x + dx, y + dy) else (x, y) for x, y in state
                )
                entry = (cost + 1 + box(after), steps + 1, next(counter), cost + 1, after, state)
                heapq.heappush(frontier, entry)


def assignment_astar() -> int:
    return solve("maze2.maz", "box", None).nodes_visited


def plan(maze: Maze, planner: str, seconds: float) -> Plan:
    return find_plan(maze, planner=planner, seconds=seconds)


def length(maze: Maze, found: Plan) -> int:
    """The plan's length, after a replay that doesn't use the planners' bit tricks."""
    assert found.moves is not None, found
    squares = maze.floor_squares()
    for move in found.moves:
        squares = {maze.destination(square, move) for square in squares}
    assert squares == {found.end}
    return len(found.moves)


def maze2() -> None:
    maze = Maze("maze2.maz")
    plain, ours = measure(plain_astar, maze), measure(assignment_astar)
    exact = measure(plan, maze, "exact", 120)
    assert plain.result == ours.result == 89_849 and exact.result.shortest
    heading("maze2", "s", "times faster", "MB")
    for name, run in (("plain A*", plain), ("our A*", ours), ("exact", exact)):
        speed = plain.seconds / run.seconds
        row(name, f"{run.seconds:.2f}", f"{speed:.1f}", f"{run.megabytes:.0f}")


def default_ladder(rungs: list[tuple[Maze, dict[str, str]]]) -> None:
    heading("maze", "best known", "auto", "ratio", "lower bound", "pairs", "pairs s")
    total = best_total = 0
    for maze, known in rungs:
        auto, pairs = measure(plan, maze, "auto", 10).result, measure(plan, maze, "pairs", 10)
        moves, best = length(maze, auto), int(known["best_known"])
        total, best_total = total + moves, best_total + best
        cells = (f"{moves / best:.2f}", auto.lower_bound)
        row(known["file"], best, moves, *cells, length(maze, pairs.result), f"{pairs.seconds:.1f}")
    ratio = total / best_total
    row("total", best_total, total, f"{ratio:.3f}", "", "", "")


def large_mazes() -> None:
    heading("random maze", "planner", "squares", "moves", "a square", "s", "MB")
    for make, side, planner in (
        *((corridors, side, "auto") for side in (51, 101, 201, 301)),
        (scatter, 60, "pairs"),
        (scatter, 100, "pairs"),
        *((scatter, side, "auto") for side in (300, 1000)),  # last: a child inherits our peak MB
    ):
        maze = make(side)
        run = measure(plan, maze, planner, 10 if planner == "auto" else 300)
        squares, moves = len(maze.floor_squares()), length(maze, run.result)
        figures = (f"{moves / squares:.2f}", f"{run.seconds:.1f}", f"{run.megabytes:.0f}")
        row(f"{make.__name__} {side}", planner, squares, moves, *figures)


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).with_name("ladder")
    table = csv.DictReader((folder / "expected.tsv").read_text().splitlines(), delimiter="\t")
    ladder = [(Maze(folder / known["file"]), known) for known in table]
    maze2()
    default_ladder(ladder)
    large_mazes()
