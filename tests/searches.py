"""The handout's searches, each run once."""

from functools import cache

from astar_search import astar_search
from maze import Maze
from sensorless_problem import SensorlessProblem


@cache
def solve(filename, heuristic, goal):
    problem = SensorlessProblem(Maze(filename), goal)
    heuristics = {
        "null": lambda state: 0,
        "size": problem.size_heuristic,
        "box": problem.bounding_box_heuristic,
    }
    return astar_search(problem, heuristics[heuristic])
