"""Find the methods that an instructor has added, and record what their solution returns."""

from __future__ import annotations

import ast
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from numbers import Integral, Real
from pathlib import Path
from random import Random
from typing import Any

from maze import Maze, Square
from self_check.checks.cases import Example, call_in_words
from self_check.definition.assignment import OwnMethod
from self_check.definition.markers import find_blocks
from self_check.failures import CHECK_SECONDS, OutOfTime, brief, cpu_limit, describe, load_module
from self_check.names import PROBLEM

# They are small, so that even a student's plainest search is quick enough.
_MAZES = (".#..\n....\n..#.", "..\n#.\n..\n.#\n..", "....#\n.#...\n...#.\n#....", "..#.\n..#.")
_MOST_WORK = 100  # a belief state's squares, times its maze's
_OF_EACH_SIZE = 6
_KINDS = "a number, True or False, a square, a move's name, or a set or list of those"


def marked_in(path: Path) -> list[str]:
    """The names of a file's blocks."""
    return [block.name for block in find_blocks(path.name, _text(path))] if path.is_file() else []


def _text(path: Path) -> str:
    return path.read_text("utf-8-sig")


def own_method(name: str, path: Path) -> OwnMethod:
    docstring, solution = _docstring(name, path), solution_in(path)
    asked = examples_for(name, solution)
    cases = (
        f"{each.maze!r}, {sorted(each.state)}, {each.goal}, {value}"
        for each, value in zip(asked, returned(name, solution, asked))
    )
    return OwnMethod(docstring, "\n".join(cases))


def _docstring(name: str, path: Path) -> str:
    """That of the method round the block of this name."""
    block = next(each for each in find_blocks(PROBLEM, _text(path)) if each.name == name)
    where = f"{PROBLEM}, line {block.first}"
    try:
        classes = [each for each in ast.parse(_text(path)).body if isinstance(each, ast.ClassDef)]
    except SyntaxError as error:
        raise ValueError(f"{PROBLEM}, line {error.lineno}: {error.msg}") from None
    members = (
        member for each in classes if each.name == "SensorlessProblem" for member in each.body
    )
    above = [m for m in members if isinstance(m, ast.FunctionDef) and m.lineno < block.first]
    if not above or above[-1].name != name:
        raise ValueError(
            f"{where}: this block must be inside SensorlessProblem's def {name}(self, state), "
            "whose name must be in lower case"
        )
    docstring = ast.get_docstring(above[-1])
    if not docstring or above[-1].body[0].lineno > block.first:
        raise ValueError(f"{where}: put a docstring above this, to tell students what to return")
    return docstring


def solution_in(path: Path) -> Any:
    """The class, loaded apart from any other of its name."""
    try:
        module = load_module(path, "_the_solution")
        vars(module)["print"] = lambda *args, **kwargs: None  # it is called hundreds of times
        return module.SensorlessProblem
    except Exception as error:
        raise ValueError(f"{PROBLEM} does not load: {describe(error, path.parent)}") from None


def examples_for(name: str, solution: Any, mazes: Sequence[str] = _MAZES) -> list[Example]:
    """Smallest first. The last maze is in two parts, where a method need not have an answer."""
    *whole, split = mazes
    found = [each for picture in whole for each in _examples_on(picture)]
    for each in _examples_on(split):
        with suppress(_Fails):
            returned(name, solution, [each])
            found.append(each)
    return sorted(found, key=lambda each: len(each.state))


def _examples_on(picture: str) -> Iterator[Example]:
    """Some belief states of each size, and the whole floor, with a goal location and without."""
    floor = sorted(Maze.from_text(picture).floor_squares())
    chance = Random(0)  # only its random() is promised to stay the same in later Pythons

    def shuffled() -> list[Square]:
        return sorted(floor, key=lambda _: chance.random())

    sizes = [*range(1, _MOST_WORK // len(floor) + 1)] * _OF_EACH_SIZE
    singles = [frozenset([square]) for square in floor]
    states = [*singles, *(frozenset(shuffled()[:size]) for size in sizes), frozenset(floor)]
    for state in dict.fromkeys(states):
        inside = next(square for square in shuffled() if square in state)
        for goal in dict.fromkeys([None, inside, shuffled()[0]]):
            yield Example(picture, state, goal, {})


def returned(name: str, solution: Any, asked: Sequence[Example]) -> list[str]:
    """What a method returns for each example, as it would be typed."""
    problem = cache(lambda maze, goal: solution(Maze.from_text(maze), goal))
    values: list[str] = []
    try:
        with cpu_limit(CHECK_SECONDS):
            for each in asked:
                values.append(_typed(getattr(problem(each.maze, each.goal), name)(each.state)))
        return values
    except (Exception, OutOfTime) as error:
        example = asked[min(len(values), len(asked) - 1)]
        case = f"{call_in_words(name, example)} in the maze {example.maze.split()}"
        if isinstance(error, OutOfTime):
            raise ValueError(
                f"{name} is too slow: after {CHECK_SECONDS} s it was at {case}"
            ) from None
        if isinstance(error, _NotComparable):
            raise ValueError(f"{case} returns {error}, but we can compare only {_KINDS}") from None
        folder = Path(__file__).resolve().parents[2]
        raise _Fails(f"{case} fails in the solution: {describe(error, folder)}") from None


class _Fails(ValueError):
    pass


class _NotComparable(Exception):
    pass


def _typed(value: object, is_in_a_set: bool = False) -> str:
    """Text for ast.literal_eval, that is the same on every machine."""
    if value is None or isinstance(value, (bool, str)):
        return repr(value)
    if isinstance(value, Integral):
        return str(int(value))
    if isinstance(value, Real) and not math.isnan(value):
        return repr(float(f"{float(value):.9g}")).replace("inf", "1e999")
    if isinstance(value, tuple):
        return f"({''.join(f'{_typed(each, is_in_a_set)},' for each in value)})"
    if isinstance(value, list):
        return f"[{','.join(map(_typed, value))}]"
    if isinstance(value, (set, frozenset)) and not is_in_a_set:
        members = ",".join(sorted(_typed(each, is_in_a_set=True) for each in value))
        return f"{{{members}}}" if value else "set()"
    raise _NotComparable(brief(value))
