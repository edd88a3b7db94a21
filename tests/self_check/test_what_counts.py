"""Ordinary ways of working that are not ours: what they earn, and what the student is told."""

import re
import zipfile

import pytest
from finished_work import CITED, CLEAN, EXPERIMENTS, LAST, finished_starter
from real_grader import graded_quickly, lost
from searches import solve
from submissions import CORRECT, PROBLEM, QUESTION_PROMPTS, QUICK, SCRIPT, citing, write

from grading.grader import grade
from maze import Maze

pytestmark = pytest.mark.slow

MAIN = "main(globals())  # runs the test_ functions above"
HAND_IN = ["-S", SCRIPT, "--hand-in", "work.zip"]
AS_A_PAGE = ["-S", SCRIPT, "--html", "run.html"]
NO_COMMENTS = (SCRIPT, EXPERIMENTS, re.sub("#.*", "", EXPERIMENTS))
ARROWS = {"north": "ArrowUp", "east": "ArrowRight", "south": "ArrowDown", "west": "ArrowLeft"}


def packed(folder):
    with zipfile.ZipFile(folder / "work.zip") as archive:
        return archive.namelist()


def graded_zip(folder):
    return grade({"work.zip": (folder / "work.zip").read_bytes()}, asked=QUICK)


@pytest.mark.parametrize("foot", [LAST, LAST.strip(), f"def test_more():\n{LAST}"])
def test_a_search_at_the_foot_counts_and_is_on_the_page(student, tmp_path, foot):
    edits = (SCRIPT, LAST, ""), (SCRIPT, MAIN, f"{MAIN}\n# A corner.\n{foot}")
    before, clean, after = student(*edits, arguments=AS_A_PAGE).partition(CLEAN)
    assert clean and before.count("\nc.maz\n") == 1 and "c.maz" not in after
    assert "<h2>c.maz" in (tmp_path / "run.html").read_text("utf-8")


def test_a_crash_at_the_foot_is_on_the_page(student, tmp_path):
    printed = student((SCRIPT, MAIN, f"{MAIN}\n1 / 0"), arguments=AS_A_PAGE)
    assert CLEAN not in printed and re.search(r"ZeroDivisionError.*line \d+: 1 / 0", printed)
    page = (tmp_path / "run.html").read_text("utf-8")
    assert "ZeroDivisionError" in page.partition("stopped early")[2].partition("</div>")[0]


@pytest.mark.parametrize("tools", [True, False])
def test_the_readmes_command_packs_a_plain_script(student, tmp_path, tools):
    answers = "".join(f"# {n}. My reason for number {n}.\n" for n in range(2, 7))
    readme = finished_starter(tools=tools)["README.md"]
    command = re.search(r"^python (-m self_check.*)", readme, re.M)[1].split()
    plain = (SCRIPT, None, citing(CORRECT)[SCRIPT] + answers)
    assert "Upload work.zip" in student(plain, arguments=["-S", *command], tools=tools)
    assert graded_zip(tmp_path).total == 80


def test_mazes_with_no_comment_are_not_yet_earned_and_go_to_a_person(student, tmp_path):
    advice = "Add a comment above each experiment, to say what it tests: a.maz, b.maz, c.maz."
    assert f"Part 4: {advice}" in student(NO_COMMENTS)
    printed = student(NO_COMMENTS, arguments=HAND_IN)
    assert f"experiments, 15 points: not yet earned\n    {advice}" in printed
    report = graded_zip(tmp_path)
    assert lost(report) == ["experiments"] and report.total is None
    assert "No comment was found that says what a.maz, b.maz, c.maz tests" in report.review


def test_a_missing_heuristic_gets_a_reminder_and_costs_nothing(student, tmp_path):
    edit = (SCRIPT, '"b.maz", BOTH', '"b.maz", bounding_box_heuristic')
    assert "Part 4: Try size_heuristic too, on b.maz.\n" in student(edit)
    printed = student(edit, arguments=HAND_IN)
    assert "Also: Try size_heuristic too, on b.maz." in printed and "Upload work.zip" in printed
    assert graded_zip(tmp_path).total == 80


def test_one_wrong_case_is_priced_as_the_grader_prices_it(student, tmp_path):
    printed = student((PROBLEM, "max(away)", "min(away)"), arguments=HAND_IN)
    assert "heuristics, 20 points: 3.75 not yet earned\n    Not met: With a goal" in printed
    assert "it waits on heuristics" in printed and printed.count("Not met") == 1
    assert graded_zip(tmp_path).total == 80 - 3.75


