"""The numbers and claims in the Part 5 answers at the end of test_sensorless.py."""

import oracle
import pytest
from searches import solve

from maze import Maze
from sensorless_problem import SensorlessProblem

GOALS = {f"{name}.maz": None for name in ("small", "open", "corridor", "half_turn", "switchback")}
GOALS["middle.maz"] = (2, 2)


def reachable(filename):
    return [state for layer in oracle.layers(str(Maze(filename))) for state in layer]


def explored(filename):
    return [solve(filename, h, GOALS[filename]).nodes_visited for h in ("null", "size", "box")]


def test_1_the_size_heuristic_overestimates():
    problem = SensorlessProblem(Maze("small.maz"))
    assert problem.size_heuristic(problem.start_state) == 9
    assert oracle.shortest(str(problem.maze)) == 6
    assert len(oracle.ends(str(problem.maze), ["north"])) == 10 - 4
    lengths = [
        [solve(filename, heuristic, GOALS.get(filename)).cost for heuristic in ("size", "box")]
        for filename in ("maze1.maz", "half_turn.maz", "middle.maz")
    ]
    assert lengths == [[15, 14], [11, 10], [14, 12]]


@pytest.mark.parametrize("goal", [None, (0, 0), (2, 1)])
def test_2_and_3_the_box_is_admissible_and_consistent(goal):
    problem = SensorlessProblem(Maze("small.maz"), goal)
    box = problem.bounding_box_heuristic
    for state in reachable("small.maz"):
        assert box(state) <= oracle.shortest(str(problem.maze), goal, state)
        assert all(box(state) <= 1 + box(after) for _, after in problem.get_successors(state))


def test_4_the_comparison():
    counts = {filename: explored(filename) for filename in GOALS}
    assert all(null > max(size, box) for null, size, box in counts.values())
    box_wins = {filename for filename, (_, size, box) in counts.items() if box < size}
    assert box_wins == {"small.maz", "half_turn.maz", "middle.maz", "switchback.maz"}
    assert counts["open.maz"] == [309, 15, 118]
    assert counts["corridor.maz"][1] == counts["corridor.maz"][2]
    assert counts["switchback.maz"][::2] == [1636, 772]
    saving = {filename: null / box for filename, (null, _, box) in counts.items()}
    assert min(saving, key=saving.get) == "switchback.maz"
    assert (round(saving["switchback.maz"], 1), round(saving["half_turn.maz"])) == (2.1, 119)


def test_4_the_box_misses_the_bends():
    problem = SensorlessProblem(Maze("switchback.maz"))
    guesses = [problem.bounding_box_heuristic(s) for s in solve("switchback.maz", "box", None).path]
    assert (guesses[0], oracle.shortest(str(problem.maze))) == (9, 15)
    assert sum(after >= before for before, after in zip(guesses, guesses[1:])) >= 6


def test_5_few_sets_are_reachable():
    assert len(reachable("small.maz")) == 153
    rectangles = reachable("open.maz")
    assert len(rectangles) == 441
    for state in rectangles:
        assert len({x for x, _ in state}) * len({y for _, y in state}) == len(state)
    maze = Maze("maze1.maz")
    for x, y in oracle.ends(str(maze), ["east"]):
        assert maze.is_floor(x - 1, y) or not maze.is_floor(x + 1, y)


def test_6_localising_first_is_longer():
    anywhere = solve("maze1.maz", "box", None)
    assert (anywhere.cost, anywhere.path[-1]) == (14, {(0, 5)})
    assert oracle.shortest(str(Maze("maze1.maz")), (5, 0), {(0, 5)}) == 10
    assert solve("maze1.maz", "box", (5, 0)).cost == 16


def test_half_turn_is_symmetric():
    assert str(Maze("half_turn.maz")) == str(Maze("half_turn.maz"))[::-1]
