"""The numbers and claims in the answers of examples/own_search/test_sensorless.py."""

from functools import cache
from heapq import heappop, heappush
from itertools import count

import oracle
import pytest
from conftest import ROOT

from astar_search import astar_search
from maze import Maze
from sensorless_problem import SensorlessProblem

VARIANT = ROOT / "examples" / "own_search" / "mazes"
PINWHEEL, VAULT, ROOMS = (VARIANT / f"{name}.maz" for name in ("pinwheel", "vault", "rooms"))
SMALL, OPEN, SWITCHBACK = (ROOT / f"mazes/{name}.maz" for name in ("small", "open", "switchback"))


@cache
def box(state):
    return sum(max(values) - min(values) for values in zip(*state))


@cache
def move_tables(path):
    text = path.read_text()
    return [{s: oracle.walk(text, s, [move]) for s in oracle.floor(text)} for move in oracle.STEP]


def successors(path, state):
    return [frozenset(map(table.get, state)) for table in move_tables(path)]


def states_within(path, most):
    """Each belief state whose f is at most this, with its g, by breadth-first search."""
    costs, layer = {}, {oracle.floor(path.read_text())}
    for g in range(most + 1):
        layer = {state for state in layer if state not in costs and g + box(state) <= most}
        costs.update(dict.fromkeys(layer, g))
        layer = {after for state in layer for after in successors(path, state)}
    return costs


def more_steps_first(path):
    """The moves and the explored count of A* with the box, when ties go to the greater g."""
    frontier, explored, age = [(0, 0, 0, oracle.floor(path.read_text()))], set(), count()
    while True:
        _, minus_g, _, state = heappop(frontier)
        if state in explored:
            continue
        explored.add(state)
        if len(state) == 1:
            return -minus_g, len(explored)
        for after in successors(path, state):
            heappush(frontier, (1 - minus_g + box(after), minus_g - 1, next(age), after))


def test_1_the_first_goal_to_be_pushed_is_shortest_with_the_box():
    costs = states_within(PINWHEEL, 10)
    parents = [s for s in costs if len(s) > 1 and min(map(len, successors(PINWHEEL, s))) == 1]
    assert {costs[state] + 1 for state in parents} == {10}


@pytest.mark.parametrize(
    ("path", "moves", "fewer_steps", "more_steps", "below"),
    [
        (PINWHEEL, 10, 330, 68, 65),
        (ROOMS, 17, 7419, 2502, 2495),
        (OPEN, 10, 118, 11, 0),
        (SWITCHBACK, 15, 772, 591, 588),
    ],
    ids=["pinwheel", "rooms", "open", "switchback"],
)
def test_2_the_table_of_ties(path, moves, fewer_steps, more_steps, below):
    problem = SensorlessProblem(Maze(path))
    solution = astar_search(problem, problem.bounding_box_heuristic)
    assert (solution.cost, solution.nodes_visited) == (moves, fewer_steps)
    assert more_steps_first(path) == (moves, more_steps)
    must_explore = states_within(path, moves - 1)
    assert len(must_explore) == below
    assert all(len(state) > 1 for state in must_explore)  # so no plan is shorter


def test_3_too_high_and_too_low():
    text = SMALL.read_text()
    block, pair = frozenset({(2, 1), (2, 2), (3, 1), (3, 2)}), frozenset({(0, 2), (2, 2)})
    assert (len(block) - 1, oracle.shortest(text, start=block)) == (3, 2)
    assert len(oracle.ends(text, ["north"], block)) == 2
    assert len(oracle.ends(text, ["north", "east"], block)) == 1
    assert (box(pair), oracle.shortest(text, start=pair)) == (2, 3)
    assert len(oracle.ends(text, ["south", "west", "west"], pair)) == 1


def test_3_what_each_error_costs():
    problem = SensorlessProblem(Maze(PINWHEEL))
    assert astar_search(problem, problem.size_heuristic).cost == 11
    assert oracle.shortest(PINWHEEL.read_text()) == 10
    assert box(oracle.floor(ROOMS.read_text())) == 13


def test_4_a_move_lowers_the_box_by_1_at_most():
    for layer in oracle.layers(SMALL.read_text()):
        for state in layer:
            assert all(box(state) <= 1 + box(after) for after in successors(SMALL, state))


def test_5_every_heuristic_explores_the_whole_vault():
    reachable = [state for layer in oracle.layers(VAULT.read_text()) for state in layer]
    assert len(reachable) == 7792
    assert all((2, 2) in state and len(state) > 1 for state in reachable)
    problem = SensorlessProblem(Maze(VAULT))
    for heuristic in (lambda state: 0, problem.size_heuristic, problem.bounding_box_heuristic):
        solution = astar_search(problem, heuristic)
        assert (solution.path, solution.nodes_visited) == ([], 7792)


def test_5_a_flood_fill_misses_one_square():
    text = VAULT.read_text()
    flooded = {square for layer in oracle.layers(text, {(0, 0)}) for (square,) in layer}
    assert (len(flooded), oracle.floor(text) - flooded) == (18, {(2, 2)})


def test_pinwheel_is_the_same_after_a_quarter_turn():
    floor = oracle.floor(PINWHEEL.read_text())
    assert {(y, 4 - x) for x, y in floor} == floor


def test_the_variants_problem_is_ours_with_lines_added():
    ours, theirs = (
        (folder / "sensorless_problem.py").read_text("utf-8").splitlines()
        for folder in (ROOT, VARIANT.parent)
    )
    rest = iter(theirs)
    assert all(line in rest for line in ours)
