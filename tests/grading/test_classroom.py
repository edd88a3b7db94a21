import os
import signal
import subprocess
import sys
import time
from glob import glob
from pathlib import Path

import pytest
import submissions
from conftest import ROOT, fake_grade
from real_grader import any_machine
from submissions import CORRECT, HANDOUT, PROBLEM, SCRIPT, citing, edited, write, zipped

NO_MINUS = edited((PROBLEM, "len(state) - 1", "len(state)"))


def make_zip(path, entries):
    path.write_bytes(zipped(entries))
    return path


def rows(folder):
    return {row["student"]: row for row in submissions.rows(folder / "grades.csv")}


@pytest.mark.slow
def test_a_canvas_zip(command, tmp_path):
    entries = {
        f"{student}_{number}_{name.replace('.', '-1.')}": text
        for student, files in {"good_1": CORRECT, "=sum_LATE_2": NO_MINUS}.items()
        for number, (name, text) in enumerate(files.items())
    }
    entries |= {"../../escape_3_1_x.py": "", "good_1_9_../../../escape.py": ""}
    status, out, _ = command("grade", make_zip(tmp_path / "all.zip", entries), "--out", "out")
    table = rows(tmp_path / "out")
    good, late = table["good"], table["'=sum"]
    assert status == 0
    assert list(good) == [
        "student",
        "canvas_id",
        "late",
        *HANDOUT.points,
        "total",
        "possible",
        "review",
    ]
    assert (good["total"], good["answers"], good["late"]) == (good["possible"], "", "no")
    assert (late["late"], late["canvas_id"], table["escape"]["total"]) == ("yes", "2", "")
    assert (
        "None of the" in table["escape"]["review"] and "1 of 3 need a look" in out.splitlines()[-1]
    )
    assert float(late["heuristics"]) < HANDOUT.points["heuristics"]
    assert "Subtract 1" in (tmp_path / "out/_sum_2.txt").read_text()
    assert "[3/3]" in out and "1  heuristics: Subtract 1" in out


@pytest.mark.slow
def test_folders_are_left_alone_and_old_grades_kept(command, tmp_path):
    vandal = edited((SCRIPT, "big = ", "open('notes.txt', 'w'); big = "))
    folder = write(tmp_path / "class/first/blindrobot", vandal)
    for _ in range(2):
        assert command("grade", "class", "--out", "class/out")[0] == 0
    (row,) = rows(tmp_path / "class/out").values()
    assert row["total"] == row["possible"]
    assert {path.name: path.read_text() for path in folder.iterdir()} == vandal
    command("grade", "class", "--out", "class/out", "--points", "astar=5")
    assert (tmp_path / "class/out/results/old/grades-old-1.csv").exists()
    assert command("grade", "class", "--out", "class/first")[0] == 2


@pytest.mark.parametrize(
    ("name", "cause"), [("big.zip", "too large"), ("text.zip", "zip"), ("empty.zip", "neither")]
)
def test_bad_archives(command, tmp_path, monkeypatch, name, cause):
    monkeypatch.setattr("grading.uploads.entries.MAX_BYTES", 10_000)
    make_zip(tmp_path / "big.zip", {"a_1_2_x.maz": "." * 10_001})
    make_zip(tmp_path / "empty.zip", {})
    (tmp_path / "text.zip").write_text("hello")
    status, _, err = command("grade", name, "--out", "out")
    assert status == 2 and cause in err and not (tmp_path / "out").exists()


def test_only_what_changed_is_graded_again(command, tmp_path, grader):
    def graded(*more):
        status, out, _ = command("grade", "class", "--out", "out", *more)
        assert status == 0
        return sorted(line.split()[1] for line in out.splitlines() if line.startswith("["))

    write(tmp_path / "class/a", {PROBLEM: CORRECT[PROBLEM]})
    write(tmp_path / "class/b", {PROBLEM: NO_MINUS[PROBLEM]})
    assert graded() == ["a:", "b:"]
    assert graded() == []
    assert graded("--points", "is_goal=30") == [] and rows(tmp_path / "out")["a"]["is_goal"] == "30"
    write(tmp_path / "class/b", {PROBLEM: CORRECT[PROBLEM]})
    assert graded() == ["b:"]
    assert graded("--student", "A") == ["a:"] and [*rows(tmp_path / "out")] == ["a", "b"]
    assert graded("--seconds", "50") == ["a:", "b:"]
    assert command("grade", "class", "--out", "out", "--student", "c")[0] == 2


