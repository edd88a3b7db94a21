"""The step that every command starts with, so that no total depends on the order of commands."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from grading import Say
from grading.files import remove_drafts
from grading.storage.folder import GradeFolder
from grading.storage.marks import Marks
from grading.storage.migrations.folders import migrate
from grading.storage.score_tables import TABLES, ScoreTable
from grading.storage.sheet import editing
from self_check.definition.manifest import assignment
from self_check.names import INI


def require_results(path: str | Path) -> None:
    if not (any(Path(path).glob("results/*.json")) or Path(path, "grades.csv").exists()):
        command = f"python blindrobot.py grade PATH --out {path}"
        raise ValueError(f"{path} holds no results. First run: {command}")


def mention_changes(folder: GradeFolder, say: Say) -> None:
    """Say how the clone's definition differs from the folder's, which is the one that counts."""
    kept, now = folder.graded_with, assignment()
    if changed := now.differences(kept):
        say(
            f"{INI} is now another edition than {folder.path} grades. "
            f"It differs in {', '.join(changed)}. "
            "The folder keeps its own. To go by the new ones, grade into a new folder."
        )
    elif added := [line for line in now.by_hand if line not in kept.by_hand]:
        say(
            f"{folder.path} has no line for {', '.join(added)}. To add it, grade into a new folder."
        )
    elif now.worths not in (kept.worths, folder.asked.worths):
        say(f"{INI} now has other points than {folder.path}. --points changes the folder's.")


@contextmanager
def opened(
    path: str | Path, say: Say, points: Mapping[str, float] | None = None
) -> Iterator[Marks]:
    """Lock the folder, and tie what people have typed to the work and points that they saw.

    Only then may the points change, or the work.
    """
    with editing(Path(path)) as sheet:
        remove_drafts(
            Path(path),
            "*.csv",
            "*.zip",
            "*.html",
            "*.json",
            "final/*",
            "results/log/*",
            "results/marks/*",
        )
        if sheet.loss:
            say(sheet.loss)
        folder = GradeFolder(path)
        for name in folder.ignored:
            say(f"Ignored results/{name}, which is a copy. Delete it once you have checked.")
        folder.keep_definition()
        migrate(folder, sheet, say)
        marks = Marks(folder, sheet)
        marks.update()
        problems = [each for name in TABLES for each in ScoreTable(folder, name).take(marks, say)]
        sheet.save()
        if problems:
            raise ValueError("\n".join(problems))
        marks.update()
        marks.notice_older_marks()
        if points:
            folder.choose_points(points)
            marks.update()
        marks.remember_roll()
        marks.save()
        yield marks
