"""blindrobot watch"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from blindrobot.cli.common import (
    add_goal,
)
from blindrobot.cli.plan import exit_status, live_bounds, print_plan
from blindrobot.planners import find_plan
from maze import Maze, why_no_window
from sensorless_problem import check_goal


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("maze", nargs="?", default="maze1.maz", metavar="MAZE")
    add_goal(parser)


def run(arguments: Namespace) -> int:
    maze = Maze(arguments.maze)
    goal = None if arguments.goal is None else check_goal(maze, arguments.goal)
    if reason := why_no_window():
        print(f"No window, so here is the plan as text: {reason}")
        with live_bounds() as report:
            found = find_plan(maze, goal, report=report)
        print_plan(maze, found, steps=True)
        return exit_status(found)
    from blindrobot.watch.window import watch

    watch(maze, goal)
    return 0
