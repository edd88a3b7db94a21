"""blindrobot route"""

from __future__ import annotations

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from blindrobot.cli.common import (
    FOUND,
    GAVE_UP,
    NONE_EXISTS,
    STATUSES,
    add_json,
    check_outputs,
    needing,
    point,
    positive,
    say_written,
)
from maze import find_file


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = f"Points count from the top left, unlike squares in .maz files. {STATUSES}"
    add = parser.add_argument
    add("file", metavar="FILE", help="a PNG, JPEG, GIF or BMP picture, or a Moving AI .map")
    add("--from", dest="start", type=point, metavar="X,Y", help="0,0 is the top left")
    add("--to", dest="goal", type=point, metavar="X,Y", help="default: marks, or openings")
    add("--method", metavar="bfs|astar|greedy|walls", help="default: bfs; for a map, astar")
    add("--heuristic", metavar="NAME", help="null, manhattan, euclidean, octile, squared-euclidean")
    add("--weight", type=positive, default=1, metavar="W", help="multiplies the heuristic")
    add("--moves", type=int, choices=(4, 8), help="default: 4; for a map, 8")
    add("--cut-corners", action="store_true", help="let a diagonal step pass a wall's corner")
    add("--threshold", type=int, metavar="N", help="walls are darker than this (0 to 255)")
    add("--invert", action="store_true", help="the walls are light, and the floor is dark")
    add("--anywhere", action="store_true", help="let the route leave the maze's outline")
    add("--keep-cracks", action="store_true", help="let the route use very narrow gaps in walls")
    add(
        "--show-walls", metavar="FILE", help="draw what was taken for wall, floor, outside and ends"
    )
    add("--out", metavar="solved.png", help="draw the route")
    add("--gif", metavar="search.gif", help="animate the search")
    add_json(parser)


def run(arguments: Namespace) -> int:
    with needing("Pillow", "NumPy", "SciPy"):
        from blindrobot.routes.drawing import save_route
        from blindrobot.routes.finder import NoRoute, RouteGaveUp, find_route
        from blindrobot.routes.gif import search_gif
    file = find_file(arguments.file)
    check_outputs(file, arguments.out, arguments.gif, arguments.show_walls)
    names = ("method", "heuristic", "weight", "moves", "cut_corners", "threshold", "invert")
    options = {
        name: getattr(arguments, name) for name in (*names, "anywhere", "keep_cracks", "show_walls")
    }
    try:
        found = find_route(file, arguments.start, arguments.goal, **options)
    except (NoRoute, RouteGaveUp) as why:
        nothing = {"cost": None, "path": None, "explored": None, "reason": str(why)}
        heading = "No route" if isinstance(why, NoRoute) else "Gave up"
        print(json.dumps(nothing) if arguments.json else f"{heading}: {why}.")
        return NONE_EXISTS if isinstance(why, NoRoute) else GAVE_UP
    if arguments.out:
        save_route(found, arguments.out)
        say_written(arguments.out)
    if arguments.gif:
        Path(arguments.gif).write_bytes(search_gif(found))
        say_written(arguments.gif)
    fields = ("cost", "path", "explored", "method", "shortest", "threshold", "notes", "doubtful")
    print(json.dumps({name: getattr(found, name) for name in fields}) if arguments.json else found)
    return FOUND
