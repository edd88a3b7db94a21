"""Examples that no starter holds, so that a table of the starter's answers does not pass."""

from __future__ import annotations

import ast
import threading
from dataclasses import replace
from functools import cache

from grading import SOLUTION
from grading.handing_out.make_examples import on_one_maze
from self_check.checks.cases import Example, Method, read_examples
from self_check.checks.methods import table
from self_check.definition.manifest import assignment
from self_check.definition.solution import examples_for, returned, solution_in
from self_check.names import PROBLEM

_MAZES = ("...#.\n.#...\n...#.", "..#\n...\n#.#\n...\n.#.\n...\n#..\n..#")
_SPLIT = "..#..\n.#...\n#...#"
_one_at_a_time = threading.Lock()


@cache
def _examples() -> list[Example]:
    found = read_examples([on_one_maze(picture) for picture in _MAZES])
    return sorted(found, key=lambda each: len(each.state))


def unseen(method: Method) -> Method | None:
    """The same checks, with other examples. None if this clone's solution is of another method."""
    with _one_at_a_time:  # or each grading thread would work them out
        return _unseen(method) if table(assignment()).get(method.name) is method else None


@cache
def _unseen(method: Method) -> Method:
    name = method.name
    if known := [each for each in _examples() if name in each.expected]:
        return replace(method, examples=known)
    solution = solution_in(SOLUTION / PROBLEM)
    asked = examples_for(name, solution, (*_MAZES, _SPLIT))
    values = map(ast.literal_eval, returned(name, solution, asked))
    found = [replace(each, expected={name: value}) for each, value in zip(asked, values)]
    return replace(method, examples=found)
