"""Try a line of the rubric where no process can be started, and then put Python back as it was."""

from __future__ import annotations

import builtins
import os
import sys
import time
from collections.abc import Iterator, MutableMapping
from contextlib import ExitStack, contextmanager
from importlib import import_module, invalidate_caches
from pathlib import Path
from types import ModuleType
from typing import Any

LIBRARY = os.path.join(Path(os.__file__).parent.parent, "")  # Python's modules and packages
NOT_CHECKED = (
    "Not checked in this Python: the grader's limits on time and memory, and code that needs\n"
    "threads, processes or a browser. The order of a set may differ in the grader too.\n"
    "To be sure, run --hand-in with a Python that is installed on a computer."
)


def try_in_this_process(line: str, folder: Path, out_of_bounds: str) -> dict[str, Any]:
    """All of the folder's code is imported anew, ours too, so no run sees what another left."""
    with ExitStack() as undo:
        for names in (*map(vars, (builtins, os, sys, time)), os.environ):
            undo.callback(_put_back, names, dict(names))
        undo.callback(os.chdir, Path.cwd())
        undo.callback(sys.setrecursionlimit, sys.getrecursionlimit())
        undo.enter_context(_fresh_imports(folder))
        sys.stdout = sys.stderr = undo.enter_context(open(os.devnull, "w", encoding="utf-8"))
        sys.stdin, sys.argv = undo.enter_context(open(os.devnull)), [""]
        _leave_the_notebook()
        os.chdir(folder)
        try:
            return import_module("self_check.hand_in.one_line").try_line(line, out_of_bounds)
        except (Exception, SystemExit) as error:
            return {"missing": f"Python crashed, or was made to exit. {error!r}"}


def _put_back(names: MutableMapping[str, Any], saved: dict[str, Any]) -> None:
    for name in names.keys() - saved.keys():
        del names[name]
    names.update(saved)


@contextmanager
def _fresh_imports(folder: Path) -> Iterator[None]:
    """Installed modules stay loaded, since some, such as numpy, can't be loaded twice."""
    saved = _unload_local_modules()
    sys.modules.pop("IPython", None)  # so that our own code takes this for no notebook
    sys.modules["__main__"] = ModuleType("__main__")
    sys.path = [str(folder), *(each for each in sys.path if each.startswith(LIBRARY))]
    invalidate_caches()
    try:
        yield
    finally:
        _unload_local_modules()
        sys.modules.update(saved)


def _unload_local_modules() -> dict[str, ModuleType]:
    """Returns all that were loaded before."""
    before = dict(sys.modules)
    for name, module in before.items():
        origin = getattr(getattr(module, "__spec__", None), "origin", None) or ""
        if name == "__main__" or not origin.startswith((LIBRARY, "built-in", "frozen")):
            del sys.modules[name]
    return before


def _leave_the_notebook() -> None:
    """A notebook has built-in names that the grader lacks, and an input that ignores sys.stdin."""

    def no_input(prompt: object = "") -> str:
        raise EOFError

    for name in ("get_ipython", "display", "__IPYTHON__"):
        vars(builtins).pop(name, None)
    vars(builtins)["input"] = no_input
