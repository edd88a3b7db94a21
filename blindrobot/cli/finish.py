"""blindrobot finish"""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from blindrobot.cli.common import add_points
from grading.finishing import finish
from grading.storage.tables import read_number


def _percent(text: str) -> float:
    percent = read_number(text.removesuffix("%"))
    if percent is None or not 0 <= percent <= 100:
        raise ArgumentTypeError(f"expected a number from 0 to 100, not {text!r}")
    return percent


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 everyone is finished, 1 someone is not, 2 bad input."
    parser.add_argument("folder", metavar="DIR", help="what grade was given as --out")
    parser.add_argument("--gradebook", metavar="FILE", help="Canvas's export or Moodle's worksheet")
    parser.add_argument("--column", default="", metavar="TEXT", help="the assignment, in that file")
    parser.add_argument(
        "--late-penalty",
        type=_percent,
        default=0,
        metavar="P",
        help="per cent of the possible points",
    )
    parser.add_argument(
        "--excuse",
        action="append",
        default=[],
        metavar="NAME",
        help="from the late penalty, for good",
    )
    add_points(parser)


def run(arguments: Namespace) -> int:
    finals = finish(
        arguments.folder,
        arguments.gradebook,
        arguments.column,
        arguments.late_penalty,
        arguments.excuse,
        dict(arguments.points),
    )
    return int(any(final.unmarked for final in finals))
