"""blindrobot check"""

from __future__ import annotations

import json
import time
from argparse import ArgumentParser, Namespace
from dataclasses import asdict, replace

from blindrobot.background import Background
from blindrobot.checks.loader import is_left_to_the_student, load_heuristic
from blindrobot.checks.verdict import Verdict, check_heuristic
from blindrobot.cli.common import GAVE_UP, HEURISTIC, add_goal, add_json, add_seconds
from maze import Maze, Square
from self_check.names import SCRIPT


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 no violation, 1 a violation, 2 bad input, 3 too little checked."
    parser.add_argument("maze", metavar="MAZE")
    parser.add_argument("--heuristic", required=True, metavar="NAME", help=HEURISTIC)
    add_goal(parser)
    add_seconds(parser, 30, "for a maze too large to exhaust")
    add_json(parser)


def run(arguments: Namespace) -> int:
    if is_left_to_the_student(arguments.heuristic):
        raise ValueError(
            "the size heuristic's faults are for you to find. Try a belief state of your choice, "
            f'in {SCRIPT}: experiment("{arguments.maze}", BOTH, start={{(0, 0), (0, 1)}})'
        )
    maze, seconds = Maze(arguments.maze), arguments.seconds
    # In a child, since only a process can be stopped whatever the heuristic is doing.
    child = Background(_check, arguments.heuristic, maze, arguments.goal, seconds)
    verdict = child.wait(seconds + 1) or Verdict(0, False, f"{seconds:g} s", None, None, None, None)
    if arguments.json:
        found: dict[str, bool | None]
        found = {"admissible": verdict.admissible, "consistent": verdict.consistent}
        if verdict.too_little:
            found = dict.fromkeys(found)
        print(json.dumps({**found, **asdict(verdict)}, default=sorted))
    elif verdict.too_little:
        why = f"only {verdict.states} belief states were checked"
        if not child.finished:
            why = "the heuristic did not return"
        print(f"Can't tell: {why} in {seconds:g} s. Try more --seconds, or a smaller maze.")
    else:
        _print_verdict(maze, verdict)
    if verdict.too_little:
        return GAVE_UP
    return 0 if verdict.admissible and verdict.consistent else 1


def _check(name: str, maze: Maze, goal: Square | None, seconds: float, report: object) -> Verdict:
    """Loading counts against the limit, and a tenth of it is kept for adding up the result."""
    deadline = time.monotonic() + 0.9 * seconds
    heuristic = load_heuristic(name, maze, goal)
    verdict = check_heuristic(maze, heuristic, goal, max(deadline - time.monotonic(), 0))
    return replace(verdict, limit=f"{verdict.limit.partition(' or ')[0]} or {seconds:g} s")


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
