"""Grading a class of 100: python -m benchmarks.grading_speed [--load] [ANOTHER_CLONE]"""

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
from grading import SOLUTION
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


def timed(folder: Path, out: str, *options: str, clone: Path = SOLUTION) -> tuple[float, list[str]]:
    """Seconds for each student, and the scores in grades.csv."""
    began, out_folder = time.perf_counter(), folder.with_name(out)
    command = [sys.executable, clone / "blindrobot.py", "grade", folder, "--out", out_folder]
    subprocess.run([*command, *options], check=True, stdout=subprocess.DEVNULL)
    table = (out_folder / "grades.csv").read_text("utf-8").splitlines()[1:]
    return (time.perf_counter() - began) / len(table), table


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        make_class(whole := Path(name, "whole"), range(100))
        heading(f"on {CORES} cores", "s a student", "times the first", "rows that differ")
        first, table = timed(whole, "guard", "--no-sandbox")

        def compare(what: str, seconds: float, rows: list[str]) -> None:
            row(what, f"{seconds:.2f}", f"{seconds / first:.2f}", len({*rows} - {*table}))

        compare("with only the guard", first, table)
        compare("in the sandbox", *timed(whole, "sandbox", "--sandbox"))
        compare("again, with nothing changed", *timed(whole, "sandbox"))
        for clone in (each for each in sys.argv[1:] if each != "--load"):
            compare("the other clone", *timed(whole, "other", clone=Path(clone)))
        if "--load" in sys.argv:
            with load(CORES):
                compare("1 busy process a core", *timed(whole, "loaded"))
            make_class(part := Path(name, "part"), range(0, 100, 9))
            with load(16 * CORES):
                compare("16 busy processes a core, for 12 students", *timed(part, "swamped"))


if __name__ == "__main__":
    main()
