"""blindrobot check"""

from __future__ import annotations

import json
from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from blindrobot.checks.loader import load_heuristic
from blindrobot.checks.verdict import Verdict, check_heuristic
from blindrobot.cli.common import (
    add_goal,
    add_json,
    add_seconds,
)
from maze import Maze


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 no violation, 1 a violation, 2 bad input."
    parser.add_argument("maze", metavar="MAZE")
    parser.add_argument(
        "--heuristic",
        required=True,
        metavar="NAME",
        help="size, box, pair, or file.py:name for a function or a SensorlessProblem method",
    )
    add_goal(parser)
    add_seconds(parser, 30, "for a maze too large to exhaust")
    add_json(parser)


def run(arguments: Namespace) -> int:
    maze = Maze(arguments.maze)
    heuristic = load_heuristic(arguments.heuristic, maze, arguments.goal)
    verdict = check_heuristic(maze, heuristic, arguments.goal, arguments.seconds)
    if arguments.json:
        found = {"admissible": verdict.admissible, "consistent": verdict.consistent}
        print(json.dumps({**found, **asdict(verdict)}, default=sorted))
    else:
        _print_verdict(maze, verdict)
    return 0 if verdict.admissible and verdict.consistent else 1


def _print_verdict(maze: Maze, verdict: Verdict) -> None:
    if verdict.exhaustive:
        print(f"Checked all {verdict.states:,} reachable belief states.")
    else:
        print(f"Too large to exhaust: checked {verdict.states:,}; the limit is {verdict.limit}.")
    passed = "yes" if verdict.exhaustive else "no violation found, but this is no proof"
    for name, example in (
        ("Admissible", verdict.overestimate),
        ("Consistent", verdict.inconsistency),
    ):
        print(f"{name}: {f'no. {example.why}' if example else passed}")
        if example:
            maze.print_path(example.path, example.moves)
    if verdict.admissible and verdict.tightness is not None:
        cost = "the true cost" if verdict.exhaustive else "the cheapest plan found"
        print(
            f"Tightness: on average {verdict.tightness:.0%} of {cost}, "
            f"and equal to it on {verdict.exact_share:.0%} of the belief states."
        )
