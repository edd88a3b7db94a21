"""Our child processes: how they start, and that they end with their own children."""

import json
import os
import subprocess
import sys

import pytest
from conftest import ROOT

from self_check.runner.job import kill_child, start_child

CHILD = """
import json, subprocess, sys, time
from blindrobot.background import end_with_the_parent, take_pipes

def main():
    from_parent, to_parent = take_pipes()
    print("not for the parent", flush=True)
    facts = [sys.path[0], sys.argv[1:], sys.flags.utf8_mode, sys.stdin.read()]
    if sys.platform != "win32":
        subprocess.Popen(["sleep", "60"])
    end_with_the_parent(from_parent)
    to_parent.write(json.dumps(facts).encode() + b"\\n")
    to_parent.flush()
    time.sleep(60)
"""


@pytest.mark.parametrize("parent_ends", [False, True])
def test_a_child_starts_apart_and_ends_with_its_children(tmp_path, monkeypatch, parent_ends):
    (tmp_path / "child.py").write_text(CHILD)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with start_child("child", "a b", "-c", stderr=subprocess.PIPE) as process:
        assert json.loads(process.stdout.readline()) == [str(ROOT), ["a b", "-c"], 1, ""]
        assert sys.platform == "win32" or os.getpgid(process.pid) != os.getpgrp()
        if not parent_ends:
            kill_child(process)
            assert process.returncode is not None
        # This closes the child's stdin, then waits until nobody holds its stderr.
        assert process.communicate(timeout=30) == (b"", b"")


def test_on_windows_too_a_child_has_its_own_group(monkeypatch):
    monkeypatch.setattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 512, raising=False)
    monkeypatch.setattr(subprocess, "Popen", lambda _, **options: options)
    assert start_child("child")["creationflags"] == 512
