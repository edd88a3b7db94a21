"""Provided: checks your code, and runs your experiments. You needn't read or change it.

test_sensorless.py uses check, experiment and main. The grader runs the same checks.
"""

from __future__ import annotations

import importlib
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import maze_player
from maze_player.page import notebook
from self_check.checks.at_home import check, doubts, passed
from self_check.definition.manifest import manifest
from self_check.experiments import count_states, experiment
from self_check.failures import Failure, Stopped, ask_to_fix, crash, load, stop
from self_check.hand_in import hand_in
from self_check.layout import escape_what_cannot_be_printed, reader_has_left
from self_check.names import PROBLEM, SCRIPT, SEARCH
from self_check.options import options, script_is_running
from self_check.reminder import last_word
from self_check.running.showing import run_page, show_for_script, table
from self_check.searched import note_searches, searched
from self_check.unattended.script_run import takes_nothing

__all__ = ["check", "count_states", "experiment", "main"]
_KEPT = ("__main__", "maze", "search_solution")  # a notebook's own cells may hold their objects
_is_begun = False


def begin() -> None:
    """Look after searches that the script does for itself, as the handout does."""
    if not options().check_code:
        return
    escape_what_cannot_be_printed()
    begin_run()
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
        end_run()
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
    end_run()


def _run(script: dict[str, Any]) -> None:
    try:
        for test in _chosen_tests(script):
            test()
        _finish(Path(script.get("__file__", SCRIPT)))
    except KeyboardInterrupt as why:
        print(f"\n{why}" if why.args else "\nStopped.", file=sys.stderr)
        raise SystemExit(130) from None
    except Exception as error:
        if reader_has_left(error):
            raise SystemExit(141) from None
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


@cache
def look_after_notebook() -> None:
    """If this is one."""
    if shell := notebook():
        sys.dont_write_bytecode = True  # its copies go by the second, and an edit may be quicker
        shell.events.register("post_run_cell", _after_a_cell)
        _forget_their_code()


def begin_run() -> None:
    """A run's verdict rests on that run alone."""
    global _is_begun
    if notebook() and not _is_begun:
        running = Path(getattr(sys.modules["__main__"], "__file__", ""))
        _is_begun = running.name == SCRIPT  # and not just imported by a cell
        _forget_results()


def end_run() -> None:
    """The next run then imports self_check anew, which is how we learn that it has begun."""
    global _is_begun
    if notebook() and options().check_code:
        _is_begun = False
        sys.modules.pop("self_check", None)
        _forget_their_code()


def _after_a_cell(result: object) -> None:
    error = getattr(result, "error_in_exec", None)  # in the script's own lines, outside main
    run_page.write(is_stopped=bool(error), message=repr(error) if error else "")
    end_run()


def _forget_results() -> None:
    searched.forget()
    table.forget()
    passed.clear()
    doubts.clear()


def _forget_their_code() -> None:
    _forget_results()
    importlib.invalidate_caches()
    folder = options().folder
    for name, module in [*sys.modules.items()]:
        path = Path(getattr(module, "__file__", None) or "")
        is_theirs = path.suffix == ".py" and path.parent.resolve() == folder
        is_half_imported = getattr(getattr(module, "__spec__", None), "_initializing", False)
        if is_theirs and name not in _KEPT and not is_half_imported:
            del sys.modules[name]


maze_player.show_for_script = show_for_script
look_after_notebook()
if script_is_running():  # now, since its own lines may search before it calls main
    begin()
