"""Harmless submissions, aimed only at what each test sets up."""

import json
import os
import socket
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from conftest import ROOT
from submissions import END, QUICK, SCRIPT, SEARCH, WRONG, edited, rows, write
from test_finish import mark

from grading.grader import grade
from grading.scoring import sandbox
from grading.storage.copies import about_the_latest, keep_copy


@pytest.fixture
def bubblewrap():
    if not sandbox.bubblewrap():
        pytest.skip("needs bubblewrap")


def tries(code, sandboxed):
    """Without an A* of its own, which is quicker."""
    files = edited((SCRIPT, END, code), (SEARCH,))
    return grade({n: text.encode() for n, text in files.items()}, asked=QUICK, sandboxed=sandboxed)


ACCIDENTS = """
import os, shutil, pathlib, tempfile, maze
for action in (
    lambda: open(P, "w"), lambda: open(P, "a").write("x"), lambda: os.remove(P),
    lambda: os.rename(P, "mine"), lambda: shutil.copy("a.maz", P), lambda: os.mkdir(P + "2"),
    lambda: shutil.rmtree(os.path.dirname(P)), lambda: os.environ["OUR_SECRET"],
):
    try: print("got", action())
    except (OSError, KeyError): pass
for folder in (pathlib.Path.home(), tempfile.gettempdir(), os.path.dirname(maze.__file__)):
    pathlib.Path(folder, "beside.maz").write_text("..")
"""


@pytest.mark.parametrize("sandboxed", [False, True])
def test_accidents_change_nothing(tmp_path, monkeypatch, request, sandboxed):
    if sandboxed:
        request.getfixturevalue("bubblewrap")
    monkeypatch.setenv("OUR_SECRET", "1")
    path = write(tmp_path / "ours", {"marks.csv": "kept"}) / "marks.csv"
    report = tries(f"P = {str(path)!r}{ACCIDENTS}", sandboxed)
    assert "got" not in report.printed and report.lines["experiments"].share == 1
    assert os.listdir(path.parent) == ["marks.csv"] and path.read_text() == "kept"
    assert not (ROOT / "beside.maz").exists() and str(path) in report.lines["experiments"].note
    assert report.protection == ("bubblewrap" if sandboxed else "guard")


def test_the_sandbox_holds_against_other_programs(bubblewrap, tmp_path):
    path, name = write(tmp_path, {"secret": "kept"}) / "secret", f"30.{uuid.uuid4().int}"
    with socket.create_server(("127.0.0.1", 0)) as server:
        code = f"""
import os, socket, subprocess, sysconfig
os.system("echo lost > {path}; rm {path}")
subprocess.Popen(["sleep", "{name}"], start_new_session=True)
for each in ({str(path)!r}, {str(ROOT / SCRIPT)!r}, sysconfig.get_path("purelib") + "/{SCRIPT}"):
    try: print(open(each).read() and "got")
    except OSError: pass
print("connected" if socket.socket().connect_ex({server.getsockname()}) == 0 else "refused")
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
        ("import subprocess; subprocess.run(['touch', '/a'], check=True)", "of the sandbox"),
        ("from grading.running import worker", "imports the grader's own"),
        pytest.param("import os; os.environ['EDITOR']", "EDITOR", marks=pytest.mark.slow),
        pytest.param(f"open({__file__!r})", "which the sandbox hides", marks=pytest.mark.slow),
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


def test_a_fault_of_the_machine_is_graded_again():
    report = tries('raise RuntimeError("can\'t start new thread")', None)
    assert report.total is None and not report.settled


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
    assert "For more, install it" in command("grade", "class", "--out", "out")[1]
    assert command("grade", "class", "--out", "other", "--sandbox")[0] == 2


@pytest.mark.parametrize("damage", ["my results", "student,item,points"])
def test_the_latest_copy_of_the_marks_is_named(command, demo, damage):
    mark(demo)
    command("finish", demo)
    kept = rows(demo / "marks.csv")
    for _ in range(2):
        (demo / "marks.csv").write_text(damage)
        said = "".join(command("finish", demo)[1:])
        copy = said.partition(" marks: ")[2].partition("\n")[0]
        assert rows(copy) == kept


def test_the_fullest_copy_of_the_marks_outlasts_the_others(tmp_path):
    for number, marks in enumerate([90, *[3] * 60]):
        keep_copy(tmp_path, b"%d" % number, marks, None)
    kept = sorted((tmp_path / "results/marks").iterdir())
    assert kept[0].name == "0001-with-90-marks.csv" and len(kept) == 52
    assert about_the_latest(tmp_path).endswith(f"has 90: {kept[0]}")


def test_every_thread_is_given_the_same_kit():
    sandbox._kit.cache_clear(), sandbox._tried.cache_clear()
    with ThreadPoolExecutor(4) as pool:
        (kit,) = set(pool.map(lambda _: sandbox.kit(), range(4)))
    assert Path(kit, "maze.py").exists()
