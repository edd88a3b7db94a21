"""Plans for the searches that the grader cuts short."""

from __future__ import annotations

from functools import cache

from blindrobot.planners import Plan, survey
from blindrobot.planners.beam import improve_with_beams
from blindrobot.planners.corner import walk_to_corner
from blindrobot.planners.exact import prove_shortest
from blindrobot.planners.planning import Planning
from maze import BeliefState, Maze, Square

_EFFORT = 50_000  # sets for the planners to explore. A time would vary with the machine
_SETS_A_SECOND = 10_000  # so the beams' share is counted in sets too
_PROVABLE = 12 * 13  # a picture this small gets a shortest plan, as the script may expect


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
        if len(picture) <= _PROVABLE:
            for _ in prove_shortest(planning, lambda: planning.explored / _SETS_A_SECOND):
                if planning.explored > _EFFORT:
                    break
    return planning.result()
