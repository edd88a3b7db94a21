"""What the subcommands share: exit statuses, kinds of argument, and checks before long work."""

from __future__ import annotations

import re
import signal
import sys
import threading
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from maze_player import pyqt_advice

FOUND, NONE_EXISTS, BAD_INPUT, GAVE_UP = 0, 1, 2, 3
STATUSES = "Exit status: 0 found, 1 none exists, 2 bad input, 3 gave up without one."
HEURISTIC = "null, size, box, pair, or file.py:name for a function or a SensorlessProblem method"

# Such as 5,0 or (5, 0) or [5 0].
_POINT = re.compile(r"[(\[\s]* (?P<x>-?\d+) \s*[,\s]\s* (?P<y>-?\d+) [)\]\s]*", re.VERBOSE)
# Such as 10 or 2.5 or .5 or 1e-3.
_NUMBER = re.compile(r"(?P<digits>\d+\.?\d* | \.\d+) (?P<exponent>e-?\d+)?", re.VERBOSE)
# Such as answers=30 or astar = 12,5.
_WORTH = re.compile(r"\s* (?P<line>\w+) \s*=\s* (?P<points>\d{1,5} ([.,]\d*)?) \s*", re.VERBOSE)


def point(text: str) -> tuple[int, int]:
    """X,Y, also with the brackets and spaces that Python prints it with."""
    if match := _POINT.fullmatch(text):
        return int(match["x"]), int(match["y"])
    raise ArgumentTypeError(f"expected X,Y such as 5,0, not {text!r}")


def positive(text: str) -> float:
    """A number above 0. Any past a billion is as good as endless, and could overflow a clock."""
    if _NUMBER.fullmatch(text) and float(text) > 0:
        return min(float(text), 1e9)
    raise ArgumentTypeError(f"expected a number above 0, such as 2.5, not {text!r}")


def add_goal(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--goal", type=point, metavar="X,Y", help="the square to end on; 0,0 is the bottom left"
    )


def add_seconds(parser: ArgumentParser, default: float, what: str) -> None:
    meaning = f"the time limit {what} (default: {default})"
    parser.add_argument("--seconds", type=positive, default=default, metavar="N", help=meaning)


def add_points(parser: ArgumentParser) -> None:
    def line_and_points(text: str) -> tuple[str, float]:
        if match := _WORTH.fullmatch(text):
            return match["line"].lower(), float(match["points"].replace(",", "."))
        raise ArgumentTypeError(f"expected LINE=N, such as answers=30, not {text!r}")

    meaning = "what a rubric line or a question is worth from now on; give it once for each"
    parser.add_argument(
        "--points",
        type=line_and_points,
        action="append",
        default=[],
        metavar="LINE=N",
        help=meaning,
    )


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as one JSON object")


@contextmanager
def needing(*libraries: str) -> Iterator[None]:
    """Import optional modules, or say what to install."""
    try:
        yield
    except ImportError as error:
        if "PyQt6" in libraries and not isinstance(error, ModuleNotFoundError):
            raise ValueError(pyqt_advice(error)) from None  # it is installed, so pip won't help
        raise ValueError(f"{error}; run: python -m pip install {' '.join(libraries)}") from None


def check_outputs(source: Path, *outputs: str | None) -> None:
    """Refuse now, before any long work, an output that can't or mustn't be written."""
    paths = [Path(output).resolve() for output in outputs if output]
    for path in paths:
        if path.exists() and path.samefile(source):
            raise ValueError(f"{path.name} is the input file, which is never overwritten")
        if paths.count(path) > 1:
            raise ValueError(f"{path.name} is named for two outputs")
        if not path.parent.is_dir():
            raise ValueError(f"there is no folder {path.parent} to write {path.name} in")


class Terminated(KeyboardInterrupt):
    """Ends the command as Ctrl-C does, so that it tidies up and leaves no child running."""


@contextmanager
def tidy_on_kill() -> Iterator[None]:
    """Turn SIGTERM, and Windows' Ctrl-Break, into an exception, so that finally blocks run."""

    def terminate(*_: object) -> None:
        raise Terminated

    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            for number in {signal.SIGTERM, getattr(signal, "SIGBREAK", signal.SIGTERM)}:
                stack.callback(signal.signal, number, signal.signal(number, terminate))
        yield


def say_written(path: str | Path) -> None:
    """Not on standard output, which --json keeps for a program to read."""
    print(f"Wrote {path}", file=sys.stderr)
