"""Provided: checks your four methods, and runs your experiments. You needn't read or change it.

test_sensorless.py uses check, experiment and main. The grader runs the same checks, on more belief
states. It is one file so that the starter stays small. Its parts are: the examples; how a failure
is told; the checks; experiments; the reminder; and main.
"""

from __future__ import annotations

import argparse
import copy
import ctypes
import errno
import inspect
import os
import re
import sys
import textwrap
import threading
import time
import traceback
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from itertools import zip_longest
from numbers import Real
from pathlib import Path
from typing import Any

from maze import MOVES, BeliefState, Maze, Square, why_no_window
from search_solution import SearchSolution

__all__ = ["check", "experiment", "main"]

# ---- The examples. The first of each kind is the handout's own.

# Each block is a belief state, and then that state after north, east, south and west.
_MOVE_EXAMPLES = """
.#.*      .#.*      .#.*      .#..      .#*.
...*      ...*      ...*      ...*      ..*.
..#*      ..#.      ..#*      ..#*      ..#*

.#..      .#..      .#..      .#..      .#..
....      *...      ....      ....      ....
*.#.      ..#.      .*#.      *.#.      *.#.

.#..      .#*.      .#..      .#..      .#..
..*.      ....      ...*      ..*.      .*..
..#.      ..#.      ..#.      ..#.      ..#.

.#..      .#*.      .#..      .#..      .#..
.**.      .*..      ..**      ..*.      **..
..#.      ..#.      ..#.      .*#.      ..#.

.#*.      .#*.      .#.*      .#..      .#*.
....      ...*      ....      ..*.      ....
..#*      ..#.      ..#*      ..#*      ..#*

*#**      *#**      *#.*      .#..      *#*.
****      **.*      .***      *.**      ***.
**#*      ..#.      .*#*      **#*      *.#*

*#.*      *#**      *#.*      .#..      *#*.
.**.      **..      ..**      *.**      **..
*.#.      ..#.      .*#.      **#.      *.#.

.*        .*        .*        ..        *.
#.        #.        #.        #*        #.
*.        *.        .*        ..        *.
.#        *#        .#        *#        .#
*.        ..        .*        *.        *.

*.        **        .*        *.        *.
#*        #*        #*        #.        #*
.*        *.        .*        .*        *.
*#        .#        *#        .#        *#
.*        .*        .*        **        *.

....#.*   ....#.*   ....#.*   ....#..   ....#*.
.#.....   .#..*..   .#.....   .#....*   .#.....
...#*#.   *..#.#.   ...#*#.   ...#.#.   ...#*#.
*......   .......   .*.....   *...*..   *......

.**.#..   ****#**   ..**#..   .*..#..   **..#..
*#.*.**   .#*...*   *#..*.*   .#**.*.   *#*.**.
..*#.#*   .*.#*#.   ..*#.#*   *..#.#*   .*.#.#*
.*.***.   ...*.*.   ..*.***   .******   *.***..
"""

# A belief state, row by row. With no goal location: is_goal, size and box. Then a goal location,
# and with it: is_goal, the distance of the farthest square, and the bounding box heuristic.
_VALUE_EXAMPLES = [
    (".#*. *..* ..#.", False, 2, 4, (1, 1), False, 2, 4),
    (".#.. .... *.#.", True, 0, 0, (0, 0), True, 0, 0),
    (".#.* .... ..#.", True, 0, 0, (3, 2), True, 0, 0),
    (".#.. ..*. ..#.", True, 0, 0, (2, 1), True, 0, 0),
    (".#.. .... .*#.", True, 0, 0, (0, 1), False, 2, 2),
    (".#.* .... ..#.", True, 0, 0, (0, 0), False, 5, 5),
    (".#.. .... *.#.", True, 0, 0, (3, 2), False, 5, 5),
    (".#.* .... ..#.", True, 0, 0, (3, 0), False, 2, 2),
    (".#.. *... ..#.", True, 0, 0, (3, 1), False, 3, 3),
    (".#.. **.. ..#.", False, 1, 1, (0, 1), False, 1, 1),
    (".#.* ...* ..#.", False, 1, 1, (0, 0), False, 5, 5),
    (".#.* .... *.#.", False, 1, 5, (2, 1), False, 3, 5),
    ("*#.. .... ..#*", False, 1, 5, (3, 0), False, 5, 5),
    ("*#** **** **#*", False, 9, 5, (1, 1), False, 3, 5),
    (".. #. .. .# .*", True, 0, 0, (0, 4), False, 5, 5),
    (".* #. .* .# *.", False, 2, 5, (1, 3), False, 4, 5),
    ("..*.#.. .#....* *..#.#. ....*..", False, 3, 9, (3, 2), False, 4, 9),
    ("....#*. .#...** ...#.#. .......", False, 2, 2, (1, 0), False, 7, 7),
    (".*..#.. .#..... *..#.#. ..*....", False, 2, 5, (6, 3), False, 8, 8),
    ("***.#.. *#*.... ...#.#. .......", False, 4, 3, (6, 0), False, 9, 9),
    ("....#.. .#...** ...#*#* ....***", False, 6, 4, (0, 3), False, 9, 9),
    ("....#.. .#..... ***#.#. ***....", False, 5, 3, (6, 3), False, 9, 9),
]


