"""One hand-in for several students."""

import zipfile

import pytest
from grade_folders import GROUP_SET, WORK, mark, totals
from submissions import PROBLEM, SCRIPT, inside, rows, write


def test_a_groups_download(course, tmp_path):
    course.grade(teamred_1=WORK, wombats_3=WORK | {PROBLEM: "x = 2"})
    mark(course.out)
    assert not course.finish("--zero-missing") and "look like groups'" in course.said
    write(tmp_path, {"groups.csv": GROUP_SET})
    assert course.finish("--groups", "groups.csv", "--zero-missing") == {
        "1": "100",
        "2": "100",
        "3": "100",
        "4": "0",
    }
    assert "4 of 4 are finished" in course.report and "0 for the work: Four, Di" in course.said
    course.set("Two, Bo", "adjust", -7)
    course.set("teamred", "adjust", -1)
    assert course.finish() == {"3": "100"} and "the members have 99 and 92" in course.said
    assert course.finish("--release", "group") == {"1": "99", "2": "92", "3": "100"}
    assert course.finish() == {"1": "99", "2": "92", "3": "100"}
    assert "Total: 92" in (course.out / "final/Two__Bo_2.txt").read_text()
    with zipfile.ZipFile(course.out / "feedback.zip") as archive:
        shared = archive.read(f"teamred_1_10_{SCRIPT}")
    assert b"Total: 99" in shared and b"-7" not in shared


@pytest.mark.parametrize("table", ["Ann One,x\nbo two,X", "1,x\n2,x", "oneann,x\nTwo Bo,x"])
def test_a_pair_who_hand_in_once(course, tmp_path, table):
    course.grade(oneann_1=WORK | {PROBLEM: "# With Bo Two."})
    mark(course.out)
    assert course.finish("--zero-missing") == {"1": "100", "3": "0", "4": "0"}
    assert course.status == 1 and course.held == {"teammate": ["Two, Bo"]}
    write(tmp_path, {"groups.csv": f"Student,Group\n{table}"})
    course.set("oneann", "adjust", 2)
    upload = course.finish("--groups", "groups.csv", _3="0", _4="0")
    assert upload == {"1": "102", "2": "100"} and not course.status


def test_different_hand_ins_from_one_group_wait_for_a_person(course, tmp_path):
    write(tmp_path, {"groups.csv": GROUP_SET})
    course.grade(oneann_1=WORK, twobo_2=WORK | {PROBLEM: "x = 2"}, threecy_3=WORK)
    mark(course.out)
    course.set("twobo", "is_goal", 0)
    assert course.finish("--groups", "groups.csv") == {"3": "100"}
    assert "choose among different hand-ins" in course.report
    course.set("twobo", "group", 1)
    assert course.finish() == {"3": "100"}
    course.set("oneann", "group", 0)
    assert course.finish() == {"1": "90", "2": "90", "3": "100"}
    course.grade(oneann_1=WORK | {PROBLEM: "x = 3"})
    assert course.finish() == {"3": "100"}


@pytest.mark.slow
def test_no_mark_is_lost_when_a_teammate_hands_in_too(course, tmp_path):
    write(tmp_path, {"groups.csv": "student,group\nAnn One,Pair\nBo Two,Pair"})
    course.grade(oneann_1=WORK)
    mark(course.out)
    course.finish("--groups", "groups.csv")
    course.set("Two, Bo", "adjust", -3)
    course.set("pair", "adjust", -10)
    course.grade(twobo_2=WORK)
    assert course.finish() == {"1": "90", "2": "87"}
    course.set("twobo", "q1", 0)  # which the identical hand-in that counts does not have
    assert course.finish() == {}


@pytest.mark.parametrize("names", [("oneann_1", "twobo_LATE_2"), ("oneann_LATE_1", "twobo_2")])
def test_a_teammates_late_copy_of_the_same_work_costs_nothing(course, tmp_path, names):
    write(tmp_path, {"groups.csv": "student,group\nAnn One,Pair\nBo Two,Pair"})
    course.grade(**dict.fromkeys(names, WORK))
    mark(course.out)
    assert course.finish("--groups", "groups.csv", "--late-penalty", 10) == {"1": "100", "2": "100"}


def test_groups_whose_names_differ_only_in_signs(course, tmp_path):
    write(tmp_path, {"groups.csv": "student,group\n1,C++\n2,C++\n3,C#\n4,C#"})
    course.grade(c_1=WORK, c_3=WORK | {PROBLEM: ""})
    mark(course.out)
    assert course.finish("--groups", "groups.csv", "--zero-missing") == dict.fromkeys("1234", "100")


def test_teammates_are_not_alike(command, tmp_path, grader):
    words = " ".join(f"word{n}" for n in range(40))
    people = "".join(f"  - :name: {name}\n    :sid: {name}\n" for name in "ab")
    listing = (
        f"submission_1:\n  :submitters:\n{people}submission_2:\n  :submitters:\n  - :name: c\n"
    )
    work = {SCRIPT: f"x = 1\n# 1. {words}"}
    files = inside("submission_1/", work) | inside("submission_2/", work | {PROBLEM: ""})
    write(tmp_path / "class", files | {"submission_metadata.yml": listing})
    command("grade", "class", "--out", "out")
    command("finish", "out")
    page = (tmp_path / "out/report.html").read_text()
    assert "a and c" in page and "a and b" not in page


