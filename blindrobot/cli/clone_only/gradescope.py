"""blindrobot gradescope"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from blindrobot.cli.common import add_points
from grading.gradescope import write_autograder


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("zip", nargs="?", default="autograder.zip", metavar="FILE.zip")
    meaning = "score work from this earlier edition of the starter too"
    parser.add_argument("--accept-edition", action="append", default=[], metavar="ID", help=meaning)
    add_points(parser)


def run(arguments: Namespace) -> int:
    write_autograder(arguments.zip, dict(arguments.points), arguments.accept_edition)
    print(f"Wrote {arguments.zip}")
    return 0