@dataclass(frozen=True)
class Example:
    """A belief state, and what each method should make of it."""

    maze: str
    state: BeliefState
    goal: Square | None
    expected: dict[str, Any]  # by method. With a goal, "box" and "farthest" are there for hints


def _read(rows: Sequence[str]) -> tuple[str, BeliefState]:
    """The maze and the belief state in a picture."""
    marks = ((x, y, mark) for y, row in enumerate(rows[::-1]) for x, mark in enumerate(row))
    return "\n".join(rows).replace("*", "."), frozenset((x, y) for x, y, m in marks if m == "*")


def examples() -> Iterator[Example]:
    """The two tables above, as Examples."""
    for block in _MOVE_EXAMPLES.strip().split("\n\n"):
        before, *after = map(_read, zip(*map(str.split, block.splitlines())))
        states = dict(zip(("north", "east", "south", "west"), (state for _, state in after)))
        yield Example(*before, None, {"get_successors": states})
    for rows, alone, size, box, goal, there, farthest, estimate in _VALUE_EXAMPLES:
        values = {"is_goal": alone, "size_heuristic": size, "bounding_box_heuristic": box}
        yield Example(*_read(rows.split()), None, values)
        values = {"is_goal": there, "bounding_box_heuristic": estimate}
        yield Example(*_read(rows.split()), goal, {**values, "box": box, "farthest": farthest})


# ---- How a failure is told.


class Failure(Exception):
    """A case that went wrong, drawn, and a one-line hint if one fits the evidence."""

    def __init__(self, hint: str, case: str = "") -> None:
        super().__init__(hint)
        self.hint, self.case = hint, case


class OutOfTime(BaseException):
    """Not an Exception, so that a student's own try block lets it through."""


FOLDER = Path(__file__).resolve().parent  # where the student's files are
TOO_SLOW = "The code ran out of time: look for a loop that never ends."
_HINTS: dict[type[BaseException], str] = {
    OutOfTime: TOO_SLOW,
    MemoryError: "The code ran out of memory: look for a collection that never stops growing.",
    EOFError: "The code waits for input(), but nobody types during grading.",
    SystemExit: "The code calls sys.exit before its work is done.",
    SyntaxError: "The file has a syntax error, so none of it can run.",
    NotImplementedError: "A blank from the starter has not been written yet.",
}


def draw_failure(requirement: str, case: str, hint: str) -> str:
    """The one layout for a failure, in the starter and in the grader's feedback."""
    details = f"{case}\nHint: {hint}" if hint else case
    return f"Not met: {requirement}\n" + textwrap.indent(details.strip("\n"), "    ")


