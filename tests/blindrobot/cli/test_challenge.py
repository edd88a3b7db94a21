"""blindrobot challenge, and blindrobot compare --heuristic."""

from pathlib import Path

import pytest

import pair_planner
from blindrobot.checks import tables as comparison
from blindrobot.checks.challenge import LADDER, best_known, ladder
from blindrobot.planners import find_plan
from maze import Maze


@pytest.fixture
def challenge(command, tmp_path):
    """Run a planner with this body. In ell.maz, south then west is a shortest plan."""
    (tmp_path / "ell.maz").write_text(".#\n..")

    def run(body, *arguments):
        (tmp_path / "mine.py").write_text(f"def plan(maze):\n    {body}\n")
        status, out, _ = command("challenge", "mine.py:plan", *arguments)
        return status, [" ".join(line.split()) for line in out.splitlines()[1:]]

    return run


@pytest.mark.parametrize("plan", ['["south", "W"]', '"SW"', '"South, west"', "[(0, -1), [-1, 0]]"])
@pytest.mark.slow
def test_moves_may_be_spelled_in_several_ways(challenge, plan):
    status, [row] = challenge(f"return {plan}", "ell.maz")
    assert status == 0 and row.startswith("ell.maz 3 2 ") and row.endswith("2 shortest works")


@pytest.mark.parametrize(
    ("body", "why"),
    [
        ("return ['south']", "2 squares, such as (0, 0) and (1, 0)"),
        ("return None", "there is a plan"),
        ("return ['up']", "'up' is not a move"),
        ("return 1 / 0", "mine.py, line 2"),
    ],
)
@pytest.mark.slow
def test_a_failure_says_why(challenge, body, why):
    status, [row] = challenge(body, "ell.maz")
    assert status == 1 and "fails: " in row and why in row


def test_none_is_right_when_there_is_no_plan(challenge):
    status, [row] = challenge("return None", "split.maz")
    assert status == 0 and row.endswith("no plan rightly None")


@pytest.mark.slow
def test_an_endless_loop_ends_the_ladder(challenge):
    status, [row, last] = challenge("while True: pass", "--seconds", "0.1")
    assert status == 3 and row.endswith("19 shortest out of time") and "Stopped" in last


def test_the_example_planner(command):
    maze = LADDER / "level1.maz"
    status, out, _ = command("challenge", f"{Path(pair_planner.__file__)}:pair_plan", str(maze))
    assert status == 0 and out.split()[-5] == str(len(pair_planner.pair_plan(Maze(maze))))


def test_the_table_fits_the_mazes():
    mazes = [Maze(LADDER / row["file"]) for row in ladder()]
    sizes = [len(maze.floor_squares()) for maze in mazes]
    assert sizes == sorted(sizes)
    assert [*map(best_known, mazes)] == [f"{row['moves']} {row['status']}" for row in ladder()]
    assert best_known(Maze.from_text("..", mazes[0].name)) == "1 shortest"


@pytest.mark.slow
def test_each_shortest_length_is_proved():
    for row in ladder():
        if row["status"] == "shortest":
            plan = find_plan(Maze(LADDER / row["file"]), planner="exact", seconds=None)
            assert plan.shortest and len(plan.moves) == int(row["moves"])


@pytest.mark.parametrize(("times", "verdict"), [(1, "yes"), (2, "no")])
@pytest.mark.slow
def test_compare_checks_a_heuristic(command, tmp_path, times, verdict):
    (tmp_path / "mine.py").write_text(
        f"def h(problem, state):\n    return {times} * problem.bounding_box_heuristic(state)"
    )
    out = command("compare", "small.maz", "--heuristic", "mine.py:h")[1]
    plain, with_goal = (line.split() for line in out.splitlines() if line.startswith("small"))
    assert plain[1:4] == ["none", verdict, verdict] and with_goal[1:3] == ["(3,", "0)"]
    assert (plain[-9:-6] == plain[-6:-3] == ["6", "/", "36"]) == (times == 1)
    assert (with_goal[-9:-6] == with_goal[-6:-3]) == (times == 1)
    assert ("goes wrong" in out) == (times == 2)


@pytest.mark.slow
def test_compare_names_a_broken_line_once(command, tmp_path):
    (tmp_path / "mine.py").write_text("def h(state):\n    return 1 / 0")
    out = command("compare", "small.maz", "--heuristic", "mine.py:h")[1]
    assert out.count("mine.py, line 2") == 1 and "6 / 36" in out


def test_compare_goes_on_without_astar(monkeypatch):
    def blank(maze, goal, planner, **options):
        if planner == "astar":
            raise ValueError("is_goal is blank.\nWrite it.")
        return find_plan(maze, goal, planner, **options)

    monkeypatch.setattr(comparison, "find_plan", blank)
    row, *notes = [*comparison.comparison_table([Maze("small.maz")], None, 10)][5:]
    assert row.count("see below") == 4 and row.endswith("6*")
    assert notes == ["", "is_goal is blank.", "Write it."]
