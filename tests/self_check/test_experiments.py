"""Part 5 by experiment: a start of one's own, counting states, and warnings about a heuristic."""

import sys

import oracle
import pytest

from maze import Maze
from self_check import count_states, experiment
from self_check.experiments.showing import Table
from self_check.options import Options

SMALL = str(Maze("small.maz"))


def box(problem, state):
    return problem.bounding_box_heuristic(state)


def double(problem, state):
    return 2 * box(problem, state)


def jumpy(problem, state):
    return box(problem, state) if len(state) % 2 else 0


def test_a_start_of_ones_own(capsys):
    start = {(2, 2), (3, 2), (2, 1), (3, 1)}
    (solution,) = experiment("small.maz", box, start=start)
    assert solution.path[0] == start and solution.cost == oracle.shortest(SMALL, start=start)
    assert "box (estimate 2): 2 moves" in capsys.readouterr().out
    with pytest.raises(ValueError, match=r"\(1, 2\), which is not a floor"):
        experiment("small.maz", box, start={(1, 2)})
    with pytest.raises(TypeError, match="a set of"):
        experiment("small.maz", box, start=(3, 0))


def test_counting_belief_states(capsys):
    assert count_states("small.maz") == sum(map(len, oracle.layers(SMALL)))
    assert count_states("maze1.maz", most=500) is None
    assert "more than 500" in capsys.readouterr().out


@pytest.mark.parametrize(("heuristic", "fault"), [(double, "overest"), (jumpy, "is inconsistent")])
def test_a_faulty_heuristic_gets_a_warning_and_a_command(capsys, heuristic, fault):
    experiment("small.maz", [box, heuristic], goal=(0, 1))
    (warning,) = (line for line in capsys.readouterr().out.split("Warning: ")[1:])
    name = heuristic.__name__
    assert warning.startswith(f"{name} {fault}")
    assert f'check "small.maz" --heuristic test_experiments.py:{name} --goal 0,1' in warning


def test_with_no_tools_the_fault_is_drawn(capsys, monkeypatch, tmp_path):
    experiment("small.maz", box)  # so that the methods have been checked where they are
    monkeypatch.setattr(
        sys.modules["self_check.experiments.search"], "options", lambda: Options(tmp_path)
    )
    experiment("small.maz", double)
    warning = capsys.readouterr().out.partition("Warning")[2]
    assert "*" in warning and "blindrobot" not in warning


def test_the_player_shows_the_box_and_h(qt):
    from maze_player.player import Player

    maze, path = Maze("small.maz"), [{(0, 0), (1, 1)}, {(0, 0), (0, 1)}, {(0, 0)}]
    player = Player(maze, path)
    player.load(maze, path, estimates=[2, 1.5, 0])
    player.seek(1)
    plain = player.view.grab().toImage()
    player.box.toggle()
    assert player.count_label.text() == "h: 1.5   moves left: 1"
    assert player.view.grab().toImage() != plain


@pytest.mark.parametrize(("fall", "is_fault"), [(1, False), (2, True)])
def test_an_estimate_may_fall_by_the_cost_of_a_move_and_no_more(capsys, fall, is_fault):
    def drop(problem, state):
        return fall if state == problem.start_state else 0

    experiment("small.maz", drop)
    warning = f"drop is inconsistent: it falls from {fall} to 0"
    assert (warning in capsys.readouterr().out) == is_fault


def test_the_table_says_how_much_the_box_saved():
    table = Table()
    for row, null, boxed in (("a", 1636, 772), ("b", 9, 9), ("c", 0, 5), ("d", 5, 0)):
        table.add(row, "bounding_box_heuristic", "x", boxed)  # 0 is for a search that gave up
        assert row != "a" or "against" not in str(table)
        table.add(row, "null_heuristic", "x", null)
    last = [line.rpartition("  ")[2] for line in str(table).splitlines()]
    assert last == ["box against null", "2.1 times fewer", "the same", "-", "-"]
