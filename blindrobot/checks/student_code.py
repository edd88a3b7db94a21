"""Load and call Python that someone else wrote, and say briefly what went wrong in it."""

from __future__ import annotations

import inspect
import sys
import traceback
from pathlib import Path
from types import ModuleType
from typing import Any

from maze import Maze, Square


def load_module(path: Path, name: str) -> ModuleType:
    """Run this very file as a module, whatever else of that name is installed."""
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))
    return module


def make_problem(problem_class: type, maze: Maze, goal: Square | None) -> Any:
    """Call a SensorlessProblem's constructor, whatever it calls its parameters."""
    if goal is None:
        return problem_class(maze)
    for parameter in list(inspect.signature(problem_class).parameters.values())[1:2]:
        if parameter.kind is parameter.KEYWORD_ONLY:
            return problem_class(maze, **{parameter.name: goal})
    return problem_class(maze, goal)


def where(error: BaseException, folder: Path) -> str:
    """The innermost line of a folder's files that was running, as " (file, line N: code)"."""
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        path = Path(frame.filename)
        if path.parent == folder and frame.filename != __file__:
            return f" ({path.name}, line {frame.lineno}: {(frame.line or '')[:100]})"
    return ""


def describe(error: BaseException, folder: Path) -> str:
    """An exception in one line, with the place in the folder's files that it came from."""
    message = " ".join(str(error).split())[:300]
    return f"{type(error).__name__}{': ' if message else ''}{message}{where(error, folder)}"
