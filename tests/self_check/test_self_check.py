"""The starter's own run, as a student meets it, and its agreement with the grader."""

import os
import re
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import oracle
import pytest
from conftest import ROOT
from submissions import (
    AFTER,
    CORRECT,
    DIFFERENT,
    IN_PLACE,
    PROBLEM,
    SCRIPT,
    SEARCH,
    WRONG,
    edited,
    write,
)

from grading.handing_out.make_examples import examples_text
from grading.starter import starter_files
from maze import Maze
from self_check.checks.cases import FILE, Recorder, examples
from self_check.checks.methods import calls, table
from self_check.definition.manifest import assignment
from self_check.rubric import judge_method

LINES = {
    "is_goal": ["is_goal"],
    "get_successors": ["get_successors"],
    "heuristics": ["size_heuristic", "bounding_box_heuristic"],
    "astar": ["astar_search"],
}


@pytest.fixture
def run(python, tmp_path):
    """Run the starter, with a student's problem and one experiment of theirs."""

    def run(*arguments, edits=(), experiment="pass"):
        files = {**starter_files(), PROBLEM: edited(*edits)[PROBLEM]}
        files[SCRIPT] = files[SCRIPT].replace('# experiment("mine.maz", ALL_THREE)', experiment)
        write(tmp_path, files)
        return python(*arguments or ["-S", SCRIPT], PYTHONPATH=None)

    return run


@pytest.mark.slow
def test_our_script_with_nothing_installed(python):
    result = python("-S", ROOT / SCRIPT, "-f", "kernel.json")  # -S hides every installed package
    assert result.returncode == 0, result.stderr
    assert result.stdout.count("pip install PyQt6") == 1 and len(result.stdout.splitlines()) < 300
    assert re.search(r"maze2.maz +- +- +25 / 89,849", result.stdout)
    assert re.search(r"split.maz( +no plan / 9){3}", result.stdout)
    assert "Nothing seems to be missing" in result.stdout


def test_importing_the_script_runs_nothing(python):
    result = python("-c", "import sys, test_sensorless; print('PyQt6' in sys.modules)")
    assert result.stdout == "False\n"


def test_a_failure_is_drawn_and_blames_the_right_method(run):
    result = run(edits=[(PROBLEM, AFTER, IN_PLACE)])
    assert result.returncode == 1 and "Traceback" not in result.stderr
    assert result.stderr.startswith("Fix get_successors") and "afresh" in result.stderr
    assert re.search(r"state +expected after \w+ +actual", result.stderr)
    assert (
        "FAILED test_sensorless.py::test_part_1"
        in run("-m", "pytest", "-x", SCRIPT, edits=[(PROBLEM, AFTER, IN_PLACE)]).stdout
    )


def test_an_exception_shows_the_students_line(run):
    result = run(edits=[(PROBLEM, "len(state) - 1", "len(stat) - 1")])
    assert re.search(r"NameError.*line \d+: return len\(stat\) - 1", result.stderr)
    assert "6 moves, 120 explored" in result.stdout  # what needs no heuristic has run


def test_part_1_names_moves_in_any_order(python, tmp_path):
    source = (
        (ROOT / PROBLEM).read_text().replace("in self._destinations", "in self._destinations[::-1]")
    )
    printed = python(write(tmp_path, {PROBLEM: source}) / PROBLEM).stdout
    assert re.findall(r"(\w+), cost", printed) == ["west", "south", "east", "north"]


@pytest.mark.slow
def test_a_runaway_search_gives_up_and_the_script_goes_on(run):
    result = run(
        experiment='experiment("maze2.maz", null_heuristic, limit=5); '
        'experiment("split.maz", [lambda s: 0])'
    )
    assert result.returncode == 0 and "limit=None" in result.stdout
    assert re.search(r"maze2.maz +gave up / [\d,]+.*\nsplit.maz.*no plan / 9", result.stdout)
    assert "an experiment on the" not in result.stdout


@pytest.mark.slow
def test_a_plan_of_another_length_stops_the_run(run):
    part_4 = ("-S", SCRIPT, "part_4")
    result = run(
        *part_4, experiment='experiment("maze1.maz", null_heuristic, moves=99, limit=0.0001)'
    )
    assert result.returncode == 1 and "should take 99 moves" in result.stderr
    result = run(*part_4, experiment='experiment("small.maz", null_heuristic, moves=5)')
    assert result.returncode == 1 and "should take 5 moves" in result.stderr


@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.slow
def test_three_mazes_of_ones_own_are_asked_for(run, tmp_path, count):
    write(tmp_path, {f"{n}.maz": "." * n for n in range(2, 2 + count)})
    lines = [f'experiment("{n}.maz", BOTH)' for n in range(2, 2 + count)]
    printed = run(experiment="; ".join(lines)).stdout
    assert ("three different mazes of your own. You have 2." in printed) == (count == 2)
    assert ("three different mazes" in printed) == (count == 2)


