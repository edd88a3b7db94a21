"""report.html, and the survey in it."""

import pytest
from grade_folders import WORK, mark
from submissions import SCRIPT, write

from grading.finishing import survey
from grading.marking.columns import Columns
from grading.marking.marker import Marker
from grading.uploads import our_solution


def test_the_report(command, demo):
    mark(demo)
    command("finish", demo, "--late-penalty", 0)
    page = (demo / "report.html").read_text("utf-8")
    look = page.partition("Worth a look")[2].partition("</ul>")[0]
    assert look.count("<li>") == look.count("student01 and student08") == 2
    for expected in (
        "median 96.625",
        "2 of 8. heuristics: Subtract 1",
        ".#..",
        "<li>4-6 hrs</li>",
        "What was unclear: Which way y points.",
    ):
        assert expected in page
    assert "http" not in page and "<script" not in page


def test_our_own_answers_are_noticed(command, tmp_path, grader):
    write(
        tmp_path / "class/a",
        {SCRIPT: b"x = 1\n# Part 5" + our_solution()[SCRIPT].rpartition(b"# Part 5")[2]},
    )
    assert "a: the answers are nearly ours" in command("grade", "class", "--out", "out")[1]
    shown = Columns(Marker(tmp_path / "out")).answer(names=False)
    assert "No. 1: the answers are nearly ours." in [each.text for each in shown]
    mark(tmp_path / "out")
    assert command("finish", "out")[0] == 0
    assert "a: the answers are nearly ours" in (tmp_path / "out/report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("words", "hours"),
    [
        ("3hrs", 3),
        ("2,5 Hours.", 2.5),
        ("4-6 hours", None),
        ("10+ hours", None),
        ("forty-five minutes", None),
        ("90 minutes", 1.5),
        ("an hour and a half", None),
        ("2 hours, 30 min", None),
        ("A* was hard", None),
    ],
)
def test_times(words, hours):
    assert survey.hours(words) == hours


@pytest.mark.parametrize(
    ("line", "hours"),
    [
        (".5 hours", 0.5),
        ("4 1/2 hours", None),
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


def test_it_counts_the_whole_roster_and_tells_namesakes_apart(course):
    course.people["4"] = "Two, Bo"
    course.grade(oneann_1=WORK, twobo_2=WORK, threecy_3=WORK)
    mark(course.out, skip=[("twobo", "q1")])
    course.finish()
    assert course.held == {"unmarked": ["Two, Bo (2)"], "missing": ["Two, Bo (4)"]}
    for expected in ("2 of 4 are finished. Held: 2.", "Two, Bo (2): q1", "Two, Bo (4)", "--zero-m"):
        assert expected in course.report and expected in course.said


def test_a_gap_of_just_40_in_the_quiz_is_noticed_but_only_against_marked_work(course):
    course.grade(oneann_1=WORK, twobo_2=WORK, threecy_3=WORK)
    quizzes = ["oneann", "quiz", 3], ["twobo", "quiz", 0], ["threecy", "quiz", 6.1]
    course.finish("--points", "quiz=10")
    mark(course.out, ["oneann", "get_successors", 0], ["oneann", "is_goal", 0])
    for row in (*quizzes, ["twobo", "q1", ""]):
        course.set(*row)
    course.finish()
    assert "One, Ann: 30% on the quiz, but 70% on the hand-in." in course.report  # 0.7 - 0.3 < 0.4
    assert course.report.count("on the hand-in") == 1
    assert "The quiz. The mean is 30%." in course.report.partition("To teach again")[2]


def test_only_plain_times_are_counted_and_the_rest_are_listed(course):
    times = {"oneann_1": "forty-five minutes", "twobo_2": "2 hours", "threecy_3": "180 min"}
    opening = "# Feedback\n# Time taken: {}\n" + WORK[SCRIPT]
    course.grade(**{who: WORK | {SCRIPT: opening.format(time)} for who, time in times.items()})
    course.finish()
    assert "2.5 hours, among 2" in course.report and "<li>forty-five minutes</li>" in course.report


@pytest.mark.slow
def test_in_print_charts_stay_whole_and_a_long_address_wraps(course, tab):
    address = "https://example.org/" + "x" * 400
    course.grade(oneann_1=WORK | {SCRIPT: f"# Feedback\n# Time taken: {address}\n{WORK[SCRIPT]}"})
    course.finish()
    tab.emulate_media(media="print")
    tab.set_content(course.report)
    assert address in tab.inner_text("body")
    assert tab.evaluate(
        "[...document.querySelectorAll('*')].every(e => e.scrollWidth <= innerWidth)"
    )
    assert tab.evaluate("getComputedStyle(document.querySelector('table')).breakInside") == "avoid"
