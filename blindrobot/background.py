"""Work in a child process, so that a window stays smooth and cancelling is instant.

A thread would not do: Python runs one at a time, a planner never rests, and a student's heuristic
may never return.
"""

from __future__ import annotations

import os
import pickle
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Generic, TypeVar

from self_check.runner.job import end_with_the_parent, kill_child, start_child, take_pipes

Result = TypeVar("Result")


class Background(Generic[Result]):
    """Calls a function, passing it report, which it may call with its result so far.

    latest is the last such result, and is final once done is set. finished says whether the
    function returned. error is the message of a ValueError that it raised.
    """

    def __init__(self, function: Callable[..., Result], *arguments: Any, **options: Any) -> None:
        self.latest: Result | None = None
        self.done = self.finished = False
        self.error = ""
        self._process = start_child(__name__)  # its stderr is ours, so a crash is seen
        job = (function, arguments, options)
        self._listener = threading.Thread(target=self._listen, args=[job], daemon=True)
        self._listener.start()

    def cancel(self) -> None:
        """Stop now, and keep the result so far."""
        if not self.done:  # by then, its process number may be another program's
            kill_child(self._process)
        self._listener.join()

    def wait(self, seconds: float) -> Result | None:
        """The result when the work is done or the time is up. Raises its ValueError."""
        deadline = time.monotonic() + seconds
        try:
            while not self.done and time.monotonic() < deadline:
                time.sleep(0.01)
        finally:
            self.cancel()
        if self.error:
            raise ValueError(self.error)
        return self.latest

    def _listen(self, job: object) -> None:
        """Send the child its job, then keep latest up to date until the child ends."""
        with suppress(OSError, EOFError, pickle.UnpicklingError), self._process as process:
            assert process.stdin and process.stdout
            pickle.dump(job, process.stdin)
            process.stdin.flush()
            while not self.finished:
                self.latest, self.error, self.finished = pickle.load(process.stdout)
        if self.latest and not self.finished:
            self.latest = self._cut_short(self.latest)
        self.done = True

    def _cut_short(self, result: Result) -> Result:
        return result


def main() -> None:
    """In the child: read the job, and send back each result so far."""
    from_parent, to_parent = take_pipes()
    function, arguments, options = pickle.load(from_parent)
    end_with_the_parent(from_parent)

    def send(result: object, error: str = "", finished: bool = False) -> None:
        with suppress(OSError):
            pickle.dump((result, error, finished), to_parent)
            to_parent.flush()

    try:
        send(function(*arguments, **options, report=send), finished=True)
    except ValueError as error:
        send(None, str(error), finished=True)
    os._exit(0)  # freeing a search's states one by one would take seconds
