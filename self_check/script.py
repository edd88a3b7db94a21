"""main: run test_sensorless.py's tests without pytest."""

from __future__ import annotations

import errno
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from maze_drawing.notebook import notebook
from self_check import afresh
from self_check.checks.at_home import passed
from self_check.definition.manifest import manifest
from self_check.failures import Failure, Stopped, ask_to_fix, crash, stop
from self_check.hand_in import hand_in
from self_check.loading import load
from self_check.names import PROBLEM, SCRIPT, SEARCH
from self_check.options import options
from self_check.reminder import last_word
from self_check.running.run_page import run_page
from self_check.running.table import table
from self_check.searched import note_searches, searched
from self_check.unattended.script_run import takes_nothing

_CLOSED_PIPE = (errno.EPIPE, errno.EINVAL)  # the second is how Windows says it


def begin() -> None:
    """Look after searches that the script does for itself, as the handout does."""
    if not options().check_code:
        return
    afresh.begin_run()
    if options().html:
        run_page.begin(options().html)
    with _explaining_a_stop():
        try:
            manifest()
        except ValueError as error:
            raise SystemExit(str(error)) from None
        if options().hand_in:
            _hand_in()
        problem_class = _load_or_stop(PROBLEM, "SensorlessProblem")
        _load_or_stop(SEARCH, "astar_search")
    if hasattr(problem_class, "is_goal") and hasattr(problem_class, "get_successors"):
        note_searches(problem_class, lambda problem: getattr(problem, "maze", None))


@contextmanager
def _explaining_a_stop() -> Iterator[None]:
    """The page says why the run ended, and a notebook is told in words rather than by a status."""
    try:
        yield
    except (SystemExit, Stopped) as ending:
        message = "".join(each for each in ending.args if isinstance(each, str))
        run_page.write(is_stopped=True, message=message)
        afresh.end_run()
        if notebook() and options().check_code:
            raise (Stopped(message) if message else SystemExit()) from None
        raise


def _hand_in() -> None:
    """Before any of the student's code is loaded, so that unfinished work is packed too."""
    try:
        is_ready = hand_in(Path(options().hand_in), options().folder, options().extras)
    except (ValueError, OSError) as error:
        print(f"No hand-in: {error}", file=sys.stderr)
        raise SystemExit(2) from None
    except KeyboardInterrupt:
        raise SystemExit("Stopped.") from None
    raise SystemExit(0 if is_ready else 1)


def _load_or_stop(filename: str, member: str) -> Any:
    try:
        return load(filename, member)
    except Failure as failure:
        message = ask_to_fix(filename, f"{filename} defines {member}.", failure)
    stop(message)  # out here, so that pytest shows no earlier exception with it


def main(script: dict[str, Any]) -> None:
    """Call a script's test_ functions in order. Then print the table, and what is still missing."""
    begin()
    passed.clear()  # a program may call this again, with changed code
    with _explaining_a_stop():
        _run(script)
    run_page.write(is_stopped=False)
    afresh.end_run()


def _run(script: dict[str, Any]) -> None:
    try:
        for test in _chosen_tests(script):
            test()
        _finish(Path(script.get("__file__", SCRIPT)))
    except KeyboardInterrupt as why:
        print(f"\n{why}" if why.args else "\nStopped.", file=sys.stderr)
        raise SystemExit(130) from None
    except Exception as error:
        if isinstance(error, OSError) and error.errno in _CLOSED_PIPE and not error.filename:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise SystemExit(141) from None  # as with "| head": the reader has seen enough
        raise SystemExit(crash(error).case) from error


def _chosen_tests(script: dict[str, Any]) -> list[Callable[[], None]]:
    tests = [name for name in script if name.startswith("test") and takes_nothing(script[name])]
    for part in options().tests:
        if not any(part in name for name in tests):
            stop(f"No test is named {part}. Name one of {', '.join(tests)}, or a maze's .maz file.")
    parts = options().tests or [""]
    return [script[name] for name in tests if any(part in name for part in parts)]


def _finish(script: Path) -> None:
    for name in options().mazes:
        if name not in (each.lower() for names in searched.names.values() for each in names):
            stop(f"No experiment that was run is on {name}.")
    if table.rows:
        print(f"\n{table}")
    if options().tests or options().mazes:
        print("\nThat was only a part. Before you upload, run the script with no names.")
    elif options().remind and script.is_file():
        print(f"\n{last_word(script)[1]}", flush=True)