@pytest.mark.slow
def test_progress_and_ctrl_c(run):
    lines = [
        "import time; began, usual = time.monotonic(), time.monotonic",
        "def slow(state):",
        "    time.monotonic = lambda: usual() + 3",
        "    if len(state) < 40: raise KeyboardInterrupt",
        "    return len(state)",
        'experiment("maze2.maz", slow)',
    ]
    result = run(experiment="\n    ".join(lines))
    assert "Searching maze2.maz with slow" in result.stdout and result.returncode == 130
    assert re.search(r"maze2.maz with slow after \d+ belief states", result.stderr)


def test_a_closed_pipe_is_quiet():
    command = [sys.executable, "-S", ROOT / SCRIPT]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.slow
def test_every_known_solution_gets_the_graders_verdict(python, tmp_path):
    """test_lines.py holds the grader to the same two tables."""
    cases = [
        (LINES[line], [edit])
        for line, _, edit in WRONG
        if line in LINES and "abort" not in edit[-1] and len(edit) > 1
    ]
    cases += [
        ([], edits)
        for name, edits in DIFFERENT.items()
        if name != "drawing" and any(e[0] in (PROBLEM, SEARCH) and len(e) > 1 for e in edits)
    ]
    program = (
        f"import self_check\nfor method in {sum(LINES.values(), [])}: self_check.check(method)"
    )

    def complaint(number):
        files = {**starter_files(), **edited(*cases[number][1]), "run.py": program}
        command = [sys.executable, write(tmp_path / str(number), files) / "run.py"]
        streams = {
            "stdin": subprocess.DEVNULL,
            "stdout": subprocess.DEVNULL,
            "stderr": subprocess.PIPE,
        }
        return subprocess.run(command, text=True, **streams).stderr

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for (methods, edits), said in zip(cases, pool.map(complaint, range(len(cases)))):
            assert said.startswith(tuple(f"Fix {m}" for m in methods)) if methods else not said, (
                edits
            )


SWAPS = {
    "max": "min sum", "min": "max", "abs": "int", "frozenset": "set tuple list", "x": "y", "y": "x",
    "dx": "dy -dx 0", "dy": "dx -dy 0", "xs": "ys", "ys": "xs", "+": "- *", "-": "+", "0": "1",
    "1": "0 2", "==": "!= <= >=", "and": "or", "or": "and", "in": "not_in", "is": "is_not",
    "return": "_=", "state": "self.start_state list(state)[:3] sorted(state)[1:]", "box": "0",
    "after": "state",
}  # fmt: skip


def mutants():
    """The correct solution with each word in turn swapped for a near one."""
    source = CORRECT[PROBLEM]
    for word in re.compile(r"\w+|==|[+-]").finditer(source, source.index("def is_goal")):
        for other in SWAPS.get(word[0], "").split():
            mutant = (
                source[: word.start()]
                + other.replace("t_i", "t i").replace("s_n", "s n")
                + source[word.end() :]
            )
            try:
                compile(mutant, "mutant", "exec")
            except SyntaxError:
                continue
            yield mutant


def passes(method, problem_class):
    recorder = Recorder(seconds=10)
    recorder.record(calls(method.name, method.examples, problem_class))
    return not judge_method(method, recorder.answers).failed


@pytest.mark.slow
def test_the_examples_catch_every_small_edit_that_is_wrong():
    """An edit that the checks let through must equal the original on mazes that they never saw."""
    exec(CORRECT[PROBLEM], right := {})
    caught = 0
    for source in mutants():
        exec(source, names := {})
        if not all(
            passes(method, names["SensorlessProblem"]) for method in table(assignment()).values()
        ):
            caught += 1
            continue
        for text, goal in (oracle.random_case(seed, 9, 9) for seed in range(20)):
            a, b = (
                each["SensorlessProblem"](Maze.from_text(text), goal) for each in (right, names)
            )
            for state in [a.start_state, *(after for _, after in a.get_successors(a.start_state))]:
                assert Counter(a.get_successors(state)) == Counter(b.get_successors(state)), source
                for method in ("is_goal", "size_heuristic", "bounding_box_heuristic"):
                    assert getattr(a, method)(state) == getattr(b, method)(state), source
    assert caught > 100


def test_the_stored_examples_are_current_and_right():
    assert FILE.read_text() == examples_text(), "run: python -m grading.handing_out.make_examples"
    for example in examples()[::7]:
        for move, after in example.expected.get("get_successors", {}).items():
            assert after == oracle.ends(example.maze, [move], example.state)
