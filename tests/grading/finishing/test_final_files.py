"""From marks.csv to the final files. In the demo, student05 is late, and 04 is in review."""

import ast
import zipfile

import pytest
from grade_folders import ANSWERS, GROUP_SET, WORK, final, holds, mark, totals
from submissions import HANDOUT, SCRIPT, rows, write


def test_the_whole_job(command, demo):
    extra = [["student01", "adjust", "-2", "=see me"], ["student02", "heuristics", "18"]]
    mark(demo, *extra, skip=[("student03", "q2")])
    book = demo / "demo-export.csv"
    status, out, _ = command("finish", demo, "--gradebook", book, "--late-penalty", 10)
    assert status == 1 and holds(out) == {"unmarked": ["student03: q2"]}
    assert totals(demo) == ["98", "98", "", "100", "86.25", "81.25", "95", "100"]
    late = final(demo)["student05"]
    assert [*late] == [
        "student",
        "canvas_id",
        "late",
        *HANDOUT.points,
        "adjust",
        "late_penalty",
        "total",
        "possible",
    ]
    assert (late["answers"], late["late_penalty"], late["possible"]) == ("20", "10", "100")
    grades = {row["ID"]: row["Blind Robot (301)"] for row in rows(demo / "gradebook.csv")}
    assert len(grades) == 7 and grades["1005"] == "86.25" and "1003" not in grades
    with zipfile.ZipFile(demo / "feedback.zip") as archive:
        assert len(archive.namelist()) == 7
        script = archive.read("student01_1001_5001_test_sensorless.py").decode()
    assert script.startswith("# Blind Robot: student01\n# Total: 98 / 100") and "=see me" in script
    assert "test_part_4_experiments" in ast.dump(ast.parse(script))


def test_edits_to_final_feedback_reach_the_student_or_are_kept(command, demo):
    mark(demo)
    command("finish", demo)
    (demo / "final/student01_1001.txt").write_text("Well done.")
    command("finish", demo)
    with zipfile.ZipFile(demo / "feedback.zip") as archive:
        assert archive.read(archive.namelist()[0]).startswith(b"# Well done.")
    command("finish", demo, "--points", "astar=5")
    assert (demo / "final/student01_1001-old-1.txt").read_text() == "Well done."


def test_the_feedback_has_the_figures_that_made_the_total(command, demo):
    mark(demo, ["student05", "adjust", "2"], ["student05", "astar", "9"])
    command("finish", demo, "--late-penalty", 10)
    feedback = (demo / "final/student05_1005.txt").read_text("utf-8")
    assert "Total: 82.25 / 100" in feedback
    assert "adjust: +2\n" in feedback and "late penalty: -10\n" in feedback
    assert "astar: 9 / 15\n  Scored by a person." in feedback
    assert feedback.count("Scored by a person") == 1


def test_feedback_that_the_platform_cannot_take_is_mentioned(command, demo, tmp_path, grader):
    write(tmp_path / "class/zed", {SCRIPT: ANSWERS})
    command("grade", "class", "--out", demo)
    mark(demo)
    out = command("finish", demo)[1]
    assert "zed: the platform can't take" in out and out.count("send it yourself") == 1


def test_earlier_tables_are_kept_out_of_the_way(course):
    course.grade(oneann_1=WORK)
    mark(course.out)
    for points in (16, 17):
        course.finish("--points", f"astar={points}")
    assert not [*course.out.glob("*-old-*.csv")]
    assert rows(course.out / "results/old/gradebook-old-1.csv")[0]["M (7)"] == "101"


def every_byte(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize(
    "slip", [("--excuse", "Nobody"), ("--release", "unmarked"), ("--leave", "Nobody")]
)
def test_a_refused_finish_changes_no_byte(course, tmp_path, slip):
    course.grade(teamred_LATE_1=WORK)
    mark(course.out)
    course.finish()
    before, course.people["5"] = every_byte(course.out), "Five, Ed"
    write(tmp_path, {"groups.csv": GROUP_SET})
    options = "--points quiz=20 --points q2=0 --quiz-out-of 10 --late-penalty 10 --scale"
    course.finish(*options.split(), "--groups", "groups.csv", "--excuse", "Bo Two", *slip)
    assert course.status == 2 and slip[1] in course.said and every_byte(course.out) == before
