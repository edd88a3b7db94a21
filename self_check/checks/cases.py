"""Put examples to a student's SensorlessProblem, and draw the call if it goes wrong.

examples.json holds the answers, since code that worked them out would give the methods away.
"""

from __future__ import annotations

import inspect
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from maze import BeliefState, Maze, Square
from self_check.failures import Failure, attempt, brief
from self_check.layout import side_by_side

FILE = Path(__file__).with_name("examples.json")
MOVE_NAMES = ("north", "east", "south", "west")


@dataclass(frozen=True)
class Example:
    """A belief state, and what each method should make of it."""

    maze: str
    state: BeliefState
    goal: Square | None
    expected: dict[str, Any]  # by method. With a goal, "box" and "farthest" are there for hints


@cache
def _stored() -> dict[str, Any]:
    return json.loads(FILE.read_bytes())


def small_maze() -> Maze:
    """The handout's first maze, whatever has since been done to its file."""
    return Maze.from_text(_stored()["mazes"][0]["picture"], "a small maze")


@cache
def examples() -> list[Example]:
    """The handout's own two, and then the rest, smallest first."""
    found = [example for each in _stored()["mazes"] for example in _on_one_maze(**each)]
    handouts = [{(3, 0), (3, 1), (3, 2)}, {(0, 1), (2, 2), (3, 1)}]

    def place(example: Example) -> tuple[bool, int]:
        is_handouts = example.maze == found[0].maze and example.state in handouts
        return not is_handouts, len(example.state)

    return sorted(found, key=place)


def _on_one_maze(picture: str, goals: list[list[int]], rows: list[Any]) -> Iterator[Example]:
    floor = sorted(Maze.from_text(picture).floor_squares())

    @cache
    def unpack(bits: int) -> BeliefState:
        """A belief state is stored as a number, with a bit for each floor square."""
        return frozenset(square for place, square in enumerate(floor) if bits >> place & 1)

    for bits, after, is_goal, size, box, with_goals in rows:
        state = unpack(bits)
        moved = {"get_successors": dict(zip(MOVE_NAMES, map(unpack, after)))}
        values = {"is_goal": bool(is_goal), "size_heuristic": size, "bounding_box_heuristic": box}
        yield Example(picture, state, None, values | moved)
        for (x, y), (is_goal, farthest, estimate) in zip(goals, with_goals):
            expected = values | {"is_goal": bool(is_goal), "bounding_box_heuristic": estimate}
            expected |= {"box": box, "farthest": farthest}
            if len(state) <= 2:  # enough to show that a goal changes no move, and quick
                expected |= moved
            yield Example(picture, state, (x, y), expected)


@dataclass(frozen=True)
class Case:
    """An example, and the student's problem to try it on."""

    example: Example
    problem: Any

    def drawn(self, method: str, *panels: tuple[str, str]) -> str:
        """The call, and then the belief state beside any other panels."""
        state, goal = self.example.state, self.example.goal
        call = f"{method}(frozenset({{{str(sorted(state))[1:-1]}}}))"
        call += "" if goal is None else f", with the goal location {goal}"
        picture = Maze.from_text(self.example.maze).picture(state)
        return f"{call}\n{side_by_side([('state', picture), *panels])}"

    def ask(self, method: str) -> Any:
        """What the student's method returns for this belief state."""
        if not callable(getattr(self.problem, method, None)):
            hint = f"Define {method} inside the class, with exactly that name."
            raise Failure(hint, f"SensorlessProblem has no method {method}.")
        call = getattr(self.problem, method)
        return attempt(lambda: call(self.example.state), lambda: self.drawn(method))

    def wrong(self, method: str, expected: object, actual: object, hint: str) -> Failure:
        """The failure to raise for a wrong answer."""
        hint = f"{method} returned None: is a return missing?" if actual is None else hint
        panels = [("expected", str(expected)), ("actual", brief(actual))]
        return Failure(hint, self.drawn(method, *panels))


def make_problem(problem_class: type, maze: Maze, goal: Square | None) -> Any:
    """Call a SensorlessProblem's constructor, whatever it calls its parameters."""
    if goal is None:
        return problem_class(maze)
    for parameter in list(inspect.signature(problem_class).parameters.values())[1:2]:
        if parameter.kind is parameter.KEYWORD_ONLY:
            return problem_class(maze, **{parameter.name: goal})
    return problem_class(maze, goal)


@dataclass(frozen=True)
class Subject:
    """The student's class, and the examples to try it on."""

    problem_class: type
    examples: Sequence[Example]

    def problem(self, maze: Maze, goal: Square | None = None) -> Any:
        """A new problem of the student's."""
        call = f"SensorlessProblem(maze{'' if goal is None else f', {goal}'})"
        return attempt(lambda: make_problem(self.problem_class, maze, goal), lambda: call)

    def cases(self, method: str, with_goal: bool | None = None) -> Iterator[Case]:
        """With a goal, without, or both. Like the states of a search, they share a problem."""
        problem = cache(lambda text, goal: self.problem(Maze.from_text(text), goal))
        for example in self.examples:
            if method in example.expected and with_goal in (None, example.goal is not None):
                yield Case(example, problem(example.maze, example.goal))
