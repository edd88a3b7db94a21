"""blindrobot compare"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from blindrobot.cli.common import (
    FOUND,
    add_goal,
    add_seconds,
)
from blindrobot.planners.comparison import comparison_table
from maze import Maze


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("mazes", nargs="+", metavar="MAZE")
    add_goal(parser)
    add_seconds(parser, 10, "for each cell")


def run(arguments: Namespace) -> int:
    mazes = [Maze(filename) for filename in arguments.mazes]
    for line in comparison_table(mazes, arguments.goal, arguments.seconds):
        print(line, flush=True)
    return FOUND
