"""When a worker fails through no fault of the student's."""

import errno

import pytest
from real_grader import graded, graded_quickly, tries

from self_check.runner import processes
from self_check.runner.job import Outcome
from self_check.runner.processes import Workers


def test_a_wait_is_tried_again_before_it_counts(monkeypatch):
    first, really = [Outcome(review="It waited.", waited=True)], Workers._run_once
    monkeypatch.setattr(Workers, "_run_once", lambda *each: first.pop() if first else really(*each))
    assert graded_quickly().total == 80 and not first


def test_a_fault_of_the_machine_is_no_grade(monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space left"):
        patch.setattr("tempfile.mkdtemp", full)
        graded(sandboxed=False)
    start = processes.start_child
    monkeypatch.setattr(processes, "start_child", lambda _, **how: start("our_lost_module", **how))
    with pytest.raises(OSError, match="our_lost_module"):
        graded()


def test_a_fault_of_the_machine_is_graded_again():
    report = tries('raise RuntimeError("can\'t start new thread")', None)
    assert report.total is None and not report.settled
