import csv
import zipfile
from pathlib import PureWindowsPath

import pytest
from submissions import CORRECT, PROBLEM, SCRIPT, edited, write

from grading.rubric import POINTS
from grading.uploads import read_class

UUID = "0f8fad5b-d9cb-469f-a165-70867728950e"
NO_MINUS = edited((PROBLEM, "len(state) - 1", "len(state)"))


def make_zip(path, entries):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in entries.items():
            archive.writestr(name, text)
    return path


def rows(folder):
    with open(folder / "grades.csv", encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def test_canvas_names(tmp_path):
    entries = {
        "zoë_2_LATE_11_101_sensorless_problem-1.py": "old",
        f"zoë_2_LATE_11_205_sensorless_problem-{UUID}.py": "new",
        "zoë_2_LATE_11_102_5_5_room-2.maz": "room",
        "zoë_2_LATE_11_103_split-2.maz": "own",
        "LATE_anon_a1B2c_7_maze-1.maz": "one",
        "LATE_anon_a1B2c_8_maze-2.maz": "two",
        "texter_33_text.html": "",
        "notes.txt": "",
    }
    (anon, texter, zoe), strays = read_class(make_zip(tmp_path / "all.zip", entries))
    assert (zoe.name, zoe.canvas_id, zoe.late) == ("zoë_2", "11", True)
    assert (zoe.files[PROBLEM], zoe.files["5_5_room.maz"]) == (b"new", b"room")
    assert "split.maz" not in zoe.files
    assert (anon.name, anon.late) == ("anon_a1B2c", True)
    assert (anon.files["maze-1.maz"], anon.files["maze-2.maz"]) == (b"one", b"two")
    assert (texter.canvas_id, texter.late, strays) == ("33", False, ["notes.txt"])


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
    assert list(good) == ["student", "canvas_id", "late", *POINTS, "total", "possible"]
    assert (good["total"], good["answers"], good["late"]) == (good["possible"], "", "no")
    assert (late["late"], late["canvas_id"], table["escape"]["total"]) == ("yes", "2", "0")
    assert float(late["heuristics"]) < POINTS["heuristics"]
    assert "Subtract 1" in (tmp_path / "out/_sum_2.txt").read_text()
    assert "[3/3]" in out and "1  heuristics: Subtract 1" in out


def test_no_name_in_a_zip_points_outside_the_students_folder(tmp_path):
    names = [
        "a_1_1_../../up.py",
        r"a_1_2_..\..\back.py",
        "/root/a_1_3_rooted.py",
        "a_1_4_C:drive.py",
    ]
    students, _ = read_class(make_zip(tmp_path / "all.zip", dict.fromkeys(names, "x")))
    paths = [PureWindowsPath(name) for student in students for name in student.files]
    assert paths and not any(path.anchor or ".." in path.parts for path in paths)


def test_folders_are_left_alone_and_old_grades_kept(command, tmp_path):
    vandal = edited((SCRIPT, "big = ", "open('notes.txt', 'w'); big = "))
    folder = write(tmp_path / "class/first/blindrobot", vandal)
    for _ in range(2):
        assert command("grade", "class", "--out", "class/out")[0] == 0
    (row,) = rows(tmp_path / "class/out").values()
    assert row["total"] == row["possible"]
    assert {path.name: path.read_text() for path in folder.iterdir()} == vandal
    assert (tmp_path / "class/out/grades-old-1.csv").exists()
    assert command("grade", "class", "--out", "class/first")[0] == 2


@pytest.mark.parametrize(
    ("name", "cause"), [("big.zip", "too large"), ("text.zip", "zip"), ("empty.zip", "neither")]
)
def test_bad_archives(command, tmp_path, monkeypatch, name, cause):
    monkeypatch.setattr("grading.uploads.MAX_BYTES", 10_000)
    make_zip(tmp_path / "big.zip", {"a_1_2_x.maz": "." * 10_001})
    make_zip(tmp_path / "empty.zip", {})
    (tmp_path / "text.zip").write_text("hello")
    status, _, err = command("grade", name, "--out", "out")
    assert status == 2 and cause in err and not (tmp_path / "out").exists()
