"""blindrobot.py in an unzipped starter, with nothing installed."""

import pytest
from conftest import ROOT
from submissions import CORRECT

from grading.starter import starter_files
from maze import Maze

PROBLEM = "sensorless_problem.py"
REWRITTEN = """
class SensorlessProblem:
    def __init__(self, grid, target=None):
        self.grid, self.target, self.start_state = grid, target, frozenset(grid.floor_squares())
    def is_goal(self, state):
        return len(state) == 1 and self.target in (None, *state)
    def get_successors(self, state):
        for dx, dy in (-1, 0), (1, 0), (0, 1), (0, -1):
            yield 1, frozenset(
                (x + dx, y + dy) if self.grid.is_floor(x + dx, y + dy) else (x, y) for x, y in state
            )
    def bounding_box_heuristic(self, state):
        far = [abs(x - self.target[0]) + abs(y - self.target[1]) for x, y in state if self.target]
        return max([sum(max(v) - min(v) for v in zip(*state)), *far])
"""


@pytest.fixture
def tool(python, tmp_path):
    """Runs a command, after writing any files given, and returns all that it printed."""

    def run(line, files=None):
        for name, text in (starter_files() | (files or {})).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text, encoding="utf-8")
        result = python("-S", "blindrobot.py", *line.split(), PYTHONPATH=None)
        assert "Traceback" not in result.stderr
        return result.stdout + result.stderr

    return run


def test_only_students_commands_are_offered(tool):
    words = set(tool("--help").split())
    assert {"check", "compare", "plan", "watch"} <= words
    assert not {"route", "starter", "grade", "mark", "finish", "gradescope"} & words


@pytest.mark.slow
def test_what_needs_no_method_works_with_broken_files(tool):
    files = {PROBLEM: "def (", "astar_search.py": "def (", "mine.py": "def h(state): return 0"}
    assert "proved shortest" in tool("plan small.maz --goal 0,0", files)
    assert "Admissible: yes" in tool("check small.maz --heuristic mine.py:h", files)


@pytest.mark.slow
def test_a_blank_or_wrong_method_gets_the_self_checks_message(tool):
    assert "Next: write is_goal" in tool("watch small.maz --search")
    by_name = f"check small.maz --heuristic {PROBLEM}:bounding_box_heuristic"
    assert "Next: write bounding_box_h" in tool(by_name)
    wrong = {PROBLEM: REWRITTEN.replace("return max(", "return 2 * max(")}
    assert "problem.py.\nNot met: " in tool("check small.maz --heuristic box", wrong)
    wrong = {PROBLEM: REWRITTEN, "astar_search.py": "def astar_search(problem, h): pass"}
    assert "Fix astar_search" in tool("plan small.maz --planner astar", wrong)


@pytest.mark.slow
def test_a_rewritten_problem_is_enough(tool):
    assert "proved shortest" in tool("plan small.maz --heuristic pair", {PROBLEM: REWRITTEN})
    search = (ROOT / "astar_search.py").read_text() + "OWN = True\n"
    printed = tool("watch small.maz --search", {PROBLEM: REWRITTEN, "astar_search.py": search})
    assert "replays the provided A*" in printed
    *_, moves, verdict = printed.partition("This replays")[0].splitlines()
    maze = Maze("small.maz")
    state = maze.floor_squares()
    for move in moves.split():
        state = {maze.destination(square, move) for square in state}
    assert len(state) == 1 and "proved shortest" in verdict


@pytest.mark.slow
def test_a_mistake_that_the_checks_miss_proves_nothing(tool):
    sly = "if 'maze1' in self.grid.name: return 9 * len(state) - 9\n        far ="
    files = {PROBLEM: REWRITTEN.replace("far =", sly), "pair_planner.py": ""}  # a clone has one
    printed = tool("plan maze1.maz --planner astar", files)
    assert "are needed" in printed and "proved shortest" not in printed


@pytest.mark.slow
def test_the_window_works_on_the_first_day(tool, python, qt):
    tool("--version", {PROBLEM: REWRITTEN.replace("len(state) == 1", "True")})
    program = """if True:
        from blindrobot.watch.window import *
        app, window = application(), WatchWindow(Maze("small.maz"))
        window.trial._make(["north"])
        window.choice.setCurrentText("A*, box heuristic")
        for tab in WATCH, SEARCH:
            window.modes.setCurrentIndex(tab)
            while window.planner or window.search.busy:
                window._poll()
            print(window.status.text())"""
    assert python("-c", program, PYTHONPATH=None).stdout.count("problem.py.\nNot met") == 2


@pytest.mark.parametrize(
    "name", ["size", pytest.param(f"{PROBLEM}:size_heuristic", marks=pytest.mark.slow)]
)
def test_the_size_heuristics_fault_is_not_given_away(tool, name):
    printed = tool(f"check small.maz --heuristic {name}", {PROBLEM: CORRECT[PROBLEM]})
    assert "for you to find" in printed and "start=" in printed and "Admissible" not in printed


def test_compare_offers_no_command_that_would_refuse(tool):
    printed = tool("compare small.maz --heuristic size", {PROBLEM: CORRECT[PROBLEM]})
    assert "admissible" in printed and "use the subcommand" not in printed
