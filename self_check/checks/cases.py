"""Put examples to a student's SensorlessProblem, and draw the call if it goes wrong.

examples.json holds the answers, since code that worked them out would give the methods away.
"""

from __future__ import annotations

import inspect
import io
import json
import pickle
import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice
from numbers import Integral, Real
from pathlib import Path
from typing import Any, NamedTuple

from maze import BeliefState, Maze, Square
from self_check.failures import (
    Failure,
    OutOfTime,
    breakpoints,
    brief,
    cpu_limit,
    crash,
    watch_for_breakpoints,
)
from self_check.layout import side_by_side

FILE = Path(__file__).with_name("examples.json")
_MOST_PRINTED = 600  # characters, from one call
_PLAIN = (bool, int, float, str, tuple, list, set, frozenset)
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
    found = read_examples(_stored()["mazes"])
    handouts = [{(3, 0), (3, 1), (3, 2)}, {(0, 1), (2, 2), (3, 1)}]

    def place(example: Example) -> tuple[bool, int]:
        is_handouts = example.maze == found[0].maze and example.state in handouts
        return not is_handouts, len(example.state)

    return sorted(found, key=place)


def read_examples(mazes: list[dict[str, Any]]) -> list[Example]:
    return [example for each in mazes for example in _on_one_maze(**each)]


def _on_one_maze(picture: str, goals: list[list[int]], rows: list[Any]) -> Iterator[Example]:
    floor = sorted(Maze.from_text(picture).floor_squares())

    @cache
    def squares(bits: int) -> BeliefState:
        """A belief state is stored as a number, with a bit for each floor square."""
        return frozenset(square for place, square in enumerate(floor) if bits >> place & 1)

    for bits, after, is_goal, size, box, with_goals in rows:
        state = squares(bits)
        moved = {"get_successors": dict(zip(MOVE_NAMES, map(squares, after)))}
        values = {"is_goal": bool(is_goal), "size_heuristic": size, "bounding_box_heuristic": box}
        yield Example(picture, state, None, values | moved)
        for (x, y), (is_goal, farthest, estimate) in zip(goals, with_goals):
            expected = values | {"is_goal": bool(is_goal), "bounding_box_heuristic": estimate}
            expected |= {"box": box, "farthest": farthest}
            if len(state) <= 2:  # enough to show that a goal changes no move, and quick
                expected |= moved
            yield Example(picture, state, (x, y), expected)


def make_problem(problem_class: type, maze: Maze, goal: Square | None) -> Any:
    """Call a SensorlessProblem's constructor, whatever it calls its parameters."""
    if goal is None:
        return problem_class(maze)
    for parameter in list(inspect.signature(problem_class).parameters.values())[1:2]:
        if parameter.kind is parameter.KEYWORD_ONLY:
            return problem_class(maze, **{parameter.name: goal})
    return problem_class(maze, goal)


class Foreign:
    """Stands for a value of some class that can't be sent: one of the student's own, perhaps."""

    def __init__(self, shown: str, is_true: bool, items: list[Any] | None) -> None:
        self._shown, self._is_true, self._items = shown, is_true, items

    def __repr__(self) -> str:
        return str(self._shown)

    def __bool__(self) -> bool:
        return bool(self._is_true)

    def __iter__(self) -> Iterator[Any]:
        if self._items is None:
            raise TypeError(f"{self} is not iterable")
        return iter(self._items)


