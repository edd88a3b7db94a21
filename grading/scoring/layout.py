"""The folder that a student's code is run in."""

from __future__ import annotations

from dataclasses import replace

from grading.handing_out import editions
from grading.handing_out.editions import is_supplied
from grading.supplied import supplied_code
from grading.uploads.tidy import Files, Upload
from self_check.definition.assignment import Assignment
from self_check.definition.manifest import MANIFEST, Manifest


def _earlier_drawings(asked: Assignment) -> dict[str, str]:
    """A provided maze is nobody's own, however it was drawn in their starter."""
    return {
        f"{name} of starter {number}": starter.assignment.pictures[name]
        for number, starter in enumerate(editions.starters(), 1)
        for name in asked.pictures
        if name in starter.assignment.pictures
    }


def file_name(path: str) -> str:
    return path.rpartition("/")[2]


def scratch_files(upload: Upload, asked: Assignment) -> Files:
    """The provided mazes, then the student's files, and then our code over any of theirs."""
    mazes = {f"mazes/challenge/{name}": each for name, each in asked.challenges.items()}
    mazes |= {f"mazes/{name}": each for name, each in asked.pictures.items()}
    files = {path: f"{picture}\n".encode() for path, picture in mazes.items()}
    for path, content in upload.items():
        if path.endswith(".maz"):  # a script may look in either place
            files[file_name(path)] = files[f"mazes/{file_name(path)}"] = content
    files |= {path: each for path, each in upload.items() if not is_supplied(path)}
    files |= supplied_code()
    told = replace(asked.for_students(), challenges=asked.challenges | _earlier_drawings(asked))
    files[MANIFEST] = Manifest.of(told, supplied_code()).to_bytes()
    if "maze_player.py" in files:  # a helper of theirs, from before we had that name
        files = {path: files[path] for path in files if not path.startswith("maze_player/")}
    return files
