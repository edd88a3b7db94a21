"""The step that every command starts with, so that no total depends on the order of commands."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from grading import Say
from grading.storage.folder import GradeFolder
from grading.storage.marks import Marks
from grading.storage.migrations import migrate
from grading.storage.score_tables import TABLES, ScoreTable
from grading.storage.sheet import editing


def require_results(path: str | Path) -> None:
    if not (any(Path(path).glob("results/*.json")) or Path(path, "grades.csv").exists()):
        command = f"python blindrobot.py grade PATH --out {path}"
        raise ValueError(f"{path} holds no results. First run: {command}")


@contextmanager
def opened(
    path: str | Path, say: Say, points: Mapping[str, float] | None = None
) -> Iterator[Marks]:
    """Lock the folder, and tie what people have typed to the work and points that they saw.

    Only then may the points change, or the work.
    """
    with editing(Path(path)) as sheet:
        folder = GradeFolder(path)
        for name in folder.ignored:
            say(f"Ignored results/{name}, which is a copy. Delete it once you have checked.")
        migrate(folder, sheet, say)
        marks = Marks(folder, sheet)
        marks.update()
        problems = [each for name in TABLES for each in ScoreTable(folder, name).take(marks, say)]
        sheet.save()
        if problems:
            raise ValueError("\n".join(problems))
        folder.choose_points(points or {})
        marks.update()
        sheet.save()
        yield marks
