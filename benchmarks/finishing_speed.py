"""finish for 100 students and for 1,000: python -m benchmarks.finishing_speed"""

from __future__ import annotations

import csv
import random
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

from benchmarks.measure import heading, row
from grading.classroom import grade_students
from grading.finishing.final_files import finish
from grading.handing_out.model_answers import model_answers
from grading.report import AUTOMATIC, Line, Report
from grading.uploads import Student
from self_check.definition.manifest import assignment
from self_check.names import SCRIPT
from self_check.reading.comments import find_answers


def student(number: int) -> Student:
    """Their answers are runs of three to six words from ours, so a class has much in common."""
    chance, script = random.Random(number), "main()\n"
    for question, answer in model_answers(assignment()).items():
        words = answer.split()
        starts = [chance.randrange(len(words)) for _ in range(15)]
        runs = (" ".join(words[start : start + chance.randint(3, 6)]) for start in starts)
        script += f"# {question[1]}. {' '.join(runs)}\n"
    return Student(f"student{number}", str(1000 + number), files={SCRIPT: script.encode()})


def marked_class(folder: Path, size: int, points: str = "1") -> None:
    """No code is run: everyone has full marks for it, and some points for each answer."""

    def grade(files: dict[str, bytes], *_: object) -> Report:
        return Report({name: Line(name, 1) for name in AUTOMATIC}, find_answers(files), "2 hours")

    with patch("grading.classroom.grade", grade):
        grade_students([*map(student, range(size))], folder, say=lambda line: None)
    with open(folder / "marks.csv", encoding="utf-8-sig", newline="") as file:
        rows = [each | {"points": points} for each in csv.DictReader(file)]
    with open(folder / "marks.csv", "w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)


def main() -> None:
    heading("students", "s to finish", "times 100 students")
    seconds = {}
    for size in (100, 1000):
        with tempfile.TemporaryDirectory() as folder:
            marked_class(Path(folder), size)
            began = time.perf_counter()
            finish(folder, say=lambda line: None)
            seconds[size] = time.perf_counter() - began
        row(size, f"{seconds[size]:.2f}", f"{seconds[size] / seconds[100]:.1f}")


if __name__ == "__main__":
    main()
