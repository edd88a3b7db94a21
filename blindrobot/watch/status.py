"""The top line of blindrobot watch."""

from __future__ import annotations

from blindrobot.planners import Plan
from maze_drawing.shown import in_moves


def while_planning(so_far: Plan | None, is_astar: bool) -> str:
    if so_far is None or so_far.moves is None:
        return f"Planning... {_explored(so_far, is_astar)}"
    return f"Planning... {in_moves(len(so_far.moves))} so far; {so_far.lower_bound} at least."


def when_planned(plan: Plan | None, best: Plan | None, is_astar: bool, parts: int) -> str:
    """best is the shortest plan that any planner has found for this maze."""
    if plan is None:
        return "Planning was stopped before it found anything."
    if plan.impossible:
        return f"{plan} Its {parts} parts are shown in colour."
    explored = _explored(plan, is_astar)
    if plan.shortest or not plan.moves:
        return f"{plan} {explored}".rstrip()
    if best and best.shortest:
        proved = f"{best.lower_bound} moves were proved shortest"
        return f"{in_moves(len(plan.moves))}, ending on {plan.end}; {proved}. {explored}"
    return f"{plan} Not proved shortest. {explored}"


def _explored(plan: Plan | None, is_astar: bool) -> str:
    """Only A* explores belief states. The other planners' counts would not compare with it."""
    return f"A* explored {plan.explored if plan else 0:,} belief states." if is_astar else ""
