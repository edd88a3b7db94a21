"""blindrobot quiz"""

from __future__ import annotations

import random
from argparse import ArgumentParser, Namespace
from pathlib import Path

from blindrobot.cli.quiz import PRACTICE_HELP, practise
from grading.files import write_whole
from grading.quiz.pages import Sheet, page
from grading.quiz.sheets import practice_json, sheet, small_mazes
from grading.storage.folder import GradeFolder
from grading.storage.roster import Roster
from grading.storage.seating import identity, in_printed_order, numbered
from grading.storage.sheet import Sheet as MarkSheet
from grading.storage.teams import Teams
from self_check.definition.assignment import QUIZ, USUAL_QUIZ
from self_check.definition.manifest import assignment

_MOST_SHEETS = 2000


def add_arguments(parser: ArgumentParser) -> None:
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("--sheets", type=int, metavar="N", help="write this many unnamed sheets")
    what.add_argument("--grades", metavar="FOLDER", help="write a sheet for each graded student")
    what.add_argument("--practice", action="store_true", help=PRACTICE_HELP)
    parser.add_argument("--seed", type=int, metavar="S", help="the same seed gives the same quiz")
    parser.add_argument("--out", default="quiz", metavar="DIR", help="(default: quiz)")


def _sheets(arguments: Namespace, seed: int) -> tuple[list[Sheet], float | None]:
    """Each sheet's name and questions, and what the quiz is out of, if that is known."""
    if arguments.grades is None:
        if not 1 <= arguments.sheets <= _MOST_SHEETS:
            raise ValueError(f"--sheets must be from 1 to {_MOST_SHEETS}")
        unnamed = [("", sheet(seed, number)) for number in range(arguments.sheets)]
        return unnamed, assignment().points.get(QUIZ)
    folder = GradeFolder(arguments.grades)
    if not folder.records:
        raise ValueError(f"{arguments.grades} holds no results. Give the folder that grade wrote")
    teams = Teams(folder, MarkSheet(folder.path / "marks.csv"), Roster(folder))
    people = in_printed_order(teams.in_class)
    numbers = numbered([*map(identity, people.values())], folder.logs.quiz.read())
    mazes = {name: small_mazes(each.report.mazes.values()) for name, each in people.items()}
    sheets = [(name, sheet(seed, numbers[identity(people[name])], mazes[name])) for name in people]
    return sheets, folder.logs.choices.read().get("quiz_out_of") or folder.points.get(QUIZ)


def run(arguments: Namespace) -> int:
    seed = random.randrange(10**6) if arguments.seed is None else arguments.seed
    if arguments.practice:
        return practise(practice_json(seed), seed)
    sheets, out_of = _sheets(arguments, seed)
    points = out_of or USUAL_QUIZ
    files = {
        Path(arguments.out, name): page(sheets, seed, key, points).encode(errors="replace")
        for name, key in (("sheets.html", False), ("key.html", True))
    }
    for path, content in files.items():
        # It may be the only key to sheets that have been printed.
        if path.exists() and path.read_bytes() != content:
            raise ValueError(f"{path} exists, and is not this quiz. Choose another --out")
    for path, content in files.items():
        write_whole(path, content)
    print(f"Wrote {' and '.join(map(str, files))}. Sheets: {len(sheets)}. Seed: {seed}.")
    print(f"The key is out of {points:g}.")
    return 0
