"""The folders of earlier releases open whole."""

import io
import json
import shutil
import zipfile

import pytest
from clones import HEAD
from conftest import ROOT
from grade_folders import WORK, final, held, holds, mark, save, totals, type_over
from submissions import CORRECT, HANDOUT, SCRIPT, rows, write, zipped

from grading.marking.marker import Marker
from grading.storage.folder import GradeFolder


def confirm(command, grades):
    """A typed score for code that was not kept holds its student back, until it is confirmed."""
    assert command("finish", grades)[0] == 1
    marks = rows(grades / "marks.csv")
    save(grades / "marks.csv", [marks[0], *((row | {"attempt": ""}).values() for row in marks)])


def released(version, tmp_path):
    shutil.unpack_archive(ROOT / f"tests/released/grades-{version}.zip", tmp_path)
    return tmp_path / "grades"


@pytest.mark.slow
def test_a_folder_that_release_1_0_wrote(command, tmp_path, grader):
    grades = released("1.0", tmp_path)
    type_over(grades / "grades.csv", canvas_id="1.0")
    assert [*held(command("finish", grades)[1])] == ["late"]  # that release sent no grades
    assert command("finish", grades, "--late-penalty", 0)[0] == 0
    assert totals(grades) == ["30.25", "21.25"]
    assert "bo: 3.75 to 80 (a newer grader)" in command("grade", "first.zip", "--out", grades)[1]
    confirm(command, grades)
    assert command("finish", grades)[0] == 0 and totals(grades) == ["91.5", "97.5"]
    command("grade", "moodle-class", "--out", "moodle")
    confirm(command, tmp_path / "moodle")
    assert command("finish", "moodle")[0] == 0 and totals(tmp_path / "moodle") == ["91.5"]


def test_1_0_with_a_typed_total_and_no_feedback(command, tmp_path, grader):
    grades = released("1.0", tmp_path)
    (grades / "ann_1.txt").unlink()
    status, _, err = command("grade", "first.zip", "--out", grades)
    assert status == 2 and "ann: the total is 3.75" in err
    type_over(grades / "grades.csv", total="12.75")
    command("grade", "first.zip", "--out", grades)
    confirm(command, grades)
    assert command("finish", grades, "--late-penalty", 0)[0] == 0 and totals(grades)[0] == "30.25"


def test_a_folder_that_release_1_1_wrote(command, tmp_path, grader):
    grades = released("1.1", tmp_path)
    before = rows(grades / "final.csv")
    status, out, _ = command("finish", grades)
    assert status == 1 and held(out)["unmarked"] == ["bo"] and "bo: q2 (changed" in out
    assert totals(grades) == [f"{float(before[0]['total']) + 7:g}", ""]
    assert "bo: another attempt counts" in command("grade", "first.zip", "--out", grades)[1]
    command("grade", "second.zip", "--out", grades)
    marker = Marker(grades)
    assert "Answer 2 of bo." in marker.marks.as_marked(marker.row)
    marker.confirm()
    assert held(command("finish", grades)[1]) == {"late": ["bo"]}  # who had no total to send
    assert command("finish", grades, "--late-penalty", 0)[0] == 0 and totals(grades) == ["92", "95"]


@pytest.mark.parametrize(("there", "is_ours"), [(70, True), (99, False)])
def test_an_upload_of_the_last_release_counts_as_sent(command, demo, there, is_ours):
    mark(demo)
    for name, grade in (("gradebook.csv", 70), ("export.csv", there)):
        save(demo / name, [["Student", "ID", "Section", "Maze (1)"], ["One", 1001, "", grade]])
    out = command("finish", demo, "--gradebook", demo / "export.csv")[1]
    assert holds(out).get("changed") == (None if is_ours else ["One: it has 99, and we have 100"])
    with zipfile.ZipFile(demo / "feedback.zip") as archive:
        assert any("1001" in name for name in archive.namelist()) == is_ours


