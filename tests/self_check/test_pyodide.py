"""The starter under Pyodide, JupyterLite's Python, which has no threads or processes.

After npm install pyodide, set PYODIDE to the folder node_modules/pyodide.
"""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from submissions import CITE, CORRECT, PROBLEM, QUICK, SCRIPT, SEARCH, edited, quick_starter, write

from grading.grader import grade

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        not Path(os.environ.get("PYODIDE", ""), "pyodide.asm.wasm").is_file()
        or not shutil.which("node"),
        reason="needs node, and Pyodide's folder in PYODIDE",
    ),
]

HERE = Path(__file__).resolve().parent
PARTS = ["part_1", "part_2", "part_3", "--text"]
ANSWERS = "".join(f"# {n}. My reason for number {n}.\n" for n in range(2, 7))
FINISHED = edited(
    (SEARCH,),  # the provided A* needs no checks, and those are the slow ones
    CITE,
    (SCRIPT, "from astar_search", "import self_check\nfrom astar_search"),
    (SCRIPT, "many squares.\n", f"many squares.\n{ANSWERS}"),
    (PROBLEM, "\n", "from lib.numbers import ONE\n"),
    (PROBLEM, "- 1", "- ONE"),
    ("lib/numbers.py", "", "ONE = 1"),
)
NO_MINUS = edited((PROBLEM, "len(state) - 1", "len(state)"))[PROBLEM]
ONLY_HERE = {
    PROBLEM: FINISHED[PROBLEM].replace("xs, ys =", "get_ipython(); xs, ys ="),
    SEARCH: "open('/drive/work/a.maz').close()" + CORRECT[SEARCH],
}


def filled_starter():
    return quick_starter(tools=False) | {n: text for n, text in FINISHED.items() if n != SCRIPT}


@pytest.fixture(scope="module")
def drive(tmp_path_factory):
    return tmp_path_factory.mktemp("drive")


@pytest.fixture(scope="module")
def runs(drive):
    """One interpreter does them all, in order. Each step is an edit, and the script's arguments."""
    steps = {
        "parts": ({}, PARTS),
        "wrong parts": ({PROBLEM: NO_MINUS}, PARTS),
        "wrong": (FINISHED | {"lib/numbers.py": "ONE = 0"}, ["--hand-in", "wrong.zip"]),
        "right": (FINISHED, ["--hand-in", "work.zip"]),
        "only here": (FINISHED | ONLY_HERE, ["--hand-in", "here.zip"]),
    }
    write(drive / "work", filled_starter())
    write(drive, {"steps.json": json.dumps(steps)})
    command = ["node", HERE / "pyodide.mjs", drive, HERE / "pyodide_session.py"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def not_earned(run):
    return re.findall(r"^(\w+), \d+ points: [\d. ]*not yet earned", run["printed"], re.M)


def test_the_parts_find_what_cpython_finds(runs, python, tmp_path):
    write(tmp_path, filled_starter())
    outputs = runs["parts"]["printed"], python(SCRIPT, *PARTS, PYTHONPATH=None).stdout
    ours, cpythons = (re.findall(r"\d+ moves, [\d,]+ explored", each) for each in outputs)
    assert runs["parts"]["status"] == 0
    assert ours == cpythons and len(ours) == 6
    assert [each.count("can't set time limits") for each in outputs] == [1, 0]


def test_the_script_sees_an_edit(runs):
    assert "Fix size_heuristic" in runs["wrong parts"]["status"]


def test_wrong_code_is_not_earned(runs):
    assert "is unfinished" in runs["wrong"]["printed"]
    assert not_earned(runs["wrong"]) == ["heuristics", "experiments"]


def test_code_that_works_only_in_this_notebook_is_not_earned(runs):
    assert not_earned(runs["only here"]) == ["astar", "heuristics", "experiments"]


def test_the_mended_hand_in_scores_as_cpythons_does(runs, drive, python, tmp_path):
    write(tmp_path, filled_starter() | FINISHED)
    cpython = python(SCRIPT, "--hand-in", "work.zip", PYTHONPATH=None)
    assert "Upload work.zip" in runs["right"]["printed"] and cpython.returncode == 0, runs["right"][
        "printed"
    ]
    assert "Not checked" in runs["right"]["printed"] and "Not checked" not in cpython.stdout
    zips = [(folder / "work.zip").read_bytes() for folder in (drive / "work", tmp_path)]
    assert [grade({"work.zip": each}, asked=QUICK).total for each in zips] == [80, 80]