def side_by_side(panels: Iterable[tuple[str, str]], gap: int = 4) -> str:
    """Pictures in a row, each under its title."""
    columns = [[title, *picture.splitlines()] for title, picture in panels]
    widths = [max(map(len, column)) + gap for column in columns]
    rows = zip_longest(*columns, fillvalue="")
    return "\n".join("".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def brief(value: object) -> str:
    """A value in at most a line or two, without addresses, which differ from run to run."""
    return re.sub(r" at 0x\w+", "", textwrap.shorten(repr(value), 200, placeholder="..."))


def describe(error: BaseException, folder: Path) -> str:
    """An exception in one line, with the innermost line of the student's that was running."""
    message = " ".join(str(error).split())[:300]
    kind = "Stopped at the time limit" if isinstance(error, OutOfTime) else type(error).__name__
    text = f"{kind}: {message}" if message else kind
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        path = Path(frame.filename).resolve()
        if (
            path.parent == folder
            and path.is_file()
            and path.name not in ("maze.py", "self_check.py")
        ):
            return f"{text} ({path.name}, line {frame.lineno}: {(frame.line or '')[:100]})"
    return text


def crash(error: BaseException, case: str = "", hint: str = "") -> Failure:
    """Explain an exception from the student's code, with the line that raised it."""
    if isinstance(error, Failure):
        return error
    hint = next((text for kind, text in _HINTS.items() if isinstance(error, kind)), hint)
    return Failure(hint, f"{case}\n{describe(error, FOLDER)}".strip())


def attempt(action: Callable[[], Any], case: Callable[[], str] = str, hint: str = "") -> Any:
    """Run the student's code. However it goes wrong, the result is a Failure with the case."""
    try:
        return action()
    except (Exception, SystemExit, OutOfTime) as error:
        raise crash(error, case(), hint) from error


@contextmanager
def cpu_limit(seconds: float) -> Iterator[None]:
    """Raise OutOfTime in this thread. Waiting, in a debugger or for a busy machine, is free."""
    done, deadline = threading.Event(), time.process_time() + seconds
    thread = ctypes.c_ulong(threading.get_ident())

    def watch() -> None:
        while not done.wait(0.2):
            if time.process_time() > deadline:  # unlike an alarm signal, this works on Windows
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(OutOfTime))
                done.wait(2)  # time to explain the failure; if it was swallowed, try again

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        done.set()


# ---- The checks. A check's docstring is the requirement that the student reads. Each forgives
# what the others look at, so that one mistake fails one check.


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

    def cases(self, method: str, with_goal: bool = False) -> Iterator[Case]:
        """Examples on one maze share one problem, as the states of a search do."""
        problem = cache(lambda text, goal: self.problem(Maze.from_text(text), goal))
        for example in self.examples:
            if method in example.expected and (example.goal is not None) == with_goal:
                yield Case(example, problem(example.maze, example.goal))


def goal_anywhere(subject: Subject) -> None:
    """With no goal location, is_goal says whether the belief state has one square."""
    hint = "With no goal location, any single square is a goal, and nothing larger is."
    _check_is_goal(subject.cases("is_goal"), hint)


def goal_location(subject: Subject) -> None:
    """With a goal location, is_goal accepts only the belief state of just that square."""
    hint = "With a goal location, the state must be a set of that square and no other."
    _check_is_goal(subject.cases("is_goal", with_goal=True), hint)


def _check_is_goal(cases: Iterable[Case], hint: str) -> None:
    for case in cases:
        expected, actual = case.example.expected["is_goal"], case.ask("is_goal")
        if bool(actual) != expected:
            raise case.wrong("is_goal", expected, actual, hint)


def _pairs(case: Case, cost_first: bool = True) -> list[Any]:
    """What get_successors returned, with any swapped pair put right unless cost_first is off."""
    returned = case.ask("get_successors")
    try:
        pairs = [(first, second) for first, second in attempt(lambda: [*(returned or ())][:99])]
    except (TypeError, ValueError):
        pairs = []
    if not pairs or not all(isinstance(a, Real) or isinstance(b, Real) for a, b in pairs):
        hint = "Return a list of (cost, next_state) pairs, one for each move."
        raise case.wrong("get_successors", "[(1, frozenset(...)), ...]", returned, hint)
    return [pair[::-1] if cost_first and isinstance(pair[1], Real) else pair for pair in pairs]


def next_states(case: Case) -> list[BeliefState]:
    """The next states that get_successors gave, whatever kind of collection each came in."""
    states = [state for _, state in _pairs(case)]
    try:
        return [frozenset((x, y) for x, y in state) for state in states]
    except (TypeError, ValueError):
        hint = "A next state holds (x, y) pairs: every square that the robot might then be on."
        raise case.wrong("get_successors", "frozenset({(x, y), ...})", states[0], hint) from None


