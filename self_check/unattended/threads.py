"""Threads that pass for processes, so that a script's searches stay where we can see them."""

from __future__ import annotations

import threading
from types import SimpleNamespace
from typing import Any


class _Process(threading.Thread):
    """A thread that passes for a process. It is never killed, but left to finish."""

    exitcode, pid = 0, 1

    def join(self, timeout: float | None = None) -> None:
        super().join()  # a timeout would make the grade depend on how busy the machine is

    def terminate(self) -> None:
        pass

    kill = close = terminate


class _Manager(SimpleNamespace):
    """Passes for multiprocessing.Manager. Threads share their objects as it is."""

    def __enter__(self) -> _Manager:
        return self

    def __exit__(self, *_: object) -> None:
        pass


def threads_for_processes() -> dict[str, dict[str, Any]]:
    """By module, what to replace so that a script's other processes are threads that we can see."""
    import multiprocessing  # only now: few scripts need these, and they are slow to import
    from concurrent.futures import ThreadPoolExecutor
    from multiprocessing import dummy, pool

    def one_thread_pool(
        processes: Any = None, initializer: Any = None, initargs: Any = (), **_: Any
    ) -> Any:
        return pool.ThreadPool(1, initializer, initargs)

    def one_thread_executor(*_: Any, initializer: Any = None, initargs: Any = (), **__: Any) -> Any:
        return ThreadPoolExecutor(1, initializer=initializer, initargs=initargs)

    members = {
        "Process": _Process,
        "Pool": one_thread_pool,
        "Manager": lambda: _Manager(**vars(dummy)),
        "get_context": lambda method=None: multiprocessing,
    }
    queues = dict.fromkeys(("Queue", "SimpleQueue", "JoinableQueue"), dummy.Queue)
    return {
        "multiprocessing": {**members, **queues, "Pipe": dummy.Pipe},
        "concurrent.futures": {"ProcessPoolExecutor": one_thread_executor},
    }
