"""blindrobot compare"""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace
from glob import glob

from blindrobot.checks.tables import comparison_table, heuristic_table
from blindrobot.cli.common import FOUND, add_goal, add_seconds
from maze import Maze


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("mazes", nargs="+", metavar="MAZE")
    meaning = (
        "check a heuristic of your own, and compare it with the box and the pair: a method of "
        "SensorlessProblem, a function of (problem, state), or a function of (state)"
    )
    parser.add_argument("--heuristic", metavar="file.py:name", help=meaning)
    add_goal(parser)
    add_seconds(parser, 10, "for each cell")


def run(arguments: Namespace) -> int:
    mazes = load_mazes(arguments.mazes)
    if arguments.heuristic is None:
        lines = comparison_table(mazes, arguments.goal, arguments.seconds)
    else:
        lines = heuristic_table(arguments.heuristic, mazes, arguments.goal, arguments.seconds)
    for line in lines:
        print(line, flush=True)
    return FOUND


def load_mazes(patterns: list[str]) -> list[Maze]:
    return [Maze(filename) for pattern in patterns for filename in _expanded(pattern)]


def _expanded(pattern: str) -> list[str]:
    """Windows' shells leave *.maz for the program to expand."""
    return [pattern] if os.path.exists(pattern) else sorted(glob(pattern)) or [pattern]
