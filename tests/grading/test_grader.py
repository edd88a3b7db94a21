import os
import re
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import submissions
from conftest import ROOT
from submissions import CORRECT, DIFFERENT, END, PROBLEM, SCRIPT, WRONG, edited

from grading.comments import cites_provided_search, closing_comments
from grading.grader import grade


def graded(*edits, seconds=60):
    return grade({name: text.encode() for name, text in edited(*edits).items()}, seconds)


def lost(report):
    return [name for name, line in report.lines.items() if line.share < 1]


@pytest.fixture(scope="module")
def reports():
    def grade_wrong(edit):
        return graded(edit, seconds=8 if "while True" in edit[-1] else 60)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return {edit: pool.submit(grade_wrong, edit) for _, _, edit in WRONG}


@pytest.mark.parametrize(("line", "words", "edit"), WRONG, ids=[each[1] for each in WRONG])
def test_a_mistake_costs_only_its_own_line(reports, line, words, edit):
    report = reports[edit].result()
    assert lost(report) == [line], str(report)
    assert words in str(report.lines[line])


@pytest.mark.parametrize("style", DIFFERENT)
def test_correct_solutions_get_full_marks(style):
    report = graded(*DIFFERENT[style])
    assert report.total == report.possible, str(report)
    assert "One move can merge" in report.answers and "four hours" in report.feedback


@pytest.mark.parametrize("edit", [(PROBLEM,), (PROBLEM, "class", "klass")])
def test_an_unusable_problem_file_is_not_replaced_by_ours(edit):
    assert lost(graded(edit)) == ["is_goal", "get_successors", "heuristics"]


def test_the_smallest_case_is_drawn():
    text = str(graded((PROBLEM, submissions.AFTER, submissions.IN_PLACE)))
    assert re.search(r"state +expected after \w+ +actual", text)
    assert re.search(r"get_successors\(frozenset\({\(\d, \d\), \(\d, \d\)}\)\)", text)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc and a memory limit")
def test_memory_is_limited_and_no_process_is_left(tmp_path):
    program = f"""import subprocess
open({str(tmp_path / "pid")!r}, "w").write(str(subprocess.Popen(["sleep", "60"]).pid))
bytearray(3 * 2**30)"""
    assert "out of memory" in str(graded((SCRIPT, END, program)))
    time.sleep(0.2)
    stat = f"/proc/{(tmp_path / 'pid').read_text()}/stat"
    if os.path.exists(stat):
        with open(stat) as file:
            assert file.read().split()[2] == "Z"


@pytest.mark.parametrize(
    ("source", "cited"),
    [
        ("# Uses the provided A* search.\nimport os", True),
        ('"""Credit: astar_search.py is from the course."""', True),
        ("\ufeffimport os\r\n# A-star was given to us\r\nx = 1", True),
        ("# Of course, A* was hard.\nfrom astar_search import astar_search", False),
        ("x = 1\n# Uses the provided A* search.", False),
    ],
)
def test_citations(source, cited):
    assert cites_provided_search(source.encode()) == cited


def test_answers_are_found_before_a_main_guard():
    source = b'x = (\n# setup\ny = 1\n"""\nPart 5\n1. Because.\n"""\nif __name__: main()\n'
    assert closing_comments(source) == '"""\nPart 5\n1. Because.\n"""'


def test_pytest_grades_the_students_files(python, tmp_path):
    folder = submissions.write(tmp_path / "s", edited((PROBLEM, "len(state) - 1", "len(state)")))
    result = python("-m", "pytest", ROOT / "grading", "--submission", folder)
    assert "1 failed, 4 passed, 1 skipped" in result.stdout
    assert "Subtract 1" in result.stdout and "One move can merge" in result.stdout
    assert sorted(path.name for path in folder.iterdir()) == sorted(CORRECT)
