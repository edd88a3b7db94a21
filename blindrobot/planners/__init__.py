"""Plan for any maze: find_plan(Maze("small.maz")). docs/tools.md explains each planner."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Collection

from blindrobot.planners.astar import HEURISTICS, IN_STARTER, run_astar
from blindrobot.planners.beam import improve_with_beams
from blindrobot.planners.belief_bits import cells_of, size
from blindrobot.planners.corner import walk_to_corner
from blindrobot.planners.exact import prove_shortest
from blindrobot.planners.pairs import merge_pairs
from blindrobot.planners.planning import GiveUp, Plan, Planning, Stop, TooLarge
from maze import Maze, Square

__all__ = ["HEURISTICS", "PLANNERS", "GiveUp", "Plan", "Stop", "find_plan"]

PLANNERS = ("auto", "exact", "beam", "pairs", "astar")


def find_plan(
    maze: Maze,
    goal: Square | None = None,
    planner: str = "auto",
    *,
    heuristic: str = "box",
    seconds: float | None = 10,
    start: Collection[Square] | None = None,
    report: Callable[[Plan], None] | None = None,
) -> Plan:
    """The best plan that a planner finds before it finishes, time runs out or Ctrl-C is pressed.

    heuristic is for "astar". seconds=None sets no limit. start is a belief state to plan from,
    in place of the whole floor. report is called with the result so far about ten times a
    second, and can stop the planner by raising GiveUp.
    """
    if planner not in PLANNERS:
        raise ValueError(f"unknown planner {planner!r}; choose from {', '.join(PLANNERS)}")
    if heuristic not in HEURISTICS:
        raise ValueError(f"unknown heuristic {heuristic!r}; choose from {', '.join(HEURISTICS)}")
    planning = Planning(maze, goal, start, seconds, report)
    try:
        survey(planning)
        if planner == "astar":
            run_astar(planning, heuristic)
            if IN_STARTER and planning.best:  # judge the student's plan without their code
                second_opinion = find_plan(maze, goal, seconds=1, start=start)
                if second_opinion.reason is Stop.INTERRUPTED:
                    raise KeyboardInterrupt
                planning.prove(second_opinion.lower_bound)
        elif planning.why_impossible:
            pass
        elif planner == "pairs":
            merge_pairs(planning)
        else:
            walk_to_corner(planning)
            _shorten(planning, planner)
    except GiveUp as why:
        return planning.result(why.reason)
    except KeyboardInterrupt:
        return planning.result(Stop.INTERRUPTED)
    return planning.result()


def survey(planning: Planning) -> None:
    """Find out whether there is a plan at all, and if so prove a first lower bound."""
    bits, routes, cells = planning.bits, planning.routes, cells_of(planning.start, planning.tick)
    stranded = min(cells, key=routes.distance.__getitem__)
    if routes.distance[stranded] < 0:
        planning.why_impossible = (
            "the floor is in separate parts, so robots that start on "
            f"{bits.square(stranded)} and {bits.square(routes.root)} can never meet"
        )
        return
    planning.tick()
    xs = [cell % bits.stride for cell in cells]
    planning.prove(max(xs) - min(xs) + cells[-1] // bits.stride - cells[0] // bits.stride)
    # With no goal, two robots may each walk half of the way.
    farthest = max(map(routes.distance.__getitem__, cells))
    planning.prove(math.ceil(farthest / 2) if planning.goal is None else farthest)


def _shorten(planning: Planning, planner: str) -> None:
    """Share the time between beams, which shorten the plan, and a proof that it is shortest."""
    beams = improve_with_beams(planning)
    for width in beams:  # narrow beams come first, since they gain a lot for very little
        if width > (3000 if planner == "beam" else 20):
            break
    if planner == "beam":
        return
    proof = prove_shortest(planning, favour_beams=planner == "auto")
    share = _proof_share(planner, size(planning.bits.floor))
    began, proof_time = time.monotonic(), 0.0
    while not planning.proved:
        now = time.monotonic()
        if proof_time >= share * (now - began):
            next(beams, None)
            continue
        try:
            next(proof, None)
        except TooLarge:
            if planner == "exact":
                raise
            share = 0  # the beams carry on alone
        proof_time += time.monotonic() - now


def _proof_share(planner: str, squares: int) -> float:
    """A proof is likely up to about 150 squares. Past that, time is better spent on beams."""
    if planner == "exact":
        return 0.95 if squares <= 150 else 0.7  # a proof that is near its end has its own beams
    if squares <= 150:
        return 0.8  # of which a third goes to the proof's own beams
    return 0.1 if squares <= 700 else 0