def test_a_folder_from_release_1_0(command, tmp_path, grader):
    header = f"student,canvas_id,late,{','.join(HANDOUT.points)},total,possible"
    lines = "".join(f"{line}: {n} / {n}\n\n" for line, n in [*HANDOUT.points.items()][:5])
    lines += "Total without the answers: 80 / 80\n\n"
    feedback = f"{lines}answers: not scored; a person awards up to 20 more\n\n"
    feedback += "\nOpening comments, with the feedback:\nMy note"
    table = f"\ufeff{header}\r\na,1,no,10,20,15,20,15,17.5,80,80\r\n"
    table += "gone,2,yes,10,20,9,20,15,12,80,80\r\n"  # astar was typed over too
    write(tmp_path / "out", {"grades.csv": table, "a_1.txt": feedback, "gone_2.txt": feedback})
    write(tmp_path / "class", {"a_1_7_work.zip": zipped(CORRECT)})
    for _ in range(2):
        assert command("grade", "class", "--out", "out")[0] == 0
    assert command("finish", "out", "--late-penalty", 0)[0] == 0
    assert totals(tmp_path / "out") == ["97.5", "86"]
    assert rows(tmp_path / "out/grades.csv")[0]["answers"] == "17.5"
    for name, text in (
        ("results/old/grades-old-1.csv", table),
        ("a_1-old-1.txt", feedback),
        ("gone_2.txt", feedback),
    ):
        assert (tmp_path / "out" / name).read_bytes() == text.encode()
    with zipfile.ZipFile(tmp_path / "out/feedback.zip") as archive:
        inner = zipfile.ZipFile(io.BytesIO(archive.read("a_1_7_work.zip")))
    assert inner.namelist() == ["feedback.txt", SCRIPT]


def test_the_late_penalty_of_release_1_1(command, tmp_path):
    shutil.unpack_archive(ROOT / "tests/released/grades-1.1-late.zip", tmp_path)
    before = totals(tmp_path / "grades")
    assert "late penalty of 10%" in command("finish", "grades")[1]
    assert totals(tmp_path / "grades") == before == ["100", "90", "100"]


def test_a_1_2_folder_keeps_the_handout_and_can_drop_a_question(define, command, tmp_path):
    shutil.unpack_archive(ROOT / "tests/released/grades-1.2.zip", tmp_path)
    define(HEAD.replace("astar = 15", "astar = 50") + "[q1]\nprompt = Something new")
    grades = tmp_path / "grades"
    assert "keeps its own" in command("finish", grades)[1] and totals(grades) == ["97.75", "84"]
    assert command("finish", grades, "--points", "q3=0")[0] == 0
    assert totals(grades) == ["100", "86.25"] and "q3" not in Marker(grades).queues
    command("finish", grades, "--points", "q3=3.25")
    assert totals(grades) == ["97.75", "84"]


TOTALS_OF_1_3 = {"Two, Bo": "110.5", "fourdi": "117", "oneann": "116.5", "threecy": "101"}


def outcome(grades):
    """Every score, and all that goes to Canvas."""
    with zipfile.ZipFile(grades / "feedback.zip") as archive:
        returned = sorted(archive.namelist())
    return rows(grades / "final.csv"), rows(grades / "gradebook.csv"), returned


def given(grades):
    """Bo has no hand-in of his own, so his rows gain his id."""
    columns = ("student", "item", "points", "attempt")
    marks = rows(grades / "marks.csv")
    return sorted([(row[each] or "").replace("Bo (2)", "Bo") for each in columns] for row in marks)


def versions(grades):
    return {json.loads(path.read_bytes())["version"] for path in grades.glob("results/*.json")}


def test_a_folder_that_release_1_3_wrote(command, tmp_path):
    """Ann and Bo are a pair, Cy resubmitted late and has an adjustment, and Di sent a .rar too."""
    grades = released("1.3", tmp_path)
    before = outcome(grades)
    assert versions(grades) == {3}
    for name in ("final.csv", "gradebook.csv", "feedback.zip"):
        (grades / name).unlink()
    status, out, _ = command("finish", grades, "--gradebook", "export.csv")
    assert status == 0 and "Upgraded" in out and versions(grades) == {4}
    assert outcome(grades) == before
    assert {name: row["total"] for name, row in final(grades).items()} == TOTALS_OF_1_3
    records = GradeFolder(grades).by_key
    assert [attempt.late for attempt in records["threecy"].attempts] == [False, True]
    unread = {"notes (1).rar": "it is no zip, Python file or maze"}
    assert records["fourdi"].current.may_hold_work == records["fourdi"].current.skipped == unread
    assert "Upgraded" not in command("finish", grades)[1]


