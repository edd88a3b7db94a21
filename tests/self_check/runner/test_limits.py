"""A student is charged for the time and memory that their own code uses, and for nothing else."""

import os
import sys
import time

import pytest
from real_grader import graded
from submissions import CORRECT, END, PROBLEM, SCRIPT, SEARCH

from grading.grader import grade
from self_check.runner import processes


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc and a memory limit")
@pytest.mark.slow
def test_memory_is_limited_and_no_process_is_left(tmp_path):
    program = """import os, threading
if not (child := os.fork()):
    threading.Event().wait(60); os._exit(0)
print(child)
bytearray(3 * 2**30)"""
    report = graded((SCRIPT, END, program), sandboxed=False)
    assert "out of memory" in str(report)
    time.sleep(0.2)
    stat = f"/proc/{int(report.printed.split()[-1])}/stat"
    if os.path.exists(stat):
        with open(stat) as file:
            assert file.read().split()[2] == "Z"


@pytest.mark.slow
def test_a_search_too_slow_to_try_is_for_review():
    report = graded((SEARCH, "done.add(state)", "done = {*done, state}"))
    assert report.total is None and "too slow" in report.review


@pytest.mark.slow
def test_a_short_limit_for_scripts_leaves_the_search_its_time():
    works = "import time\nwhile time.process_time() < 3: pass\n"
    report = grade({SEARCH: (works + CORRECT[SEARCH]).encode()}, seconds=1)
    assert report.lines["astar"].share == 1, str(report)


@pytest.mark.slow
def test_a_slow_start_costs_nothing(monkeypatch, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import time; time.sleep(2.5)")
    monkeypatch.setitem(processes._SETTINGS, "PYTHONPATH", str(tmp_path))
    files = {PROBLEM: CORRECT[PROBLEM].replace("    def size", "    def a").encode()}
    assert grade(files, seconds=1, sandboxed=False).lines["get_successors"].share == 1


@pytest.mark.slow
def test_waiting_is_not_working():
    waits = "import threading; threading.Event().wait(2.5)\nclass"
    files = {PROBLEM: CORRECT[PROBLEM].replace("class", waits).encode()}
    assert grade(files, seconds=1).lines["is_goal"].share == 1
