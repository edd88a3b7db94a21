"""Build the students' zip from the solution, by cutting out what lies between the markers."""

from __future__ import annotations

import re
import textwrap
from pathlib import Path

from grading import SOLUTION, STARTER_SIGNATURE
from grading.storage.files import write_our_zip
from self_check import CITATION_PROMPT, FEEDBACK_PROMPTS, PROVIDED_MAZES, QUESTION_PROMPTS

__all__ = ["write_starter"]

MODULES = (
    "maze.py",
    "sensorless_problem.py",
    "astar_search.py",
    "search_solution.py",
    "test_sensorless.py",
    "self_check.py",
    *sorted(f"maze_window/{path.name}" for path in SOLUTION.glob("maze_window/*.py")),
)

_MARKED = re.compile(r"^( *)# BEGIN SOLUTION ?(\w*)\n.*?^ *# END SOLUTION\n", re.M | re.S)
_BLANKS = {  # what stands in place of each marked block, by the name after BEGIN SOLUTION
    "": "",
    "citation": f"# {CITATION_PROMPT}\n",
    "feedback": "".join(f"#   {prompt}\n" for prompt in FEEDBACK_PROMPTS),
    "experiments": (
        "# Test maze2.maz, split.maz and at least three mazes of your own, like this:\n"
        '# experiment("mine.maz", ALL_THREE)\n'
    ),
    "answers": "#\n".join(f"# {n}. {text}\n#\n" for n, text in enumerate(QUESTION_PROMPTS, 1)),
    **{
        method: f'raise NotImplementedError("write {method} in sensorless_problem.py")\n'
        for method in ("is_goal", "get_successors", "size_heuristic", "bounding_box_heuristic")
    },
}


def starter_files() -> dict[str, str]:
    """The text of each file in the starter, by name."""
    readme = Path(__file__).with_name("starter_readme.md").read_text(encoding="utf-8")
    files = {"README.md": readme, "requirements.txt": "PyQt6\npytest>=8.2\n"}
    for name in (*MODULES, *(f"mazes/{maze}" for maze in PROVIDED_MAZES)):
        source = (SOLUTION / name).read_text(encoding="utf-8")
        files[name] = _MARKED.sub(lambda cut: textwrap.indent(_BLANKS[cut[2]], cut[1]), source)
        if " SOLUTION" in files[name]:
            raise ValueError(f"{name} has an unmatched SOLUTION marker, which could leak answers")
    return files


def write_starter(path: str | Path) -> None:
    """Write the zip. It replaces an earlier starter, but no other file."""
    files = {name: text.encode() for name, text in starter_files().items()}
    write_our_zip(Path(path), files, STARTER_SIGNATURE)
