"""main: run test_sensorless.py's tests without pytest."""

from __future__ import annotations

import errno
import inspect
import os
import sys
from pathlib import Path
from typing import Any

from self_check.checks import passed
from self_check.experiments import print_table
from self_check.failures import crash
from self_check.options import options
from self_check.reminder import remind

_CLOSED_PIPE = (errno.EPIPE, errno.EINVAL)  # the second is how Windows says it


def main(script: dict[str, Any]) -> None:
    """Call a script's test_ functions in order. Then print the table, and what is still missing."""
    wanted = options()
    passed.clear()  # a notebook runs this again and again, with changed code
    try:
        for name, test in list(script.items()):
            if name.startswith("test") and takes_nothing(test):
                test()
        print_table()
        if wanted.remind:
            remind(Path(script.get("__file__", "test_sensorless.py")))
    except KeyboardInterrupt as stop:
        print(f"\n{stop}" if stop.args else "\nStopped.", file=sys.stderr)
        raise SystemExit(130) from None
    except Exception as error:
        if isinstance(error, OSError) and error.errno in _CLOSED_PIPE and not error.filename:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise SystemExit(141) from None  # as with "| head": the reader has seen enough
        raise SystemExit(crash(error).case) from error


def takes_nothing(test: Any) -> bool:
    """Whether this is a function that can be called with no arguments."""
    parameters = inspect.signature(test).parameters.values() if inspect.isfunction(test) else None
    return parameters is not None and all(each.default is not each.empty for each in parameters)
