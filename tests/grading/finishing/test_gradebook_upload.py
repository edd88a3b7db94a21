"""What is sent to a platform's gradebook, and what is left as it is there."""

import zipfile

import pytest
from grade_folders import WORK, held, holds, mark, save
from submissions import PROBLEM, edited, inside, rows, write, zipped


def test_canvas_with_several_assignments(command, demo, tmp_path):
    mark(demo)
    table = [
        [
            "LastName",
            "FirstName",
            "ID",
            "SIS Login ID",
            "Section",
            "Mazes (7)",
            "Mazes 2 (8)",
            "Final Score",
        ],
        ["", "", "", "", "", "Manual Posting", "", ""],
        ["    Points Possible", "", "", "", "", "50,00", "100,00", "(read only)"],
        ["Other", "Name", "1002,0", "x", "A", "", "8,50", ""],
        ["Excused", "One", "1003", "y", "A", "EX", "", ""],
        ["student01", "", "99", "1001", "A", "", "", ""],
    ]
    save(tmp_path / "export.csv", table, ";")
    status, _, err = command("finish", demo, "--gradebook", "export.csv")
    assert status == 2 and "Mazes (7); Mazes 2 (8)" in err
    out = command("finish", demo, "--gradebook", "export.csv", "--column", "mazes")[1]
    assert "50 there, and 100 here" in out and not (demo / "gradebook.csv").exists()
    out = command("finish", demo, "--gradebook", "export.csv", "--no-scale")[1]  # the same column
    assert rows(demo / "gradebook.csv") == [
        {"Student": "Other, Name", "ID": "1002", "Section": "A", "Mazes (7)": "96.25"}
    ]
    assert len(held(out)["missing"]) == 1 and held(out)["blocked"] == ["Excused, One"]
    assert held(out)["unmatched"][:2] == ["student01", "student04"]


@pytest.mark.parametrize("grade", ["Grade", "Bewertung"])
def test_moodle(command, tmp_path, grader, grade):
    download = zipped(inside("Zoë <b>_42_assignsubmission_file/", edited((PROBLEM,))))
    command("grade", write(tmp_path, {"all.zip": download}) / "all.zip", "--out", "out")
    mark(tmp_path / "out")
    header = ["Identifier", "Full name", "Status", grade, "Maximum", "Last modified", "Comments"]
    row = ["Teilnehmer/in 42", "Zoë <b>", "Submitted", "", "100,00", "-", "- keep this"]
    save(tmp_path / "sheet.csv", [header, row, ["Teilnehmer/in 43", *row[1:]]])
    status, out, _ = command("finish", "out", "--gradebook", "sheet.csv")
    assert status == 1 and held(out) == {"missing": ["Zoë <b> (43)"]}
    total = "100"
    assert rows(tmp_path / "out/gradebook.csv") == [{**dict(zip(header, row)), grade: total}]
    with zipfile.ZipFile(tmp_path / "out/feedback.zip") as archive:
        assert archive.namelist() == ["Zoë <b>_42_assignsubmission_file_/feedback.txt"]
    page = (tmp_path / "out/report.html").read_text("utf-8")
    assert "Zoë &lt;b&gt;" in page and "<b>" not in page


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
    sent, out = send("50", "")
    assert sent == {"1002": "96.25"} and held(out)["changed"] == ["One, Ann"]
    assert send("50", "", "--overrule", "changed")[0] == {"1001": "100", "1002": "96.25"}
    assert send("50", "")[0] == {"1001": "100", "1002": "96.25"}  # not uploaded yet
    sent, out = send("90", "96.25", "--points", "is_goal=20")
    assert sent == {"1002": "106.25"}
    assert holds(out)["changed"] == ["One, Ann: it has 90, and we have 110"]
    assert "student02: 96.25 to 106.25 (the points)" in out
    assert send("90", "106.25", "--overrule", "ann one", "--changed-only")[0] == {"1001": "110"}
    with zipfile.ZipFile(demo / "feedback.zip") as archive:
        (name,) = archive.namelist()
        assert archive.read(name).startswith(b"# Blind Robot: One, Ann")
    assert send("110", "96.25", "--zero-missing")[0] == {"1001": "110", "9": "0"}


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


