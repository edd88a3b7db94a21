"""What a total is made of."""

import re

import pytest
from grade_folders import WORK, final, mark
from made_up_finals import by_hand

from grading.storage.folder import GradeFolder


@pytest.mark.parametrize(
    ("case", "penalty", "total"),
    [
        ({"answers": 12.5, "adjust": -2}, 0, 90.5),
        ({"answers": 20, "astar": 5}, 0, 90),
        ({f"q{n}": 2 for n in range(1, 7)}, 0, 92),
        ({f"q{n}": 2 for n in range(1, 6)}, 0, None),
        ({"answers": 0, "percent": 10}, 0, 80),
        ({"answers": 0, "percent": 10, "late": True}, 10, 70),
        ({"answers": 0, "percent": 10, "late": True, "late_penalty": 0}, 0, 80),
    ],
)
def test_totals(case, penalty, total):
    student = by_hand(**case)
    assert (student.late_penalty, student.total) == (penalty, total)


@pytest.mark.parametrize(
    ("case", "penalty"),
    [
        ({"adjust": -100}, 0),
        ({"late": True, "percent": 100}, 80),
        ({"late": True, "percent": 50, "adjust": -100}, 0),
        ({"late_penalty": 90}, 80),
    ],
)
def test_a_total_stops_at_zero(case, penalty):
    student = by_hand(answers=0, **case)
    assert (student.late_penalty, student.total) == (penalty, 0)


def test_points_are_remembered_and_marks_scaled(command, demo):
    mark(demo)
    command("finish", demo, "--points", "answers=50", "--points", "astar=5", "--late-penalty", 0)
    assert command("finish", demo)[0] == 0
    row = final(demo)["student04"]
    assert (row["answers"], row["astar"], row["total"], row["possible"]) == (
        "50",
        "5",
        "120",
        "120",
    )
    assert command("finish", demo, "--points", "style=5")[0] == 2


def test_the_quiz_counts(course, command, tmp_path):
    course.grade(oneann_1=WORK, twobo_2=WORK)
    mark(course.out)
    assert course.finish("--points", "quiz=20") == {} and "One, Ann: quiz" in course.said
    course.set("oneann", "quiz", 18)
    course.set("twobo", "quiz", 4)
    course.grade(oneann_1=WORK | {"notes.maz": "."})
    assert (
        course.finish() == {"1": "118", "2": "104"}
        and final(course.out)["twobo"]["possible"] == "120"
    )
    assert "quiz: 4 / 20" in (course.out / "final/twobo_2.txt").read_text()
    assert re.findall(r"<li>([^<]*): \d+% on the quiz", course.report) == ["Two, Bo"]
    command("quiz", "--grades", "out")
    assert (tmp_path / "quiz/key.html").read_text().count("5 points.") == 4 * 4  # all sit it


def test_putting_a_questions_points_back_undoes_the_change(course):
    course.grade(oneann_1=WORK)
    before = GradeFolder(course.out).asked.worths
    course.finish("--points", "q2=0")
    assert GradeFolder(course.out).asked.worths["q2"] == 0
    course.finish("--points", f"q2={before['q2']}")
    assert GradeFolder(course.out).asked.worths == before


def test_someone_with_no_hand_in_sits_the_quiz(course, command, tmp_path):
    course.enrol(1, 2)
    course.grade(oneann_1=WORK)
    course.finish("--points", "quiz=20")
    command("quiz", "--grades", "out")
    assert "Two, Bo" in (tmp_path / "quiz/sheets.html").read_text("utf-8")
    assert course.finish("--zero-missing") == {} and "Two, Bo" in course.held["unmarked"]
    course.set("Bo Two", "quiz", 15)
    assert course.finish("--zero-missing") == {"2": "15"}
