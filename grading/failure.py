"""How a check fails: with the case drawn, and a one-line hint."""

from __future__ import annotations

from collections.abc import Callable
from itertools import zip_longest
from pathlib import Path
from typing import Any

from blindrobot.checks.student_code import describe, where


class Failure(Exception):
    """The hint names the mistake, so it is also what the class summary counts."""

    def __init__(self, hint: str, case: str = "") -> None:
        super().__init__(hint)
        self.hint, self.case = hint, case


TOO_SLOW = "The code ran out of time: look for a loop that never ends."
_HINTS: dict[type[BaseException], str] = {
    KeyboardInterrupt: TOO_SLOW,  # the worker interrupts itself when time is up
    MemoryError: "The code ran out of memory: look for a collection that never stops growing.",
    EOFError: "The code waits for input(), but nobody types during grading.",
    SystemExit: "The code calls sys.exit before its work is done.",
    SyntaxError: "The file has a syntax error, so none of it can run.",
    NotImplementedError: "A blank from the starter has not been written yet.",
    FileNotFoundError: "The code opens a file that was not uploaded.",
}


def crash(error: BaseException, case: str = "", hint: str = "") -> Failure:
    """Explain an exception from the student's code, which is in the current folder."""
    if isinstance(error.__context__, KeyboardInterrupt):  # they caught our interrupt, and quit
        error = error.__context__
    hints = (text for kind, text in _HINTS.items() if isinstance(error, kind))
    hint = next(hints, hint or "The code raises an exception: see the line shown.")
    if isinstance(error, KeyboardInterrupt):
        return Failure(hint, f"{case}\nStopped at the time limit{where(error, Path.cwd())}".strip())
    return Failure(hint, f"{case}\n{describe(error, Path.cwd())}".strip())


def attempt(action: Callable[[], Any], case: Callable[[], str] = str, hint: str = "") -> Any:
    """Run student code. However it goes wrong, the result is a Failure that shows the case."""
    try:
        return action()
    except BaseException as error:
        raise crash(error, case(), hint) from error


def side_by_side(panels: dict[str, str]) -> str:
    """Pictures in a row, each under its title."""
    columns = [[title, *picture.splitlines()] for title, picture in panels.items()]
    widths = [max(map(len, column)) + 4 for column in columns]
    rows = zip_longest(*columns, fillvalue="")
    return "\n".join("".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def brief(value: object) -> str:
    text = repr(value)
    return text if len(text) <= 200 else f"{text[:200]}..."
