"""Put an example to a student's SensorlessProblem, and draw the call if it goes wrong."""

from __future__ import annotations

import inspect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from maze import Maze, Square
from self_check.checks.examples import Example
from self_check.failures import Failure, attempt, brief
from self_check.layout import side_by_side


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
