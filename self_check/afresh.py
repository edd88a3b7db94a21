"""A notebook keeps its modules from cell to cell, and so would miss an edit or mix up two runs."""

from __future__ import annotations

import importlib
import sys
from functools import cache
from pathlib import Path

from maze_drawing.notebook import notebook
from self_check.checks.at_home import doubts, passed
from self_check.names import SCRIPT
from self_check.options import options
from self_check.running.run_page import run_page
from self_check.running.table import table
from self_check.searched import searched

_KEPT = ("__main__", "maze", "search_solution")  # a notebook's own cells may hold their objects
_is_begun = False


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