def test_the_time_limit_is_remembered(command, tmp_path, monkeypatch):
    def limits(*more):
        given.clear()
        assert command("grade", "class", "--out", "out", *more)[0] == 0
        return given

    def grade(files, seconds, *terms):
        given[files[PROBLEM].decode()] = seconds
        return fake_grade(files, seconds, *terms)

    given = {}
    monkeypatch.setattr("grading.classroom.grade", grade)
    write(tmp_path / "class", {f"a/{PROBLEM}": "a", f"b/{PROBLEM}": "b"})
    assert limits("--seconds", "50") == {"a": 50, "b": 50} and limits() == {}
    assert limits("--student", "b", "--seconds", "300") == {"b": 300} and limits() == {}
    write(tmp_path / "class", {f"b/{PROBLEM}": "b2", f"c/{PROBLEM}": "c"})
    assert limits() == {"b2": 300, "c": 50}
    assert limits("--seconds", "60") == {"a": 60, "c": 60}


def test_a_changed_grader_counts_as_a_change(command, tmp_path, monkeypatch):
    write(tmp_path / "class/a", {"notes.txt": ""})
    command("grade", "class", "--out", "out")
    monkeypatch.setattr("grading.classroom._grader_version", lambda: "another")
    assert "[1/1]" in command("grade", "class", "--out", "out")[1]


def test_a_table_that_is_open_elsewhere(command, tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "in use")

    write(tmp_path / "class/a", {"notes.txt": ""})
    command("grade", "class", "--out", "out")
    monkeypatch.setattr(Path, "rename", refuse)
    assert "grades-new-1.csv" in command("grade", "class", "--out", "out", "--points", "astar=5")[1]
    assert submissions.rows(tmp_path / "out/grades-new-1.csv")[0]["student"] == "a"


def test_an_edited_feedback_file_is_kept(command, tmp_path):
    write(tmp_path / "class/a", {"notes.txt": ""})
    command("grade", "class", "--out", "out")
    (tmp_path / "out/a.txt").write_text("my own words")
    write(tmp_path / "class/a", {"more.txt": ""})
    command("grade", "class", "--out", "out")
    assert (tmp_path / "out/a-old-1.txt").read_text() == "my own words"
    assert "more.txt" in (tmp_path / "out/a.txt").read_text()


def start(tmp_path, *options, stderr=None, **variables):
    options = (*options, *any_machine())
    return subprocess.Popen(
        [sys.executable, ROOT / "blindrobot.py", "grade", "class", "--out", "out", *options],
        cwd=tmp_path,
        env={**os.environ, **variables},
        stdout=subprocess.PIPE,
        stderr=stderr,
        # A shell's background job ignores Ctrl-C, and its children would inherit that.
        preexec_fn=None
        if os.name == "nt"
        else lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def test_a_name_that_the_console_cannot_show_does_not_stop_the_run(tmp_path):
    for name in ("zoë", "李"):
        write(tmp_path / "class" / name, {"notes.txt": ""})
    with start(tmp_path, PYTHONIOENCODING="ascii") as process:
        assert rb"\u674e" in process.stdout.read()
    assert process.returncode == 0 and [*rows(tmp_path / "out")] == ["zoë", "李"]


def test_a_run_that_a_closed_pipe_stopped_can_be_taken_up_again(command, tmp_path):
    for name in ("a", "b"):
        write(tmp_path / "class" / name, {"notes.txt": ""})
    with start(tmp_path, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 141
    assert command("grade", "class", "--out", "out")[0] == 0
    assert [*rows(tmp_path / "out")] == ["a", "b"]


@pytest.mark.parametrize("how", ["terminate", "kill", "interrupt"])
@pytest.mark.slow
def test_stopping_keeps_results_and_leaves_no_worker(tmp_path, how):
    if how == "interrupt" and sys.platform == "win32":
        pytest.skip("Windows has no SIGINT to send")
    busy = """import threading
with open("pulse", "wb", 0) as pulse:
    while pulse.write(b"."): threading.Event().wait(0.02)"""
    write(tmp_path / "class/a", {"notes.txt": ""})
    write(tmp_path / "class/b", citing(edited((SCRIPT, "big = ", f"{busy}\nbig = "))))
    scratch = write(tmp_path / "scratch", {})
    with start(tmp_path, "--no-sandbox", TMPDIR=str(scratch)) as process:
        while not (found := glob(f"{scratch}/*/*/pulse")):
            assert process.poll() is None
            time.sleep(0.05)
        with open(found[0], "rb") as pulse:
            process.send_signal(signal.SIGINT) if how == "interrupt" else getattr(process, how)()
            assert process.wait(30) != 0
            assert any(time.sleep(0.5) or not pulse.read() for _ in range(10))  # it has ended
    assert [path.name for path in tmp_path.glob("out/results/*.json")] == ["a.json"]


@pytest.mark.slow
def test_a_missing_library_is_tried_again(command, tmp_path):
    write(tmp_path / "class/a", {PROBLEM: "import not_installed_yet"})
    for _ in range(2):
        assert "[1/1] a: to review" in command("grade", "class", "--out", "out")[1]