class _Packer(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        """Python asks this about all but its plainest values."""
        if value is Foreign or any(value is kind for kind in _PLAIN):
            return NotImplemented
        if isinstance(value, Integral):  # such as numpy's
            return int, (int(value),)
        if isinstance(value, Real):
            return float, (float(value),)
        if isinstance(value, str):
            return str, (str(value),)
        for collection in (tuple, list, set, frozenset):
            if isinstance(value, collection):
                return collection, ([*value],)
        items = [*islice(value, 1000)] if isinstance(value, Iterable) else None
        try:
            is_true = bool(value)  # as A* would see it: even an empty generator is true
        except ValueError:  # numpy's arrays won't say
            is_true = True
        return Foreign, (repr(value), is_true, items)


class _Unpacker(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        """Unlike a plain pickle, what a worker sends can call nothing but these."""
        return {kind.__name__: kind for kind in (*_PLAIN, Foreign)}[name]


def pack(value: object) -> bytes:
    file = io.BytesIO()
    _Packer(file, 4).dump(value)
    return file.getvalue()


def unpack(packed: bytes) -> Any:
    return _Unpacker(io.BytesIO(packed)).load()


class Answer(NamedTuple):
    """What one call of the student's code gave."""

    value: bytes = b""  # packed
    printed: str = ""
    error: str = ""  # described, if it raised one
    hint: str = ""
    is_blank: bool = False  # whether that was the starter's NotImplementedError

    @classmethod
    def of_error(cls, error: BaseException, printed: str = "") -> Answer:
        failure, is_blank = crash(error), isinstance(error, NotImplementedError)
        return cls(b"", printed, failure.case, failure.hint, is_blank)

    def failure(self, hint: str, case: str) -> Failure:
        """What the call printed belongs with its case, and no other call's does."""
        printed = textwrap.indent(self.printed.strip("\n"), "  ")
        return Failure(hint, f"{case}\nThat call printed:\n{printed}" if printed else case)


Answers = dict[str, list[Any]]  # each group of calls, and the fields of an Answer for each call
Call = Callable[[], Any]


class _Printed:
    """Keeps what one call prints. A debugger, though, must be seen."""

    def __init__(self) -> None:
        self.text, self._console = "", sys.stdout

    def write(self, text: str) -> int:
        if breakpoints:
            return self._console.write(text)
        if len(self.text) < _MOST_PRINTED:
            self.text += text
            if len(self.text) >= _MOST_PRINTED:
                self.text = f"{self.text[:_MOST_PRINTED]} [...]"
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._console, name)


class Recorder:
    """Calls the student's code, and keeps what comes back, for the checks to look at later."""

    def __init__(self, seconds: float) -> None:
        self.answers: Answers = {}
        self.errors: list[BaseException] = []
        self._seconds = seconds
        watch_for_breakpoints()

    def record(self, groups: Mapping[str, Iterable[Call]]) -> None:
        """After an endless call, that is the answer to all the rest."""
        printed, groups = _Printed(), {name: iter(calls) for name, calls in groups.items()}
        with redirect_stdout(printed), redirect_stderr(printed):
            for place, name in enumerate(groups):
                try:
                    with cpu_limit(self._seconds):
                        self._record(self.answers.setdefault(name, []), groups[name], printed)
                except (Exception, SystemExit, OutOfTime) as error:
                    self.errors.append(error)
                    self.give_up([*groups][place:], Answer.of_error(error, printed.text))
                    return

    def give_up(self, groups: Iterable[str], answer: Answer) -> None:
        for name in groups:
            self.answers.setdefault(name, []).append(tuple(answer))

    def _record(self, answers: list[Any], calls: Iterable[Call], printed: _Printed) -> None:
        first_error = None  # only that one is ever shown, and describing each would be slow
        for call in calls:
            printed.text = ""
            try:
                answers.append((pack(call()), printed.text))
            except (Exception, SystemExit) as error:
                if breakpoints or isinstance(error, MemoryError):
                    raise
                if first_error is None:
                    self.errors.append(error)
                    first_error = tuple(Answer.of_error(error, printed.text))
                answers.append(first_error)


def answer_to(answers: Answers, group: str, place: int) -> Answer:
    """The last of a group stands for any that are missing."""
    return Answer(*answers[group][min(place, len(answers[group]) - 1)])


@dataclass(frozen=True)
class Check:
    """One requirement within a line of the rubric. Its docstring is what the student reads."""

    run: Callable[[Any], None]  # raises Failure
    weight: float = 1  # against the line's other checks
    near_miss: Callable[[Any], bool] | None = None  # whether code that fails has the right idea
    # Doing nothing breaks few rules. So some checks count only if this says something happened.
    only_if: Callable[[Any], bool] | None = None


@dataclass(frozen=True, eq=False)
class Method:
    """Something that students write: what it is asked, and the checks of its answers."""

    name: str
    checks: Sequence[Check]
    examples: Sequence[Example] = ()


def call_in_words(method: str, example: Example) -> str:
    call = f"{method}(frozenset({{{str(sorted(example.state))[1:-1]}}}))"
    return call if example.goal is None else f"{call}, with the goal location {example.goal}"


class Case:
    """An example, and what one of the student's methods made of it."""

    def __init__(self, method: str, example: Example, answer: Answer) -> None:
        self.method, self.example, self.answer = method, example, answer
        self.expected = example.expected[method]

    @cached_property
    def value(self) -> Any:
        if self.answer.error:
            raise self.answer.failure(self.answer.hint, f"{self._drawn()}\n{self.answer.error}")
        return unpack(self.answer.value)

    def wrong(self, expected: object, actual: object, hint: str) -> Failure:
        """The failure to raise for a wrong answer."""
        hint = f"{self.method} returned None: is a return missing?" if actual is None else hint
        return self.failure(hint, ("expected", str(expected)), ("actual", brief(actual)))

    def failure(self, hint: str, *panels: tuple[str, str]) -> Failure:
        return self.answer.failure(hint, self._drawn(*panels))

    def _drawn(self, *panels: tuple[str, str]) -> str:
        """The call, and then the belief state beside any other panels."""
        picture = Maze.from_text(self.example.maze).picture(self.example.state)
        drawing = side_by_side([("state", picture), *panels])
        return f"{call_in_words(self.method, self.example)}\n{drawing}"
