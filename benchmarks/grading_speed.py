"""Grading a class of 300, idle and then under load: python -m benchmarks.grading_speed"""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.measure import heading, row
from grading.classroom import grade_class
from tests.submissions import CORRECT, DIFFERENT, WRONG, edited, write

CORES = os.cpu_count() or 1


@contextmanager
def load(processes: int) -> Iterator[None]:
    """Each has a session of its own, since Linux shares the processor out by session."""
    command = [sys.executable, "-c", "while True: pass"]
    busy = [subprocess.Popen(command, start_new_session=True) for _ in range(processes)]
    try:
        yield
    finally:
        for each in busy:
            each.kill()


def make_class(folder: Path, numbers: range) -> None:
    """Each right and wrong solution of the tests once, but the endless ones; the rest are plain."""
    mixed = [[edit] for _, _, edit in WRONG if "while True" not in edit[-1]]
    mixed += DIFFERENT.values()
    for number in numbers:
        files = CORRECT
        if number % 3 == 0 and number // 3 < len(mixed):
            files = edited(*mixed[number // 3])
        write(folder / f"student{number}", files)


def timed(folder: Path, out: str) -> tuple[float, list[str]]:
    """Seconds for each student, and the rows of grades.csv."""
    began = time.perf_counter()
    size = len(grade_class(folder, folder.with_name(out), say=lambda line: None))
    table = (folder.with_name(out) / "grades.csv").read_text("utf-8").splitlines()
    return (time.perf_counter() - began) / size, table


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        whole, part = Path(name, "whole"), Path(name, "part")
        make_class(whole, range(300))
        make_class(part, range(0, 300, 21))  # the heaviest load on all 300 would take over an hour
        heading(f"on {CORES} cores", "students", "s a student", "times idle", "the same rows")
        idle, table = timed(whole, "idle")
        row("idle", 300, f"{idle:.2f}", 1, "")
        for what, folder, out, busy in (
            ("again, with nothing changed", whole, "idle", 0),
            ("1 busy process a core", whole, "loaded", 1),
            ("16 busy processes a core", part, "swamped", 16),
        ):
            with load(busy * CORES):
                seconds, rows = timed(folder, out)
            row(what, len(rows) - 1, f"{seconds:.2f}", f"{seconds / idle:.2f}", {*rows} <= {*table})


if __name__ == "__main__":
    main()
