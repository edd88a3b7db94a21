"""Plan in a child process, so that a window stays smooth and cancelling is instant.

A thread would not do: Python runs one thread at a time, and a planner never rests.
"""

from __future__ import annotations

import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from blindrobot.planners import Plan, Stop, find_plan
from maze import Maze, Square

# The child looks for our modules where we found them. Its stderr is ours, so a crash is seen.
_START = f"import sys; sys.path[0] = sys.argv[1]; from {__name__} import _serve; _serve()"


class BackgroundPlanner:
    """Takes find_plan's arguments. latest is the result so far, and is final once done is set."""

    def __init__(self, maze: Maze, goal: Square | None, **options: Any) -> None:
        self.latest: Plan | None = None
        self.done = False
        self._process = subprocess.Popen(
            [sys.executable, "-c", _START, str(Path(__file__).resolve().parents[2])],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,  # Ctrl-C is for the window
        )
        self._listener = threading.Thread(target=self._listen, args=[(maze, goal, options)])
        self._listener.daemon = True
        self._listener.start()

    def cancel(self) -> None:
        """Stop now, and keep the best plan so far."""
        self._process.kill()
        self._listener.join()

    def _listen(self, job: object) -> None:
        """Send the child its job, then keep latest up to date until the child ends."""
        finished = False
        with suppress(OSError, EOFError, pickle.UnpicklingError), self._process as process:
            assert process.stdin and process.stdout
            pickle.dump(job, process.stdin)
            process.stdin.flush()
            while not finished:
                finished, self.latest = pickle.load(process.stdout)
        if self.latest and not finished:
            self.latest = replace(self.latest, reason=self.latest.reason or Stop.CANCELLED)
        self.done = True


def _send(plan: Plan, finished: bool = False) -> None:
    pickle.dump((finished, plan), sys.stdout.buffer)
    sys.stdout.buffer.flush()  # this fails, and so ends the child, if the window has gone


def _serve() -> None:
    """In the child: read the job, and send back each result so far."""
    maze, goal, options = pickle.load(sys.stdin.buffer)
    _send(find_plan(maze, goal, **options, report=_send), finished=True)
