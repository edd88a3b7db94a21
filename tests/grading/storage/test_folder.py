"""The folder of grades: who is who in it, damage to it, and sharing it."""

import errno
import os
import sys

import pytest
from grade_folders import ANSWERS, WORK, mark, totals
from submissions import SCRIPT, rows, write

from grading.files import write_whole
from grading.storage.lock import locked


def test_strangers_in_results(command, demo):
    mark(demo)
    real = demo / "results/student01_1001.json"
    copy = real.read_text().replace('"share": 1', '"share": 0')
    write(demo / "results", {"student01_1001 (1).json": copy, "._x.json": "\0"})
    assert "Ignored" in command("finish", demo)[1] and totals(demo)[0] == "100"
    real.write_text('{"version": 2, "report": 1}')
    assert "is damaged" in command("finish", demo)[2]


def test_a_lock_that_cannot_be_had(command, demo, monkeypatch):
    monkeypatch.setattr("grading.storage.lock._PATIENCE", 0)
    with locked(demo):
        assert "could not lock" in command("finish", demo)[2]
    assert (demo / "results/folder.lock").stat().st_mode & 0o666 == 0o666


def test_a_group_and_a_person_with_one_number(command, tmp_path, grader):
    for name in ("Team Red", "Ann A"):
        write(tmp_path / name / f"{name}_12_assignsubmission_file", {SCRIPT: ANSWERS})
        command("grade", name, "--out", "out")
    assert [row["student"] for row in rows(tmp_path / "out/grades.csv")] == ["Ann A", "Team Red"]


def test_students_whose_names_look_alike_keep_their_own_marks(command, tmp_path, grader):
    for name in ("7", "07", "007"):
        write(tmp_path / "class" / name, {SCRIPT: ANSWERS})
    assert command("grade", "class", "--out", "out")[0] == 0
    assert len({row["student"].lstrip("0") for row in rows(tmp_path / "out/marks.csv")}) == 3


def test_damage_and_its_remedies(course, command, monkeypatch):
    course.grade(oneann_1=WORK)
    write(course.out, {"results/log/late_penalty.json": "{", ".marks.csv.99.part": ""})
    assert "--late-penalty again" in command("finish", "out")[2]
    assert not [*course.out.glob(".*.part")]
    for name in ("late_penalty", "grades"):
        (course.out / f"results/log/{name}.json").unlink()
    _, out, err = command("finish", "out")
    assert "no work here" not in out and "move grades.csv away" in err
    (course.out / "grades.csv").unlink()
    assert command("finish", "out")[0] == 1

    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    err = command("finish", "out", "--points", "astar=1")[2]
    assert "No space" in err and "out_of.json" in err


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX modes and locks")
def test_a_shared_folder(tmp_path, monkeypatch, command, grader):
    tmp_path.chmod(0o770)
    if os.geteuid() == 0:
        os.chown(tmp_path, -1, 4321)
    usual = os.umask(0o077)
    write_whole(tmp_path / "a/b", b"")
    os.umask(usual)
    made = (tmp_path / "a/b").stat()
    assert (made.st_mode & 0o777, made.st_gid) == (0o660, tmp_path.stat().st_gid)

    def no_locks(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr("fcntl.flock", no_locks)
    assert "has no locks" in command("grade", "--demo", "--out", "out")[2]


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX modes")
def test_a_private_umask_is_kept_in_an_ordinary_folder(tmp_path):
    tmp_path.chmod(0o755)
    usual = os.umask(0o077)
    write_whole(tmp_path / "a/b", b"")
    write_whole(tmp_path / "c", b"")
    os.umask(usual)
    modes = [(tmp_path / name).stat().st_mode & 0o777 for name in ("a", "a/b", "c")]
    assert modes == [0o700, 0o600, 0o600]
