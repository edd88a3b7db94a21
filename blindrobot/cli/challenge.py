"""blindrobot challenge"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from blindrobot.checks.challenge import (
    LADDER,
    best_known,
    ladder,
    run_planner,
    why_it_fails,
    within,
)
from blindrobot.cli.common import FOUND, GAVE_UP, add_seconds
from blindrobot.cli.compare import load_mazes
from maze import Maze
from self_check.layout import table_row


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 every plan works, 1 one fails, 2 bad input, 3 out of time."
    meaning = 'a function that takes a Maze, and returns moves such as ["north", "east"], or None'
    parser.add_argument("planner", metavar="file.py:name", help=meaning)
    meaning = "default: the mazes in mazes/challenge, smallest first"
    parser.add_argument("mazes", nargs="*", default=[], metavar="MAZE", help=meaning)
    add_seconds(parser, 30, "for each maze")


def run(arguments: Namespace) -> int:
    mazes = load_mazes(arguments.mazes) or [Maze(LADDER / row["file"]) for row in ladder()]
    indent = max(len("maze"), *(len(Path(maze.name).name) for maze in mazes))

    def show(name: str, squares: object, moves: object, time: str, best: str, result: str) -> None:
        layouts = [f"<{indent}", ">9", ">9", ">9", "<20", ""]
        print(table_row([name, squares, moves, time, f"  {best}", result], layouts), flush=True)

    failed = late = False
    for maze in mazes:
        attempt = within(arguments.seconds, run_planner, arguments.planner, maze)
        if maze is mazes[0]:  # only now, so that a file which won't load gets just its message
            show("maze", "squares", "moves", "seconds", "to beat", "your plan")
        name, squares = Path(maze.name).name, len(maze.floor_squares())
        if attempt is None:
            late = True
            show(name, squares, "-", f">{arguments.seconds:g}", best_known(maze), "out of time")
            if arguments.mazes:  # these may be in any order, so the next may be easier
                continue
            print("Stopped here. To give your planner longer, use --seconds.")
            break
        moves = "-" if attempt.moves is None else len(attempt.moves)
        result = "rightly None" if attempt.moves is None else "works"
        if why := why_it_fails(maze, attempt):
            failed, result = True, f"fails: {why}"
        show(name, squares, moves, f"{attempt.seconds:.2f}", best_known(maze), result)
    if failed:
        return 1
    return GAVE_UP if late else FOUND
