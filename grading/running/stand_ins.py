"""The things of ours that patches.py puts in place of a student's."""

from __future__ import annotations

from functools import cache
from typing import Any

from blindrobot.planners import Plan, survey
from blindrobot.planners.beam import improve_with_beams
from blindrobot.planners.corner import walk_to_corner
from blindrobot.planners.exact import prove_shortest
from blindrobot.planners.planning import Planning
from maze import MOVES, BeliefState, Maze, Square
from search_solution import SearchSolution
from sensorless_problem import SensorlessProblem

_EFFORT = 30_000  # sets for the planners to explore. A time would vary with the machine
_PROVABLE = 12 * 13  # a picture this small gets a shortest plan, as the script may expect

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
        return quick_plan(str(problem.maze), problem.goal, start).path
    path = [start]
    for move in moves:
        path.append(problem.get_successors(path[-1])[[*MOVES].index(move)][1])
    return path


@cache
def plans_for(*pictures: str) -> dict[str, list[str]]:
    """Every student searches the required mazes, so the grader plans for those just once."""
    plans = {
        each: quick_plan(each, None, frozenset(Maze.from_text(each).floor_squares()))
        for each in pictures
    }
    return {picture: [*plan.moves] for picture, plan in plans.items() if plan.moves}


@cache
def quick_plan(picture: str, goal: Square | None, start: BeliefState) -> Plan:
    planning = Planning(Maze.from_text(picture), goal, start)
    survey(planning)
    if not planning.why_impossible:
        walk_to_corner(planning)
        for width in improve_with_beams(planning):
            if width > 20 or planning.explored > _EFFORT:
                break
        for _ in prove_shortest(planning) if len(picture) <= _PROVABLE else ():
            if planning.explored > _EFFORT:
                break
    return planning.result()
