"""Which files go into a starter, and the blanks that take the place of the solution."""

from __future__ import annotations

import json
import re
from functools import cache
from pathlib import Path
from string import Template

from grading.handing_out.written_parts import TEXT, filled, listed, points_table
from grading.supplied import our_files, our_text
from self_check.checks.methods import table
from self_check.definition.assignment import Assignment
from self_check.definition.markers import find_blocks, replace_blocks
from self_check.names import (
    CITATION_PROMPT,
    EDITION_LINE,
    FEEDBACK_PROMPTS,
    GUIDE,
    INI,
    NOT_IN_A_STARTER,
    PROBLEM,
    PROVIDED,
    SCRIPT,
    SEARCH,
    TOOLS,
)

_ABOUT_TOOLS = re.compile(r"<!-- BEGIN TOOLS -->\n(.*?)<!-- END TOOLS -->\n", re.S)  # in the README
_BLANK_SEARCH = f'''"""Your own A*. ASSIGNMENT.md says what it must do."""

from search_solution import SearchSolution


def astar_search(problem, heuristic) -> SearchSolution:
    """Fill in a SearchSolution's path, cost and nodes_visited. With no plan, the path is empty."""
    raise NotImplementedError("write astar_search in {SEARCH}")
'''


def contents(asked: Assignment, tools: bool = True) -> dict[str, str]:
    """The text of each file that is cut from the clone. Raises ValueError if one can't be."""
    names = our_files(TEXT, PROBLEM, SEARCH, SCRIPT, *PROVIDED, *(TOOLS if tools else ()))
    files = {name: _cut(name, asked) for name in names if name not in NOT_IN_A_STARTER}
    files |= {f"mazes/{name}": f"{picture}\n" for name, picture in asked.pictures.items()}
    files[SCRIPT] = f"{EDITION_LINE.format(asked.edition)}\n#\n{files[SCRIPT]}"
    files[TEXT] = filled(files[TEXT], asked)
    files[GUIDE] = _notebook(asked)
    return files | {"README.md": _readme(asked, tools), "requirements.txt": "PyQt6\npytest>=8.4\n"}


def _mazes_wanted(asked: Assignment) -> str:
    own = [f"at least {asked.mazes_of_your_own}"] if asked.own_mazes else []
    return listed([*asked.required, *own] or ["any mazes that you like"])


@cache
def students_maze_py() -> str:
    """The clone's own holds a part of the solution."""
    return replace_blocks("maze.py", our_text("maze.py"), {"": ""})


def _cut(name: str, asked: Assignment) -> str:
    source = our_text(name)
    blocks = find_blocks(name, source)
    if name == SEARCH:
        if not asked.search_is_provided:
            return _BLANK_SEARCH
        if blocks:
            raise ValueError(
                f"{name}, line {blocks[0].first}: to have students write A*, "
                f"set provided = no in {INI}; otherwise take this marker out"
            )
    blanks = _blanks(name, asked)
    cut = replace_blocks(name, source, {"": "", **blanks})
    for wanted, blank in blanks.items():
        if blank and sum(block.name == wanted for block in blocks) != 1:
            raise ValueError(f"{name} needs exactly one block marked BEGIN SOLUTION {wanted}")
    return cut


def _blanks(filename: str, asked: Assignment) -> dict[str, str]:
    """What stands in place of each of a file's blocks, by the name in its marker."""
    if filename == PROBLEM:
        return {m: f'raise NotImplementedError("write {m} in {PROBLEM}")\n' for m in table(asked)}
    if filename != SCRIPT:
        return {}
    return {
        "citation": f"# {CITATION_PROMPT}\n" if asked.search_is_provided else "",
        "feedback": "".join(f"#   {prompt}\n" for prompt in FEEDBACK_PROMPTS),
        "experiments": f"# Test {_mazes_wanted(asked)}, like this:\n"
        '# experiment("mine.maz", ALL_THREE)\n',
        "answers": "#\n".join(f"# {n}. {text}\n#\n" for n, text in enumerate(asked.prompts, 1)),
    }


def _notebook(asked: Assignment) -> str:
    """notebook.md, with a code cell for each fenced block."""
    text = Path(__file__).with_name("notebook.md").read_text(encoding="utf-8")
    search = "Read the provided A*" if asked.search_is_provided else "Write your A*"
    maze = min(asked.pictures, key=lambda name: (name in asked.required, len(asked.pictures[name])))
    text = Template(text).substitute(search=search, maze=maze, mazes=_mazes_wanted(asked))
    cells = []
    for number, source in enumerate(re.split(r"(?m)^```\w*$", text.strip().removesuffix("```"))):
        kind: dict[str, object] = {"cell_type": "markdown"}
        if number % 2:
            kind = {"cell_type": "code", "execution_count": None, "outputs": []}
        cells.append(kind | {"id": f"cell-{number}", "metadata": {}, "source": source.strip()})
    about = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    whole = {"cells": cells, "metadata": about, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(whole, indent=1) + "\n"


def _readme(asked: Assignment, tools: bool) -> str:
    text = Path(__file__).with_name("readme.md").read_text(encoding="utf-8")
    own = "" if asked.search_is_provided else f"Your A* goes in `{SEARCH}`. "
    template = Template(_ABOUT_TOOLS.sub(r"\1" if tools else "", text))
    return template.substitute(points=points_table(asked), own_search=own)
