"""The things of ours that patches.py puts in place of a student's."""

from __future__ import annotations

from typing import Any

from maze import MOVES, BeliefState, Maze
from search_solution import SearchSolution
from sensorless_problem import SensorlessProblem

known_plans: dict[str, list[str]] = {}  # in a worker: what plans_for gave


def our_problem(arguments: list[Any]) -> SensorlessProblem:
    """Our problem for the maze and goal among the arguments to the student's constructor."""
    mazes = [each for each in arguments if isinstance(each, Maze)]
    problem = SensorlessProblem(mazes[0] if mazes else Maze(arguments[0]))
    # Set afterward, because the handout lets a student's constructor accept a goal on a wall.
    goals = (each for each in arguments if isinstance(each, (tuple, list)) and len(each) == 2)
    problem.goal = next(((x, y) for x, y in goals), None)
    return problem


class MoreThan(int):
    """The count at which a search was cut short. It prints as the lower bound that it is."""

    def __repr__(self) -> str:
        return f"over {int(self):,}"

    def __format__(self, layout: str) -> str:
        return repr(self).rjust(len(format(int(self), layout)))


def quick_solution(problem: SensorlessProblem, start: BeliefState, explored: int) -> SearchSolution:
    """An answer for a search that was cut short."""
    solution = SearchSolution(problem, "cut short by the grader, and finished by a fast planner")
    solution.nodes_visited = MoreThan(explored)
    vars(solution)["was_cut_short"] = True
    if problem.goal is None or problem.maze.is_floor(*problem.goal):
        solution.path = _quick_path(problem, start)
        solution.cost = max(len(solution.path) - 1, 0)
    return solution


def _quick_path(problem: SensorlessProblem, start: BeliefState) -> list[BeliefState]:
    moves = known_plans.get(str(problem.maze))
    if moves is None or problem.goal is not None or start != problem.start_state:
        from grading.running.quick_plans import quick_plan  # few scripts need it, and it is slow

        return quick_plan(str(problem.maze), problem.goal, start).path
    path = [start]
    for move in moves:
        path.append(problem.get_successors(path[-1])[[*MOVES].index(move)][1])
    return path
