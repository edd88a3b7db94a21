"""Each doubt holds a grade back, until the one step that clears it. Then it stays cleared."""

import pytest
from grade_folders import WORK, final, mark
from submissions import PROBLEM, SCRIPT, inside, write, zipped

from grading.marking.marker import Marker

ANN, BO = "One, Ann", "Two, Bo"
BOTH = {"1": "100", "2": "100"}


@pytest.fixture
def pair(course):
    """A course of two. Bo's work is in no doubt."""
    course.enrol(1, 2)
    course.grade(oneann_1=WORK, twobo_2=WORK)
    mark(course.out)
    return course


def is_held(course, reason, **there):
    """Ann alone is left out, and the terminal, the report and the status all say so."""
    assert course.finish(**there) == {"2": "100"}
    assert (course.status, course.held) == (1, {reason: [ANN]})
    assert f"({reason})</h3>" in course.report and "1 of 2 are finished" in course.report
    return True


def stays_cleared(course, *step, **there):
    """The upload after a step, which must be the same on the next run."""
    upload = course.finish(*step, **there)
    assert (course.status, course.held) == (0, {})
    assert course.finish(**there) == upload and course.status == 0
    return upload


def test_a_clean_class_has_no_hold(pair):
    assert stays_cleared(pair) == BOTH and "Held" not in pair.said + pair.report


def test_unmarked_work_cannot_be_released(pair):
    pair.set("oneann", "q2", "")
    assert is_held(pair, "unmarked")
    assert pair.finish("--release", ANN) == {"2": "100"}
    assert not pair.finish("--release", "unmarked") and "Run mark" in pair.said
    pair.set("oneann", "q2", 3.5)
    assert stays_cleared(pair) == BOTH


@pytest.mark.parametrize(
    ("step", "total"),
    [(("--late-penalty", 0), "100"), (("--late-penalty", 10), "90"), (("--excuse", ANN), "100")],
)
def test_late_work_waits_for_a_choice(pair, step, total):
    pair.grade(oneann_LATE_1=WORK | {PROBLEM: "x = 2"})
    assert is_held(pair, "late") and final(pair.out)["oneann"]["total"] == ""
    assert stays_cleared(pair, *step) == BOTH | {"1": total}


def test_work_with_no_time_waits_if_there_is_a_penalty(course, command, tmp_path):
    course.enrol(1, 2)
    course.grade(twobo_2=WORK)
    course.finish("--late-penalty", 10)
    command("grade", write(tmp_path / "Ann One", WORK), "--out", "out")
    mark(course.out)
    assert is_held(course, "untimed")
    assert stays_cleared(course, "--release", "untimed") == BOTH


def two_candidates(second):
    files = inside("a/", WORK) | inside("b/", WORK | {PROBLEM: second})
    return {"work.zip": zipped(files)}


@pytest.mark.slow
def test_two_candidates_for_a_file_wait_until_released_and_again_for_new_work(pair):
    pair.grade(oneann_1=two_candidates("x = 2"))
    assert is_held(pair, "files")
    assert stays_cleared(pair, "--release", "Ann One") == BOTH
    pair.grade(oneann_1=two_candidates("x = 3"))
    assert is_held(pair, "files")


@pytest.fixture
def saved_over(pair):
    """Ann's first answer loses its points, and then an older marks.csv is saved."""
    pair.finish()
    older = (pair.out / "marks.csv").read_bytes()
    pair.set("oneann", "q1", 0)
    assert pair.finish()["1"] == "96.75"
    (pair.out / "marks.csv").write_bytes(older)
    assert is_held(pair, "reverted") and "q1 was 0, and is now 3.25" in pair.said
    return pair


@pytest.mark.slow
def test_an_older_sheet_waits_until_it_is_released(saved_over):
    assert is_held(saved_over, "reverted")
    assert stays_cleared(saved_over, "--release", "reverted") == BOTH


def test_an_older_sheet_waits_until_the_mark_is_put_back(saved_over):
    saved_over.set("oneann", "q1", 0)
    assert stays_cleared(saved_over) == BOTH | {"1": "96.75"}


def overrule(marker, points):
    """The window asks before it replaces a mark."""
    marker.open("q1")
    with pytest.raises(ValueError, match="Again overrules"):
        marker.give(points)
    marker.give(points)


def test_an_older_sheet_saved_over_the_windows_mark_is_noticed_but_undo_is_meant(course):
    course.enrol(1)
    course.grade(oneann_1=WORK)
    mark(course.out)
    marker = Marker(course.out)
    older = (course.out / "marks.csv").read_bytes()
    overrule(marker, 0)
    marker.undo()
    assert stays_cleared(course) == {"1": "100"}
    overrule(marker, 1)
    (course.out / "marks.csv").write_bytes(older)
    assert course.finish() == {} and course.held == {"reverted": [ANN]}


