"""Edges at which a one-line slip would give a wrong grade or lose a mark. See tests/mutation.py."""

import pytest
from submissions import PROBLEM, SCRIPT, rows, write
from test_finish import final, mark, save
from test_week_after import ANSWERS

from grading.storage.folder import GradeFolder
from grading.uploads.gradebooks import read_gradebook

pytestmark = pytest.mark.usefixtures("grader")


def retype(path, student, **cells):
    table = [row | cells if row["student"] == student else row for row in rows(path)]
    save(path, [table[0], *(row.values() for row in table)])


@pytest.fixture
def send(command, demo, tmp_path):
    """Finish the demo, marked, with an export of some grades by id. Returns the upload's."""
    mark(demo)

    def run(grades, *options):
        people = [[f"Person {number}", number, "A", grade] for number, grade in grades.items()]
        save(tmp_path / "export.csv", [["Student", "ID", "Section", "Mazes (7)"], *people])
        assert (
            command("finish", demo, "--gradebook", "export.csv", *options)[0] < 2
        )  # some are left out
        return {int(row["ID"]): row["Mazes (7)"] for row in rows(demo / "gradebook.csv")}

    return run


@pytest.fixture
def submit(command, tmp_path):
    """Grade what ann sent to Blackboard on a day of March, into the folder "out"."""

    def run(day, files, *options):
        prefix = f"Mazes_ann_attempt_2026-03-{day:02}-12-00-00_"
        write(tmp_path / f"day{day}", {prefix + name: text for name, text in files.items()})
        status, out, _ = command("grade", f"day{day}", "--out", "out", *options)
        assert status == 0
        return out

    return run


def graded_files(tmp_path):
    (record,) = GradeFolder(tmp_path / "out").records
    return {name: text.strip() for name, text in record.files.items()}


def test_zero_missing_leaves_a_grade_that_is_there(send):
    sent = send({1001: "", 7: "55", 8: "EX", 9: ""}, "--zero-missing")
    assert sent == {1001: "100", 9: "0"}


def test_a_grade_that_was_put_back_in_the_gradebook_stays(send):
    assert send({1001: "50", 1002: ""})[1001] == "100"
    assert send({1001: "100", 1002: ""})[1001] == "100"  # so the upload was made
    assert send({1001: "50", 1002: ""}) == {1002: "96.25"}


@pytest.mark.parametrize("days", [(1, 2, 3), (2, 1, 3)])
def test_a_missing_file_comes_from_the_latest_attempt_that_has_it(submit, tmp_path, days):
    for day in days:
        submit(day, {SCRIPT: ANSWERS} | ({PROBLEM: f"day = {day}"} if day < 3 else {}))
    assert graded_files(tmp_path)[PROBLEM] == "day = 2"


@pytest.mark.parametrize(
    ("total", "is_taken"), [("81.25", True), ("101.25", False), ("81.3", False), ("82", False)]
)
def test_a_typed_total_must_have_the_late_penalty_taken_off(command, demo, total, is_taken):
    mark(demo)
    command("finish", demo, "--late-penalty", 10)
    retype(demo / "final.csv", "student05", astar="10", total=total)
    assert command("finish", demo)[0] == (0 if is_taken else 2)
    assert final(demo)["student05"]["total"] == total


def test_the_seed_is_on_the_key_and_not_on_the_sheets(command, tmp_path):
    assert command("quiz", "--sheets", 1, "--seed", 918273)[0] == 0
    assert "918273" in (tmp_path / "quiz/key.html").read_text("utf-8")
    assert "918273" not in (tmp_path / "quiz/sheets.html").read_text("utf-8")


def test_of_two_attempts_with_one_time_the_one_graded_last_counts(submit, tmp_path):
    for text in ("first = 1", "second = 2"):
        submit(1, {SCRIPT: ANSWERS, PROBLEM: text})
    assert graded_files(tmp_path)[PROBLEM] == "second = 2"


def test_an_older_attempt_counts_only_if_it_is_insisted_on(submit, tmp_path):
    for day in (2, 1):
        out = submit(day, {SCRIPT: ANSWERS, PROBLEM: f"day = {day}"})
    assert "another attempt counts" in out and graded_files(tmp_path)[PROBLEM] == "day = 2"
    submit(1, {}, "--use-attempt", "ann")
    assert graded_files(tmp_path)[PROBLEM] == "day = 1"