@pytest.mark.slow
def test_grading_a_1_3_folder_again_changes_no_total_and_reopens_no_mark(command, tmp_path):
    """Its mazes have no comments, which would now send them to review."""
    grades = released("1.3", tmp_path)
    before, marks = outcome(grades), given(grades)
    status, out, _ = command("grade", "second.zip", "--out", grades)
    assert status == 0 and "[3/3]" in out and "Could not read notes (1).rar" in out
    assert "Changed since" not in out and "Totals that changed" not in out
    assert [len(record.attempts) for record in GradeFolder(grades).records] == [1, 1, 2]
    assert command("finish", grades, "--gradebook", "export.csv")[0] == 0
    assert outcome(grades) == before and given(grades) == marks


@pytest.mark.slow
def test_in_an_unfinished_1_3_folder_mazes_with_no_comment_go_to_review(command, tmp_path):
    grades = released("1.3", tmp_path)
    for name in ("final.csv", "gradebook.csv", "results/log/final.json", "results/log/sent.json"):
        (grades / name).unlink()
    marks = given(grades)
    assert "oneann: 80 to no total" in command("grade", "second.zip", "--out", grades)[1]
    assert "No comment was found" in rows(grades / "grades.csv")[0]["review"]
    assert [row for row in given(grades) if row[2]] == marks


@pytest.mark.parametrize("folder", ["edited_before", "edited_after"])
def test_a_1_3_folder_keeps_the_points_of_an_edited_table(command, tmp_path, grader, folder):
    """POINTS gave astar 5 and answers 40: before grading, or between that and finishing."""
    released("1.3-points", tmp_path)
    for arguments in (["finish"], ["grade", "first.zip", "--out"], ["finish"]):
        assert command(*arguments, folder)[0] == 0
        (row,) = final(tmp_path / folder).values()
        scores = [row[name] for name in ("astar", "answers", "total", "possible")]
        assert scores == ["5", "40", "110", "110"]
    command("finish", folder, "--points", "astar=15")
    assert totals(tmp_path / folder) == ["120"]


def test_a_1_3_folder_with_groups_namesakes_and_a_waiting_excuse(course, tmp_path):
    """Each group has a Two, Bo, and Blue's has adjust -30. Blue and Fay were late."""
    released("1.3-groups", tmp_path).rename(course.out)
    course.people |= {"4": "Two, Bo", "5": "Five, Ed", "6": "Six, Fay"}
    sent = {row["ID"]: row["M (7)"] for row in rows(course.out / "gradebook.csv")}
    assert sent == {"1": "91.5", "2": "91.5", "3": "82.5", "4": "52.5", "6": "82.5"}
    for there in ({}, {f"_{id}": grade for id, grade in sent.items()}):
        assert course.finish(**there) == sent and course.held == {"missing": ["Five, Ed"]}
    course.grade(fiveed_LATE_5=WORK)
    mark(course.out)
    assert course.finish("--groups", "groups.csv", **there) == sent | {"5": "100"}
    assert course.status == 0


@pytest.mark.parametrize(
    ("name", "options"),
    [("moodle", []), ("older_moodle", []), ("canvas", ["--zero-missing"])],
)
def test_a_1_3_upload_that_would_now_be_held_is_sent_as_it_was(command, tmp_path, name, options):
    """Moodle's groups were late, and each had one quiz or adjust row, under either kind of name.

    In Canvas, totals out of 100 and a zero went into a column out of 20, over a typed grade.
    """
    released("1.3-uploads", tmp_path)
    grades, export = tmp_path / name / "grades", tmp_path / name / "export.csv"
    before = rows(grades / "gradebook.csv")
    for _ in range(2):
        assert command("finish", grades, "--gradebook", export, *options)[0] == 0
        assert rows(grades / "gradebook.csv") == before and len(before) == 4