def test_what_the_answers_link_to_is_packed(student, tmp_path):
    answers = ("answers.md", None, "2. See ![](img/proof.png) and ![](img/my%20plot.png).\n")
    pictures = [(f"img/{name}.png", None, "PNG") for name in ("proof", "cat")]
    printed = student(answers, *pictures, arguments=HAND_IN)
    assert "The answers show img/my%20plot.png, which is not in your folder" in printed
    assert "all there" not in printed
    assert "all there" in student(answers, ("img/my plot.png", None, "PNG"), arguments=HAND_IN)
    assert {n for n in packed(tmp_path) if "img/" in n} == {"img/proof.png", "img/my plot.png"}


def test_a_maze_that_notepad_renamed(student, tmp_path):
    edits = (SCRIPT, '"c.maz"', '"hall.maz"'), ("hall.maz.txt", None, CORRECT["c.maz"])
    assert CLEAN in student(*edits)
    assert "Upload work.zip" in student(*edits, arguments=HAND_IN)
    assert "hall.maz.txt" in packed(tmp_path) and graded_zip(tmp_path).total == 80


def test_a_maze_that_no_experiment_names_is_searched(student):
    printed = student(("mine.maz", None, "...."), arguments=["-S", SCRIPT, "mine.maz"])
    assert re.search(r"mine.maz +3 / \d+ +3 / \d+", printed)
    assert "No experiment names mine.maz yet" in printed
    assert "No experiment" not in student(arguments=["-S", SCRIPT, "a.maz"])


def test_what_is_left_is_grouped_by_part(student):
    printed = student(
        (SCRIPT, EXPERIMENTS, "pass"),
        (SCRIPT, CITED, ""),
        (SCRIPT, "3 hours", ""),
        *((SCRIPT, f"{each}\n# Reason {len(each)}.", each) for each in QUESTION_PROMPTS),
    )
    lines = printed.partition("Before you upload:\n")[2].splitlines()
    assert [line.split(":")[0].strip() for line in lines] == [
        *("Feedback", "Part 2", "Part 4", "Part 5")
    ]
    assert all(each in lines[2] for each in ("maze2.maz", "split.maz", "You have 0"))
    assert "questions 1, 2, 3, 4, 5, 6" in lines[3]


def test_moving_with_the_player_goes_to_a_person(student):
    edit = (PROBLEM, "from maze", "from maze_player.shown import slide\nfrom maze")
    assert re.search("Part 1: .* imports the player.* Work the moves out", student(edit))
    report = graded_quickly(edit)
    assert lost(report) == ["get_successors"] and report.total is None
    assert "imports the player" in report.review


def test_trying_it_needs_none_of_the_students_code(student, tab, tmp_path):
    write(tmp_path, {"try-it.html": "an earlier one"})
    printed = student((PROBLEM, None, "def ("), arguments=["-S", SCRIPT, "--try-it", "small.maz"])
    assert printed.startswith("Wrote try-it.html")
    tab.goto((tmp_path / "try-it.html").as_uri())
    tab.keyboard.press("ArrowUp")  # with no click first
    assert tab.locator(".status").inner_text() == "Your moves: 1. 6 squares left."
    tab.keyboard.press("Backspace")
    for move in Maze("small.maz").move_names(solve("small.maz", "box", None).path):
        tab.keyboard.press(ARROWS[move])
    assert tab.locator(".status").inner_text().startswith("Done in 6 moves")


@pytest.mark.parametrize(
    "call",
    [
        "if False:\n        pass\n    else:\n        main(globals())",
        "try:\n        main(globals())\n    finally:\n        pass",
    ],
)
def test_what_follows_main_runs_once_wherever_it_is_called(student, call):
    after = "\n        print('After', 'main')" if "else" in call else "; print('After', 'main')"
    printed = student((SCRIPT, MAIN, call + after))
    assert CLEAN in printed and printed.count("After main") == 1
    assert printed.count("moves / explored") == 1


def test_a_script_with_no_main_prints_its_table(student):
    printed = student((SCRIPT, MAIN, LAST.strip()))
    assert printed.count("moves / explored") == 1


def test_a_picture_in_an_img_tag_is_missed(student):
    printed = student(("answers.md", None, '1. As here: <img width="9" src="plot.png">'))
    assert "The answers show plot.png" in printed


def test_a_script_may_save_into_a_folder_that_was_not_uploaded():
    report = graded_quickly((SCRIPT, "big = ", "open('results/a.txt', 'w').close()\nbig = "))
    assert report.total == 80 and not report.lines["experiments"].note


def test_only_code_that_the_methods_use_is_held_for_importing_the_player():
    helper = ("drawing.py", "", "import maze_player")
    assert graded_quickly(helper).total == 80
    report = graded_quickly(helper, (PROBLEM, "from maze", "import drawing\nfrom maze"))
    assert lost(report) == ["get_successors"] and "drawing.py imports the player" in report.review
