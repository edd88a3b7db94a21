"""check: try one of the student's methods, and stop the run if it is wrong."""

from __future__ import annotations

from importlib import import_module

from self_check.cases import Subject
from self_check.examples import examples
from self_check.failures import OutOfTime, attempt, cpu_limit, crash, draw_failure, stop
from self_check.methods import CHECKS
from self_check.options import options

_SECONDS = 3  # of processor time for one method, which needs a hundredth of that
passed: dict[str, bool] = {}  # by method


def check(method: str) -> None:
    """Check one method of SensorlessProblem, once. Stop with a drawing if it is wrong."""
    if not options().check_code:
        return
    if method not in passed:
        problem = _what_is_wrong(method)
        passed[method] = not problem
        if problem:
            stop(problem)
        print(f"{method}: passed")
    elif not passed[method]:
        stop(f"Fix {method} first.", again=True)


def _what_is_wrong(method: str) -> str:
    """The first failure of a method, drawn, or "" if there is none."""
    requirement = "sensorless_problem.py can be imported."
    try:
        with cpu_limit(_SECONDS):
            theirs = attempt(lambda: import_module("sensorless_problem").SensorlessProblem)
            for each in CHECKS[method]:
                requirement = each.__doc__ or ""
                each(Subject(theirs, [*examples()]))
    except (Exception, OutOfTime) as error:
        if isinstance(error.__cause__, NotImplementedError):
            return f"Next: write {method} in sensorless_problem.py"
        failure = crash(error)
        drawing = draw_failure(requirement, failure.case, failure.hint)
        return f"Fix {method} in sensorless_problem.py.\n{drawing}"
    return ""
