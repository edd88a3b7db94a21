from itertools import combinations

import oracle
import pytest
from conftest import ROOT
from searches import solve

from maze import Maze
from sensorless_problem import SensorlessProblem


def test_successors_of_all_1023_belief_states():
    maze = Maze("small.maz")
    problem, text = SensorlessProblem(maze), str(maze)
    states = [frozenset(c) for n in range(1, 11) for c in combinations(oracle.floor(text), n)]
    assert len(states) == 1023
    for state in states:
        successors = problem.get_successors(state)
        assert successors == [(1, oracle.ends(text, [move], state)) for move in oracle.STEP]
        assert all(type(after) is frozenset for _, after in successors)


def test_goals_and_heuristics():
    state = frozenset({(0, 1), (2, 2), (3, 1)})
    anywhere = SensorlessProblem(Maze("small.maz"))
    corner = SensorlessProblem(Maze("small.maz"), [0, 0])
    assert (anywhere.size_heuristic(state), anywhere.bounding_box_heuristic(state)) == (2, 4)
    assert corner.bounding_box_heuristic(frozenset({(3, 2), (3, 1)})) == 5
    assert anywhere.is_goal(frozenset({(3, 1)})) and not anywhere.is_goal(state)
    assert corner.is_goal(frozenset({(0, 0)})) and not corner.is_goal(frozenset({(3, 1)}))


@pytest.mark.parametrize(("goal", "why"), [((1, 2), "on a wall"), ((4, 0), "outside the maze")])
def test_bad_goals(goal, why):
    with pytest.raises(ValueError, match=why):
        SensorlessProblem(Maze("small.maz"), goal)


@pytest.mark.parametrize(
    ("filename", "heuristic", "goal", "moves", "explored"),
    [
        ("small.maz", "null", None, 6, 120),
        ("small.maz", "size", None, 6, 57),
        ("small.maz", "box", None, 6, 36),
        ("maze1.maz", "size", None, 15, 211),
        ("maze1.maz", "box", None, 14, 444),
        ("maze1.maz", "box", (5, 0), 16, 4279),
        pytest.param("maze2.maz", "box", None, 25, 89849, marks=pytest.mark.slow),
        *[("split.maz", heuristic, None, 0, 9) for heuristic in ("null", "size", "box")],
    ],
)
def test_the_handouts_figures(filename, heuristic, goal, moves, explored):
    solution = solve(filename, heuristic, goal)
    assert (solution.cost, solution.nodes_visited) == (moves, explored)
    assert len(solution.path) == (moves + 1 if moves else 0)


def test_running_the_module_shows_successors(python):
    assert python(ROOT / "sensorless_problem.py").stdout.count("cost 1") == 4
