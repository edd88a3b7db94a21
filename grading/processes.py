"""Run a worker on a scratch copy of a submission, and make sure that it ends."""

from __future__ import annotations

import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from grading import SOLUTION
from grading.failure import TOO_SLOW

_START = "import sys; sys.path.insert(0, sys.argv[1]); from grading.worker import main; main()"
_GRACE = 1.0  # seconds for a worker to start up, and to report that its time ran out
_CRASHED = "Python itself crashed or was made to exit: look for os._exit or runaway recursion."


def run_worker(files: dict[str, bytes], job: dict[str, Any], stop: threading.Event) -> Any:
    """The worker's result. Setting stop kills it early."""
    scratch = tempfile.TemporaryDirectory(prefix="blindrobot-")
    try:
        folder = Path(scratch.name)
        for name, content in files.items():
            with suppress(OSError):  # a name that this system can't store is a missing file
                (folder / "submission" / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / "submission" / name).write_bytes(content)
        (folder / "job.json").write_text(json.dumps(job), encoding="utf-8")
        status = _run(folder, job["seconds"] + _GRACE, stop)
        try:
            return json.loads((folder / "result.json").read_text(encoding="utf-8"))
        except (OSError, ValueError):
            what = "Killed at the time limit." if status is None else f"Exit status {status}."
            failure = ("The code runs to its end.", what, TOO_SLOW if status is None else _CRASHED)
            return {"share": 0, "failures": [failure]}
    finally:
        with suppress(OSError):  # Windows can hold a killed process's folder for a moment
            scratch.cleanup()


def _run(folder: Path, seconds: float, stop: threading.Event) -> int | None:
    """The worker's exit status, or None if it had to be killed."""
    process = subprocess.Popen(
        [sys.executable, "-X", "utf8", "-c", _START, str(SOLUTION)],
        cwd=folder,
        env={**os.environ, "PYTHONHASHSEED": "0", "MPLBACKEND": "Agg", "OMP_NUM_THREADS": "1"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    deadline = time.monotonic() + seconds
    try:
        while process.poll() is None and time.monotonic() < deadline and not stop.wait(0.01):
            pass
        return process.poll()
    finally:
        _kill_with_children(process.pid)
        process.wait()


def _kill_with_children(pid: int) -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(pid)], capture_output=True)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)
