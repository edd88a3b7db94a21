"""blindrobot mark"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from grading.marking.marker import Marker
from maze import why_no_window


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="what grade was given as --out")
    parser.add_argument(
        "--question",
        type=int,
        choices=range(1, 7),
        metavar="N",
        help="start on this question, from 1 to 6",
    )
    parser.add_argument("--marker", default="", metavar="NAME", help="you, if not your login")


def run(arguments: Namespace) -> int:
    marker = Marker(arguments.folder, arguments.marker)
    if reason := why_no_window():
        marker.leave()
        raise ValueError(f"no window: {reason} Or fill in marks.csv with a spreadsheet.")
    from grading.marking.window import MarkingWindow
    from maze_window import application, show_until_closed

    if arguments.question:
        marker.open(f"q{arguments.question}")
    application()
    show_until_closed(MarkingWindow(marker))
    return 0
