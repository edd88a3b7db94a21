"""Load and run a student's code, and tell them what went wrong."""

from __future__ import annotations

import ctypes
import inspect
import linecache
import math
import re
import sys
import textwrap
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, wraps
from importlib import import_module
from pathlib import Path
from traceback import FrameSummary, extract_tb, walk_stack, walk_tb
from types import ModuleType
from typing import Any

from maze_player.page import notebook
from self_check.definition.assignment import METHODS, share_out
from self_check.names import SCRIPT
from self_check.options import options, say, under_pytest

STOPPED_FIRST = "The script had not done this by the time that it stopped."
NOTHING_HAPPENED = "This can't be shown until the code does some of its job."


@dataclass
class Result:
    """How one check went."""

    requirement: str
    weight: float = 1
    credit: float = 0  # from 0 to 1
    case: str = ""
    hint: str = ""


def itemised(results: Sequence[Result], worth: float) -> Iterator[tuple[Result, float, float]]:
    """Each of a line's checks, with the points that it earned and could have earned."""
    for result, most in zip(results, share_out(worth, [result.weight for result in results])):
        earned = most if result.credit == 1 else math.floor(4 * most * result.credit) / 4
        yield result, earned, most


class Failure(Exception):
    """A case that went wrong, drawn, and a one-line hint if one fits the evidence."""

    def __init__(self, hint: str, case: str = "") -> None:
        super().__init__(hint)
        self.hint, self.case = hint, case


class CannotTell(Exception):
    """A check could not find out whether the code is right. The grader asks a person."""

    def __init__(self, why: str, advice: str = "") -> None:
        super().__init__(why)
        self.advice = advice or why  # what the student can do, so that nobody need be asked


class OutOfTime(BaseException):
    """Not an Exception, so that a student's own try block lets it through."""


class Stopped(BaseException):
    """In a notebook, which would call SystemExit a mistake. It shows just the message."""

    def _render_traceback_(self) -> list[str]:
        return str(self).splitlines()


_PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"
# Such a Python has no threads or processes. Elsewhere, a thread that won't start is a real fault.
IN_BROWSER = sys.platform in ("emscripten", "wasi")
NO_TIME_LIMIT = (
    "This Python can't set time limits, though the grader does. If a check hangs, restart Python\n"
    "and look for an endless loop, or an A* that searches a list in place of a set or heap."
)
CHECK_SECONDS = 10  # of processor time for one check, here and in the grader
NOT_WRITTEN = "A blank from the starter has not been written yet."
TOO_SLOW = "The code ran out of time: look for a loop that never ends."
_NAMES_OF_MOVES = (
    'MOVES is a dictionary, so a loop over it gives names, such as "north". '
    "For each (dx, dy), loop over MOVES.values()."
)
ONE_SQUARE = "frozenset(self.goal) holds two numbers, and {self.goal} holds one square."
breakpoints: list[str] = []
_HINTS: dict[type[BaseException], str] = {
    OutOfTime: TOO_SLOW,
    MemoryError: "The code ran out of memory: look for a collection that never stops growing.",
    EOFError: "The code waits for input(), but nobody types during grading.",
    SystemExit: "The code calls sys.exit before its work is done.",
    SyntaxError: f"Python {_PYTHON} finds a syntax error in the file, so none of it can run.",
    NotImplementedError: NOT_WRITTEN,
}


def draw_failure(requirement: str, case: str, hint: str) -> str:
    """The one layout for a failure, in the starter and in the grader's feedback."""
    details = f"{case}\nHint: {hint}" if hint else case
    return f"Not met: {requirement}\n" + textwrap.indent(details.strip("\n"), "    ")


def ask_to_fix(what: str, requirement: str, failure: Failure) -> str:
    """What a student's run stops with."""
    return f"Fix {what}.\n{draw_failure(requirement, failure.case, failure.hint)}"


def brief(value: object) -> str:
    """A value in at most a line or two, without addresses, which differ from run to run."""
    return re.sub(r" at 0x\w+", "", textwrap.shorten(repr(value), 200, placeholder="..."))


def their_frames(error: BaseException, folder: Path) -> list[FrameSummary]:
    """The calls in the student's own files that led to an exception, the innermost last."""
    paths = ((Path(each.filename).resolve(), each) for each in extract_tb(error.__traceback__))
    return [
        frame
        for path, frame in paths
        if path.parent == folder and path.is_file() and path.name != "maze.py"
    ]


def describe(error: BaseException, folder: Path) -> str:
    """An exception in one line, with the script's line and the student's innermost one."""
    message = " ".join(str(error).split())[:300]
    kind = "Stopped at the time limit" if isinstance(error, OutOfTime) else type(error).__name__
    text = f"{kind}: {message}" if message else kind
    places = [
        f"{Path(frame.filename).name}, line {frame.lineno}: {(frame.line or '')[:100]}"
        for frame in their_frames(error, folder)
    ]
    in_script = [place for place in places if place.startswith(SCRIPT)]
    shown = dict.fromkeys(in_script[-1:] + places[-1:])
    return text + "".join(f" ({place})" for place in shown)


def crash(error: BaseException, case: str = "", hint: str = "") -> Failure:
    """Explain an exception from the student's code, with the line that raised it."""
    if isinstance(error, Failure):
        return error
    hint = next((text for kind, text in _HINTS.items() if isinstance(error, kind)), hint)
    return Failure(
        _known_slip(error) or hint, f"{case}\n{describe(error, options().folder)}".strip()
    )


