"""The blindrobot command. Each subcommand is a module below here, with add_arguments and run."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from blindrobot.cli.common import BAD_INPUT, GAVE_UP, Terminated
from self_check.layout import escape_what_cannot_be_printed, reader_has_left
from self_check.names import INI, LAUNCHER

VERSION = "1.4.0"

_HERE = Path(__file__).parent
_SUBCOMMANDS = {
    "watch": "Open a window to watch a plan, try it yourself, or edit a maze.",
    "plan": "Find moves after which the robot knows where it is.",
    "compare": "Tabulate each heuristic and planner on some mazes.",
    "route": "Find a route for a robot that can see, in a maze picture or a terrain map.",
    "check": "Find out whether a heuristic is admissible and consistent on a maze.",
    "challenge": "Try your own planner on mazes of rising size.",
    "quiz": "Questions on belief states and A*, to be worked by hand.",
    "starter": "Build the zip of provided code for students.",
    "grade": "Grade a class. This runs students' code, in a sandbox if this machine has one.",
    "mark": "Open a window to mark the written answers, one question at a time.",
    "finish": "Join automatic and given marks into final grades, feedback and a report.",
    "gradescope": "Build an autograder for Gradescope.",
}


class _Parser(argparse.ArgumentParser):
    """Reports a mistake in one line, without the usage text."""

    def error(self, message: str) -> NoReturn:
        self.exit(BAD_INPUT, f"{self.prog}: {message}\n")


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    """Only the chosen subcommand is imported, so none waits for another's libraries."""
    parser = _Parser(prog="blindrobot", description="Planning for a robot with no sensors.")
    parser.add_argument("--version", action="version", version=f"blindrobot {VERSION}")
    choices = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in _SUBCOMMANDS.items():
        # A starter has only the students' commands, and only the half of quiz that asks.
        places = [_HERE / "clone_only" / f"{name}.py", _HERE / f"{name}.py"]
        if not (path := next(filter(Path.is_file, places), None)):
            continue
        subparser = choices.add_parser(name, help=summary, description=summary)
        if name == argv[0]:
            if path.parent.name == "clone_only" and name != "route":
                _refuse_another_clone()
            module = import_module(
                ".".join(path.relative_to(_HERE.parents[1]).with_suffix("").parts)
            )
            module.add_arguments(subparser)
            subparser.set_defaults(run=module.run)
    return parser.parse_args(argv)


def _refuse_another_clone() -> None:
    """This command has an assignment of its own, which may not be the one in the folder."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (folder / INI).is_file() and (folder / LAUNCHER).is_file():
            if not folder.samefile(_HERE.parents[1]):
                raise ValueError(
                    f"this command belongs to {_HERE.parents[1]}, and would not use the assignment "
                    f"in {folder}. There, run: python {LAUNCHER}"
                )
            return


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    escape_what_cannot_be_printed()
    try:
        arguments = _parse((sys.argv[1:] if argv is None else argv) or ["--help"])
        status = arguments.run(arguments)
        print(end="", flush=True)  # now, so that a closed pipe is noticed here
        return status
    except (ValueError, OSError) as error:
        if reader_has_left(error):
            return 141
        print(f"blindrobot: {error}", file=sys.stderr)
        return BAD_INPUT
    except MemoryError:
        print("blindrobot: out of memory; try a smaller input", file=sys.stderr)
        return GAVE_UP
    except KeyboardInterrupt as stop:
        print("blindrobot: interrupted", file=sys.stderr)
        return 143 if isinstance(stop, Terminated) else 130