def four_pairs(subject: Subject) -> None:
    """get_successors returns four (cost, next_state) pairs."""
    for case in subject.cases("get_successors"):
        pairs = _pairs(case, cost_first=False)
        for pair in pairs:
            if isinstance(pair[1], Real):
                hint = "Put the cost first: each pair is (cost, next_state)."
                raise case.wrong("get_successors", "(1, frozenset(...))", pair, hint)
        if len(pairs) != 4:
            hint = "Return one pair for each of the four MOVES, and no others."
            if len(pairs) < 4:
                hint = "Keep all four moves, in a list, even those that repeat or change nothing."
            raise case.wrong("get_successors", "4 pairs", len(pairs), hint)


def unit_costs(subject: Subject) -> None:
    """Each move from get_successors costs 1."""
    for case in subject.cases("get_successors"):
        costs = [cost for cost, _ in _pairs(case)]
        if any(cost != 1 for cost in costs):
            hint = "Every move costs 1, even a move that changes nothing."
            raise case.wrong("get_successors", "costs [1, 1, 1, 1]", costs, hint)


def frozensets(subject: Subject) -> None:
    """The start state and each next state from get_successors are frozensets."""
    for case in subject.cases("get_successors"):
        for _, state in _pairs(case):
            if not isinstance(state, frozenset):
                hint = "Make each next state a frozenset, so that equal states are one dict key."
                raise case.wrong("get_successors", "frozenset(...)", state, hint)
    maze = Maze.from_text(subject.examples[0].maze)
    start = getattr(subject.problem(maze), "start_state", None)
    if not isinstance(start, frozenset) or start != maze.floor_squares():
        hint = "Keep start_state as the frozenset of all the floor squares."
        raise Failure(hint, f"{maze}\nstart_state is {brief(start)}")


def squares_move(subject: Subject) -> None:
    """get_successors moves each square one step, unless a wall or the edge is in the way."""
    for case in subject.cases("get_successors"):
        expected, actual = case.example.expected["get_successors"], next_states(case)
        right = Counter(expected.values())
        missing, extra = right - Counter(actual), Counter(actual) - right
        for move, state in expected.items():
            if state in missing and (
                len(actual) == 4 or state not in [case.example.state, *actual]
            ):
                raise _wrong_move(case, move, [*extra])


def _wrong_move(case: Case, move: str, extra: list[BeliefState]) -> Failure:
    """Successors may come in any order, so blame the unexpected state that is most alike."""
    maze, state = Maze.from_text(case.example.maze), case.example.state
    expected = case.example.expected["get_successors"][move]
    actual = min(extra, key=lambda each: len(each ^ expected), default=None)
    if actual is None:
        hint = f"No successor is the state after {move}."
    elif not actual <= maze.floor_squares():
        hint = "A square went into a wall or off the maze: ask maze.is_floor before moving it."
    elif actual == state:
        hint = "Nothing moved: take each square (dx, dy) on, wherever maze.is_floor allows it."
    elif actual < expected and _just_arrived(expected - actual, state, move):
        hint = "Build each next state afresh: editing a copy loses squares that have just arrived."
    elif actual < expected and expected - actual <= state:
        hint = "A blocked robot stays where it is: keep its square in the next state."
    elif actual > expected and actual - expected <= state:
        hint = "A square that moves must not also stay behind."
    else:
        hint = ""
    panels = [
        (title, "(none)" if each is None else f"{maze.picture(each)}\n{brief(sorted(each))}")
        for title, each in ((f"expected after {move}", expected), ("actual", actual))
    ]
    return Failure(hint, case.drawn("get_successors", *panels))


def _just_arrived(lost: BeliefState, state: BeliefState, move: str) -> bool:
    """Whether each lost square was occupied, and had another robot right behind it."""
    dx, dy = MOVES[move]
    return all((x, y) in state and (x - dx, y - dy) in state for x, y in lost)


