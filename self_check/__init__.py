"""Provided: checks your code, and runs your experiments. You needn't read or change it.

test_sensorless.py uses check, experiment and main. The grader runs the same checks.
"""

from __future__ import annotations

import ast
import atexit
import importlib
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

import maze_player
from maze_player.cells import cells
from maze_player.page import notebook
from self_check.definition.assignment import METHODS
from self_check.definition.manifest import manifest
from self_check.experiments import check, count_states, experiment, guard, passed
from self_check.experiments.showing import run_page, show_for_script, table, try_it
from self_check.failures import Failure, Stopped, ask_to_fix, breakpoints, crash, load, stop
from self_check.layout import escape_what_cannot_be_printed, reader_has_left
from self_check.names import PROBLEM, SCRIPT, SEARCH
from self_check.options import options, script_is_running, under_pytest
from self_check.runner.script_run import takes_nothing
from self_check.searched import look_after, searched

__all__ = ["check", "count_states", "experiment", "main"]
_IS_RUNNING = "__main_is_running__"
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
            if options().try_it:
                try_it(options().try_it)
                raise SystemExit(0)
        except (ValueError, OSError) as error:
            raise SystemExit(str(error)) from None
        if options().hand_in:
            from self_check.hand_in import hand_in  # only now, since it can be run by itself

            # Before any of the student's code is loaded, so that unfinished work is packed too.
            raise SystemExit(hand_in(options().hand_in, options().extras))
        guard()
        if not (notebook() or under_pytest()):
            atexit.unregister(_print_table)
            atexit.register(_print_table)  # for a script that never calls main
        problem_class = _load_or_stop(PROBLEM, "SensorlessProblem")
        _load_or_stop(SEARCH, "astar_search")
    look_after(problem_class, importlib.import_module("astar_search"))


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


def _load_or_stop(filename: str, member: str) -> Any:
    try:
        return load(filename, member)
    except Failure as failure:
        message = ask_to_fix(filename, f"{filename} defines {member}.", failure)
    stop(message)  # out here, so that pytest shows no earlier exception with it


def main(script: dict[str, Any]) -> None:
    """Call a script's test_ functions in order. Then print the table, and what is still missing."""
    if script.get(_IS_RUNNING):
        return  # a second call, at the foot
    begin()
    passed.clear()  # a program may call this again, with changed code
    atexit.unregister(_print_table)
    foot = _foot_of(sys._getframe(1))
    with _explaining_a_stop():
        _run(script, foot)
    run_page.write(is_stopped=False)
    end_run()
    if foot:
        raise SystemExit(0)  # or Python would run the foot again


def _foot_of(caller: FrameType) -> CodeType | None:
    """The script's statements below its call of main. The verdict must wait for these too."""
    path = Path(caller.f_code.co_filename)
    if caller.f_code.co_name != "<module>" or not path.is_file():
        return None
    body = ast.parse(path.read_bytes()).body
    foot: list[ast.stmt] = []
    while body:  # into the if that holds the call
        at = sum((each.end_lineno or 0) < caller.f_lineno for each in body)
        foot = body[at + 1 :] + foot
        around = body[at] if at < len(body) else None
        if not isinstance(around, (ast.If, ast.Expr)):
            return None  # in a loop or a try, say, where we can't take over
        body = []
        if isinstance(around, ast.If):
            is_in_else = around.orelse and around.orelse[0].lineno <= caller.f_lineno
            body = around.orelse if is_in_else else around.body
    return compile(ast.Module(foot, []), path, "exec") if foot else None


def _run(script: dict[str, Any], foot: CodeType | None) -> None:
    script[_IS_RUNNING] = True
    try:
        for test in (tests := _chosen_tests(script)):
            test()
        if foot:
            _run_foot(script, foot)
            for test in _chosen_tests(script):
                if test not in tests:
                    test()
        _finish(script)
    except KeyboardInterrupt as why:
        print(f"\n{why}" if why.args else "\nStopped.", file=sys.stderr)
        raise SystemExit(130) from None
    except Exception as error:
        if reader_has_left(error):
            raise SystemExit(141) from None
        raise SystemExit(breakpoints[0] if breakpoints else crash(error).case) from error
    finally:
        del script[_IS_RUNNING]


def _run_foot(script: dict[str, Any], foot: CodeType) -> None:
    try:
        exec(foot, script)
    except SystemExit as ending:
        if ending.code:
            raise


def _tests(script: dict[str, Any]) -> list[str]:
    return [name for name in script if name.startswith("test") and takes_nothing(script[name])]


def _chosen_tests(script: dict[str, Any]) -> list[Callable[[], None]]:
    parts = options().tests or [""]
    return [script[name] for name in _tests(script) if any(part in name for part in parts)]


def _finish(script: dict[str, Any]) -> None:
    tests = _tests(script)
    for part in options().tests:
        if not any(part in name for name in tests):
            stop(f"No test is named {part}. Name one of {', '.join(tests)}, or a maze's .maz file.")
    done = [each.lower() for names in searched.names.values() for each in names]
    for name in (name for name in options().mazes if Path(name).name.lower() not in done):
        experiment(name, script.get("BOTH") or [*map(_method, METHODS["heuristics"])])
        print(f"No experiment names {name} yet. Add one, so that it counts.")
    _print_table()
    if options().tests or options().mazes:
        print("\nThat was only a part. Before you upload, run the script with no names.")
    elif options().remind and (path := Path(script.get("__file__", SCRIPT))).is_file():
        from self_check.hand_in import last_word

        print(f"\n{last_word(path)[1]}", flush=True)


def _print_table() -> None:
    if table.rows:
        print(f"\n{table}")


def _method(name: str) -> Any:
    return getattr(importlib.import_module("sensorless_problem").SensorlessProblem, name)


def look_after_notebook() -> None:
    """If this is one."""
    if not (shell := notebook()):
        return
    if not cells.has_a_listener:  # this module is imported anew for each run
        cells.has_a_listener = True
        shell.events.register("post_run_cell", _after_a_cell)
    _forget_their_code()


def begin_run() -> None:
    """A run's verdict rests on that run alone."""
    global _is_begun
    if notebook() and not _is_begun:
        running = Path(getattr(sys.modules["__main__"], "__file__", ""))
        _is_begun = running.name == SCRIPT  # and not just imported by a cell
        if _is_begun:
            cells.note_run(sys.modules["__main__"])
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
    breakpoints.clear()
    guard().forget()


def _forget_their_code() -> None:
    _forget_results()
    cells.unload()


maze_player.show_for_script = show_for_script
look_after_notebook()
if script_is_running():  # now, since its own lines may search before it calls main
    begin()
