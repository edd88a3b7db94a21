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
_sources: dict[Path, bytes] = {}  # the student's files, when we last looked
_is_begun = False


@cache
def look_after_notebook() -> None:
    """If this is one."""
    if shell := notebook():
        sys.dont_write_bytecode = True  # its copies go by the second, and an edit may be quicker
        shell.events.register("pre_run_cell", _before_a_cell)
        shell.events.register("post_run_cell", _after_a_cell)
        _notice_edits()


def begin_run() -> None:
    """A run's verdict rests on that run alone."""
    global _is_begun
    if notebook() and not _is_begun:
        running = Path(getattr(sys.modules["__main__"], "__file__", ""))
        _is_begun = running.name == SCRIPT  # and not just imported by a cell
        _notice_edits()
        for record in (searched, table):
            record.forget()
        _forget_checks()


def end_run() -> None:
    """The next run then imports self_check anew, which is how we learn that it has begun."""
    global _is_begun
    if notebook() and options().check_code:
        _is_begun = False
        sys.modules.pop("self_check", None)


def _before_a_cell(_: object) -> None:
    _notice_edits()
    _forget_checks()


def _after_a_cell(result: object) -> None:
    error = getattr(result, "error_in_exec", None)  # in the script's own lines, outside main
    run_page.write(is_finished=False, message=repr(error) if error else "")
    sys.modules.pop(Path(SCRIPT).stem, None)
    end_run()


def _forget_checks() -> None:
    passed.clear()
    doubts.clear()


def _notice_edits() -> None:
    """If any of their files has changed, forget all their modules, since one may import another."""
    global _sources
    now = {path: path.read_bytes() for path in options().folder.glob("*.py") if path.is_file()}
    if now == _sources:
        return
    _sources = now
    importlib.invalidate_caches()
    for name, module in [*sys.modules.items()]:
        is_theirs = Path(getattr(module, "__file__", None) or "").resolve() in now
        if is_theirs and name not in (*_KEPT, Path(SCRIPT).stem):  # which may be half imported
            del sys.modules[name]
