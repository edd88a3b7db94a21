"""blindrobot compare"""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace
from glob import glob

from blindrobot.cli.common import FOUND, add_goal, add_seconds
from blindrobot.cli.console import nobody_is_reading
from blindrobot.planners.comparison import comparison_table
from maze import Maze


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("mazes", nargs="+", metavar="MAZE")
    add_goal(parser)
    add_seconds(parser, 10, "for each cell")


def run(arguments: Namespace) -> int:
    mazes = [Maze(filename) for pattern in arguments.mazes for filename in _expanded(pattern)]
    for line in comparison_table(mazes, arguments.goal, arguments.seconds):
        print(line, flush=True)
        if nobody_is_reading():
            break
    return FOUND


def _expanded(pattern: str) -> list[str]:
    """Windows' shells leave *.maz for the program to expand."""
    return [pattern] if os.path.exists(pattern) else sorted(glob(pattern)) or [pattern]
