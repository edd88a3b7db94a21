"""blindrobot watch"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from blindrobot.checks.loader import heuristic_file
from blindrobot.cli.common import HEURISTIC, add_goal, positive
from blindrobot.cli.plan import exit_status, live_bounds, print_plan, replay_of
from blindrobot.planners import Plan, find_plan
from blindrobot.planners.planning import check_goal
from blindrobot.watch.search.replay import Replay
from maze import Maze
from maze_player import why_no_window
from self_check.definition.manifest import assignment

_STEPS_AS_TEXT = 40


def _default_maze() -> str:
    """The last of those that the starter's own tests use."""
    names = [name for name in assignment().pictures if name not in assignment().required]
    return names[-1] if names else "small.maz"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("maze", nargs="?", default=_default_maze(), metavar="MAZE")
    add_goal(parser)
    parser.add_argument("--search", action="store_true", help="open on the replay of A*")
    parser.add_argument("--heuristic", metavar="NAME", help=f"for that: {HEURISTIC} (default: box)")
    parser.add_argument("--race", metavar="NAME", help="a second heuristic, shown beside it")
    parser.add_argument("--present", action="store_true", help="start paused, on the full screen")
    parser.add_argument(
        "--seconds",
        type=positive,
        metavar="N",
        help="the time limit (default: 10 to plan, 60 to search)",
    )


def run(arguments: Namespace) -> int:
    maze = Maze(arguments.maze)
    goal = None if arguments.goal is None else check_goal(maze, arguments.goal)
    heuristic = arguments.heuristic or ("box" if arguments.search or arguments.race else None)
    for name in filter(None, (heuristic, arguments.race)):
        heuristic_file(name)  # a mistake in the name is better found before a window opens
    if reason := why_no_window():
        print(f"No window, so here is the {'search' if heuristic else 'plan'} as text: {reason}")
        if heuristic:
            found = _print_search(replay_of(maze, goal, heuristic, arguments.seconds))
        else:
            with live_bounds() as report:
                found = find_plan(maze, goal, seconds=arguments.seconds or 10, report=report)
        print_plan(maze, found, steps=not heuristic)
        return exit_status(found)
    from blindrobot.watch.window import watch

    watch(
        maze,
        goal,
        heuristic=heuristic,
        rival=arguments.race,
        seconds=arguments.seconds,
        present=arguments.present,
    )
    return 0


def _print_search(replay: Replay) -> Plan:
    """The first steps, and the last."""
    for step in sorted({*range(min(_STEPS_AS_TEXT, replay.last)), replay.last}):
        node = replay.run.explored[step]
        sums = f"g {replay.run.g[node]} + h {replay.run.h[node]:g} = f {replay.f(node):g}"
        picture = replay.run.maze.picture(replay.squares(node))
        print(f"Explored {step + 1:,}: {sums}\n{picture}\n{replay.sentence(step)}\n")
    return replay.plan()
