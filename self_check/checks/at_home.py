"""check: try a method or the search, and stop the student's run if it is wrong."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from self_check.checks import astar, methods
from self_check.checks.cases import Subject, examples
from self_check.definition.manifest import manifest
from self_check.failures import (
    CHECK_SECONDS,
    CannotTell,
    OutOfTime,
    ask_to_fix,
    cpu_limit,
    crash,
    load,
    stop,
)
from self_check.names import PROBLEM, SEARCH
from self_check.options import options, say
from self_check.reading.citation import is_provided
from self_check.searched import searched

METHODS = {  # by line of the rubric
    "is_goal": ["is_goal"],
    "get_successors": ["get_successors"],
    "astar": ["astar_search"],
    "heuristics": ["size_heuristic", "bounding_box_heuristic"],
}
CHECKS: dict[str, dict[Any, float]] = {**methods.CHECKS, "astar_search": astar.CHECKS}
passed: dict[str, bool] = {}  # by method
doubts: set[str] = set()  # what the checks could not tell


def check(method: str) -> None:
    """Check a method of SensorlessProblem, or astar_search, once. Stop if it is wrong."""
    if not options().check_code:
        return
    if method not in passed:
        problem = what_is_wrong(method)
        passed[method] = not problem
        if problem:
            stop(problem)
        say(f"{method}: passed")
    elif not passed[method]:
        stop(f"Fix {method} first.", again=True)


def has_own_search() -> bool:
    """Whether astar_search.py is anything but the provided one."""
    path = options().folder / SEARCH
    return not (path.is_file() and is_provided(path.read_bytes(), [manifest().search]))


def what_is_wrong(method: str) -> str:
    """The first failure of a method, drawn, or "" if there is none."""
    is_search = method == "astar_search"
    if is_search and not has_own_search():
        return ""
    filename, member = (SEARCH, method) if is_search else (PROBLEM, "SensorlessProblem")
    checks, requirement = CHECKS[method], f"{filename} defines {member}."
    try:
        theirs = load(filename, member)
        for each in checks:
            requirement = each.__doc__
            _try(each, theirs if is_search else Subject(theirs, examples()))
    except (Exception, OutOfTime) as error:
        if isinstance(error.__cause__, NotImplementedError):
            return f"Next: write {method} in {filename}"
        return ask_to_fix(f"{method} in {filename}", requirement, crash(error))
    return ""


def _try(requirement: Callable[[Any], None], subject: Any) -> None:
    try:
        with searched.paused(), cpu_limit(CHECK_SECONDS):
            requirement(subject)
    except CannotTell as why:
        doubts.add(str(why))
