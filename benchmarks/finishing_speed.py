"""finish for 100 students and for 1,000: python -m benchmarks.finishing_speed"""

from __future__ import annotations

import csv
import random
import shutil
import tempfile
import time
from pathlib import Path
from statistics import mean
from unittest.mock import patch

from benchmarks.measure import heading, row
from grading.classroom import grade_students
from grading.finishing.final_files import finish
from grading.finishing.wishes import Wishes
from grading.handing_out.model_answers import model_answers
from grading.report import Line, Report
from grading.uploads import Student
from self_check.definition.assignment import AUTOMATIC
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


def write_export(path: Path, senders: int, size: int) -> None:
    """Canvas's gradebook. Those who sent nothing have names that are in nobody's work."""
    letters = str.maketrans("0123456789", "bcdfghjklm")
    names = [f"Zz{number}, Qq{number}".translate(letters) for number in range(size)]
    names[:senders] = (f"student{number}" for number in range(senders))
    with open(path, "w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["Student", "ID", "Section", "Blind Robot (1)"])
        writer.writerows([name, 1000 + number, "A", ""] for number, name in enumerate(names))


def seconds_to_finish(course: Path, size: int) -> float:
    """Processor time, on a fresh copy of the marked class."""
    with tempfile.TemporaryDirectory() as name:
        folder = shutil.copytree(course / "marked", Path(name, "copy"))
        wishes = Wishes(gradebook=course / "export.csv", zero_missing=True)
        began = time.process_time()
        standings = finish(folder, wishes, say=lambda line: None)
        seconds = time.process_time() - began
    assert sum(each.is_ready for each in standings) == size
    return seconds


def main() -> None:
    """A tenth of each class sent nothing. The sizes take turns, so a busy machine slows both."""
    seconds: dict[int, list[float]] = {100: [], 1000: []}
    with tempfile.TemporaryDirectory() as name:
        for size in seconds:
            senders = size * 9 // 10
            marked_class(Path(name, str(size), "marked"), senders)
            write_export(Path(name, str(size), "export.csv"), senders, size)
        for size in [100, 100, 1000, 100, 100] * 5:
            seconds[size].append(seconds_to_finish(Path(name, str(size)), size))
    heading("students", "s to finish --zero-missing", "times 100 students")
    for size, times in seconds.items():
        row(size, f"{mean(times):.2f}", f"{mean(times) / mean(seconds[100]):.1f}")


if __name__ == "__main__":
    main()
