"""blindrobot quiz"""

from __future__ import annotations

import random
from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path

from blindrobot.cli.practice import PRACTICE_HELP, practise
from grading.quiz.pages import page
from grading.quiz.sheets import practice_json, sheet, small_mazes
from grading.storage.atomic import write_whole
from grading.storage.folder import GradeFolder
from maze import Maze

_MOST_SHEETS = 2000


def add_arguments(parser: ArgumentParser) -> None:
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("--sheets", type=int, metavar="N", help="write this many unnamed sheets")
    what.add_argument("--grades", metavar="FOLDER", help="write a sheet for each graded student")
    what.add_argument("--practice", action="store_true", help=PRACTICE_HELP)
    parser.add_argument("--seed", type=int, metavar="S", help="the same seed gives the same quiz")
    parser.add_argument("--out", default="quiz", metavar="DIR", help="(default: quiz)")


def _students(arguments: Namespace) -> list[tuple[str, list[Maze]]]:
    """Each sheet's name and mazes."""
    if arguments.grades is None:
        if not 1 <= arguments.sheets <= _MOST_SHEETS:
            raise ValueError(f"--sheets must be from 1 to {_MOST_SHEETS}")
        return [("", [])] * arguments.sheets
    records = GradeFolder(arguments.grades).records
    if not records:
        raise ValueError(f"{arguments.grades} holds no results. Give the folder that grade wrote")
    namesakes = Counter(record.real_name for record in records)
    students = []
    for record in records:
        name = record.real_name or record.key
        if record.real_name and namesakes[name] > 1:
            name += f" ({record.key})"
        students.append((name, small_mazes(record.report.mazes.values())))
    return students


def run(arguments: Namespace) -> int:
    seed = random.randrange(10**6) if arguments.seed is None else arguments.seed
    if arguments.practice:
        return practise(practice_json(seed), seed)
    sheets = [(name, sheet(seed, n, own)) for n, (name, own) in enumerate(_students(arguments))]
    files = {
        Path(arguments.out, name): page(sheets, seed, key).encode(errors="replace")
        for name, key in (("sheets.html", False), ("key.html", True))
    }
    for path, content in files.items():
        # It may be the only key to sheets that have been printed.
        if path.exists() and path.read_bytes() != content:
            raise ValueError(f"{path} exists, and is not this quiz. Choose another --out")
    for path, content in files.items():
        write_whole(path, content)
    print(f"Wrote {' and '.join(map(str, files))}. Sheets: {len(sheets)}. Seed: {seed}.")
    return 0
