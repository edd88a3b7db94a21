"""Harmless submissions, aimed only at what each test sets up."""

import json
import os
import socket
import subprocess
import sys
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from conftest import ROOT
from real_grader import tries
from submissions import CORRECT, PROBLEM, SCRIPT, WRONG, edited, rows, write

from grading.grader import grade
from grading.scoring import sandbox


def test_the_sandbox_holds_against_other_programs(bubblewrap, tmp_path):
    path, name = write(tmp_path, {"secret": "kept"}) / "secret", f"30.{uuid.uuid4().int}"
    with socket.create_server(("127.0.0.1", 0)) as server:
        code = f"""
import ctypes, socket, struct, sysconfig
c = ctypes.CDLL(None)  # the guard hears nothing of this, so it is the sandbox that is tested
assert c.system(b"echo lost > {path}; rm {path}; exit 7") >> 8 == 7
assert c.system(b"setsid sleep {name} &") == 0
for each in ({str(path)!r}, {str(ROOT / SCRIPT)!r}, sysconfig.get_path("purelib") + "/{SCRIPT}"):
    if c.read(c.open(each.encode(), 0), ctypes.create_string_buffer(1), 1) > 0: print("got")
host, port = {server.getsockname()}
address = struct.pack("=HH4s8x", socket.AF_INET, socket.htons(port), socket.inet_aton(host))
client = socket.socket()
print("connected" if c.connect(client.fileno(), address, len(address)) == 0 else "refused")
"""
        report = tries(code, True)
    assert report.printed.split() == ["refused"] and path.read_text() == "kept"
    for _ in range(100):
        if not (
            left := [each for each in Path("/proc").glob("[0-9]*") if name in command_of(each)]
        ):
            break
        time.sleep(0.05)
    assert not left


def command_of(process):
    try:
        return (process / "cmdline").read_text()
    except OSError:
        return ""


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("open('/Users/me/results.txt', 'w')", "/Users/me/results.txt"),
        ("import os; open(os.path.expanduser('~/Desktop/a.txt'), 'w')", "~/Desktop/a.txt"),
        ("import subprocess; subprocess.run(['touch', '/a'], check=True)", "start a program"),
        ("from grading.running import script_run", "imports the grader's own"),
        pytest.param("import os; os.environ['EDITOR']", "EDITOR", marks=pytest.mark.slow),
        pytest.param(f"open({__file__!r})", f"read {__file__}", marks=pytest.mark.slow),
        pytest.param(
            "[open(str(n), 'wb').write(bytes(40 * 2**20)) for n in range(9)]",
            "scratch folder holds",
            marks=pytest.mark.slow,
        ),
    ],
)
def test_a_refusal_goes_to_a_person(bubblewrap, code, said):
    line = tries(code, True).lines["experiments"]
    assert line.share is None and said in str(line)


@pytest.mark.slow
@pytest.mark.parametrize("edit", [edit for _, _, edit in WRONG[::9] if "True" not in edit[-1]])
def test_both_levels_give_the_same_feedback(bubblewrap, edit):
    files = {name: text.encode() for name, text in edited(edit).items()}
    assert str(grade(files, sandboxed=True)) == str(grade(files, sandboxed=False))


def test_the_options(command, tmp_path, monkeypatch):
    write(tmp_path / "class/a", {SCRIPT: "x = 1"})
    assert "No sandbox" in command("grade", "class", "--out", "out", "--no-sandbox")[1]
    assert (
        json.loads((tmp_path / "out/results/a.json").read_bytes())["report"]["protection"]
        == "guard"
    )
    assert "1 unchanged" in command("grade", "class", "--out", "out")[1]
    monkeypatch.setattr(sandbox, "_tried", lambda: ([], "install it"))
    assert "No sandbox" in command("grade", "class", "--out", "out")[1]
    assert command("grade", "class", "--out", "other", "--sandbox")[0] == 2


def test_every_thread_is_given_the_same_kit():
    sandbox._kit.cache_clear(), sandbox._tried.cache_clear()
    with ThreadPoolExecutor(4) as pool:
        (kit,) = set(pool.map(lambda _: sandbox.kit(), range(4)))
    assert Path(kit, "maze.py").exists()


@pytest.mark.slow
def test_a_python_behind_a_chain_of_links_keeps_the_sandbox(bubblewrap, tmp_path):
    """As uv makes: a link to a program, in a folder that is itself a link."""
    real = Path(sys.executable).resolve()
    for link, target in {
        "pythons/3": real.parents[1],
        "shims/python": f"../pythons/3/{real.parent.name}/{real.name}",
        "bin/python": tmp_path / "shims/python",
    }.items():
        (tmp_path / link).parent.mkdir()
        (tmp_path / link).symlink_to(target)
    venv = [tmp_path / "bin/python", "-m", "venv", "--without-pip", tmp_path / "venv"]
    subprocess.run(venv, check=True)
    assert os.readlink(tmp_path / "venv/bin/python") == str(tmp_path / "bin/python")
    write(tmp_path / "class/ann", {PROBLEM: CORRECT[PROBLEM]})
    command = [tmp_path / "venv/bin/python", ROOT / "blindrobot.py", "grade", "class"]
    done = subprocess.run(
        [*command, "--out", "out", "--sandbox"], cwd=tmp_path, capture_output=True, text=True
    )
    assert "runs in a sandbox" in done.stdout, done.stderr
    assert rows(tmp_path / "out/grades.csv")[0]["is_goal"] == "10"
