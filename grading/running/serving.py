"""The Python that is started for a student. On Linux it forks a fresh worker for each job."""

from __future__ import annotations

import gc
import os
import pickle
import shutil
import sys
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO

from blindrobot.background import exit_now, take_pipes
from grading.running.job import ENDED
from grading.running.scratch import write_files
from grading.running.worker import work
from self_check.checks.cases import examples


def main() -> None:
    """Do each job that is sent, in a new folder within the current one."""
    from_grader, answer = take_pipes()
    scratch = Path.cwd().resolve()
    gc.set_threshold(100_000)  # a search makes many objects, and hardly any garbage
    if sys.platform == "linux":
        examples()  # once, for all the workers
    for number in count():
        try:
            job, files = pickle.load(from_grader)
        except EOFError:
            exit_now(0)
        folder = scratch / f"{os.getpid()}-{number}"
        write_files(folder, files)
        if sys.platform != "linux" or not (worker := os.fork()):
            os.chdir(folder)
            work(job, scratch, from_grader, answer)  # which never returns
        else:
            _report_its_end(worker, answer)
            _empty(scratch)


def _empty(scratch: Path) -> None:
    """It is also the home and temporary folder, and the next job needs the room."""
    for path in scratch.iterdir():
        shutil.rmtree(path, ignore_errors=True)
        with suppress(OSError):
            path.unlink()


def _report_its_end(worker: int, answer: BinaryIO) -> None:
    status = os.waitstatus_to_exitcode(os.waitpid(worker, 0)[1])
    answer.write(b"\n%b %d\n" % (ENDED, status))
    answer.flush()
