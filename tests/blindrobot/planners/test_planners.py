import copy
import json
import random
import time
import tracemalloc
from itertools import combinations, count, islice

import oracle
import pytest
from conftest import ROOT

import pair_planner
from astar_search import astar_search
from blindrobot.planners import PLANNERS, GiveUp, Stop, exact, find_plan, subset_index, survey
from blindrobot.planners.belief_bits import BitMaze, separate_parts
from blindrobot.planners.corner import _chase, walk_to_corner
from blindrobot.planners.pairs import pair_heuristic
from blindrobot.planners.planning import Planning
from blindrobot.watch.random_mazes import corridors, scatter
from maze import Maze
from sensorless_problem import SensorlessProblem

SPECIAL = [(".", None), (".", (0, 0)), (".....", (2, 0)), (".\n.\n.", None), ("#.#\n###", None)]
CASES = SPECIAL + [oracle.random_case(seed, 5, 4) for seed in range(150)]


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


def assert_valid(text, plan, goal=None, start=None):
    assert oracle.ends(text, plan.moves, start) == {plan.end}
    assert goal in (None, plan.end)


def alone(planner, text, goal=None, start=None):
    """Run one planner with no help from the beams, which would otherwise find most plans."""
    planning = Planning(Maze.from_text(text), goal, start, None, None)
    survey(planning)
    list(planner(planning) or ())
    return planning.result()


@pytest.mark.parametrize(("text", "goal"), [*CASES[:100], *(slow(*case) for case in CASES[100:])])
def test_every_planner_against_brute_force(text, goal, monkeypatch):
    shortest = oracle.shortest(text, goal)
    for planner in PLANNERS:
        plan = find_plan(Maze.from_text(text), goal, planner, heuristic="pair", seconds=None)
        if shortest is None:
            assert plan.impossible and plan.moves is None and plan.path == []
            continue
        assert_valid(text, plan, goal)
        assert plan.lower_bound <= shortest <= len(plan.moves)
        assert plan.shortest or planner in ("beam", "pairs")
    if shortest is not None:
        assert_valid(text, alone(walk_to_corner, text, goal), goal)
        for squares in (300, 0):  # pruning by triples, and by pairs as in a large maze
            monkeypatch.setattr(exact, "_MAX_FOR_TABLES", squares)
            plan = alone(exact.prove_shortest, text, goal)
            assert_valid(text, plan, goal)
            assert len(plan.moves) == plan.lower_bound == shortest


@pytest.mark.parametrize("seed", range(80))
def test_planning_from_any_belief_state(seed):
    text, goal = oracle.random_case(seed)
    squares = sorted(oracle.floor(text))
    start = random.Random(seed).sample(squares, min(len(squares), 1 + seed % 5))
    shortest = oracle.shortest(text, goal, start)
    for planner in PLANNERS:
        plan = find_plan(Maze.from_text(text), goal, planner, start=start)
        assert plan.impossible == (shortest is None)
        if shortest is not None:
            assert_valid(text, plan, goal, start)
            assert plan.lower_bound <= shortest
            assert len(plan.moves) == shortest or planner in ("beam", "pairs")


def test_maze2_is_proved_and_its_path_can_be_animated():
    maze = Maze("maze2.maz")
    plan = find_plan(maze, planner="exact", seconds=None)
    assert (len(plan.moves), plan.shortest) == (25, True)
    assert plan.path == [oracle.ends(str(maze), plan.moves[:n]) for n in range(26)]


