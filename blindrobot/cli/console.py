"""Keep the console from changing a result: by its encoding, a closed pipe, or a kill signal."""

from __future__ import annotations

import errno
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from typing import Any, TextIO


class Terminated(KeyboardInterrupt):
    """Ends the command as Ctrl-C does, so that it tidies up and leaves no child running."""


class _Output:
    """When the reader has seen enough, as with "| head", the work goes on and keeps its status."""

    def __init__(self, stream: TextIO) -> None:
        self._stream, self.unread = stream, False

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        encoding = self._stream.encoding or "utf-8"
        with self._allowing_a_closed_pipe():
            self._stream.write(text.encode(encoding, "backslashreplace").decode(encoding))
        return len(text)

    def flush(self) -> None:
        with self._allowing_a_closed_pipe():
            self._stream.flush()

    @contextmanager
    def _allowing_a_closed_pipe(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if error.errno not in (errno.EPIPE, errno.EINVAL):  # the second is Windows' word
                raise
            os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())
            self.unread = True


def nobody_is_reading() -> bool:
    """Whether a long printout may as well stop."""
    return getattr(sys.stdout, "unread", False)


@contextmanager
def guarded_output() -> Iterator[None]:
    """Let nothing about standard output stop a command."""
    output: Any = sys.stdout and _Output(sys.stdout)  # pythonw has none
    with redirect_stdout(output):
        try:
            yield
        finally:
            print(end="", flush=True)


@contextmanager
def tidy_on_kill() -> Iterator[None]:
    """Turn SIGTERM, and Windows' Ctrl-Break, into an exception, so that finally blocks run."""

    def terminate(*_: object) -> None:
        raise Terminated

    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            for number in {signal.SIGTERM, getattr(signal, "SIGBREAK", signal.SIGTERM)}:
                stack.callback(signal.signal, number, signal.signal(number, terminate))
        yield
