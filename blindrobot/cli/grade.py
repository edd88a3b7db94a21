"""blindrobot grade"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from functools import partial

from blindrobot.cli.common import (
    add_seconds,
)
from grading.classroom import grade_class
from grading.grader import SECONDS


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("path", metavar="PATH", help="Canvas's zip, or a folder per student")
    parser.add_argument("--out", required=True, metavar="DIR", help="for grades and feedback")
    add_seconds(parser, SECONDS, "for each student")


def run(arguments: Namespace) -> int:
    grade_class(arguments.path, arguments.out, arguments.seconds, partial(print, flush=True))
    return 0
