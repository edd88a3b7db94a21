"""Challenge 2: run a student's planner on a maze, and replay its plan without trusting it."""

from __future__ import annotations

import csv
import re
import sys
import time
import zlib
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from blindrobot.background import Background, Result
from blindrobot.planners import Stop, find_plan
from blindrobot.planners.belief_bits import NAMES, BitMaze
from maze import BUNDLED_MAZES, MOVES, Maze
from self_check.failures import among_its_neighbours, brief, describe, load_module

LADDER = BUNDLED_MAZES / "challenge"
_MOST_MOVES = 1_000_000


@dataclass(frozen=True)
class Attempt:
    """What a planner returned, or else why it returned nothing of use."""

    moves: list[str] | None
    seconds: float
    error: str = ""


def within(seconds: float, function: Callable[..., Result], *arguments: Any) -> Result | None:
    """Call a function in a child, which can be stopped whatever it does. None if time ran out."""
    deadline = time.monotonic() + seconds
    child = Background(function, *arguments)
    result = child.wait(seconds + 1)  # the extra second is for Python to start
    if not child.finished and time.monotonic() < deadline:
        raise ValueError("Python ended while it ran your code, perhaps for lack of memory")
    return result


def run_planner(text: str, maze: Maze, report: object) -> Attempt:
    """In a child: load file.py:name, and time one call of it."""
    filename, _, name = text.rpartition(":")
    path = Path(filename).resolve()
    if not path.is_file():
        raise ValueError(f"{filename}: no such file" if filename else "expected file.py:name")
    with among_its_neighbours(path), redirect_stdout(sys.stderr):
        try:
            planner = getattr(load_module(path, "_planner_under_check"), name, None)
        except (Exception, SystemExit) as error:
            raise ValueError(f"{filename} failed: {describe(error, path.parent)}") from None
        if not callable(planner):
            raise ValueError(f"{filename} has no function named {name!r}")
        began = time.perf_counter()
        try:
            return Attempt(_move_names(planner(maze)), time.perf_counter() - began)
        except (Exception, SystemExit) as error:
            return Attempt(None, time.perf_counter() - began, describe(error, path.parent))


def _move_names(plan: Any) -> list[str] | None:
    if plan is None:
        return None
    if isinstance(plan, str):  # such as "NNE" or "north, north, east"
        plan = re.findall(r"north|east|south|west|[^\s,]", plan.lower())
    if not hasattr(plan, "__iter__"):
        raise TypeError(f"expected a list of moves, but the planner returned {brief(plan)}")
    moves = [_move_name(move) for move in islice(plan, _MOST_MOVES + 1)]
    if len(moves) > _MOST_MOVES:
        raise ValueError(f"the plan has more than {_MOST_MOVES:,} moves")
    return moves


def _move_name(move: object) -> str:
    spelling = move.lower() if isinstance(move, str) else move
    for name, step in MOVES.items():
        if spelling in (name, name[0], step, list(step)):
            return name
    raise ValueError(f"{brief(move)} is not a move; use 'north', 'N' or (0, 1), and so on")


def why_it_fails(maze: Maze, attempt: Attempt) -> str:
    """What is wrong with an attempt, or "" if nothing is."""
    if attempt.error:
        return attempt.error
    if attempt.moves is None:
        exists = best_known(maze) != "no plan"
        return "it returned None, but there is a plan" if exists else ""
    bits = BitMaze(maze, crop=True)
    left = bits.unpack(bits.after(bits.floor, [NAMES.index(move) for move in attempt.moves]))
    if len(left) == 1:
        return ""
    first, second, *_ = sorted(left)
    return f"the robot could still be on {len(left):,} squares, such as {first} and {second}"


def ladder() -> list[dict[str, str]]:
    """The provided mazes, smallest first, with their lengths."""
    with open(LADDER / "lengths.tsv", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def best_known(maze: Maze) -> str:
    """The length to beat, and whether it is proved shortest."""
    # By checksum and not by name, so that an edited maze never gets the original's length.
    checksum = f"{zlib.crc32(str(maze).encode()):08x}"
    for row in ladder():
        if row["crc32"] == checksum:
            return f"{row['moves']} {row['status']}"
    plan = find_plan(maze, seconds=2)
    if plan.reason is Stop.INTERRUPTED:
        raise KeyboardInterrupt
    if plan.moves is None:
        return "no plan" if plan.impossible else "unknown"
    return f"{len(plan.moves)} {'shortest' if plan.shortest else 'found in 2 s'}"
