"""Grading a class of 300, idle and then under load: python -m benchmarks.grading_speed [SIZE]"""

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


def make_class(folder: Path, size: int) -> None:
    """Each right and wrong solution of the tests once, but the endless ones; the rest are plain."""
    mixed = [[edit] for _, _, edit in WRONG if "while True" not in edit[-1]]
    mixed += DIFFERENT.values()
    for number in range(size):
        files = (
            edited(*mixed[number // 3]) if number % 3 == 0 and number // 3 < len(mixed) else CORRECT
        )
        write(folder / f"student{number}", files)


def timed(folder: Path, out: str) -> tuple[float, bytes]:
    began = time.perf_counter()
    grade_class(folder / "class", folder / out, say=lambda line: None)
    return time.perf_counter() - began, (folder / out / "grades.csv").read_bytes()


def main(size: int = 300) -> None:
    with tempfile.TemporaryDirectory() as name:
        make_class(Path(name, "class"), size)
        heading(f"{size} students on {CORES} cores", "s a student", "times idle", "the same table")
        idle, table = timed(Path(name), "idle")
        row("idle", f"{idle / size:.2f}", 1, "")
        again, same = timed(Path(name), "idle")
        row(
            "again, with nothing changed",
            f"{again / size:.3f}",
            f"{again / idle:.3f}",
            same == table,
        )
        with load(16 * CORES):
            loaded, same = timed(Path(name), "loaded")
        row(
            "16 busy processes a core",
            f"{loaded / size:.2f}",
            f"{loaded / idle:.1f}",
            same == table,
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
