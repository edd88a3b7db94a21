"""Build the students' zip from the solution, by cutting out what lies between the markers."""

from __future__ import annotations

import re
import textwrap
import zipfile
from pathlib import Path

from grading import PROVIDED_MAZES, SOLUTION

__all__ = ["write_starter"]

MODULES = (
    "maze.py",
    "sensorless_problem.py",
    "astar_search.py",
    "search_solution.py",
    "test_sensorless.py",
    *sorted(f"maze_window/{path.name}" for path in SOLUTION.glob("maze_window/*.py")),
)
CITATION_PROMPT = "Citation (say here whose search you used):"

_SIGNATURE = b"Blind Robot starter"
_MARKED = re.compile(r"^( *)# BEGIN SOLUTION ?(\w*)\n.*?^ *# END SOLUTION\n", re.M | re.S)
_BLANKS = {  # what stands in place of each marked block, by the name after BEGIN SOLUTION
    "": "",
    "citation": f"# {CITATION_PROMPT}\n",
    "experiments": (
        "# Test maze2.maz, split.maz and at least three mazes of your own here, each with a\n"
        "# comment that says what it tests. Save your mazes beside this file.\n\n\n"
    ),
    "calls": "# Call your experiments here.\n",
    "answers": "#\n".join(f"# {question}.\n" for question in range(1, 7)),
    **{
        method: f'raise NotImplementedError("write {method} in sensorless_problem.py")\n'
        for method in ("is_goal", "get_successors", "size_heuristic", "bounding_box_heuristic")
    },
}


def starter_files() -> dict[str, str]:
    files = {"requirements.txt": "PyQt6\npytest>=8.2\n"}
    for name in (*MODULES, *(f"mazes/{maze}" for maze in PROVIDED_MAZES)):
        source = (SOLUTION / name).read_text(encoding="utf-8")
        files[name] = _MARKED.sub(lambda cut: textwrap.indent(_BLANKS[cut[2]], cut[1]), source)
        if " SOLUTION" in files[name]:
            raise ValueError(f"{name} has an unmatched SOLUTION marker, which could leak answers")
    return files


def write_starter(path: str | Path) -> None:
    """Write the zip. It replaces an earlier starter, but no other file."""
    path, files = Path(path), starter_files()
    if path.exists() and not path.read_bytes().endswith(_SIGNATURE):
        raise ValueError(f"{path} exists and is not a starter; choose another name")
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = _SIGNATURE
        for name, text in files.items():
            archive.writestr(name, text)