def maze_unchanged(subject: Subject) -> None:
    """get_successors leaves the maze as it was."""
    for example in [each for each in subject.examples if "get_successors" in each.expected][:30]:
        maze = Maze.from_text(example.maze)
        before = copy.deepcopy(vars(maze))
        case = Case(example, subject.problem(maze))
        _pairs(case)
        if changed := [name for name, value in vars(maze).items() if before.get(name) != value]:
            hint = "Every state shares one maze: read from it, but never store anything in it."
            raise case.wrong("get_successors", "no change", f"maze.{changed[0]} changed", hint)


Suspects = dict[str, Callable[[Example, Any], bool]]  # a hint, and which answers it explains


def _check_values(cases: Iterable[Case], method: str, suspects: Suspects, otherwise: str) -> None:
    """Draw the first wrong answer. A suspect is named only if it explains all of the answers."""
    answers = [(case, case.ask(method)) for case in cases]
    for case, actual in answers:
        if actual != case.example.expected[method]:
            numbers = all(isinstance(value, Real) for _, value in answers)
            fitting = (
                hint
                for hint, explains in suspects.items()
                if numbers and all(explains(each.example, value) for each, value in answers)
            )
            raise case.wrong(
                method, case.example.expected[method], actual, next(fitting, otherwise)
            )


def size(subject: Subject) -> None:
    """size_heuristic is the number of squares, minus 1."""
    hint = "Subtract 1 from the number of squares: one square is already a goal."
    suspects: Suspects = {hint: lambda example, h: h == len(example.state)}
    otherwise = "Count the squares of the state passed in that a plan must get rid of."
    _check_values(subject.cases("size_heuristic"), "size_heuristic", suspects, otherwise)


def bounding_box(subject: Subject) -> None:
    """bounding_box_heuristic is the width plus the height of the box round the squares."""
    method = "bounding_box_heuristic"
    suspects: Suspects = {
        "Use the whole box, not the farthest two squares.": lambda e, h: (
            h == max(abs(x - u) + abs(y - v) for x, y in e.state for u, v in e.state)
        ),
        "Measure the box, in place of counting rows and columns.": lambda e, h: (
            sum(len(set(line)) for line in zip(*e.state)) - h in (0, 2)
        ),
        "Add the box's sides, in place of taking its diagonal.": lambda e, h: (
            abs(h - sum((max(line) - min(line)) ** 2 for line in zip(*e.state)) ** 0.5) < 1e-9
        ),
        "Don't add 1 to a side: one square has width 0.": lambda e, h: h == e.expected[method] + 2,
    }
    otherwise = "Width is the largest x minus the smallest, and height is the same for y. Add them."
    _check_values(subject.cases(method), method, suspects, otherwise)


def bounding_box_with_goal(subject: Subject) -> None:
    """With a goal, bounding_box_heuristic is the box or the farthest distance, if larger."""

    def joined(how: Callable[[int, int], int]) -> Callable[[Example, Any], bool]:
        return lambda e, h: h == how(e.expected["box"], e.expected["farthest"])

    suspects: Suspects = {
        "The goal location is ignored: the distance to it counts too.": joined(lambda b, d: b),
        "The box still counts: take the larger of it and the distance.": joined(lambda b, d: d),
        "Take the larger of the box and the distance, not their sum.": joined(lambda b, d: b + d),
        "Take the larger of the box and the distance, not the smaller.": joined(min),
    }
    otherwise = "Take the larger of the box and the largest Manhattan distance to the goal."
    cases = subject.cases("bounding_box_heuristic", with_goal=True)
    _check_values(cases, "bounding_box_heuristic", suspects, otherwise)


CHECKS = {
    "is_goal": [goal_anywhere, goal_location],
    "get_successors": [four_pairs, unit_costs, frozensets, squares_move, maze_unchanged],
    "size_heuristic": [size],
    "bounding_box_heuristic": [bounding_box, bounding_box_with_goal],
}
_SECONDS = 3  # of processor time for one method, which needs a hundredth of that
_passed: dict[str, bool] = {}  # by method


def check(method: str) -> None:
    """Check one method of SensorlessProblem, once. Stop with a drawing if it is wrong."""
    if method not in _passed:
        problem = _what_is_wrong(method)
        _passed[method] = not problem
        if problem:
            _stop(problem)
        print(f"{method}: passed")
    elif not _passed[method]:
        _stop(f"Fix {method} first.", again=True)


