"""blindrobot mark"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from grading.marking.marker import Marker
from maze_player import why_no_window


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="what grade was given as --out")
    parser.add_argument("--question", type=int, metavar="N", help="start on this question")
    parser.add_argument("--marker", default="", metavar="NAME", help="you, if not your login")


def run(arguments: Namespace) -> int:
    marker = Marker(arguments.folder, arguments.marker)
    question = f"q{arguments.question}"
    if arguments.question is not None and question not in marker.queues:
        marker.leave()
        raise ValueError(f"there is no question {arguments.question} to mark in {arguments.folder}")
    if reason := why_no_window():
        marker.leave()
        raise ValueError(f"no window: {reason} Or fill in marks.csv with a spreadsheet.")
    from grading.marking.window import MarkingWindow
    from maze_player.window import application, show_until_closed

    if arguments.question:
        marker.open(question)
    application()
    show_until_closed(MarkingWindow(marker))
    return 0
