"""What a run does besides searching. A student chooses on the command line, the grader in code."""

from __future__ import annotations

import argparse
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Options:
    """The defaults are a student's."""

    folder: Path = Path(__file__).resolve().parent.parent  # where the student's files are
    check_code: bool = True
    show_plans: bool = True
    text: bool = False  # print every move of a plan, in place of opening a window
    remind: bool = True


_chosen: Options | None = None


def choose(chosen: Options) -> None:
    """Set the options for the rest of this process."""
    global _chosen
    _chosen = chosen


def options() -> Options:
    """The options that were chosen, or else those on the command line."""
    return _chosen or _from_command_line()


def _from_command_line() -> Options:
    """Arguments that aren't ours are ignored, since notebooks and editors pass their own."""
    parser = argparse.ArgumentParser(description="Run the blind robot's searches.")
    parser.add_argument("--text", action="store_true", help="print every move; open no window")
    return Options(text=parser.parse_known_args()[0].text)
