"""Part 4's table for any mazes, with the pair heuristic and the planners added."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from blindrobot.planners import HEURISTICS, Plan, Stop, find_plan
from blindrobot.planners.planning import Planning
from maze import Maze, Square
from self_check.layout import table_row

_PLANNERS = ("pairs", "beam", "exact")
SEE_BELOW = "see below"


def comparison_table(mazes: Sequence[Maze], goal: Square | None, seconds: float) -> Iterator[str]:
    """The table's lines, each as soon as it is ready. seconds is the limit for one cell."""
    if goal is not None:
        for maze in mazes:
            Planning(maze, goal)  # refuses a bad goal now, and not after minutes of searching
    names = [Path(maze.name).name for maze in mazes]
    indent = max(len("maze"), *map(len, names))

    def line(name: str, cells: Sequence[str]) -> str:
        return table_row([name, *cells], [f"<{indent}", *[">17"] * len(cells)])

    yield "A* cells: moves / explored. Planner cells: moves, with * if proved shortest."
    yield line("maze", [*(f"A* {heuristic}" for heuristic in HEURISTICS), *_PLANNERS])
    notes: list[str] = []
    for name, maze in zip(names, mazes):
        searches = [search_cell(maze, goal, each, seconds, notes) for each in HEURISTICS]
        plans = (find_plan(maze, goal, planner, seconds=seconds) for planner in _PLANNERS)
        yield line(name, [*searches, *map(_planner_cell, plans)])
    yield from footnotes(notes)


def footnotes(notes: Sequence[str]) -> Iterator[str]:
    """Each different note once, after a blank line."""
    for note in dict.fromkeys(notes):
        yield from ["", *note.splitlines()]


def search_cell(
    maze: Maze, goal: Square | None, heuristic: str, seconds: float, notes: list[str]
) -> str:
    """A*'s moves and explored count. If it can't run, the reason is added to notes."""
    try:
        plan = find_plan(maze, goal, "astar", heuristic=heuristic, seconds=seconds)
    except ValueError as error:  # a method of the student's is blank or wrong
        notes.append(str(error))
        return SEE_BELOW
    if stopped := _stopped(plan):
        return stopped
    moves = "no plan" if plan.moves is None else len(plan.moves)
    return f"{moves} / {plan.explored:,}" if plan.explored else str(moves)


def _planner_cell(plan: Plan) -> str:
    if plan.moves is None:
        return _stopped(plan) or "no plan"
    note = "*" if plan.shortest else f" {_stopped(plan)}".rstrip()
    return f"{len(plan.moves)}{note}"


def _stopped(plan: Plan) -> str:
    """A few words on why a planner stopped early, or "" if it didn't."""
    if plan.reason is Stop.INTERRUPTED:
        raise KeyboardInterrupt  # Ctrl-C is meant for the whole table, not for one cell
    if plan.impossible or not plan.reason:
        return ""
    return plan.reason if plan.reason is Stop.OUT_OF_TIME else "too large"
