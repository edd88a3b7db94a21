"""The late penalty, and who is excused from it."""

from grade_folders import WORK, final, held, mark, totals
from made_up_finals import by_hand
from submissions import HANDOUT, rows, write

FULL = ["100", "96.25", "97", "100", "96.25", "81.25", "95", "100"]


def test_the_late_penalty_is_a_share_of_the_possible_points():
    student = by_hand(late=True, percent=10, points={**HANDOUT.points, "answers": 120}, answers=30)
    assert (student.possible, student.late_penalty, student.total) == (200, 20, 90)


def test_excusing_is_remembered_and_no_total_is_negative(command, demo):
    mark(demo)
    assert command("finish", demo, "--late-penalty", 100)[0] == 0
    assert totals(demo)[4] == "0"
    assert "(the late penalty)" in command("finish", demo, "--excuse", "student05")[1]
    command("finish", demo, "--late-penalty", 10)
    assert totals(demo) == FULL


def test_the_late_penalty_is_remembered(command, demo):
    mark(demo)
    command("finish", demo, "--late-penalty", 10)
    penalised = totals(demo)
    assert command("finish", demo)[0] == 0 and totals(demo) == penalised
    assert command("finish", demo, "--late-penalty", 0)[0] == 0 and totals(demo) != penalised


def test_a_late_penalty_cannot_add_points(command, demo):
    mark(demo, ["student05", "late_penalty", "-0.5"])
    status, _, err = command("finish", demo)
    assert status == 2 and "from 0 to 100" in err


def test_identical_work_keeps_its_earliest_time(course):
    course.grade(oneann_1=WORK | {"a.maz": "."})
    mark(course.out)
    course.grade(oneann_LATE_1=WORK | {"a-1.maz": "."})  # as Canvas renames it
    assert course.finish("--late-penalty", 10) == {"1": "100"}
    course.grade(oneann_LATE_1=WORK | {"a-2.maz": ".."})
    assert course.finish() == {"1": "90"}


def test_an_extension_before_the_work(course, command):
    course.grade(oneann_1=WORK)
    course.finish("--late-penalty", 10, "--excuse", "Bo Two")
    course.grade(twobo_LATE_2=WORK, threecy_LATE_3=WORK)
    mark(course.out)
    command("finish", "out")
    assert {name: row["total"] for name, row in final(course.out).items()} == {
        "oneann": "100",
        "threecy": "90",
        "twobo": "100",
    }
    assert not course.finish("--excuse", "Nobody")


def test_late_work_that_adds_to_what_came_on_time_is_late(course):
    course.grade(oneann_1=WORK)
    mark(course.out)
    course.grade(oneann_LATE_1=WORK | {"a.maz": "."})
    assert course.finish("--late-penalty", 10) == {"1": "90"}


def test_moodles_worksheet_says_who_was_late(command, tmp_path, grader):
    sheet = "Identifier,Full name,Status,Grade,Maximum grade\n"
    sheet += "Participant 1,Ann,Submitted for grading - 2 days 3 hours late,,100\n"
    write(tmp_path, {"sheet.csv": sheet + "Participant 2,Bo Late,Submitted for grading,,100"})
    for who in ("Ann_1", "Bo Late_2"):
        write(tmp_path / f"class/{who}_assignsubmission_file", WORK)
    command("grade", "class", "--out", "out")
    mark(tmp_path / "out")
    status, _, err = command("finish", "out", "--late-penalty", 10)
    assert status == 2 and "would do nothing" in err
    assert held(command("finish", "out", "--gradebook", "sheet.csv")[1]) == {"late": ["Ann"]}
    assert command("finish", "out", "--gradebook", "sheet.csv", "--late-penalty", 10)[0] == 0
    assert [row["Grade"] for row in rows(tmp_path / "out/gradebook.csv")] == ["90", "100"]
    assert command("finish", "out")[0] == 0 and totals(tmp_path / "out") == ["90", "100"]
