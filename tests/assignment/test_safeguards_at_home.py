"""Edges at which a one-line slip would give a student a wrong plan, or no warning of one."""

import pytest

from maze import Maze
from self_check import experiment


@pytest.mark.parametrize(("fall", "is_fault"), [(1, False), (2, True)])
def test_an_estimate_may_fall_by_the_cost_of_a_move_and_no_more(capsys, fall, is_fault):
    def drop(problem, state):
        return fall if state == problem.start_state else 0

    experiment("small.maz", drop)
    warning = f"drop is inconsistent: it falls from {fall} to 0"
    assert (warning in capsys.readouterr().out) == is_fault


def test_nothing_beyond_the_edge_is_floor():
    maze = Maze.from_text("...\n...")
    floor = {(x, y) for x in range(-2, 5) for y in range(-2, 4) if maze.is_floor(x, y)}
    assert floor == maze.floor_squares() == {(x, y) for x in range(3) for y in range(2)}