def test_a_row_of_averages_in_the_scores_is_nobodys(command, demo):
    mark(demo)
    command("finish", demo)
    table = rows(demo / "final.csv")
    averages = dict.fromkeys(table[0], "") | {"astar": "13.1"}
    save(demo / "final.csv", [table[0], *(row.values() for row in [*table, averages])])
    status, out, _ = command("finish", demo)
    assert status == 0 and "has a row for" not in out


def test_points_split_by_a_comma_are_kept_for_a_person_to_settle(command, demo):
    mark(demo, ["student01", "adjust", "2", "5"])
    command("finish", demo, "--excuse", "student05")  # which writes the sheet again
    (row,) = (row for row in rows(demo / "marks.csv") if row["item"] == "adjust")
    assert row["points"] == "2,5?"
    assert command("finish", demo)[0] == 2


@pytest.fixture
def worksheet(tmp_path):
    """Read a Moodle worksheet that has these columns before the grade."""

    def read(columns, *people):
        tail = ["Grade", "Maximum grade", "Last modified (submission)", "Last modified (grade)"]
        table = [[*columns, *tail], *([*person, "", "50", "-", "-"] for person in people)]
        save(tmp_path / "sheet.csv", table)
        return read_gradebook(tmp_path / "sheet.csv")

    return read


@pytest.mark.parametrize("stranger", ["Average", "Group 7"])
def test_a_row_that_is_no_participants_cannot_shift_the_ids(worksheet, stranger):
    with pytest.raises(ValueError, match="Participant 42"):
        worksheet(["Identifier", "Full name"], [stranger, "x"], ["Participant 11", "Ann"])


@pytest.mark.parametrize(
    ("columns", "cells", "name"),
    [
        (["Kennung", "Name", "Status"], ["Ann", "Sent"], "Ann"),
        (["Identifier", "Status", "Marker"], ["Sent", "Bo"], "Participant 11"),
    ],
)
def test_whether_a_worksheet_has_names(worksheet, columns, cells, name):
    assert worksheet(columns, ["Participant 11", *cells]).people[0].name == name


def test_those_after_an_excused_student_are_still_sent(send):
    assert send({1001: "EX", 1002: ""}) == {1002: "96.25"}


def test_students_whose_names_look_alike_keep_their_own_marks(command, tmp_path):
    for name in ("7", "07", "007"):
        write(tmp_path / "class" / name, {SCRIPT: ANSWERS})
    assert command("grade", "class", "--out", "out")[0] == 0
    assert len({row["student"].lstrip("0") for row in rows(tmp_path / "out/marks.csv")}) == 3


def test_the_feedback_has_the_figures_that_made_the_total(command, demo):
    mark(demo, ["student05", "adjust", "2"], ["student05", "astar", "9"])
    command("finish", demo, "--late-penalty", 10)
    feedback = (demo / "final/student05_1005.txt").read_text("utf-8")
    assert "Total: 82.25 / 100" in feedback
    assert "adjust: +2\n" in feedback and "late penalty: -10\n" in feedback
    assert "astar: 9 / 15\n  Scored by a person." in feedback
    assert feedback.count("Scored by a person") == 1


def test_a_total_of_zero_can_be_typed_with_its_cause(command, demo):
    mark(demo)
    command("finish", demo)
    retype(demo / "final.csv", "student02", adjust="-100", total="0")
    assert command("finish", demo)[0] == 0 and final(demo)["student02"]["total"] == "0"


def test_a_late_penalty_cannot_add_points(command, demo):
    mark(demo, ["student05", "late_penalty", "-0.5"])
    status, _, err = command("finish", demo)
    assert status == 2 and "from 0 to 100" in err


def test_feedback_that_the_platform_cannot_take_is_mentioned(command, demo, tmp_path):
    write(tmp_path / "class/zed", {SCRIPT: ANSWERS})
    command("grade", "class", "--out", demo)
    out = command("finish", demo)[1]
    assert "zed: the platform can't take" in out and out.count("send it yourself") == 1
