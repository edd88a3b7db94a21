"""Time a function in a fresh process, so that its peak memory is its own. Needs Linux or macOS."""

from __future__ import annotations

import multiprocessing
import resource
import sys
import time
from collections.abc import Callable
from typing import Any, NamedTuple


class Measurement(NamedTuple):
    """What one call returned, and what it cost."""

    result: Any
    seconds: float
    megabytes: float


def measure(function: Callable[..., Any], *arguments: Any) -> Measurement:
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(_timed, (function, arguments))


def _timed(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Measurement:
    began = time.perf_counter()
    result = function(*arguments)
    seconds = time.perf_counter() - began
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return Measurement(result, seconds, peak / (2**20 if sys.platform == "darwin" else 2**10))


def row(*cells: object) -> None:
    """Print a row of a Markdown table."""
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))
