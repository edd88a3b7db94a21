"""blindrobot starter"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from grading.starter import write_starter


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("zip", nargs="?", default="blindrobot.zip", metavar="FILE.zip")


def run(arguments: Namespace) -> int:
    write_starter(arguments.zip)
    print(f"Wrote {arguments.zip}")
    return 0
