"""Inside a worker: limit the student's code by what it does, not by how busy the machine is."""

from __future__ import annotations

import ctypes
import struct
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from grading.running.job import Job

_FILE_SIZE = 50 * 2**20
_IDLE = 0.01  # of a core. Busy code gets several times this, even on a swamped machine


def impose(job: Job, give_up: Callable[[bool], None]) -> None:
    """give_up is called from another thread, with True if the code was waiting and not working."""
    # The system's limit is the last resort, for code that never lets another thread run.
    _system_limits(int(time.process_time() + job.all_seconds) + 5, job.megabytes * 2**20)
    threading.Thread(target=_watch_clocks, args=[job, give_up], daemon=True).start()


def has_less_memory(job: Job) -> bool:
    """Whether the grader itself was started under a lower limit than it means to give."""
    if sys.platform == "win32":
        return False
    import resource

    return 0 < resource.getrlimit(resource.RLIMIT_AS)[1] < job.megabytes * 2**20


def _watch_clocks(job: Job, give_up: Callable[[bool], None]) -> None:
    deadline, waited = time.process_time() + job.all_seconds, 0
    while time.process_time() < deadline and waited < job.patience:
        before = time.process_time()
        threading.Event().wait(2)
        if time.process_time() - before < 2 * _IDLE:
            waited += 2
    give_up(waited >= job.patience)


def _system_limits(seconds: int, memory: int) -> None:
    if sys.platform == "win32":
        # A job object does the same, and also ends our children when we end. This is
        # JOBOBJECT_EXTENDED_LIMIT_INFORMATION; the flags ask for time, memory and kill-on-close.
        flags = 0x2 | 0x100 | 0x2000
        limits = struct.pack("qqINNINII6Q4N", seconds * 10**7, 0, flags, *[0] * 12, memory, 0, 0, 0)
        kernel = ctypes.WinDLL("kernel32")
        job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
        kernel.SetInformationJobObject(job, 9, limits, len(limits))
        kernel.AssignProcessToJobObject(job, ctypes.c_void_p(-1))  # -1 is this process
    else:
        import resource

        for kind, soft, hard in (
            (resource.RLIMIT_CPU, seconds, seconds + 5),
            (resource.RLIMIT_AS, memory, memory),
            (resource.RLIMIT_FSIZE, _FILE_SIZE, _FILE_SIZE),
            (resource.RLIMIT_CORE, 0, 0),
        ):
            with suppress(ValueError, OSError):  # macOS refuses to limit memory
                resource.setrlimit(kind, (soft, hard))
