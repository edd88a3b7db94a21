"""The child process that checks one rubric line. Only here does a student's code run."""

from __future__ import annotations

import _thread
import json
import os
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any

from blindrobot.checks.student_code import load_module
from grading import SOLUTION, astar_checks, experiment_checks, problem_checks
from grading.failure import TOO_SLOW, Failure, attempt, crash
from grading.script_run import ScriptRun
from grading.stand_ins import StandIns

MEMORY = 2 * 2**30  # bytes
_FILE_SIZE = 50 * 2**20

Check = Callable[[Any], None]


def main() -> None:
    """Read job.json in the current folder, and write result.json beside it."""
    job = json.loads(Path("job.json").read_text(encoding="utf-8"))
    result_path = Path("result.json").resolve()
    _enter(Path("submission").resolve())
    _limit(job["seconds"])
    result = _check_line(job["line"], job["broken"], job["hurry"])
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    result_path.write_text(json.dumps(result), encoding="utf-8")
    os._exit(0)  # without waiting for any threads that the student started


def _enter(folder: Path) -> None:
    """Make imports find the student's files, except for the provided modules."""
    os.chdir(folder)
    sys.path[0] = str(folder)
    provided = {"maze", "search_solution", "sensorless_problem", "astar_search"}
    for name in {path.stem for path in folder.glob("*.py")} - provided:
        if (SOLUTION / f"{name}.py").exists():
            sys.modules.pop(name, None)  # a helper of theirs with the same name as a module of ours


def _limit(seconds: float) -> None:
    if sys.platform != "win32":
        import resource

        limits = {resource.RLIMIT_AS: MEMORY, resource.RLIMIT_FSIZE: _FILE_SIZE}
        for kind, most in {**limits, resource.RLIMIT_CORE: 0}.items():
            with suppress(ValueError, OSError):  # macOS refuses to limit memory
                resource.setrlimit(kind, (most, most))
    # An interrupt shows which line was running. If that is ignored, the parent kills us; and
    # if the parent has itself been killed, the second timer does.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(seconds, _thread.interrupt_main).start()
    threading.Timer(seconds + 5, os._exit, [1]).start()


def _check_line(line: str, broken: list[str], hurry: bool) -> dict[str, Any]:
    if line == "experiments":
        run = ScriptRun(StandIns(broken, hurry))
        run.run()
        result = _run_checks(experiment_checks.CHECKS, run)
        crashed = run.failure is not None and run.failure.hint != TOO_SLOW
        result["retry"] = crashed and run.stand_ins.hurried
        result["note"] = run.failure.case if run.failure and not result["failures"] else ""
        return result
    module, member, checks = (
        ("astar_search", "astar_search", astar_checks.CHECKS)
        if line == "astar"
        else ("sensorless_problem", "SensorlessProblem", problem_checks.CHECKS[line])
    )
    try:
        subject = attempt(lambda: getattr(_load(module), member))
    except Failure as failure:
        failures = [(f"{module}.py can be imported.", failure.case, failure.hint)]
        return {"share": 0, "failures": failures}
    return {**_run_checks(checks, subject), "imported": True}


def _load(name: str) -> ModuleType:
    """Load one of the student's two modules. The other stays ours, so its mistakes cost nothing."""
    path = Path(f"{name}.py").resolve()
    try:
        return load_module(path, name)
    except ImportError as error:
        if error.name not in ("astar_search", "sensorless_problem"):
            raise
        del sys.modules[error.name]  # it wants a helper that only their own version has
        return load_module(path, name)


def _run_checks(checks: Sequence[Check], subject: object) -> dict[str, Any]:
    passed = 0
    failures: dict[str, tuple[str | None, str, str]] = {}  # by hint, so each is told once
    for check in checks:
        try:
            check(subject)
            passed += 1
        except BaseException as error:
            failure = error if isinstance(error, Failure) else crash(error)
            failures.setdefault(failure.hint, (check.__doc__, failure.case, failure.hint))
            if failure.hint == TOO_SLOW and not isinstance(subject, ScriptRun):
                break
    return {"share": passed / len(checks), "failures": list(failures.values())}
