"""Resubmissions: which attempt counts, and which marks it reopens."""

import pytest
from grade_folders import ANSWERS, WORK, holds, mark, totals
from submissions import PROBLEM, SCRIPT, rows, write

from grading.storage.folder import GradeFolder


def test_attempts_without_a_time(command, tmp_path, grader):
    def grade(essay, *more):
        write(tmp_path / "class/a", {SCRIPT: ANSWERS, PROBLEM: "", "essay.pdf": essay})
        return command("grade", "class", "--out", "out", *more)[1]

    grade("one")
    mark(tmp_path / "out")
    assert "marked: a, q1, q2, q3, q4, q5, q6\n1 of 1 need a look" in grade("two")
    assert "another attempt counts" in grade("one") and command("finish", "out")[0] == 1
    grade("one", "--use-attempt", "a")
    assert command("finish", "out")[0] == 0


def test_a_new_splitter_flags_no_mark(command, demo, monkeypatch):
    mark(demo)
    monkeypatch.setattr("self_check.reading.answers._parts", lambda text, _: [("", text)])
    assert command("finish", demo, "--late-penalty", 0)[0] == 0


@pytest.fixture
def submit(command, tmp_path, grader):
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


@pytest.mark.parametrize("days", [(1, 2, 3), (2, 1, 3)])
def test_a_missing_file_comes_from_the_latest_attempt_that_has_it(submit, tmp_path, days):
    for day in days:
        submit(day, {SCRIPT: ANSWERS} | ({PROBLEM: f"day = {day}"} if day < 3 else {}))
    assert graded_files(tmp_path)[PROBLEM] == "day = 2"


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


def test_a_changed_answer_keeps_its_mark_and_is_flagged(command, tmp_path, grader):
    rest = "\n# 3.\n# 4.\n# 5.\n# 6."
    for answer in ("=1+1\n# 2. two", "=1+1\n# 2. three"):
        write(tmp_path / "class/a", {SCRIPT: f"x = 1\n# Part 5\n# 1. one\n# {answer}{rest}"})
        out = command("grade", "class", "--out", "out")[1]
        mark(tmp_path / "out")
    marks = {row["item"]: row for row in rows(tmp_path / "out/marks.csv")}
    assert "Changed since it was marked: a, q2" in out and "q1" not in out
    assert marks["q2"]["points"] == "3.5" and "three" in marks["q2"]["text"]
    (line,) = holds(command("finish", "out")[1])["unmarked"]
    assert line.startswith("a: q2") and "empty its attempt cell" in line
    assert totals(tmp_path / "out") == [""]


def test_the_same_bytes_sent_again_do_not_undo_a_mend(course, command, tmp_path):
    course.grade(oneann_1=WORK)
    write(tmp_path / "oneann", {PROBLEM: "mended"})
    command("grade", "oneann", "--out", "out")
    mark(course.out, ["oneann", "adjust", -5])
    course.grade(oneann_LATE_1=WORK)
    assert graded_files(tmp_path)[PROBLEM] == "mended" and course.finish() == {"1": "95"}


def test_a_second_mend_replaces_the_first(course, command, tmp_path):
    course.grade(oneann_1=WORK)
    for text in ("mended", "mended again"):
        write(tmp_path / "oneann", {PROBLEM: text})
        command("grade", "oneann", "--out", "out")
        assert graded_files(tmp_path)[PROBLEM] == text