def _what_is_wrong(method: str) -> str:
    """The first failure of a method, drawn, or "" if there is none."""
    requirement = "sensorless_problem.py can be imported."
    try:
        with cpu_limit(_SECONDS):
            theirs = attempt(lambda: import_module("sensorless_problem").SensorlessProblem)
            for each in CHECKS[method]:
                requirement = each.__doc__ or ""
                each(Subject(theirs, [*examples()]))
    except (Exception, OutOfTime) as error:
        if isinstance(error.__cause__, NotImplementedError):
            return f"Next: write {method} in sensorless_problem.py"
        failure = crash(error)
        drawing = draw_failure(requirement, failure.case, failure.hint)
        return f"Fix {method} in sensorless_problem.py.\n{drawing}"
    return ""


def _under_pytest() -> bool:
    return "_pytest" in sys.modules and "PYTEST_CURRENT_TEST" in os.environ


def _stop(message: str, again: bool = False) -> None:
    """End the script, or under pytest this test, with a message and no traceback."""
    if _under_pytest():
        import pytest

        pytest.skip(message) if again else pytest.fail(message, pytrace=False)
    raise SystemExit(message)


# ---- Experiments.

Heuristic = Callable[..., float]  # takes (state), or (problem, state)

LIMIT = 800  # MB for one search's belief states and frontier, which keeps Python under 1 GB
_table: dict[str, dict[str, str]] = {}  # maze and goal -> heuristic -> cell
_searched: dict[str, str] = {}  # each maze's picture -> its name


class _TooLarge(BaseException):
    """Not an Exception, so that an A* of the student's own lets it through."""


class _Watched:
    """A problem that counts, shows progress and gives up. A* doesn't notice the difference."""

    def __init__(self, problem: Any, title: str, limit: float | None) -> None:
        self.problem, self.title, self.explored = problem, title, 0
        self._bytes_left = (limit or float("inf")) * 2**20
        self._next_report, self._live = time.monotonic() + 2, ""
        self._copies: dict[BeliefState, BeliefState] = {}
        self._squares = {square: square for square in problem.start_state}

    def __getattr__(self, name: str) -> Any:
        return getattr(self.problem, name)

    def __str__(self) -> str:
        return str(self.problem)

    def get_successors(self, state: BeliefState) -> list[tuple[float, BeliefState]]:
        """A* asks this once for each state that it explores."""
        if self._bytes_left < 0:
            raise _TooLarge
        if time.monotonic() > self._next_report:
            self._report(f"  Searching {self.title}: {self.explored:,} explored. Ctrl-C stops.")
        self.explored += 1
        return [(cost, self._stored(after)) for cost, after in self.problem.get_successors(state)]

    def _stored(self, state: BeliefState) -> BeliefState:
        """One copy of each state and square. That halves the memory, and makes it countable."""
        self._bytes_left -= 300  # a frontier entry, and the dictionaries that lead to it
        if (stored := self._copies.get(state)) is None:
            stored = frozenset({self._squares.get(square, square) for square in state})
            self._copies[stored] = stored
            self._bytes_left -= sys.getsizeof(stored)
        return stored

    def _report(self, line: str) -> None:
        """On a terminal the line is kept up to date. Elsewhere, one is added now and then."""
        self._live = line if sys.stdout and sys.stdout.isatty() else ""
        print(line, end="\r" if self._live else "\n", flush=True)
        self._next_report = time.monotonic() + (0.2 if self._live else 4)

    def close(self) -> None:
        """Wipe the progress line, and let go of the states."""
        self._copies.clear()
        if self._live:
            print(" " * (len(self._live) + 2), end="\r")