def test_zero_missing_leaves_a_grade_that_is_there(send):
    sent = send({1001: "", 7: "55", 8: "EX", 9: ""}, "--zero-missing")
    assert sent == {1001: "100", 9: "0"}


def test_a_grade_that_was_put_back_in_the_gradebook_stays(send):
    assert send({1001: "50", 1002: ""}, "--overrule", 1001)[1001] == "100"
    assert send({1001: "100", 1002: ""})[1001] == "100"  # so the upload was made
    assert send({1001: "50", 1002: ""}) == {1002: "96.25"}


def test_those_after_an_excused_student_are_still_sent(send):
    assert send({1001: "EX", 1002: ""}) == {1002: "96.25"}


def moodle(command, tmp_path, folder, *grades, more=()):
    header = "Identifier,Full name,Status,Group,Grade,Maximum grade,Last modified (grade)\n"
    people = ("13,Ann One", "14,Bo Two")
    table = "".join(
        f"Participant {who},Sent,Team Red,{g},100,-\n" for who, g in zip(people, grades)
    )
    write(tmp_path, {"sheet.csv": header + table} | inside(f"class/{folder}/", WORK))
    command("grade", "class", "--out", "out")
    mark(tmp_path / "out", *more)
    status = command("finish", "out", "--gradebook", "sheet.csv")[0]
    return status, [row["Grade"] for row in rows(tmp_path / "out/gradebook.csv")]


@pytest.mark.parametrize("ending", ["", "_assignsubmission_file_"])
def test_older_moodles_team_folder(command, tmp_path, ending, grader):
    assert moodle(command, tmp_path, f"Team Red-Ann One_13{ending}", "", "") == (0, ["100", "100"])


@pytest.mark.parametrize(
    ("shown", "sent"), [("95", ["98"]), ("94.5", ["98"]), ("94", []), ("95.0", [])]
)
def test_moodles_rounding_is_no_change(command, tmp_path, shown, sent, grader):
    folder = "Ann One_13_assignsubmission_file"
    assert moodle(command, tmp_path, folder, "", more=[["Ann One", "adjust", -5.5]])[1] == ["94.5"]
    assert moodle(command, tmp_path, folder, shown, more=[["Ann One", "adjust", 3.5]]) == (
        int(not sent),
        sent,
    )


def test_canvass_late_policy(course):
    course.grade(oneann_LATE_1=WORK, twobo_2=WORK)
    mark(course.out)
    assert course.finish("--late-penalty", 0) == {"1": "100", "2": "100"}
    assert course.finish("--points", "astar=18", _1="90", _2="90") == {}
    assert course.status == 1 and course.said.count("late policy") == 1
    assert (course.held["lowered"], course.held["changed"]) == (["One, Ann"], ["Two, Bo"])
    assert course.finish("--overrule-late", _1="90", _2="90") == {"1": "103"}
    assert course.finish(_1="90", _2="90") == {"1": "103"}


def test_a_late_grade_that_was_raised_is_not_the_late_policys_doing(course):
    course.grade(oneann_LATE_1=WORK)
    mark(course.out)
    assert course.finish("--late-penalty", 10) == {"1": "90"}
    assert course.finish("--overrule-late", _1="95") == {}
    assert course.held["changed"] == ["One, Ann"]


def test_canvass_test_student_gets_no_zero(course):
    course.people = {"1": "One, Ann", "2": "Two, Bo", "9": "Student, Test"}
    course.grade(oneann_1=WORK)
    mark(course.out)
    assert course.finish("--zero-missing") == {"1": "100", "2": "0"} and course.status == 0
