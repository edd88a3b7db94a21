"""report.html, and the survey in it."""

import pytest
from grade_folders import mark
from submissions import SCRIPT, write

from grading.finishing import survey
from grading.uploads import our_solution


def test_the_report(command, demo):
    mark(demo)
    command("finish", demo)
    page = (demo / "report.html").read_text("utf-8")
    look = page.partition("Worth a look")[2].partition("</ul>")[0]
    assert look.count("<li>") == look.count("student01 and student08") == 2
    for expected in (
        "median 96.625",
        "2 of 8. heuristics: Subtract 1",
        ".#..",
        "4.0 hours",
        "What was unclear: Which way y points.",
    ):
        assert expected in page
    assert "http" not in page and "<script" not in page


def test_our_own_answers_are_noticed(command, tmp_path, grader):
    write(
        tmp_path / "class/a",
        {SCRIPT: b"x = 1\n# Part 5" + our_solution()[SCRIPT].rpartition(b"# Part 5")[2]},
    )
    command("grade", "class", "--out", "out")
    command("finish", "out")
    assert "a: the answers are nearly ours" in (tmp_path / "out/report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("words", "hours"),
    [
        ("~3hrs", 3),
        ("4-6 hours", 5),
        ("10+ hours", 10),
        ("90 minutes", 1.5),
        ("an hour and a half", 1.5),
        ("2 hours, 30 min", 2.5),
        ("A* was hard", None),
    ],
)
def test_times(words, hours):
    assert survey.hours(words) == hours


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