def experiment(
    maze: str | Path | Maze,
    heuristics: Any,
    goal: Square | None = None,
    moves: int | None = None,
    limit: float | None = LIMIT,
) -> list[SearchSolution | None]:
    """Run A* with each heuristic, print moves and explored, and show the last one's plan.

    heuristics is one, or a list. moves is the length that the last plan must have. A search gives
    up at limit megabytes, and its solution is then None. limit=None lets it use all there is.
    """
    maze = maze if isinstance(maze, Maze) else Maze(maze)
    heuristics = [heuristics] if callable(heuristics) else heuristics
    names = [getattr(each, "__name__", "a heuristic") for each in heuristics]
    for method in ("is_goal", "get_successors", *(name for name in names if name in CHECKS)):
        check(method)
    problem = make_problem(import_module("sensorless_problem").SensorlessProblem, maze, goal)
    row = Path(maze.name).name + ("" if goal is None else f", goal {goal}")
    _searched[str(maze)] = Path(maze.name).name
    print(f"\n{row}", flush=True)
    solutions = [_search(problem, each, row, name, limit) for each, name in zip(heuristics, names)]
    if solutions and (last := solutions[-1]):
        found = len(last.path) - 1 if last.path else "no"
        if moves not in (None, found):
            _stop(f"{row} should take {moves} moves, but A* with {names[-1]} found {found} moves.")
        if last.path and not _under_pytest():
            title = f"{row}{', no goal' if goal is None else ''}, {names[-1]}"
            _show(maze, last.path, title, goal)
    return solutions


def _search(
    problem: Any, heuristic: Heuristic, row: str, name: str, limit: float | None
) -> SearchSolution | None:
    """One search: print its result, and put it in the table."""
    watched, solution = _Watched(problem, f"{row} with {name}", limit), None
    try:
        solution = import_module("astar_search").astar_search(
            watched, as_heuristic(heuristic, lambda: problem)
        )
    except (_TooLarge, MemoryError):
        pass
    except KeyboardInterrupt:
        explored = f"after {watched.explored:,} belief states"
        raise KeyboardInterrupt(f"Stopped the search of {watched.title} {explored}.") from None
    finally:
        watched.close()
    if solution is None:
        cell = f"gave up / {watched.explored:,}"
        result = (
            f"gave up after exploring {watched.explored:,}, before memory ran short.\n"
            "    A plan may still exist. Try a smaller maze or a stronger heuristic. If you have\n"
            "    memory to spare, pass limit=None to experiment."
        )
    else:
        moves = f"{len(solution.path) - 1} moves" if solution.path else "no plan"
        cell = f"{moves.removesuffix(' moves')} / {solution.nodes_visited:,}"
        result = f"{moves}, {solution.nodes_visited:,} explored"
    print(f"  {name}: {result}", flush=True)
    cells, column = _table.setdefault(row, {}), name.removesuffix("_heuristic")
    while cells.get(column, cell) != cell:  # two heuristics with one name, such as <lambda>
        column += "'"
    cells[column] = cell
    return solution


def as_heuristic(heuristic: Heuristic, problem: Callable[[], Any]) -> Heuristic:
    """A heuristic as A* wants it: a function of the state alone. problem is asked for if needed."""
    try:
        inspect.signature(heuristic).bind(frozenset())
    except TypeError:
        return lambda state: heuristic(problem(), state)
    except ValueError:
        pass  # a built-in function, which has no signature
    return heuristic


@cache  # so that it is said once
def _has_window() -> bool:
    if reason := why_no_window():
        print(f"No window, so plans are printed: {reason}")
    return not reason


