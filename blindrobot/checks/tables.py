"""The tables of blindrobot compare: every planner, or a student's heuristic beside ours."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from blindrobot.checks.challenge import within
from blindrobot.checks.loader import is_left_to_the_student, load_heuristic
from blindrobot.checks.verdict import Verdict, as_number, check_heuristic
from blindrobot.planners import HEURISTICS, Plan, Stop, find_plan
from blindrobot.planners.astar import CheckedProblem, checked_search, search_within_limits
from blindrobot.planners.planning import Planning, TooLarge
from maze import Maze, Square
from self_check.layout import table_row

_EXPLANATION = """\
Yours, box and pair: the moves in A*'s plan / the belief states that it explored.
Exploring fewer is better, but only an admissible heuristic promises a shortest plan.
"yes" means on every reachable belief state of that maze, with that goal.
"unproved" means that only some were checked, and none of those was wrong.
"""
_PLANNERS = ("pairs", "beam", "exact")
_SEE_BELOW = "see below"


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
    yield "The pair heuristic is the moves that the hardest two squares need to meet."
    yield "Planners: pairs merges two robots at a time, beam tries only the most promising belief"
    yield "states at each length, and exact rules out every shorter plan."
    yield line("maze", [*(f"A* {heuristic}" for heuristic in HEURISTICS), *_PLANNERS])
    notes: list[str] = []
    for name, maze in zip(names, mazes):
        searches = [_search_cell(maze, goal, each, seconds, notes) for each in HEURISTICS]
        plans = (find_plan(maze, goal, planner, seconds=seconds) for planner in _PLANNERS)
        yield line(name, [*searches, *map(_planner_cell, plans)])
    yield from _footnotes(notes)


def _footnotes(notes: Sequence[str]) -> Iterator[str]:
    """Each different note once, after a blank line."""
    for note in dict.fromkeys(notes):
        yield from ["", *note.splitlines()]


def _search_cell(
    maze: Maze, goal: Square | None, heuristic: str, seconds: float, notes: list[str]
) -> str:
    """A*'s moves and explored count. If it can't run, the reason is added to notes."""
    try:
        plan = find_plan(maze, goal, "astar", heuristic=heuristic, seconds=seconds)
    except ValueError as error:  # a method of the student's is blank or wrong
        notes.append(str(error))
        return _SEE_BELOW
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


def heuristic_table(
    text: str, mazes: Sequence[Maze], goal: Square | None, seconds: float
) -> Iterator[str]:
    """The lines of a table with two rows for each maze: without a goal, and with one."""
    within(seconds, _load, text, mazes[0])  # a wrong name or goal is refused now, not minutes later
    goals = [Planning(maze, goal).goal or _south_east(maze) for maze in mazes]
    indent = max(len("maze"), *(len(Path(maze.name).name) for maze in mazes))
    layouts = [f"<{indent}", ">10", ">12", ">12", ">15", ">15", ">15"]
    yield _EXPLANATION
    yield table_row(["maze", "goal", "admissible", "consistent", "yours", "box", "pair"], layouts)
    notes: list[str] = []
    for maze, square in zip(mazes, goals):
        for end in (None, square):
            checks = _check_cells(text, maze, end, seconds, notes)
            yours = _your_cell(text, maze, end, seconds, notes)
            ours = [_search_cell(maze, end, name, seconds, notes) for name in ("box", "pair")]
            yield table_row([Path(maze.name).name, end or "none", *checks, yours, *ours], layouts)
    yield from _footnotes(notes)


def _south_east(maze: Maze) -> Square:
    """A goal near a corner, where robots gather, so that A* has a chance of finishing."""
    return max(maze.floor_squares(), key=lambda square: (square[0] - square[1], square))


def _check_cells(
    text: str, maze: Maze, goal: Square | None, seconds: float, notes: list[str]
) -> list[str]:
    try:
        verdict = within(seconds, _check, text, maze, goal, seconds)
    except ValueError as error:
        notes.append(str(error))
        return [_SEE_BELOW, _SEE_BELOW]
    if verdict is None or verdict.too_little:
        return ["can't tell", "can't tell"]
    examples = (verdict.overestimate, verdict.inconsistency)
    if any(examples) and not is_left_to_the_student(text):
        option = "" if goal is None else f" --goal {goal[0]},{goal[1]}"
        command = f'check "{maze.name}" --heuristic "{text}"{option}'
        notes.append(f"To see where it goes wrong, use the subcommand: {command}")
    passed = "yes" if verdict.exhaustive else "unproved"
    return ["no" if example else passed for example in examples]


def _your_cell(text: str, maze: Maze, goal: Square | None, seconds: float, notes: list[str]) -> str:
    try:
        return within(seconds, _search, text, maze, goal) or Stop.OUT_OF_TIME.value
    except ValueError as error:
        notes.append(str(error))
        return _SEE_BELOW


# Each of these runs in a child of its own, so a table kept in a global never meets a second maze.


def _load(text: str, maze: Maze, report: object) -> None:
    load_heuristic(text, maze, None)


def _check(text: str, maze: Maze, goal: Square | None, seconds: float, report: object) -> Verdict:
    deadline = time.monotonic() + 0.9 * seconds
    heuristic = load_heuristic(text, maze, goal)
    return check_heuristic(maze, heuristic, goal, max(deadline - time.monotonic(), 0))


def _search(text: str, maze: Maze, goal: Square | None, report: object) -> str:
    problem = CheckedProblem(maze, goal)
    heuristic = partial(as_number, load_heuristic(text, maze, goal))
    try:
        solution = search_within_limits(checked_search(), problem, heuristic, lambda: None)
    except TooLarge:
        return "too large"
    moves = len(solution.path) - 1 if solution.path else "no plan"
    return f"{moves} / {solution.nodes_visited:,}"
