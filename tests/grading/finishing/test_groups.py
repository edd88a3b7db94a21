"""One hand-in for several students."""

import zipfile

import pytest
from grade_folders import WORK, mark
from submissions import PROBLEM, SCRIPT, inside, write

GROUP_SET = """name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id
"One, Ann",1,,ann,A,Team Red,7,
"Two, Bo",2,,bo,A,Team Red,7,
"Three, Cy",3,,cy,A,Wombats,8,
"Four, Di",4,,di,A,,,
"""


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
    assert "1 more got 0" in course.report
    course.set("Two, Bo", "adjust", -7)
    course.set("teamred", "adjust", -1)
    assert (
        course.finish() == {"1": "99", "2": "92", "3": "100"}
        and "differ in Team Red" in course.said
    )
    assert "Total: 92" in (course.out / "final/Two__Bo_2.txt").read_text()
    with zipfile.ZipFile(course.out / "feedback.zip") as archive:
        shared = archive.read(f"teamred_1_10_{SCRIPT}")
    assert b"Total: 99" in shared and b"-7" not in shared


@pytest.mark.parametrize("table", ["Ann One,x\nbo two,X", "1,x\n2,x", "oneann,x\nTwo Bo,x"])
def test_a_pair_who_hand_in_once(course, tmp_path, table):
    course.grade(oneann_1=WORK | {PROBLEM: "# With Bo Two."})
    mark(course.out)
    assert course.finish("--zero-missing") == {"1": "100", "3": "0", "4": "0"}
    assert course.status == 1 and "Two, Bo sent nothing, but is named" in course.said
    write(tmp_path, {"groups.csv": f"Student,Group\n{table}"})
    course.set("oneann", "adjust", 2)
    assert course.finish("--groups", "groups.csv") == {"1": "102", "2": "100"} and not course.status


def test_different_hand_ins_from_one_group_wait_for_a_person(course, tmp_path):
    write(tmp_path, {"groups.csv": GROUP_SET})
    course.grade(oneann_1=WORK, twobo_2=WORK | {PROBLEM: "x = 2"}, threecy_3=WORK)
    mark(course.out)
    course.set("twobo", "is_goal", 0)
    assert course.finish("--groups", "groups.csv") == {"3": "100"}
    assert "group made different hand-ins" in course.report
    course.set("twobo", "group", 1)
    assert course.finish() == {"3": "100"}
    course.set("oneann", "group", 0)
    assert course.finish() == {"1": "90", "2": "90", "3": "100"}
    course.grade(oneann_1=WORK | {PROBLEM: "x = 3"})
    assert course.finish() == {"3": "100"}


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
