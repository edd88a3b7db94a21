"""Grading one student and a class: python -m benchmarks.grading_speed"""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.measure import heading, row, verdict
from grading.classroom import grade_class
from grading.grader import grade
from tests.submissions import CORRECT, SCRIPT, WRONG, edited, write


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        edits = [edit for _, _, edit in WRONG if "while True" not in edit[-1]]
        for number in range(100):  # half of the class is right, and half has one mistake each
            files = edited(edits[number // 2 % len(edits)]) if number % 2 else CORRECT
            write(folder / "class" / f"student{number}", files)

        began = time.perf_counter()
        subprocess.run([sys.executable, "-c", "import blindrobot.planners"], check=True)
        started = time.perf_counter()
        grade({name: text.encode() for name, text in edited((SCRIPT,)).items()})
        one_done = time.perf_counter()
        grade_class(folder / "class", folder / "out", say=lambda line: None)
        all_done = time.perf_counter()

    heading("grading", "s", "times a Python start-up", "target")
    for what, seconds, target in (
        ("the four code lines", one_done - started, 3),
        (f"100 submissions on {os.cpu_count()} cores", all_done - one_done, 180),
    ):
        row(what, f"{seconds:.1f}", f"{seconds / (started - began):.0f}", verdict(seconds < target))


if __name__ == "__main__":
    main()
