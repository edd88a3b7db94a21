"""blindrobot starter"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from grading.handing_out.editions import todays
from grading.handing_out.proof import prove, warnings
from grading.starter import hand_out, starter_files


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("zip", nargs="?", default="blindrobot.zip", metavar="FILE.zip")
    parser.add_argument(
        "--no-tools", action="store_true", help="leave out blindrobot.py's commands"
    )


def run(arguments: Namespace) -> int:
    files = starter_files(tools=not arguments.no_tools)
    for warning in warnings(files, todays()):
        print(f"Warning: {warning}", flush=True)
    prove(files, todays())
    hand_out(Path(arguments.zip), files)
    print(f"Wrote {arguments.zip}")
    return 0
