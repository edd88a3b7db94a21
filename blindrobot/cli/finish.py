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
        metavar="P",
        help="per cent of the possible points, from now on",
    )
    parser.add_argument(
        "--excuse",
        action="append",
        default=[],
        metavar="NAME",
        help="from the late penalty, for good",
    )
    parser.add_argument(
        "--overrule",
        action="append",
        default=[],
        metavar="NAME",
        help="send our grade, though it was changed in the gradebook",
    )
    parser.add_argument(
        "--changed-only", action="store_true", help="upload only what differs from the gradebook"
    )
    parser.add_argument("--zero-missing", action="store_true", help="give 0 for sending nothing")
    add_points(parser)


def run(arguments: Namespace) -> int:
    finals = finish(
        arguments.folder,
        arguments.gradebook,
        arguments.column,
        arguments.late_penalty,
        arguments.excuse,
        dict(arguments.points),
        overruled=arguments.overrule,
        changed_only=arguments.changed_only,
        zero_missing=arguments.zero_missing,
    )
    return int(any(final.unmarked for final in finals))