@pytest.mark.parametrize("seed", range(6))
def test_walking_to_a_corner_in_larger_mazes(seed):
    whole = Maze.from_text(oracle.random_case(seed, 30, 30)[0])
    part = max(separate_parts(whole), key=len)
    text = whole.picture(part).replace(".", "#").replace("*", ".")
    goal = sorted(part)[len(part) // 2] if seed % 2 else None
    assert_valid(text, alone(walk_to_corner, text, goal), goal)


def test_a_chase_stops_when_the_robots_meet_even_if_its_route_loops():
    bits = BitMaze(Maze.from_text("...\n..."))
    north, east, south, west = range(4)
    route = [west, north, east, south, west]  # passes through the leader, who can't go west
    assert list(islice(_chase(bits, 1, 0, route), 50)) == [west]


def test_separate_parts():
    assert sorted(map(len, separate_parts(Maze("split.maz")))) == [2, 2, 4, 4]
    assert "separate parts" in str(find_plan(Maze("split.maz")))


@pytest.mark.parametrize("stop", [KeyboardInterrupt(), GiveUp("enough")])
def test_stopping_keeps_the_best_plan(stop):
    text = str(Maze("maze2.maz")) + "\n" + ".#........\n" * 20

    def report(so_far):
        if so_far.moves:
            raise stop

    plan = find_plan(Maze.from_text(text), seconds=None, report=report)
    assert_valid(text, plan)
    assert not plan.shortest and "shortest" not in str(plan)
    assert plan.reason in ("interrupted", "enough")


@pytest.mark.parametrize("planner", PLANNERS)
def test_the_time_limit_stops_a_planner_in_mid_search(planner, monkeypatch):
    clock = count()  # a second passes at each look
    monkeypatch.setattr("time.monotonic", lambda: next(clock))
    maze = Maze(ROOT / "benchmarks/ladder/scatter14a.maz")
    limit = 20 if planner == "pairs" else 600
    plan = find_plan(maze, planner=planner, seconds=limit)
    assert plan.reason is Stop.OUT_OF_TIME and not plan.shortest
    assert plan.lower_bound > 0 and limit < next(clock) < limit + 6
    assert planner in ("pairs", "astar") or oracle.ends(str(maze), plan.moves) == {plan.end}


def test_a_reason_is_still_its_string():
    stop = Stop.OUT_OF_TIME
    assert stop == str(stop) == f"{stop}" == json.loads(json.dumps(stop)) == "out of time"


@pytest.mark.slow
def test_the_beam_shortens_the_first_plan():
    assert len(alone(walk_to_corner, str(Maze("maze2.maz"))).moves) > 30
    assert len(find_plan(Maze("maze2.maz"), planner="beam", seconds=None).moves) == 25


@pytest.mark.parametrize("seed", range(60))
def test_each_round_merges_a_closest_pair(seed):
    text = oracle.random_case(seed, 5, 4)[0]
    maze, squares = Maze.from_text(text), sorted(oracle.floor(text))
    assert (pair_planner.pair_plan(maze) is None) == (oracle.shortest(text) is None)
    for moves in filter(
        None, [find_plan(maze, planner="pairs").moves, pair_planner.pair_plan(maze)]
    ):
        state = squares
        while moves:
            soonest = min(oracle.shortest(text, start=pair) for pair in combinations(state, 2))
            before, state, moves = state, oracle.ends(text, moves[:soonest], state), moves[soonest:]
            assert len(state) < len(before)
        assert len(state) == 1


def test_a_crash_in_the_background_is_seen(capfd):
    trial = pytest.importorskip("blindrobot.watch.trial", exc_type=ImportError)  # it needs PyQt6
    planner = trial.BackgroundPlanner(Maze("small.maz"), None, plannr="best")
    while not planner.done:
        time.sleep(0.01)
    assert planner.latest is None and "TypeError" in capfd.readouterr().err


NO_BEAMS = {"_BEAM_SHARE": 0, "_BEAM_EXTRA": 0}


@pytest.mark.parametrize("limits", [{"_MEMORY": 8000}, {"_CHEAP": 0}])
@pytest.mark.parametrize("seed", [*range(20), *map(slow, range(20, 80))])
def test_a_proof_that_goes_depth_first_or_straight_to_the_last_length(monkeypatch, limits, seed):
    text, goal = oracle.random_case(seed, 5, 4)
    start = sorted(oracle.floor(text))[:: 1 + seed % 3]
    for name, value in (limits | NO_BEAMS).items():
        monkeypatch.setattr(exact, name, value)
    if (shortest := oracle.shortest(text, goal, start)) is not None:
        plan = alone(exact.prove_shortest, text, goal, start)
        assert_valid(text, plan, goal, start)
        assert len(plan.moves) == plan.lower_bound == shortest


@pytest.mark.parametrize("goal", [(x, 1) for x in range(1, 5)])
def test_a_lone_robot_whose_plan_cannot_be_padded(goal):
    text = "......\n......\n......"
    plan = alone(exact.prove_shortest, text, goal, [(2, 1)])
    assert len(plan.moves) == plan.lower_bound == abs(goal[0] - 2)


@pytest.mark.slow
def test_a_proof_keeps_to_its_memory(monkeypatch):
    def peak(memory):
        monkeypatch.setattr(exact, "_MEMORY", memory)
        planning = Planning(Maze("maze2.maz"))
        search = exact._Search(planning)
        tracemalloc.start()
        list(search.settle(23))
        used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert planning.lower_bound == 24
        return used

    assert peak(1_000_000) < 1_000_000 < peak(10**9) / 2


@pytest.mark.parametrize("name", ["corridors09a", "scatter08a", slow("corridors13a")])
def test_pruning_loses_no_shortest_plan(monkeypatch, name):
    """The lengths are another solver's. With no beam to help, the proof must find the plan."""
    for limit, value in NO_BEAMS.items():
        monkeypatch.setattr(exact, limit, value)
    table = (ROOT / "benchmarks/ladder/expected.tsv").read_text()
    shortest = int(table.partition(f"{name}.maz")[2].split()[0])
    plan = alone(exact.prove_shortest, str(Maze(ROOT / f"benchmarks/ladder/{name}.maz")))
    assert len(plan.moves) == plan.lower_bound == shortest


def test_the_memory_limit_of_astar(monkeypatch):
    monkeypatch.setattr("blindrobot.planners.astar._MEGABYTES", 0.01)
    assert "memory" in find_plan(Maze("maze2.maz"), planner="astar").reason


def test_the_size_heuristic_proves_nothing():
    plan = find_plan(Maze("maze1.maz"), planner="astar", heuristic="size")
    assert (len(plan.moves), plan.explored, plan.shortest) == (15, 211, False)


def test_the_pair_heuristic_on_maze1():
    problem = SensorlessProblem(Maze("maze1.maz"))
    solution = astar_search(problem, pair_heuristic(problem))
    assert (solution.cost, solution.nodes_visited) == (14, 385)
    problem.bounding_box_heuristic = lambda state: 0
    assert astar_search(problem, pair_heuristic(problem)).nodes_visited == 1306


@pytest.mark.parametrize("seed", range(40))
def test_the_pair_heuristic_on_every_reachable_state(seed):
    text, goal = oracle.random_case(seed, 4, 3)
    problem = SensorlessProblem(Maze.from_text(text), goal)
    heuristic, plain = pair_heuristic(problem), pair_planner.pair_heuristic(problem)
    for state in set().union(*oracle.layers(text)):
        true_cost = oracle.shortest(text, goal, state)
        assert plain(state) == heuristic(state)
        assert true_cost is None or heuristic(state) <= true_cost
        assert true_cost is None or len(state) > 2 or heuristic(state) == true_cost
        for _, after in problem.get_successors(state):
            assert heuristic(state) <= 1 + heuristic(after)


def test_subset_questions_across_several_blocks():
    chance, floor = random.Random(0), 2**24 - 1
    sets = [chance.getrandbits(24) & chance.getrandbits(24) for _ in range(9000)]
    kept = subset_index.mostly_maximal(sets, floor, lambda: None)
    assert set(kept) < set(sets)
    assert all(any(s & k == s for k in kept) for s in sets[::20])
    for query in (chance.getrandbits(24) for _ in range(20)):
        found = subset_index.find_subset([query], sets, floor, lambda: None)
        assert bool(found) == any(query & s == query for s in sets)
        assert not found or (found[1] in sets and query & found[1] == query)


@pytest.mark.parametrize("seed", range(30))
def test_dividing_the_sets_misses_no_lone_subset(monkeypatch, seed):
    monkeypatch.setattr(subset_index, "_BLOCK", 4)
    monkeypatch.setattr(subset_index, "_SAMPLE", 2 + seed)
    chance, floor = random.Random(seed), 2**16 - 1
    outer = [chance.getrandbits(16) for _ in range(100)]
    inner = [bits for bits in range(seed, floor, 301) if all(bits & ~big for big in outer)]
    assert subset_index.find_subset(inner, outer, floor, lambda: None) is None
    planted = chance.choice(outer) & ~(1 << seed % 16)
    found = subset_index.find_subset([*inner, planted], outer, floor, lambda: None)
    assert found[0] == planted == planted & found[1] and found[1] in outer


@pytest.mark.parametrize("follow_every_robot", [False, slow(True)])
@pytest.mark.parametrize(
    ("make", "goal", "most"), [(corridors, None, 1.1), (scatter, (50, 50), 0.8)]
)
def test_the_first_plan_for_a_large_maze_is_short(make, goal, most, follow_every_robot):
    maze = make(101)
    planning = Planning(maze, goal)
    walk_to_corner(planning)
    plan = planning.result()
    start = None if follow_every_robot else sorted(maze.floor_squares())[::200]
    assert_valid(str(maze), plan, goal, start)
    assert len(plan.moves) < most * len(maze.floor_squares())


@pytest.mark.parametrize("seed", [*range(12), *map(slow, range(12, 30))])
def test_short_walks_still_end(seed, monkeypatch):
    monkeypatch.setattr("blindrobot.planners.corner._LEG", 1)
    monkeypatch.setattr("blindrobot.planners.corner._SPARSE", 1)
    maze = (corridors, scatter)[seed % 2](5 + seed, seed)
    planning = Planning(maze, seconds=60)
    walk_to_corner(planning)
    assert oracle.ends(str(maze), planning.result().moves) == {planning.result().end}


def test_a_border_of_walls_does_not_count_against_a_proof():
    rows = ["#" * 90 + row + "#" * 106 for row in str(Maze("small.maz")).split()]
    text = "\n".join(["#" * 200] * 100 + rows + ["#" * 200] * 70)
    plan = find_plan(Maze.from_text(text), (93, 70), "exact")
    assert plan.shortest and len(plan.moves) == oracle.shortest(str(Maze("small.maz")), (3, 0))
    assert plan.path[-1] == oracle.ends(text, plan.moves) == {(93, 70)}


@pytest.mark.parametrize("is_forward", [True, False])
@pytest.mark.parametrize("seed", range(12))
def test_a_wide_enough_beam_from_either_end_finds_a_shortest_plan(seed, is_forward):
    text, goal = oracle.random_case(seed, 5, 4)
    if shortest := oracle.shortest(text, goal):
        search = exact._Search(planning := Planning(Maze.from_text(text), goal))
        list(search.build_tables())
        list(search.settle(shortest - 1))
        list(search._beam(shortest + 2, 10_000, is_forward))
        assert_valid(text, planning.result(), goal)
        assert planning.result().shortest


def test_a_narrow_forward_beam_finds_a_plan_of_the_length_that_it_aims_at():
    """Ranked by size alone, this width finds nothing."""
    maze = scatter(12, 128)
    search = exact._Search(planning := Planning(maze))
    list(search.build_tables())
    list(search._beam(40, 450, is_forward=True))
    assert_valid(str(maze), planning.result(), None)
    assert planning.upper_bound == 40 > planning.lower_bound


@pytest.mark.parametrize("is_forward", [True, False])
def test_a_beam_leaves_the_proof_all_of_its_sets(is_forward):
    """If it didn't, the proof could rule out a length that has a plan."""
    search = exact._Search(Planning(Maze("maze2.maz")))
    list(search.build_tables())
    list(islice(search.settle(24), 8))
    before = copy.deepcopy(search._sides)
    assert all(len(side[-1]) > 1 for side in before)
    list(search._beam(24, 1, is_forward))
    assert search._sides == before


@pytest.mark.parametrize("seed", range(30))
def test_a_proof_goes_on_from_the_layers_of_a_greater_length(seed):
    text, goal = oracle.random_case(seed, 5, 4)
    if (shortest := oracle.shortest(text, goal) or 0) > 1:
        search = exact._Search(planning := Planning(Maze.from_text(text), goal))
        list(search.build_tables())
        list(search.settle(shortest + 3))
        explored = planning.explored
        list(search.settle(shortest))
        assert planning.upper_bound == shortest
        list(search.settle(shortest - 1))
        assert planning.lower_bound == shortest and planning.explored == explored
        assert_valid(text, planning.result(), goal)


def test_only_auto_favours_beams_over_the_proof(monkeypatch):
    shares, take_turns = [], exact._take_turns
    monkeypatch.setattr(exact, "_take_turns", lambda *a: shares.append(a[3]) or take_turns(*a))
    find_plan(Maze("maze2.maz"), planner="exact")
    for_a_proof = max(shares)
    find_plan(Maze("maze2.maz"), planner="auto")
    assert shares[-1] > for_a_proof


def test_beams_spare_the_proof_most_of_its_work(monkeypatch):
    def explored():
        planning = Planning(scatter(10, 1))
        survey(planning)
        walk_to_corner(planning)
        list(exact.prove_shortest(planning, lambda: planning.explored / 10_000))
        assert planning.proved
        return planning.explored

    with_beams = explored()
    for limit, value in NO_BEAMS.items():
        monkeypatch.setattr(exact, limit, value)
    assert with_beams < explored() / 2
