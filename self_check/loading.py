"""Load Python that a student wrote. The self-check, the tools and the grader all come here."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from self_check.failures import CHECK_SECONDS, Failure, attempt, cpu_limit
from self_check.options import options


def load_module(path: Path, name: str) -> ModuleType:
    """Run this very file as a module, whatever else of that name is installed."""
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))
    return module


def load(file: str | Path, member: str, seconds: float = CHECK_SECONDS) -> Any:
    """A student's class or function. Raises a Failure that says why it can't be had.

    A file's name means the module that an import finds, and a Path means that very file.
    """
    name = Path(file).stem
    try:
        with cpu_limit(seconds):
            module = attempt(
                lambda: load_module(file, name) if isinstance(file, Path) else import_module(name)
            )
    except Failure as failure:
        failure.hint = likely_cause(options().folder / file, failure.__cause__) or failure.hint
        raise
    if member not in vars(module):
        raise Failure(f"Define {member}, with exactly that name.", f"{name}.py has no {member}.")
    return getattr(module, member)


def likely_cause(path: Path, error: BaseException | None) -> str:
    """Why a file can't be run, if that is the way in which it was saved. Otherwise ""."""
    source = path.read_bytes() if path.is_file() else b""
    if re.match(rb'\W*\{\s*"(cells|nbformat|metadata)"', source):
        return (
            f"{path.name} is a notebook that has been renamed. Put its code in a plain text file."
        )
    if source.startswith(b"{\\rtf") or b"\0" in source:
        return f"{path.name} is not plain text. Save it as plain text in UTF-8."
    is_magic = isinstance(error, SyntaxError) and (error.text or "").lstrip().startswith(("%", "!"))
    if is_magic or (isinstance(error, NameError) and "get_ipython" in str(error)):
        return "A line for notebooks, with get_ipython(), % or !, was left in. Take it out."
    return ""


@contextmanager
def among_its_neighbours(path: Path) -> Iterator[None]:
    """If the file imports sensorless_problem, or a helper, it means the one beside it."""
    ours = sys.modules.pop("sensorless_problem", None)
    sys.path.insert(0, str(path.parent))
    try:
        yield
    finally:
        sys.path.remove(str(path.parent))
        sys.modules.pop("sensorless_problem", None)
        if ours:
            sys.modules["sensorless_problem"] = ours
