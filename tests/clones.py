"""An instructor's copy of the project, and a student's work in the starter that it builds."""

import shutil
import subprocess
import sys
import zipfile

from grade_folders import save
from real_grader import any_machine
from submissions import CORRECT, SCRIPT, rows, write

from grading import SOLUTION

INI = (SOLUTION / "assignment.ini").read_text("utf-8")
HEAD = INI.partition("[q1]")[0]
NEEDED = "*.py *.ini *.md mazes self_check maze_player blindrobot grading"


class Clone:
    """A copy of the project, for an instructor to change."""

    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()
        for path in (path for pattern in NEEDED.split() for path in SOLUTION.glob(pattern)):
            (shutil.copytree if path.is_dir() else shutil.copy)(path, folder / path.name)
        shutil.rmtree(folder / "grading/handed_out", ignore_errors=True)  # a user's own starters
        self.edit(SCRIPT, '"maze2.maz", bounding_box_heuristic, moves=25', '"open.maz", BOTH')
        self.edit("assignment.ini", "maze2.maz, split", "open.maz, split")  # which is quicker
        self.edit("ASSIGNMENT.md", "maze2.maz", "open.maz")

    def edit(self, name, old, new):
        text = (self.folder / name).read_text("utf-8")
        assert old in text, old
        write(self.folder, {name: text.replace(old, new)})

    def run(self, *arguments, cwd=None, program="blindrobot.py"):
        command = [sys.executable, "-E", program, *map(str, arguments)]
        command += any_machine() if arguments[0] == "grade" else []
        done = subprocess.run(command, cwd=cwd or self.folder, capture_output=True, text=True)
        assert "Traceback" not in done.stderr
        return done.returncode, done.stdout + done.stderr

    def starter(self):
        status, said = self.run("starter", "s.zip")
        assert status == 0, said
        with zipfile.ZipFile(self.folder / "s.zip") as archive:
            return {name: archive.read(name).decode() for name in archive.namelist()}, said


def answered(script, asked):
    for number, prompt in enumerate(asked.prompts, 1):
        script = script.replace(prompt, f"{prompt}\n# My reason is r{number}x.")
    return script.replace("Time taken:", "Time taken: 2 hours")


def finished(starter, asked):
    """A student's files, with nothing that the starter supplies."""
    searches = dict.fromkeys(asked.required, "bounding_box_heuristic")
    searches |= dict.fromkeys(["a.maz", "b.maz", "c.maz"], "ALL_THREE")
    lines = [f'# To see.\n    experiment("{name}", {how})' for name, how in searches.items()]
    script = starter[SCRIPT].replace('# experiment("mine.maz", ALL_THREE)', "\n    ".join(lines))
    return CORRECT | {SCRIPT: answered(script, asked)}


def full_marks(grades):
    marks = rows(grades / "marks.csv")
    if marks:
        save(
            grades / "marks.csv",
            [marks[0], *((r | {"points": r["out_of"]}).values() for r in marks)],
        )
