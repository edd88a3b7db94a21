"""blindrobot plan"""

from __future__ import annotations

import json
import shutil
import sys
import textwrap
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from blindrobot.cli.common import (
    FOUND,
    GAVE_UP,
    NONE_EXISTS,
    STATUSES,
    add_goal,
    add_json,
    add_seconds,
    check_outputs,
    needing,
)
from blindrobot.planners import HEURISTICS, PLANNERS, Plan, find_plan
from maze import Maze, find_file


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = STATUSES
    parser.add_argument("maze", metavar="MAZE", help="a maze file, or the name of a bundled one")
    add_goal(parser)
    parser.add_argument("--planner", choices=PLANNERS, help="default: auto")
    parser.add_argument("--heuristic", choices=HEURISTICS, help="for astar (default: box)")
    add_seconds(parser, 10, "for planning")
    parser.add_argument("--steps", action="store_true", help="print each belief state")
    parser.add_argument("--gif", metavar="plan.gif", help="write the animation of the plan")
    add_json(parser)


def run(arguments: Namespace) -> int:
    planner = arguments.planner or ("astar" if arguments.heuristic else "auto")
    if arguments.heuristic and planner != "astar":
        raise ValueError(f"--heuristic is for --planner astar, and {planner} does not take one")
    maze = Maze(arguments.maze)
    if arguments.gif:
        with needing("PyQt6 and Pillow", "window,pictures"):
            from blindrobot.watch.editor import check_size
            from blindrobot.watch.plan_gif import plan_gif
        check_size(maze)
        check_outputs(find_file(arguments.maze), arguments.gif)
    with live_bounds() as report:
        found = find_plan(
            maze, arguments.goal, planner,
            heuristic=arguments.heuristic or "box", seconds=arguments.seconds, report=report,
        )  # fmt: skip
    if arguments.json:
        steps = {"steps": [sorted(state) for state in found.states()]} if arguments.steps else {}
        print(json.dumps({**_plan_fields(found), **steps}))
    else:
        print_plan(maze, found, arguments.steps)
    if arguments.gif and found.moves is not None:
        Path(arguments.gif).write_bytes(plan_gif(maze, found, arguments.goal))
    return exit_status(found)


def _plan_fields(found: Plan) -> dict[str, object]:
    """What --json prints."""
    return {
        "moves": found.moves,
        "end": found.end,
        "shortest": found.shortest,
        "lower_bound": None if found.impossible else found.lower_bound,
        "explored": found.explored,
        "reason": found.reason,
    }


def print_plan(maze: Maze, found: Plan, steps: bool) -> None:
    if steps and found.moves is not None:
        maze.print_path(found.path, found.moves)
    if found.moves:
        print(textwrap.fill(" ".join(found.moves), 80))
    print(found)


def exit_status(found: Plan) -> int:
    return FOUND if found.moves is not None else NONE_EXISTS if found.impossible else GAVE_UP


@contextmanager
def live_bounds() -> Iterator[Callable[[Plan], None]]:
    """On a terminal, keep one line on stderr up to date during long work, then wipe it."""
    began, shown = time.monotonic(), 0

    def report(so_far: Plan) -> None:
        nonlocal shown
        seconds = time.monotonic() - began
        if seconds > 0.3 and sys.stderr and sys.stderr.isatty():
            best = "none yet" if so_far.moves is None else f"{len(so_far.moves):,} moves"
            line = f"{seconds:.1f} s: best plan {best}, lower bound {so_far.lower_bound:,}"
            line = f"{line} (Ctrl-C to stop)"[: shutil.get_terminal_size().columns - 1]
            shown = max(shown, len(line))
            print(f"\r{line:{shown}}", end="", file=sys.stderr, flush=True)

    try:
        yield report
    finally:
        if shown:
            print("\r" + " " * (shown + 2) + "\r", end="", file=sys.stderr, flush=True)