def test_a_row_for_answers_that_disagrees_with_the_questions(pair):
    pair.set("oneann", "answers", 12)
    assert is_held(pair, "answers")
    assert stays_cleared(pair, "--release", "answers") == BOTH | {"1": "92"}
    pair.set("oneann", "answers", 11)
    assert is_held(pair, "answers")


@pytest.mark.parametrize(("charge", "step"), [(-5, ("--release", "mended")), (0, ())])
def test_a_charge_for_mending_waits_once_new_work_replaces_the_mend(pair, command, charge, step):
    command("grade", write(pair.folder / "oneann", {PROBLEM: "mended"}), "--out", "out")
    pair.set("oneann", "adjust", -5)
    pair.grade(oneann_1=WORK | {PROBLEM: "x = 2"})
    assert is_held(pair, "mended")
    pair.set("oneann", "adjust", charge)
    assert stays_cleared(pair, *step) == BOTH | {"1": str(100 + charge)}


def test_one_id_under_the_names_of_two_groups(course, tmp_path):
    course.enrol(1, 2)
    course.grade(red_1=WORK)
    course.grade(blue_1=WORK | {PROBLEM: "x = 2"})
    mark(course.out)
    write(tmp_path, {"groups.csv": "student,group\n1,Blue\n2,Red"})
    assert course.finish("--groups", "groups.csv") == {} and course.held["mixed"] == [ANN]
    assert stays_cleared(course, "--release", "mixed", "--leave", BO) == {"1": "100"}


@pytest.mark.parametrize(("out_of", "totals"), [(10, ("120", "110")), (20, ("110", "105"))])
def test_quiz_marks_that_may_be_on_another_scale(pair, command, tmp_path, out_of, totals):
    pair.finish("--points", "quiz=20")
    command("quiz", "--sheets", 1)
    assert "out of 10" in (tmp_path / "quiz/key.html").read_text("utf-8")
    pair.set("oneann", "quiz", 10)
    pair.set("twobo", "quiz", 5)
    assert pair.finish() == {} and pair.held == {"quiz": [ANN, BO]}
    assert stays_cleared(pair, "--quiz-out-of", out_of) == dict(zip("12", totals))


def test_work_that_is_nobodys_in_the_export(pair):
    pair.enrol(2)
    assert pair.finish() == {"2": "100"} and (pair.status, [*pair.held]) == (1, ["unmatched"])
    assert stays_cleared(pair, "--leave", "oneann") == {"2": "100"}
    assert "Left out, as you chose: oneann" in pair.said


def test_someone_who_sent_nothing(course):
    course.enrol(1, 2)
    course.grade(twobo_2=WORK)
    mark(course.out)
    assert is_held(course, "missing")
    assert course.finish("--zero-missing") == {"1": "0", "2": "100"} and course.status == 0
    assert stays_cleared(course, _1="0", _2="100") == {"2": "100"}


@pytest.mark.slow
def test_someone_who_is_left_out_is_sent_once_their_work_comes(course):
    course.enrol(1, 2)
    course.grade(twobo_2=WORK)
    mark(course.out)
    assert stays_cleared(course, "--leave", "missing") == {"2": "100"} and ANN in course.said
    course.grade(oneann_1=WORK)
    assert is_held(course, "unmarked")
    mark(course.out)
    assert stays_cleared(course) == BOTH


def test_a_zero_for_someone_who_is_named_in_anothers_work(course):
    course.enrol(1, 2)
    course.grade(twobo_2=WORK | {SCRIPT: "# With Ann One.\n" + WORK[SCRIPT]})
    mark(course.out)
    assert course.finish("--zero-missing") == {"2": "100"} and course.held == {"teammate": [ANN]}
    for step in (("--release", "teammate"), ()):
        assert course.finish("--zero-missing", *step) == {"1": "0", "2": "100"}


@pytest.mark.parametrize(("step", "grade"), [("--scale", "20"), ("--no-scale", "100")])
def test_a_column_that_is_out_of_other_points(pair, step, grade):
    pair.finish()
    pair.possible = 20
    assert pair.finish() is False and (pair.status, pair.held) == (1, {"scale": [ANN, BO]})
    assert not (pair.out / "feedback.zip").exists()
    assert stays_cleared(pair, step) == {"1": grade, "2": grade}


@pytest.mark.parametrize(("step", "upload"), [("--overrule", BOTH), ("--leave", {"2": "100"})])
def test_a_grade_that_was_entered_before_our_first_upload(pair, step, upload):
    assert is_held(pair, "changed", _1="50")
    assert stays_cleared(pair, step, ANN, _1="50") == upload


def test_a_grade_that_the_platform_would_not_take(pair):
    assert is_held(pair, "blocked", _1="EX")
    assert pair.finish("--overrule", ANN, "--release", ANN, _1="EX") == {"2": "100"}
    assert stays_cleared(pair) == BOTH
