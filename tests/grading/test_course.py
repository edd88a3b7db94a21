"""Groups, the quiz, what a platform does to our grades, second thoughts, and the report."""

import errno
import os
import re
import shutil
import subprocess
import sys
import zipfile
from random import Random

import pytest
from conftest import ROOT
from submissions import PROBLEM, SCRIPT, inside, rows, write
from test_finish import final, mark, save, totals
from test_week_after import ANSWERS

from grading.files import write_whole
from grading.finishing import survey
from grading.gradescope import _SETUP
from grading.marking.marker import Marker
from grading.storage.folder import GradeFolder
from grading.storage.seating import numbered

pytestmark = pytest.mark.usefixtures("grader")

WORK = {SCRIPT: ANSWERS, PROBLEM: "x = 1"}
PEOPLE = {"1": "One, Ann", "2": "Two, Bo", "3": "Three, Cy", "4": "Four, Di"}
GROUP_SET = """name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id
"One, Ann",1,,ann,A,Team Red,7,
"Two, Bo",2,,bo,A,Team Red,7,
"Three, Cy",3,,cy,A,Wombats,8,
"Four, Di",4,,di,A,,,
"""


@pytest.fixture
def course(command, tmp_path):
    class Course:
        out, downloads = tmp_path / "out", 0

        def grade(self, **uploads):
            """Each is named as Canvas would, as in oneann_LATE_1."""
            self.downloads += 1
            folder = tmp_path / f"download{self.downloads}"
            for who, files in uploads.items():
                for number, (name, text) in enumerate(files.items(), 10 * self.downloads):
                    write(folder, {f"{who}_{number}_{name}": text})
            return command("grade", folder, "--out", self.out)[1]

        def finish(self, *more, **held):
            table = [[name, n, "A", held.get(f"_{n}", "")] for n, name in PEOPLE.items()]
            save(tmp_path / "export.csv", [["Student", "ID", "Section", "M (7)"], *table])
            self.status, out, err = command("finish", self.out, "--gradebook", "export.csv", *more)
            self.said = out + err
            return self.status < 2 and {
                r["ID"]: r["M (7)"] for r in rows(self.out / "gradebook.csv")
            }

        def set(self, student, item, points):
            table = rows(self.out / "marks.csv")
            table = [row for row in table if (row["student"], row["item"]) != (student, item)]
            save(
                self.out / "marks.csv",
                [table[0], *(r.values() for r in table), [student, item, points]],
            )

        @property
        def report(self):
            return (self.out / "report.html").read_text("utf-8")

    return Course()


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


def test_teammates_are_not_alike(command, tmp_path):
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
def test_older_moodles_team_folder(command, tmp_path, ending):
    assert moodle(command, tmp_path, f"Team Red-Ann One_13{ending}", "", "") == (0, ["100", "100"])


@pytest.mark.parametrize(
    ("shown", "sent"), [("95", ["98"]), ("94.5", ["98"]), ("94", []), ("95.0", [])]
)
def test_moodles_rounding_is_no_change(command, tmp_path, shown, sent):
    folder = "Ann One_13_assignsubmission_file"
    assert moodle(command, tmp_path, folder, "", more=[["Ann One", "adjust", -5.5]])[1] == ["94.5"]
    assert moodle(command, tmp_path, folder, shown, more=[["Ann One", "adjust", 3.5]]) == (
        int(not sent),
        sent,
    )


def test_canvass_late_policy(course):
    course.grade(oneann_LATE_1=WORK, twobo_2=WORK)
    mark(course.out)
    course.finish()
    assert course.finish("--points", "astar=18", _1="90", _2="90") == {}
    assert course.status == 1 and course.said.count("late policy") == 1
    assert course.finish("--overrule-late", _1="90", _2="90") == {"1": "103"}


def test_the_quiz_counts(course, command, tmp_path):
    course.grade(oneann_1=WORK, twobo_2=WORK)
    mark(course.out)
    assert course.finish("--points", "quiz=20") == {} and "oneann (quiz)" in course.said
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
    assert (tmp_path / "quiz/key.html").read_text().count("5 points.") == 8


def test_identical_work_keeps_its_earliest_time(course):
    course.grade(oneann_1=WORK | {"a.maz": "."})
    mark(course.out)
    course.grade(oneann_LATE_1=WORK | {"a-1.maz": "."})  # as Canvas renames it
    assert course.finish("--late-penalty", 10) == {"1": "100"}
    course.grade(oneann_LATE_1=WORK | {"a-2.maz": ".."})
    assert course.finish() == {"1": "90"}


