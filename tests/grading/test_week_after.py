"""Resubmissions, typed-over tables, grades that were sent, and the folders of earlier releases."""

import shutil
import zipfile

import pytest
from conftest import ROOT, fake_grade
from submissions import PROBLEM, SCRIPT, rows, write
from test_finish import mark, save, totals

from grading.marking.marker import Marker
from grading.storage.lock import locked

ANSWERS = "x = 1\n# Part 5\n" + "".join(f"# {n}. My answer {n}.\n" for n in range(1, 7))


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr("grading.classroom.grade", fake_grade)


def type_over(path, **cells):
    first, *rest = rows(path)
    save(path, [first, (first | cells).values(), *(row.values() for row in rest)])


def confirm(command, grades):
    """A typed score for code that was not kept holds its student back, until it is confirmed."""
    assert command("finish", grades)[0] == 1
    marks = rows(grades / "marks.csv")
    save(grades / "marks.csv", [marks[0], *((row | {"attempt": ""}).values() for row in marks)])


def released(version, tmp_path):
    shutil.unpack_archive(ROOT / f"tests/released/grades-{version}.zip", tmp_path)
    return tmp_path / "grades"


def test_a_folder_that_release_1_0_wrote(command, tmp_path):
    grades = released("1.0", tmp_path)
    type_over(grades / "grades.csv", canvas_id="1.0")
    assert command("finish", grades)[0] == 0 and totals(grades) == ["30.25", "21.25"]
    assert "bo: 3.75 to 80 (a newer grader)" in command("grade", "first.zip", "--out", grades)[1]
    confirm(command, grades)
    assert command("finish", grades)[0] == 0 and totals(grades) == ["91.5", "97.5"]
    command("grade", "moodle-class", "--out", "moodle")
    confirm(command, tmp_path / "moodle")
    assert command("finish", "moodle")[0] == 0 and totals(tmp_path / "moodle") == ["91.5"]


def test_1_0_with_a_typed_total_and_no_feedback(command, tmp_path):
    grades = released("1.0", tmp_path)
    (grades / "ann_1.txt").unlink()
    status, _, err = command("grade", "first.zip", "--out", grades)
    assert status == 2 and "ann: the total is 3.75" in err
    type_over(grades / "grades.csv", total="12.75")
    command("grade", "first.zip", "--out", grades)
    confirm(command, grades)
    assert command("finish", grades)[0] == 0 and totals(grades)[0] == "30.25"


def test_a_folder_that_release_1_1_wrote(command, tmp_path):
    grades = released("1.1", tmp_path)
    before = rows(grades / "final.csv")
    status, out, _ = command("finish", grades)
    assert status == 1 and "uploads: bo (q2)" in out
    assert totals(grades) == [f"{float(before[0]['total']) + 7:g}", ""]
    assert "bo: another attempt counts" in command("grade", "first.zip", "--out", grades)[1]
    command("grade", "second.zip", "--out", grades)
    marker = Marker(grades)
    assert "Answer 2 of bo." in marker.marks.as_marked(marker.row)
    marker.confirm()
    assert command("finish", grades)[0] == 0 and totals(grades) == ["92", "95"]


def test_attempts_without_a_time(command, tmp_path):
    def grade(essay, *more):
        write(tmp_path / "class/a", {SCRIPT: ANSWERS, PROBLEM: "", "essay.pdf": essay})
        return command("grade", "class", "--out", "out", *more)[1]

    grade("one")
    mark(tmp_path / "out")
    assert "marked: a, q1, q2, q3, q4, q5, q6\n1 of 1 need a look" in grade("two")
    assert "another attempt counts" in grade("one") and command("finish", "out")[0] == 1
    grade("one", "--use-attempt", "a")
    assert command("finish", "out")[0] == 0


def test_a_new_splitter_flags_no_mark(command, demo, monkeypatch):
    mark(demo)
    monkeypatch.setattr("self_check.reading.answers._parts", lambda text, _: [("", text)])
    assert command("finish", demo)[0] == 0


@pytest.mark.parametrize("cells", [{"total": "50"}, {"late": "yes"}])
def test_what_cannot_be_carried_over_stops_the_run(command, demo, cells):
    type_over(demo / "grades.csv", **cells)
    status, _, err = command("finish", demo)
    assert status == 2 and "student01" in err and "marks.csv" in err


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


def test_a_group_and_a_person_with_one_number(command, tmp_path):
    for name in ("Team Red", "Ann A"):
        write(tmp_path / name / f"{name}_12_assignsubmission_file", {SCRIPT: ANSWERS})
        command("grade", name, "--out", "out")
    assert [row["student"] for row in rows(tmp_path / "out/grades.csv")] == ["Ann A", "Team Red"]


def test_what_is_sent(command, demo, tmp_path):
    def send(first, second, *more):
        people = [
            ["One, Ann", 1001, "A", first],
            ["Two, Bo", 1002, "A", second],
            ["No", 9, "A", ""],
        ]
        save(tmp_path / "in.csv", [["Student", "ID", "Section", "Mazes (7)"], *people])
        out = command("finish", demo, "--gradebook", "in.csv", *more)[1]
        return {row["ID"]: row["Mazes (7)"] for row in rows(demo / "gradebook.csv")}, out

    mark(demo)
    assert "One, Ann, 50 to 100" in send("50", "")[1]
    assert send("50", "")[0] == {"1001": "100", "1002": "96.25"}  # not uploaded yet
    sent, out = send("90", "96.25", "--points", "is_goal=20")
    assert sent == {"1002": "106.25"} and "One, Ann has 90, and we have 110" in out
    assert "student02: 96.25 to 106.25 (the points)" in out
    assert send("90", "106.25", "--overrule", "ann one", "--changed-only")[0] == {"1001": "110"}
    with zipfile.ZipFile(demo / "feedback.zip") as archive:
        (name,) = archive.namelist()
        assert archive.read(name).startswith(b"# Blind Robot: One, Ann")
    assert send("110", "96.25", "--zero-missing")[0] == {"1001": "110", "9": "0"}


def test_the_late_penalty_is_remembered(command, demo):
    mark(demo)
    command("finish", demo, "--late-penalty", 10)
    penalised = totals(demo)
    assert command("finish", demo)[0] == 0 and totals(demo) == penalised
    assert command("finish", demo, "--late-penalty", 0)[0] == 0 and totals(demo) != penalised


def test_a_score_typed_back_to_an_earlier_one_is_not_dropped(command, demo):
    mark(demo)
    command("finish", demo)
    earlier = (demo / "final.csv").read_bytes()
    type_over(demo / "final.csv", astar="3")
    command("finish", demo)
    (demo / "final.csv").write_bytes(earlier)
    status, _, err = command("finish", demo)
    assert status == 2 and "an earlier row for student01" in err


def test_an_upload_of_the_last_release_counts_as_sent(command, demo):
    mark(demo)
    for name, grade in (("gradebook.csv", 70), ("export.csv", 99)):
        save(demo / name, [["Student", "ID", "Section", "Maze (1)"], ["One", 1001, "", grade]])
    assert "changed there" in command("finish", demo, "--gradebook", demo / "export.csv")[1]
    assert not any("1001" in name for name in zipfile.ZipFile(demo / "feedback.zip").namelist())
