"""What a run does besides searching. A student chooses on the command line, the grader in code."""

from __future__ import annotations

import argparse
import os
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from maze_player.page import check_page_name, notebook
from self_check.names import SCRIPT


@dataclass(frozen=True)
class Options:
    """The defaults are a student's."""

    folder: Path = Path(__file__).resolve().parent.parent  # where the student's files are
    check_code: bool = True
    show_plans: bool = True
    text: bool = False  # print every move of a plan, in place of opening a window
    html: str = ""  # the page to write the plans in, in place of showing them
    hand_in: str = ""  # the zip to pack the work in, in place of running it
    try_it: str = ""  # the maze to drive the robots in, in place of running anything
    extras: tuple[str, ...] = ()  # other files for that zip
    remind: bool = True
    table_only: bool = False
    tests: tuple[str, ...] = ()  # parts of the names of the tests to run; none means all
    mazes: tuple[str, ...] = ()  # the mazes to search, likewise


_chosen: Options | None = None


def choose(chosen: Options) -> None:
    """Set the options for the rest of this process."""
    global _chosen
    _chosen = chosen


def options() -> Options:
    """The options that were chosen, or else those on the command line."""
    return _chosen or _from_command_line(*([] if under_pytest() else sys.argv[1:]))


def script_is_running() -> bool:
    """Whether test_sensorless.py is being run or imported, as opposed to some other program."""
    modules = (sys.modules.get(name) for name in ("__main__", "test_sensorless"))
    return any(Path(getattr(each, "__file__", None) or "").name == SCRIPT for each in modules)


def under_pytest() -> bool:
    """Whether pytest is running in this very process."""
    is_running = "PYTEST_VERSION" in os.environ or "PYTEST_CURRENT_TEST" in os.environ
    return is_running and "_pytest" in sys.modules


def is_under_a_cell() -> bool:
    """Whether a notebook shows what is printed. Jupyter marks what a cell starts with !python."""
    return bool(notebook()) or "JPY_PARENT_PID" in os.environ


def say(line: str) -> None:
    """Print a line, unless only the table is wanted."""
    if not options().table_only:
        print(line, flush=True)


@cache
def _from_command_line(*arguments: str) -> Options:
    """Arguments that aren't ours are ignored, since notebooks and editors pass their own."""
    parser = argparse.ArgumentParser(description="Run the blind robot's searches.")
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help="run only this test or maze: part_4, mine.maz")
    add("--text", action="store_true", help="print every move; open no window")
    add("--table", action="store_true", help="print Part 4's table, and show no plan")
    add("--html", default="", metavar="run.html", help="write the plans as a web page")
    add(
        "--hand-in",
        default="",
        metavar="work.zip",
        help="pack your work, with any NAME, and try it",
    )
    add("--try-it", default="", metavar="MAZE", help="drive the robots yourself, on a web page")
    add("-f", help=argparse.SUPPRESS)  # a notebook's, whose value is no NAME
    given, foreign = parser.parse_known_args(arguments)
    try:
        check_page_name(given.html or "none.html")
    except ValueError as error:
        parser.error(str(error))
    if given.try_it:
        return Options(try_it=given.try_it)
    if given.hand_in:
        return Options(hand_in=given.hand_in, extras=tuple(given.names))
    mazes = [name for name in given.names if name.lower().endswith(".maz")]
    return Options(
        show_plans=not given.table or bool(given.html),
        html=given.html,
        text=given.text,
        table_only=given.table,
        tests=() if foreign else tuple(name for name in given.names if name not in mazes),
        mazes=tuple(mazes),
    )
