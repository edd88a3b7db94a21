"""blindrobot plan"""

from __future__ import annotations

import json
import sys
import textwrap
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from blindrobot.cli.common import (
    FOUND,
    GAVE_UP,
    NONE_EXISTS,
    STATUSES,
    add_goal,
    add_json,
    check_outputs,
    needing,
    positive,
    say_written,
)
from blindrobot.planners import HEURISTICS, PLANNERS, Plan, find_plan
from maze import Maze, Square, find_file
from maze_player import page
from maze_player.shown import in_moves
from self_check.layout import ProgressLine

if TYPE_CHECKING:
    from blindrobot.watch.search.replay import Replay


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = STATUSES
    parser.add_argument("maze", metavar="MAZE", help="a maze file, or the name of a bundled one")
    add_goal(parser)
    parser.add_argument("--planner", choices=PLANNERS, help="default: auto")
    parser.add_argument(
        "--heuristic",
        metavar="NAME",
        help=f"for astar: {', '.join(HEURISTICS)} (default: box). "
        "--search-gif takes file.py:name too",
    )
    parser.add_argument(
        "--seconds",
        type=positive,
        metavar="N",
        help="the time limit (default: 10; with --search-gif, 60)",
    )
    parser.add_argument("--steps", action="store_true", help="print each belief state")
    parser.add_argument("--gif", metavar="plan.gif", help="write the animation of the plan")
    parser.add_argument("--html", metavar="plan.html", help="write a page that plays the plan")
    parser.add_argument("--search-gif", metavar="FILE", help="write an animation of A* searching")
    add_json(parser)


def run(arguments: Namespace) -> int:
    searching = arguments.heuristic or arguments.search_gif
    planner = arguments.planner or ("astar" if searching else "auto")
    heuristic = arguments.heuristic or "box"
    if searching and planner != "astar":
        raise ValueError(f"--heuristic and --search-gif are for --planner astar, not {planner}")
    began, maze = time.monotonic(), Maze(arguments.maze)
    check_outputs(find_file(arguments.maze), arguments.gif, arguments.search_gif, arguments.html)
    if arguments.html:
        page.check_page_name(arguments.html)
        if not page.fits(maze):
            raise ValueError(f"--html is limited to {page.MAX_SQUARES:,} squares")
    if arguments.gif or arguments.search_gif:
        with needing("PyQt6", "Pillow"):
            from blindrobot.watch.editor import check_size
            from blindrobot.watch.plan_gif import film_search, plan_gif
        check_size(maze)
    if arguments.search_gif:
        replay = replay_of(maze, arguments.goal, heuristic, arguments.seconds)
        Path(arguments.search_gif).write_bytes(film_search(replay))
        say_written(arguments.search_gif)
        found = replay.plan()
    else:
        with live_bounds() as report:
            seconds = (arguments.seconds or 10) - (time.monotonic() - began)  # reading counts
            found = find_plan(
                maze, arguments.goal, planner, heuristic=heuristic, seconds=seconds, report=report
            )
    if arguments.json:
        _print_json(found, arguments.steps)
    else:
        print_plan(maze, found, arguments.steps)
    if arguments.gif and found.moves is not None:
        Path(arguments.gif).write_bytes(plan_gif(maze, found, arguments.goal))
        say_written(arguments.gif)
    if arguments.html:
        # Over a plan that plays to its end, "Stopped" would seem to be said of the plan.
        summary = found if found.moves is None else replace(found, reason="")
        title = f"{Path(maze.name).name}: {summary}"
        maze.save_html(found, arguments.html, title=title, goal=arguments.goal)
        say_written(arguments.html)
    return exit_status(found)


def replay_of(maze: Maze, goal: Square | None, heuristic: str, seconds: float | None) -> Replay:
    """Record a search in a child, so that the time limit holds even if the heuristic hangs."""
    from blindrobot.background import Background
    from blindrobot.watch.search.recording import SECONDS, record
    from blindrobot.watch.search.replay import Replay

    seconds = seconds or SECONDS
    run = Background(record, maze, goal, heuristic, seconds).wait(1.1 * seconds + 5)
    if run is None or not run.explored:
        why = run.stopped if run else "the heuristic never returned"
        raise ValueError(f"A* took no step: {why}")
    if run.aside:
        print(run.aside, file=sys.stderr)
    return Replay(run)


def _print_json(found: Plan, steps: bool) -> None:
    """One belief state at a time, since a long plan's would not fit in memory together."""
    fields = json.dumps(_plan_fields(found))
    if not steps:
        print(fields)
        return
    print(f'{fields[:-1]}, "steps": [', end="")
    for number, state in enumerate(found.states()):
        separator = ", " if number else ""
        print(separator + json.dumps(sorted(state)), end="")
    print("]}")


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
        for number, state in enumerate(found.states()):
            heading = "Start"
            if number:
                heading = f"Move {number} of {len(found.moves)}: {found.moves[number - 1]}"
            squares = "square" if len(state) == 1 else "squares"
            print(f"{heading} ({len(state)} {squares})\n{maze.picture(state)}\n")
    if found.moves:
        print(textwrap.fill(" ".join(found.moves), 80))
    print(found)


def exit_status(found: Plan) -> int:
    if found.moves is not None:
        return FOUND
    return NONE_EXISTS if found.impossible else GAVE_UP


@contextmanager
def live_bounds() -> Iterator[Callable[[Plan], None]]:
    """On a terminal, keep one line on stderr up to date during long work, then wipe it."""
    began, line = time.monotonic(), ProgressLine(sys.stderr)

    def report(so_far: Plan) -> None:
        if (seconds := time.monotonic() - began) > 0.3:
            best = "none yet" if so_far.moves is None else in_moves(len(so_far.moves))
            bounds = f"best plan {best}, lower bound {so_far.lower_bound:,}"
            line.show(f"{seconds:.1f} s: {bounds} (Ctrl-C to stop)")

    try:
        yield report
    finally:
        line.wipe()
