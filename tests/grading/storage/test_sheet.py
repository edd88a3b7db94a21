"""marks.csv, as people and spreadsheets save it, and its spare copies."""

import re

import pytest
from grade_folders import WORK, mark, save, totals
from submissions import HANDOUT, SCRIPT, rows

from grading.marking.marker import Marker
from grading.storage.copies import about_the_latest, keep_copy

FULL = ["100", "96.25", "97", "100", "96.25", "81.25", "95", "100"]


def test_the_sheet(demo):
    marks = rows(demo / "marks.csv")
    assert ",".join(marks[0]) == "student,item,points,comment,out_of,text,attempt,ticks,marked_by"
    assert len(marks) == 8 * 6 + 1 and not any(row["points"] for row in marks)
    assert sum(float(row["out_of"]) for row in marks[:6]) == HANDOUT.points["answers"]
    assert marks[4]["text"].startswith("5. 2^n")
    assert [row["student"] for row in marks if row["item"] == "astar"] == ["student04"]


@pytest.mark.parametrize("separator", ";,\t")
def test_the_sheet_as_spreadsheets_save_it(command, demo, separator):
    table = [[*row[:2], row[2].replace(".", ","), *row[3:], "mine"] for row in mark(demo)]
    save(
        demo / "marks.csv",
        [["Table 1"], *sorted(table, reverse=True), [], [""] * 7],
        separator,
        "\n",
    )
    assert command("finish", demo, "--excuse", "student05")[0] == 0  # which writes it again
    assert command("finish", demo)[0] == 0 and totals(demo) == FULL
    assert (demo / "marks.csv").read_text("utf-8").count(f"{separator}mine") == len(table)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (["nobody", "q1", "1"], "nobody"),
        (["student01", "q7", "1"], "q7"),
        (["student01", "astar", "16"], "from 0 to 15"),
        (["student01", "astar", "nan"], "from 0 to 15"),
        (["student01", "q1", "1", "", "325"], "never out of 325"),
        (["student01", "q1", "1"], "an earlier row"),
        (["student01", "adjust", "2", "5"], "one number"),
    ],
)
def test_a_bad_row_is_named_and_kept(command, demo, row, cause):
    mark(demo, row)
    status, _, err = command("finish", demo)
    assert status == 2 and "row 51" in err and cause in err and not (demo / "final.csv").exists()
    command("grade", "--demo", "--out", demo)
    assert [*rows(demo / "marks.csv")[-1].values()][:3] == row[:3]


def test_a_sheet_with_semicolons_keeps_its_decimal_commas(command, demo):
    table = [[*row[:2], row[2].replace(".", ","), *row[3:]] for row in mark(demo)]
    save(demo / "marks.csv", table, ";")
    command("finish", demo, "--excuse", "student05")  # which writes it again
    assert "student01;q2;3,5;;3,5;" in (demo / "marks.csv").read_text("utf-8")


def test_a_long_answer_fits_in_a_spreadsheets_cell(course):
    course.grade(oneann_1=WORK | {SCRIPT: "x = 1\n# Part 5\n# 1." + " word" * 8_000})
    text = rows(course.out / "marks.csv")[0]["text"]
    assert len(text) < 32_767 / 2 and "There is more" in text


def test_points_split_by_a_comma_are_kept_for_a_person_to_settle(command, demo, grader):
    mark(demo, ["student01", "adjust", "2", "5"])
    assert "one number" in command("finish", demo)[2]
    command("grade", "--demo", "--out", demo, "--points", "quiz=10")  # which adds rows to it
    (row,) = (row for row in rows(demo / "marks.csv") if row["item"] == "adjust")
    assert row["points"] == "2,5?"
    assert "not '2,5?'" in command("finish", demo)[2]


def test_a_deleted_item(course):
    course.grade(oneann_1=WORK, twobo_2=WORK)
    marker = Marker(course.out)
    for _ in range(2):
        marker.give(marker.marks.guide["q1"].points("KL", 3.25), "KL", True)
    mark(course.out)
    assert course.finish() == {"1": "97.75", "2": "97.75"}
    assert "Catch the size heuristic out" in course.report and "2 missed: " in course.report
    guide = course.out / "marking-guide.txt"
    guide.write_text(re.sub(r"\nL = 33% So plans.*", "", guide.read_text()))
    assert not course.finish() and "L of q1, which 2 have" in course.said
    assert course.finish("--untick", "q1=L") == {"1": "99", "2": "99"}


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


@pytest.mark.parametrize("name", ["Ito, Ken", "ken ito", "itoken", "1", "Ito, Ken (1)"])
def test_a_row_may_have_any_name_that_we_have_shown(course, name):
    course.people["1"] = "Ito, Ken"
    course.grade(itoken_1=WORK)
    course.finish()
    mark(course.out, [name, "adjust", -2], [name, "astar", 5])
    assert course.finish() == {"1": "88"}
