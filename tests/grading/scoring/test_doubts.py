"""Points are lost only to the student's own mistake. If we may be the cause, a person decides."""

import pytest
from conftest import ROOT
from real_grader import graded_quickly, lost, quick_if, tries
from submissions import (
    CORRECT,
    END,
    PROBLEM,
    QUICK,
    SCRIPT,
    SEARCH,
    citing,
    edited,
    encoded,
    quick_starter,
    rows,
    write,
    zipped,
)

from grading.grader import grade

METHODS = ["is_goal", "get_successors", "heuristics"]
NO_MINUS = (PROBLEM, "len(state) - 1", "len(state)")


def assert_held(report, lines, why):
    assert lost(report) == lines, str(report)
    assert all(why in report.lines[name].review for name in lines), str(report)


@pytest.mark.parametrize(
    "copy",
    [
        quick_if(True, "sensorless_problem-DESKTOP-4F7K2Q.py", id="synced"),
        quick_if(False, "sensorless_problem (1).py", id="(1)"),
        quick_if(False, "final.py", id="any name"),
    ],
)
def test_a_finished_copy_beside_a_stale_file(copy):
    files = citing(CORRECT) | {PROBLEM: quick_starter()[PROBLEM], copy: CORRECT[PROBLEM]}
    assert_held(grade(encoded(files), asked=QUICK), METHODS, copy)


@pytest.mark.slow
def test_an_unused_copy_costs_right_work_nothing():
    report = graded_quickly(("old.py", "", edited(NO_MINUS)[PROBLEM]))
    assert report.total == 80 and not report.review


@pytest.mark.slow
def test_a_plain_mistake_is_still_scored():
    """An identical copy, a helper and our own untouched files explain nothing."""
    files = quick_starter() | citing(edited(NO_MINUS, ("notes.py", "", "ONE = 1")))
    report = grade(encoded(files | {"backup.py": files[PROBLEM]}), asked=QUICK)
    assert lost(report) == ["heuristics"] and report.total == 76.25 and not report.review


@pytest.mark.slow
def test_a_method_added_to_search_solution():
    theirs = (ROOT / "search_solution.py").read_text("utf-8")
    theirs += "\nSearchSolution.visit = lambda self: None\n"
    files = edited((SEARCH, "done.add(state)", "done.add(state); result.visit()"))
    report = grade(encoded(files | {"search_solution.py": theirs}), asked=QUICK)
    assert_held(report, ["astar"], "They changed search_solution.py")


@pytest.mark.slow
@pytest.mark.parametrize(("name", "encoding"), [("迷宫", "gbk"), ("não", "cp850")])
def test_a_maze_whose_name_windows_garbled(name, encoding):
    raw = name.encode(encoding)
    files = citing(edited((SCRIPT, "c.maz", f"{name}.maz"), ("c.maz",)))
    files = files | {f"{'Q' * len(raw)}.maz": CORRECT["c.maz"]}
    upload = zipped(files).replace(b"Q" * len(raw) + b".maz", raw + b".maz")
    report = grade({"work.zip": upload}, asked=QUICK)
    assert_held(report, ["experiments"], f"opens {name}.maz, which may be {raw.decode('cp437')}")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "why"),
    [
        ("import tkinter; tkinter.Tk()", "open a window"),
        ("import turtle; turtle.Screen()", "open a window"),
        ("open('search.log', 'w').write('x' * 60 * 2**20)", "over 50 MB"),
    ],
)
@pytest.mark.parametrize("sandboxed", [None, False])
def test_what_we_refuse_goes_to_a_person(code, why, sandboxed):
    if "window" in why:
        pytest.importorskip("tkinter", exc_type=ImportError)
    line = tries(code, sandboxed).lines["experiments"]
    assert line.share is None and why in line.review, str(line)


@pytest.mark.slow
def test_a_script_may_ask_who_runs_it():
    pytest.importorskip("pwd")
    code = "import os, pwd; print(pwd.getpwuid(os.getuid()).pw_name, os.getlogin())"
    report = graded_quickly((SCRIPT, END, code))
    assert report.total == 80 and "student student" in report.printed


@pytest.mark.slow
def test_a_search_may_look_at_a_state_as_at_a_real_one():
    early = """    if len(task.start_state) == 1:
        result.path, result.cost, result.nodes_visited = [task.start_state], 0, 1
        return result
"""
    files = edited((SEARCH, "    frontier, done", f"{early}    frontier, done"))
    line = grade(encoded(files), asked=QUICK).lines["astar"]
    assert [case for case, *_ in line.failures] == [
        "A* works when priorities tie between states that can't be compared with <."
    ]
    assert line.points >= 12 and "may not be a set" in str(line)


@pytest.mark.slow
def test_an_untouched_starter_earns_nothing():
    report = grade(encoded(quick_starter()), asked=QUICK)
    assert report.total == 0 and not report.review, str(report)


@pytest.mark.parametrize("name", ["work.zip", "ann/work.zip"])
def test_a_folder_whose_only_zip_is_cut_short(command, tmp_path, name):
    write(tmp_path / "class", {name: zipped(CORRECT)[:-200]})
    status, out, err = command("grade", "class", "--out", "out")
    assert status == 0, out + err
    (row,) = rows(tmp_path / "out/grades.csv")
    assert [row[line] for line in METHODS] == [""] * 3 and "work.zip" in row["review"]


@pytest.mark.slow
def test_a_finished_copy_that_only_the_script_imports():
    files = citing(edited((SCRIPT, "from sensorless_problem", "from mine")))
    files |= {PROBLEM: quick_starter()[PROBLEM], "mine.py": CORRECT[PROBLEM]}
    report = grade(encoded(files), asked=QUICK)
    assert all("mine.py was not used" in report.lines[name].review for name in METHODS)


@pytest.mark.slow
def test_a_garbled_maze_that_the_script_goes_on_without():
    skips = "try:\n    Maze('não.maz')\nexcept FileNotFoundError:\n    pass"
    files = edited((SCRIPT, "c.maz", "b.maz"), (SCRIPT, END, skips), ("c.maz",))
    report = grade(encoded(citing(files) | {"nÆo.maz": CORRECT["c.maz"]}), asked=QUICK)
    assert_held(report, ["experiments"], "opens não.maz, which may be nÆo.maz")


@pytest.mark.slow
def test_a_comment_in_our_file_or_a_file_of_tests_explains_nothing():
    ours = (ROOT / "search_solution.py").read_text("utf-8") + "# I read this.\n"
    files = citing(edited(NO_MINUS, (SCRIPT, "c.maz", "b.maz")))
    files |= {"search_solution.py": ours, "test_mine.py": "def test_a(): pass"}
    report = grade(encoded(files), asked=QUICK)
    assert lost(report) == ["heuristics", "experiments"] and not report.review
