"""blindrobot starter"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from grading.proof import prove, warnings
from grading.starter import hand_out, starter_files
from self_check.definition.manifest import assignment


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("zip", nargs="?", default="blindrobot.zip", metavar="FILE.zip")
    parser.add_argument(
        "--no-tools", action="store_true", help="leave out blindrobot.py's commands"
    )


def run(arguments: Namespace) -> int:
    files = starter_files(tools=not arguments.no_tools)
    for warning in warnings(files, assignment()):
        print(f"Warning: {warning}", flush=True)
    prove(files, assignment())
    hand_out(Path(arguments.zip), files)
    print(f"Wrote {arguments.zip}, edition {assignment().edition}")
    print("Its definition is in grading/handed_out/. Commit that, so that any clone can grade it.")
    return 0