def _known_slip(error: BaseException) -> str:
    """A hint for some common mistakes, which the line that raised the error shows."""
    for frame, number in [*walk_tb(error.__traceback__)][-1:]:
        line, *following = linecache.getlines(frame.f_code.co_filename)[number - 1 :][:5] or [""]
        loops_over_names = re.search(r"\bin (\w+\.)?MOVES\b(?![.\[])", "".join([line, *following]))
        if isinstance(error, ValueError) and "unpack" in str(error) and loops_over_names:
            return _NAMES_OF_MOVES
        if isinstance(error, TypeError) and re.search(r"set\(self\.goal\)", line):
            return f"With no goal location, self.goal is None. With one, {ONE_SQUARE}"
        problem = frame.f_locals.get("self")
        for name in re.findall(r"\bself\.(\w+)", line) if isinstance(error, AttributeError) else ():
            if hasattr(problem, "start_state") and not hasattr(problem, name):
                known = ", ".join(f"self.{each}" for each in vars(problem) if each[0] != "_")
                return f"There is no self.{name}. The constructor sets {known}."
    return ""


def advising(search: Callable[..., Any]) -> Callable[..., Any]:
    """The script's size_heuristic suits experiment, but not a call of A* itself. Say so."""

    @wraps(search)
    def astar_search(*args: Any, **kwargs: Any) -> Any:
        try:
            return search(*args, **kwargs)
        except TypeError:
            for given in filter(inspect.isfunction, (*args, *kwargs.values())):
                if needs_the_problem(given):
                    name = given.__name__
                    mend = f"lambda state: {name}(problem, state)"
                    mend = f"problem.{name}" if name in METHODS["heuristics"] else mend
                    why = f"astar_search gives a heuristic only the state, but {name} wants more"
                    raise TypeError(f"{why}. Pass {mend} in its place.") from None
            raise

    return astar_search


def needs_the_problem(heuristic: Callable[..., Any]) -> bool:
    """Whether it can't be called with a state alone."""
    try:
        inspect.signature(heuristic).bind(frozenset())
    except TypeError:
        return True
    except ValueError:
        pass  # a built-in function, which has no signature
    return False


@cache
def watch_for_breakpoints() -> None:
    """From now on, note in breakpoints each place where the student's code starts a debugger."""

    def notice(event: str, arguments: object) -> None:
        if event == "pdb.Pdb":
            for frame, line in walk_stack(sys._getframe()):
                path = Path(frame.f_code.co_filename)
                if path.is_file() and path.resolve().parent == options().folder:
                    breakpoints.append(f"breakpoint() was left in {path.name}, line {line}.")
                    return

    sys.addaudithook(notice)


def attempt(action: Callable[[], Any], case: Callable[[], str] = str, hint: str = "") -> Any:
    """Run the student's code. However it goes wrong, the result is a Failure with the case."""
    try:
        return action()
    except Failure:
        raise
    except (Exception, SystemExit, OutOfTime) as error:
        raise crash(error, case(), hint) from error


@contextmanager
def cpu_limit(seconds: float) -> Iterator[None]:
    """Raise OutOfTime in this thread. Waiting, in a debugger or for a busy machine, is free."""
    if IN_BROWSER:
        _say_once(NO_TIME_LIMIT)
        yield
        return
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


@cache
def _say_once(line: str) -> None:
    say(line)


def stop(message: str, again: bool = False) -> None:
    """End the script, or under pytest this test, with a message and no traceback."""
    if under_pytest():
        import pytest

        if again:
            pytest.skip(message)
        pytest.fail(message, pytrace=False)
    raise Stopped(message) if notebook() else SystemExit(message)


def load_module(path: Path, name: str) -> ModuleType:
    """Run this very file as a module, whatever else of that name is installed."""
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))
    return module


def load(file: str | Path, member: str, seconds: float = CHECK_SECONDS) -> Any:
    """A student's class or function. Raises a Failure that says why it can't be had.

    A file's name means the module that an import finds, and a Path means that very file.
    """
    name = Path(file).stem
    try:
        with cpu_limit(seconds):
            module = attempt(
                lambda: load_module(file, name) if isinstance(file, Path) else import_module(name)
            )
    except Failure as failure:
        failure.hint = likely_cause(options().folder / file, failure.__cause__) or failure.hint
        raise
    if member not in vars(module):
        raise Failure(f"Define {member}, with exactly that name.", f"{name}.py has no {member}.")
    return getattr(module, member)


def likely_cause(path: Path, error: BaseException | None) -> str:
    """Why a file can't be run, if that is the way in which it was saved. Otherwise ""."""
    source = path.read_bytes() if path.is_file() else b""
    if re.match(rb'\W*\{\s*"(cells|nbformat|metadata)"', source):
        return (
            f"{path.name} is a notebook that has been renamed. Put its code in a plain text file."
        )
    if source.startswith(b"{\\rtf") or b"\0" in source:
        return f"{path.name} is not plain text. Save it as plain text in UTF-8."
    is_magic = isinstance(error, SyntaxError) and (error.text or "").lstrip().startswith(("%", "!"))
    if is_magic or (isinstance(error, NameError) and "get_ipython" in str(error)):
        return "A line for notebooks, with get_ipython(), % or !, was left in. Take it out."
    return ""


@contextmanager
def among_its_neighbours(path: Path) -> Iterator[None]:
    """If the file imports sensorless_problem, or a helper, it means the one beside it."""
    ours = sys.modules.pop("sensorless_problem", None)
    sys.path.insert(0, str(path.parent))
    try:
        yield
    finally:
        sys.path.remove(str(path.parent))
        sys.modules.pop("sensorless_problem", None)
        if ours:
            sys.modules["sensorless_problem"] = ours