@pytest.fixture
def red(course, tmp_path):
    """Ann and Bo are Team Red, whose late work is marked, and excused by nobody."""
    course.enrol(1, 2)
    course.grade(teamred_LATE_1=WORK)
    mark(course.out)
    write(tmp_path, {"groups.csv": "student,group\n1,Team Red\n2,Team Red"})
    assert course.finish("--groups", "groups.csv", "--late-penalty", 10) == {"1": "90", "2": "90"}
    return course


def test_a_members_penalty_is_their_own_but_an_excuse_is_for_all(red):
    red.set("Bo Two", "late_penalty", 30)
    assert red.finish("--release", "group") == {"1": "90", "2": "70"}
    assert red.finish("--excuse", "Bo Two") == {"1": "100", "2": "100"}


def test_a_teammates_row_does_not_replace_a_changed_grade(red):
    assert red.finish(_1="90", _2="95") == {}
    assert red.held == {"changed": ["Two, Bo"], "group": ["One, Ann"]}
    assert red.finish("--leave", "Bo Two", _1="90", _2="95") == {} and red.status == 1
    assert red.finish("--overrule", "Bo Two", _1="90", _2="95") == {"1": "90", "2": "90"}


def test_edits_to_a_groups_feedback_reach_it(red):
    (red.out / "final/teamred_1.txt").write_text("Well done, both.")
    red.finish()
    with zipfile.ZipFile(red.out / "feedback.zip") as archive:
        (name,) = archive.namelist()
        assert archive.read(name).startswith(b"# Well done, both.")


def test_groups_can_be_given_again_without_a_gradebook(red, command):
    red.set("Two, Bo", "adjust", -5)
    assert command("finish", "out", "--groups", "groups.csv")[0] == 0
    assert command("finish", "out")[0] == 0 and totals(red.out) == ["90", "85"]


def test_mending_under_a_members_name_mends_the_groups_work(red, command, tmp_path):
    red.set("Two, Bo", "adjust", -5)
    write(tmp_path / "Bo Two", {PROBLEM: "mended"})
    assert (
        "your mended copy of the work of teamred" in command("grade", "Bo Two", "--out", "out")[1]
    )
    assert red.finish("--release", "group") == {"1": "90", "2": "85"} and red.status == 0
    assert len(rows(red.out / "grades.csv")) == 1


def test_work_stays_with_its_group_when_the_member_whose_id_it_carries_leaves(course, tmp_path):
    course.grade(teamred_1=WORK, wombats_3=WORK | {PROBLEM: "x = 2"})
    mark(course.out, ["wombats", "is_goal", 0])
    write(tmp_path, {"groups.csv": GROUP_SET})
    assert course.finish("--groups", "groups.csv") == {"1": "100", "2": "100", "3": "90"}
    write(tmp_path, {"groups.csv": GROUP_SET.replace("ann,A,Team Red,7", "ann,A,Wombats,8")})
    moved = {"1": "90", "2": "100", "3": "90", "4": "0"}
    assert course.finish("--groups", "groups.csv", "--zero-missing") == moved


@pytest.mark.slow
def test_an_adjustment_stays_with_its_owner_when_a_namesake_comes(course, tmp_path):
    course.people["4"] = "Two, Bo"
    write(tmp_path, {"groups.csv": "student,group\n1,Red\n2,Blue\n3,Blue\n4,Red"})
    course.grade(red_1=WORK)
    mark(course.out)
    course.finish("--groups", "groups.csv")
    course.set("Two, Bo", "adjust", -30)
    assert not course.finish() and "Two, Bo (2); Two, Bo (4)" in course.said
    sheet = course.out / "marks.csv"
    sheet.write_bytes(sheet.read_bytes().replace(b"Two, Bo", b"Two, Bo (4)"))
    assert course.finish("--release", "group") == {"1": "100", "4": "70"}
    course.grade(blue_3=WORK | {PROBLEM: "x = 2"})
    mark(course.out)
    assert course.finish() == {"1": "100", "2": "100", "3": "100", "4": "70"}


def test_two_canvas_groups_with_one_name_stay_apart(course, tmp_path):
    table = "name,canvas_user_id,group_name,canvas_group_id\n"
    write(tmp_path, {"groups.csv": table + "a,1,Red,7\nb,2,Red,7\nc,3,Red,8\nd,4,Red,8"})
    course.grade(red_1=WORK, red_3=WORK | {PROBLEM: "x = 2"})
    mark(course.out, ["red (3)", "is_goal", 0])
    assert course.finish("--groups", "groups.csv") == {"1": "100", "2": "100", "3": "90", "4": "90"}


@pytest.mark.parametrize(
    "table",
    [
        "group,student,student\nRed,Ann One,Bo Two\nBlue,3,4",
        "group,student\nRed,Ann One,Bo Two\nBlue,3,4",
        "group,student\nRed,Ann One\n,Bo Two\nBlue,3\n,4",
    ],
)
def test_no_member_is_dropped_from_a_typed_table(course, tmp_path, table):
    course.grade(oneann_1=WORK, threecy_3=WORK)
    mark(course.out)
    write(tmp_path, {"groups.csv": table})
    assert course.finish("--groups", "groups.csv", "--zero-missing") == dict.fromkeys("1234", "100")