@pytest.mark.parametrize("name", ["oneann", "Ann One", "1"])
def test_an_instructor_mends_a_students_work(course, command, tmp_path, name):
    course.grade(oneann_LATE_1=WORK)
    mark(course.out)
    course.finish("--late-penalty", 10)
    write(tmp_path / name, {PROBLEM: "mended"})

    def counts():
        (record,) = GradeFolder(course.out).records
        return record.files[PROBLEM].strip()

    assert "your mended copy" in command("grade", name, "--out", "out")[1]
    assert course.finish() == {"1": "90"} and counts() == "mended"
    command("grade", "download1", "--out", "out")
    assert counts() == "mended"
    course.grade(oneann_LATE_1=WORK | {PROBLEM: "newer"})
    command("grade", name, "--out", "out")
    assert counts() == "newer"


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


def test_a_deleted_item(course):
    course.grade(oneann_1=WORK, twobo_2=WORK)
    marker = Marker(course.out)
    for _ in range(2):
        marker.give(marker.marks.guide["q1"].points("KL", 3.25), "KL", True)
    mark(course.out)
    assert course.finish() == {"1": "97.75", "2": "97.75"}
    assert "Show a belief state where" in course.report and "2 missed: " in course.report
    guide = course.out / "marking-guide.txt"
    guide.write_text(re.sub(r"\nL = 33% So plans.*", "", guide.read_text()))
    assert not course.finish() and "L of q1, which 2 have" in course.said
    assert course.finish("--untick", "q1=L") == {"1": "99", "2": "99"}


def test_the_late_penalty_of_release_1_1(command, tmp_path):
    shutil.unpack_archive(ROOT / "tests/released/grades-1.1-late.zip", tmp_path)
    before = totals(tmp_path / "grades")
    assert "late penalty of 10%" in command("finish", "grades")[1]
    assert totals(tmp_path / "grades") == before == ["100", "90", "100"]


def test_damage_and_its_remedies(course, command, monkeypatch):
    course.grade(oneann_1=WORK)
    write(course.out, {"results/log/late_penalty.json": "{", ".marks.csv.99.part": ""})
    assert "--late-penalty again" in command("finish", "out")[2]
    assert not [*course.out.glob(".*.part")]
    for name in ("late_penalty", "grades"):
        (course.out / f"results/log/{name}.json").unlink()
    assert "no work here" not in command("finish", "out")[1]

    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    assert "points.json" in command("finish", "out", "--points", "astar=1")[2]


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX modes and locks")
def test_a_shared_folder(tmp_path, monkeypatch, command):
    tmp_path.chmod(0o770)
    if os.geteuid() == 0:
        os.chown(tmp_path, -1, 4321)
    usual = os.umask(0o077)
    write_whole(tmp_path / "a/b", b"")
    os.umask(usual)
    made = (tmp_path / "a/b").stat()
    assert (made.st_mode & 0o777, made.st_gid) == (0o660, tmp_path.stat().st_gid)

    def no_locks(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr("fcntl.flock", no_locks)
    assert "has no locks" in command("grade", "--demo", "--out", "out")[2]


@pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")
def test_setup_does_not_trust_apts_status(tmp_path):
    for name in ("apt-get", "add-apt-repository", "python3"):
        write(tmp_path, {name: "#!/bin/sh\n"})
        (tmp_path / name).chmod(0o755)
    done = subprocess.run(
        ["/bin/bash", "-c", _SETUP], env={"PATH": str(tmp_path)}, capture_output=True
    )
    assert b"No newer Python" in done.stdout


@pytest.mark.parametrize(
    ("line", "hours"),
    [
        (".5 hours", 0.5),
        ("4 1/2 hours", 4.5),
        ("5", None),
        ("2 days", None),
        ("", None),
        ("2 hours a day for 3 days", None),
        ("\n  3 hrs", 3),
    ],
)
def test_only_the_line_for_time_is_read(line, hours):
    feedback = f"Time taken: {line}\nWhat was hard: maze2 took 6 minutes."
    assert survey.hours(survey.time_given(feedback)) == hours


def test_a_late_student_changes_nobody_elses_sheet(course, command, tmp_path):
    def sheets(out):
        command("quiz", "--grades", "out", "--seed", 1, "--out", out)
        found = re.findall(
            r"<bdi>(.*?)</bdi>(.*?)</section>",
            (tmp_path / out / "sheets.html").read_text("utf-8"),
            re.S,
        )
        return dict(found)

    course.grade(**{"zoë_1": WORK, "émile_2": WORK, "bo_3": WORK})
    first = sheets("a")
    course.grade(cy_4=WORK)
    second = sheets("b")
    assert [*second] == ["bo", "cy", "émile", "zoë"] and first.items() <= second.items()


def test_neighbours_differ_however_the_class_grows():
    numbers, names = {}, []
    for name in Random(0).sample(range(60), 60):
        names = sorted([*names, name])
        numbers = numbered(names, numbers)
        assert all((numbers[a] - numbers[b]) % 4 for a, b in zip(names, names[1:]))
