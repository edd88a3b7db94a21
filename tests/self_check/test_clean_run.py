"""A clean run means full marks, and what the grader would charge for is never a clean run."""

import re

import pytest
from finished_work import CITED, CLEAN, EXPERIMENTS, LAST
from submissions import (
    CORRECT,
    PROBLEM,
    QUESTION_PROMPTS,
    QUICK,
    SCRIPT,
    SEARCH,
)

from grading.grader import grade
from grading.uploads import read_folder
from self_check.names import CITATION_PROMPT

FROM_TEXT = re.sub(r'"(a|b|c).maz"', lambda m: f'Maze.from_text("{m[1]}")', EXPERIMENTS)
FROM_TEXT = FROM_TEXT.replace('"a"', '".."').replace('"b"', '"..."').replace('"c"', '".#."')
BY_HAND = """
# A corner, searched as the handout does it.
maze = Maze("c.maz")
problem = SensorlessProblem(maze)
maze.animate(astar_search(problem, problem.size_heuristic).path)
astar_search(problem, problem.bounding_box_heuristic)
print(MOVES["north"])
"""


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    "edits",
    [
        [(SCRIPT, LAST, ""), (SCRIPT, "def test_part_1", f"{BY_HAND}\ndef test_part_1")],
        [],
        [(SCRIPT, "c.maz", "deep/down/c.txt"), ("deep/down/c.txt", None, ".#.")],
        [(SCRIPT, EXPERIMENTS, FROM_TEXT)],
        [(SCRIPT, " 3 hours", ""), (PROBLEM, "from maze", "# It took a day.\nfrom maze")],
        [(SEARCH, None, CORRECT[SEARCH]), (SCRIPT, CITED, CITATION_PROMPT)],
    ],
)
@pytest.mark.slow
def test_a_clean_run_gets_full_marks(student, tmp_path, edits):
    assert CLEAN in student(*edits)
    assert "Upload work.zip" in student(*edits, arguments=["-S", SCRIPT, "--hand-in", "work.zip"])
    report = grade({"work.zip": (tmp_path / "work.zip").read_bytes()}, asked=QUICK)
    (tmp_path / "work.zip").unlink()
    assert report.total == 80 and report.feedback, str(report)
    assert grade(read_folder(tmp_path), asked=QUICK).total == 80


@pytest.mark.parametrize(
    ("said", "edits"),
    [
        ("Say it plainly", [(SCRIPT, CITED, ""), (SCRIPT, "easy:", "easy: A*")]),
        ("gave up", [(SCRIPT, '2.maz", bounding_box_heuristic', '2.maz", BOTH, limit=0.0001')]),
        ("You have 2", [(SCRIPT, LAST, f"def never():\n{LAST}")]),
        ("defined 2 times", [(SCRIPT, LAST, f"def test_part_4_experiments():\n{LAST}")]),
        ("c.maz (a copy of b.maz)", [("c.maz", None, CORRECT["b.maz"])]),
        ("c.maz (a copy of small.maz)", [("c.maz", None, ".#..\n....\n..#.")]),
        ("maze2.maz (not the provided one)", [("maze2.maz", None, "....")]),
        ("was not checked", [(SCRIPT, "def test_part_1", f"{CORRECT[SEARCH]}def test_part_1")]),
        ("Fix astar_search", [(SEARCH, "path.reverse()", "pass")]),
        (
            "Put back the starter's maze.py",
            [("maze.py", "MOVES = ", "ONE = 1\nMOVES = "), (SCRIPT, "import MOVES", "import ONE")],
        ),
    ],
)
@pytest.mark.slow
def test_lost_points_are_never_a_clean_run(student, tmp_path, said, edits):
    printed = student(*edits)
    assert said in printed and CLEAN not in printed
    assert grade(read_folder(tmp_path), asked=QUICK).total != 80


@pytest.mark.slow
def test_what_a_person_would_miss_is_mentioned(student):
    third = QUESTION_PROMPTS[2]
    printed = student(
        (SCRIPT, f"{third}\n# Reason {len(third)}.", f"{third}\n# TODO: think about it"),
        (SCRIPT, "  # A corridor.", ""),
        (SCRIPT, "3 hours", "TODO"),
    )
    assert printed.partition("Before you upload:\n")[2].splitlines() == [
        "  Feedback: Add the feedback comment, at the top of test_sensorless.py.",
        "  Part 4: Add a comment above each experiment, to say what it tests: b.maz.",
        "  Part 5: Answer question 3, under its number.",
    ]


@pytest.mark.slow
def test_pytest_gives_the_reminder_and_opens_no_window(student, display):
    by_hand = (SCRIPT, "def test_part_1", f"{BY_HAND}\ndef test_part_1")
    pytest_run = {"arguments": ["-m", "pytest", SCRIPT], **display}
    printed = student(by_hand, (SCRIPT, CITED, ""), **pytest_run)
    assert "1 failed, 4 passed" in printed and "Add a citation" in printed
    assert "Start (3 squares)" in student(
        by_hand, arguments=[SCRIPT, "--text", "part_1"], **display
    )


@pytest.mark.parametrize(
    ("call", "said"),
    [
        ("size_heuristic, bounding_box_heuristic", "in one list"),
        ('"size_heuristic"', "no quotes"),
        ("[]", "name each heuristic"),
        ("lambda state: None", "must return a number"),
    ],
)
@pytest.mark.slow
def test_a_wrong_call_names_the_students_line(student, call, said):
    printed = student((SCRIPT, '"a.maz", BOTH', f'"a.maz", {call}'), arguments=[SCRIPT, "part_4"])
    assert said in printed and re.search(r'test_sensorless.py, line \d+: experiment\("a.m', printed)


@pytest.mark.parametrize("arguments", [[SCRIPT], slow(["-m", "pytest", SCRIPT])])
def test_a_misspelt_class_is_explained(student, arguments):
    printed = student((PROBLEM, "class Sensorless", "class Sensorles"), arguments=arguments)
    assert "Define SensorlessProblem, with exactly" in printed and "ImportError" not in printed


@pytest.mark.slow
def test_one_maze_and_the_table_alone(student):
    uses_a_result = (SCRIPT, LAST, f"{LAST}[0].path")
    printed = student(uses_a_result, arguments=[SCRIPT, "A.maz", "--table"])
    assert [line.split()[0] for line in printed.splitlines() if line] == [
        *("moves", "a.maz", "c.maz", "That")
    ]
    assert "No test is named part_9" in student(arguments=[SCRIPT, "part_9"])


def test_a_maze_with_no_plan_is_drawn(student):
    printed = student(arguments=["-S", SCRIPT, "split.maz"])
    assert "The robots on (0, 0) and (0, 2) can never meet." in printed
    assert "*.#..\n  #####\n  *.#.." in printed


@pytest.mark.slow
def test_a_window_offers_to_skip_the_rest(student, display):
    press = """
from PyQt6.QtCore import QTimer
from PyQt6.QtWidgets import QPushButton
from maze_player.window import application
def skip():
    buttons = [b for b in application().allWidgets() if isinstance(b, QPushButton)]
    next(b for b in buttons if b.text().startswith("Skip")).click()
application(); QTimer.singleShot(0, skip)
"""
    edit = (SCRIPT, "def test_part_1", f"{press}\ndef test_part_1")
    assert "c.maz" in student(edit, arguments=[SCRIPT, "part_4"], **display)
