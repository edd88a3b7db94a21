"""Turn the --heuristic argument of blindrobot check into a function of a belief state."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from functools import cache
from pathlib import Path

from blindrobot.planners.astar import (
    HEURISTICS,
    CheckedProblem,
    Heuristic,
    NeedsWork,
    named_heuristic,
)
from blindrobot.planners.planning import GiveUp
from maze import BeliefState, Maze, Square
from self_check.checks.cases import Method, make_problem
from self_check.checks.methods import table
from self_check.definition.manifest import assignment, in_starter
from self_check.experiments import as_heuristic
from self_check.failures import among_its_neighbours, describe, load_module


def heuristic_names() -> list[str]:
    """Ours, and each method that an instructor has added, if it returns a number."""
    added = (table(assignment())[name] for name in assignment().methods)
    return [*HEURISTICS, *(method.name for method in added if _returns_numbers(method))]


def _returns_numbers(method: Method) -> bool:
    return all(type(each.expected[method.name]) in (int, float) for each in method.examples)


def is_left_to_the_student(text: str) -> bool:
    """A drawing of the size heuristic's fault would answer one of the written questions."""
    return in_starter() and bool(re.search(r"^size$|[:.]size_heuristic$", text))


def heuristic_file(text: str) -> Path | None:
    """The file in file.py:name, or None for one of our names. Anything else is a ValueError."""
    if text in (names := heuristic_names()):
        return None
    if not (filename := text.rpartition(":")[0]):
        raise ValueError(f"unknown heuristic {text!r}; use {', '.join(names)} or file.py:name")
    if not Path(filename).is_file():
        raise ValueError(f"{filename}: no such file")
    return Path(filename).resolve()


def load_heuristic(
    text: str, maze: Maze, goal: Square | None, tick: Callable[[], None] = lambda: None
) -> Heuristic:
    """text is one of our names, or file.py:name for a function or a SensorlessProblem method."""
    problem = CheckedProblem(maze, goal)
    if (path := heuristic_file(text)) is None:
        try:
            return named_heuristic(text, problem, tick)
        except GiveUp as why:
            raise ValueError(why) from None
    filename, _, name = text.rpartition(":")
    with _blame(path):
        theirs = _find(path, name.removeprefix("SensorlessProblem."), maze, goal)
    if theirs is None:
        raise ValueError(f"{filename} has no function or SensorlessProblem method named {name!r}")

    def heuristic(state: BeliefState) -> float:
        with _blame(path):
            return theirs(state)

    return heuristic


def _find(path: Path, name: str, maze: Maze, goal: Square | None) -> Heuristic | None:
    """The function or bound method of this name in a file, or None."""
    with among_its_neighbours(path):
        module = load_module(path, "_heuristic_under_check")
    problem_class = getattr(module, "SensorlessProblem", object)
    if hasattr(problem_class, name) and not hasattr(module, name):
        return getattr(make_problem(problem_class, maze, goal), name)
    function = getattr(module, name, None)
    if not callable(function):
        return None
    # test_sensorless.py's heuristics may take the problem too.
    problem_class = getattr(module, "SensorlessProblem", CheckedProblem)
    return as_heuristic(function, cache(lambda: make_problem(problem_class, maze, goal)))


@contextmanager
def _blame(path: Path) -> Iterator[None]:
    """Run the user's code, with its prints kept out of our output and its errors cut short."""
    try:
        with redirect_stdout(sys.stderr):
            yield
    except NeedsWork:
        raise
    except (Exception, SystemExit) as error:
        if isinstance(error, NotImplementedError) and str(error).startswith("write "):
            raise NeedsWork(f"Next: {error}") from None  # one of the starter's blanks
        raise ValueError(f"{path.name} failed: {describe(error, path.parent)}") from error
