"""How large a maze each heuristic can afford: python -m benchmarks.affordable"""

from __future__ import annotations

from collections.abc import Iterator

from astar_search import astar_search
from benchmarks.measure import heading, row
from blindrobot.planners.astar import CheckedProblem, named_heuristic
from blindrobot.watch.random_mazes import corridors, scatter
from maze import Maze
from self_check.experiments import LIMIT
from self_check.experiments.search import TooMuchMemory, Watched

SPIRAL = "....... ######. .....#. .###.#. .#####. ......."


def mazes(kind: str) -> Iterator[Maze]:
    """Three seeded mazes of each width, by rising number of floor squares."""
    if kind == "a spiral":
        return iter([Maze.from_text(SPIRAL.replace(" ", "\n"))])
    make = {"scattered walls": scatter, "corridors": corridors}[kind]
    made = {str(make(width, seed)) for width in range(3, 13) for seed in range(3)}
    return map(Maze.from_text, sorted(made, key=lambda text: (text.count("."), text)))


def gives_up(maze: Maze, heuristic: str) -> bool:
    problem = CheckedProblem(maze)
    try:
        astar_search(Watched(problem, LIMIT, lambda: None), named_heuristic(heuristic, problem))
    except TooMuchMemory:
        return True
    return False


def main() -> None:
    heading("heuristic", "maze", "floor squares of the first that gives up")
    for heuristic in ("null", "size", "box"):
        for kind in ("scattered walls", "corridors", "a spiral"):
            first = next((maze for maze in mazes(kind) if gives_up(maze, heuristic)), None)
            row(heuristic, kind, len(first.floor_squares()) if first else "none")


if __name__ == "__main__":
    main()