def _show(maze: Maze, path: list[BeliefState], title: str, goal: Square | None) -> None:
    """Animate a plan. With no window, print its belief states side by side."""
    if _options().text or _has_window():
        maze.animate(path, _options().text, title=title, goal=goal)
        return
    titles = ["start", *(move or "?" for move in maze.move_names(path))]
    panels = [*zip((title.ljust(5) for title in titles), map(maze.picture, path))]
    across = max(78 // (max(maze.width, 5) + 2), 1)
    for first in range(0, len(panels), across):
        print(textwrap.indent(side_by_side(panels[first : first + across], gap=2), "  "))


def _print_table() -> None:
    """Part 4's comparison: a row for each maze, and a column for each heuristic."""
    columns = {name: None for cells in _table.values() for name in cells}
    panels = [("moves / explored", "\n".join(_table))]
    panels += [(n, "\n".join(cells.get(n, "-") for cells in _table.values())) for n in columns]
    print(f"\n{side_by_side(panels)}")


# ---- The reminder. The starter's prompts are here so that they aren't taken for answers.

CITATION_PROMPT = "Citation (say here whose search you used):"
FEEDBACK_PROMPTS = ("Time taken:", "What was hard:", "What was easy:", "What was unclear:")
QUESTION_PROMPTS = (
    "[A belief state that the size heuristic overestimates, and what follows]",
    "[Why the bounding box never overestimates, and is consistent]",
    "[Why the distance to the goal never overestimates, nor does the larger of two]",
    "[How the three heuristics compared, and where the box helped least]",
    "[A bound on the number of belief states, and why most are never reached]",
    "[Getting sure first and then walking to the goal: is that shortest?]",
)
PROVIDED_MAZES = ("small.maz", "maze1.maz", "maze2.maz", "split.maz")


def still_missing(script: str) -> list[str]:
    """What the handout asks for that doesn't seem to be in test_sensorless.py yet."""
    for prompt in (CITATION_PROMPT, *FEEDBACK_PROMPTS, *QUESTION_PROMPTS):
        script = script.replace(prompt, "")
    opening = re.split(r'^(?:"""Run the searches|[^#\s"\'].*(?:import|[=:(]))', script, flags=re.M)[
        0
    ]
    citation, _, feedback = opening.partition("Feedback")
    code = re.sub(r'#.*|"""[\s\S]*?"""', "", script)
    names = {*_searched.values(), *re.findall(r"[^\"'/\\]+\.maz\b", code)}
    own = {name for name in names if name not in PROVIDED_MAZES}
    numbered = re.split(r"^#? *(?:Q\w* ?)?([1-6])[.):]", script.rpartition("Part 5")[2], flags=re.M)
    answered = {n for n, text in zip(numbered[1::2], numbered[2::2]) if re.search(r"\w", text)}
    wanted = {
        "the citation, at the top": re.search(r"a ?\*|a.?star|search|provided|own", opening, re.I),
        "the feedback comment, at the top": len(re.findall(r"\w+", feedback or citation)) >= 4,
        "an experiment on maze2.maz": "maze2.maz" in names,
        "an experiment on split.maz": "split.maz" in names,
        f"three mazes of your own (you have {len(own)})": len(own) >= 3,
        **{f"the answer to question {n}": n in answered for n in "123456"},
    }
    return [what for what, present in wanted.items() if not present]


# ---- main


@cache
def _options() -> argparse.Namespace:
    """Arguments that aren't ours are ignored, since notebooks and editors pass their own."""
    parser = argparse.ArgumentParser(description="Run the blind robot's searches.")
    parser.add_argument("--text", action="store_true", help="print every move; open no window")
    return parser.parse_known_args()[0]


def main(script: dict[str, Any]) -> None:
    """Call a script's test_ functions in order. Then print the table, and what is still missing."""
    _options()
    _passed.clear()  # a notebook runs this again and again, with changed code
    try:
        for name, test in list(script.items()):
            if name.startswith("test") and takes_nothing(test):
                test()
        _print_table()
        _remind(Path(script.get("__file__", "test_sensorless.py")))
    except KeyboardInterrupt as stop:
        print(f"\n{stop}" if stop.args else "\nStopped.", file=sys.stderr)
        raise SystemExit(130) from None
    except Exception as error:
        if isinstance(error, OSError) and error.errno in _CLOSED_PIPE and not error.filename:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise SystemExit(141) from None  # as with "| head": the reader has seen enough
        raise SystemExit(crash(error).case) from error


_CLOSED_PIPE = (errno.EPIPE, errno.EINVAL)  # the second is how Windows says it


def takes_nothing(test: Any) -> bool:
    """Whether this is a function that can be called with no arguments."""
    parameters = inspect.signature(test).parameters.values() if inspect.isfunction(test) else None
    return parameters is not None and all(each.default is not each.empty for each in parameters)


def _remind(script: Path) -> None:
    if script.is_file():
        missing = still_missing(script.read_text(encoding="utf-8-sig", errors="replace"))
        heading = "Before you upload, add:" if missing else "Nothing seems to be missing."
        print(f"\n{heading}", *missing, sep="\n  ", flush=True)
