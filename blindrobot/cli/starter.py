"""blindrobot starter"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from grading.starter import write_starter


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("zip", nargs="?", default="blindrobot.zip", metavar="FILE.zip")
    parser.add_argument(
        "--no-tools", action="store_true", help="leave out blindrobot.py's commands"
    )


def run(arguments: Namespace) -> int:
    write_starter(arguments.zip, tools=not arguments.no_tools)
    print(f"Wrote {arguments.zip}")
    return 0
