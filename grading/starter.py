"""Build the students' zip from the solution, by cutting out what lies between the markers."""

from __future__ import annotations

import json
import re
import textwrap
from pathlib import Path

from grading import STARTER_SIGNATURE
from grading.quiz.sheets import practice_json
from grading.storage.zips import write_our_zip
from grading.supplied import BESIDE_MAZE, our_files, supplied_mazes
from self_check.names import (
    ALWAYS_OURS,
    CITATION_PROMPT,
    EXPERIMENTS_PROMPT,
    FEEDBACK_PROMPTS,
    QUESTION_PROMPTS,
)
from self_check.reminder import DIGESTS, digest

__all__ = ["write_starter"]

MODULES = (
    "ASSIGNMENT.md",
    "maze.py",
    "sensorless_problem.py",
    "astar_search.py",
    "search_solution.py",
    "test_sensorless.py",
    *BESIDE_MAZE,
    "maze_window/*.py",
)
_COMMANDS = ("plan", "check", "compare", "watch", "challenge")
_TOOLS = (
    "blindrobot.py",
    "blindrobot/*.py",
    *(f"blindrobot/cli/{name}.py" for name in ("__init__", "common", "console", *_COMMANDS)),
    *(f"blindrobot/{folder}/**/*.py" for folder in ("checks", "planners", "watch")),
    "mazes/challenge/*",
)

_ABOUT_TOOLS = re.compile(r"<!-- BEGIN TOOLS -->\n(.*?)<!-- END TOOLS -->\n", re.S)  # in the README
_MARKED = re.compile(  # such as "# BEGIN SOLUTION is_goal", some lines, and "# END SOLUTION"
    r"^(?P<indent> *)# BEGIN SOLUTION ?(?P<name>\w*)\n.*?^ *# END SOLUTION\n", re.M | re.S
)
_BLANKS = {  # what stands in place of each marked block, by the name after BEGIN SOLUTION
    "": "",
    "citation": f"# {CITATION_PROMPT}\n",
    "feedback": "".join(f"#   {prompt}\n" for prompt in FEEDBACK_PROMPTS),
    "experiments": f'# {EXPERIMENTS_PROMPT}\n# experiment("mine.maz", ALL_THREE)\n',
    "answers": "#\n".join(f"# {n}. {text}\n#\n" for n, text in enumerate(QUESTION_PROMPTS, 1)),
    **{
        method: f'raise NotImplementedError("write {method} in sensorless_problem.py")\n'
        for method in ("is_goal", "get_successors", "size_heuristic", "bounding_box_heuristic")
    },
}


def _blank(block: re.Match[str]) -> str:
    return textwrap.indent(_BLANKS[block["name"]], block["indent"])


def starter_files(tools: bool = True) -> dict[str, str]:
    """The text of each file in the starter, by name."""
    readme = Path(__file__).with_name("starter_readme.md").read_text(encoding="utf-8")
    readme = _ABOUT_TOOLS.sub(r"\1" if tools else "", readme)
    files = {"README.md": readme, "requirements.txt": "PyQt6\npytest>=8.2\n"}
    sources = our_files(*MODULES) | supplied_mazes()
    if tools:
        sources |= our_files(*_TOOLS)
        del sources["blindrobot/watch/route_gif.py"]
        # Making a question takes the four methods, so students get only the half that asks.
        (sources["blindrobot/cli/quiz.py"],) = our_files("blindrobot/cli/practice.py").values()
        sources["blindrobot/cli/practice.json"] = practice_json().encode()
    for name, content in sources.items():
        source = content.decode().replace("\r\n", "\n")  # as git may check it out on Windows
        files[name] = _MARKED.sub(_blank, source)
        if re.search(r"# (BEGIN|END) SOLUTION", files[name]):
            raise ValueError(f"{name} has an unmatched SOLUTION marker, which could leak answers")
    files[DIGESTS] = json.dumps({name: digest(files[name].encode()) for name in ALWAYS_OURS})
    return files


def write_starter(path: str | Path, tools: bool = True) -> None:
    """Write the zip. It replaces an earlier starter, but no other file."""
    files = {name: text.encode() for name, text in starter_files(tools).items()}
    write_our_zip(Path(path), files, STARTER_SIGNATURE)
