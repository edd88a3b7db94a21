"""What the Search tab shows must be what astar_search did."""

import heapq

import oracle
import pytest

import astar_search
from blindrobot.checks.loader import load_heuristic
from blindrobot.watch.search import recording
from blindrobot.watch.search.recording import Fate, record
from blindrobot.watch.search.replay import Replay
from maze import Maze
from sensorless_problem import SensorlessProblem


def spy(maze, goal, heuristic, monkeypatch):
    """Run A* plainly. At each pop that it explores: the entry, and what else is in its heap."""
    steps, explored = [], set()

    def pop(frontier):
        entry = heapq.heappop(frontier)
        if entry[4] not in explored:
            live = {
                e[4]: e for e in sorted([entry, *frontier], reverse=True) if e[4] not in explored
            }
            steps.append([(e[4], e[3], e[0]) for e in sorted(live.values())])
            explored.add(entry[4])
        return entry

    with monkeypatch.context() as patch:
        patch.setattr(astar_search, "heappop", pop)
        problem = SensorlessProblem(maze, goal)
        return steps, astar_search.astar_search(problem, load_heuristic(heuristic, maze, goal))


@pytest.mark.parametrize(
    ("name", "goal", "heuristic"),
    [
        *(("small.maz", None, each) for each in ("null", "size", "box", "pair")),
        ("small.maz", (3, 0), "box"),
        ("maze1.maz", None, "size"),
        pytest.param("maze1.maz", None, "box", marks=pytest.mark.slow),
        ("split.maz", None, "pair"),
    ],
)
def test_the_replay_is_the_run(name, goal, heuristic, monkeypatch):
    maze = Maze(name)
    steps, solution = spy(maze, goal, heuristic, monkeypatch)
    replay = Replay(record(maze, goal, heuristic))
    run, explored = replay.run, set()
    assert len(run.explored) == solution.nodes_visited == len(steps)
    for step, frontier in enumerate(steps):
        shown = [(replay.squares(n), run.g[n], replay.f(n)) for n in replay.frontier(step - 1)]
        assert shown == frontier and replay.squares(run.explored[step]) == frontier[0][0]
        assert step == 0 or run.waiting[step - 1] == len(frontier)
        (state, g, _), waiting = frontier[0], {each: cost for each, cost, _ in frontier}
        explored.add(state)
        for move, (node, fate) in zip(oracle.STEP, replay.successors(step)):
            after = oracle.ends(str(maze), [move], state)
            old, waiting[after] = waiting.get(after), min(waiting.get(after, g + 1), g + 1)
            on_frontier = Fate.NEW if old is None else Fate.CHEAPER if g + 1 < old else Fate.WAITING
            assert (replay.squares(node), fate) == (
                after,
                Fate.EXPLORED if after in explored else on_frontier,
            )
        if 0 < step < replay.last:
            lowest, *others = (f for _, _, f in frontier)
            why = "ties for lowest" if lowest in others else "is the lowest"
            assert f"its f of {lowest:g} {why}" in replay.sentence(step)
        assert replay.sentence(step)
    assert replay.plan().path == solution.path


def test_why_size_takes_15_moves_on_maze1():
    replay = Replay(record(Maze("maze1.maz"), None, "size"))
    node = replay.missed
    assert replay.overestimates(node) and replay.f(node) > 15
    assert replay.run.g[node] + replay.true_cost(node) == 14
    assert "15 moves, but 14 are enough" in replay.sentence(replay.last)
    assert not replay.plan().shortest and Fate.CHEAPER in replay.run.fates


def test_the_plot_and_the_hardest_pair():
    maze = Maze("small.maz")
    replay, states = Replay(record(maze, None, "pair")), set().union(*oracle.layers(str(maze)))
    assert replay.run.plotted_all and sum(replay.run.plotted.values()) == 153
    costs = sorted(oracle.shortest(str(maze), None, state) for state in states)
    assert sorted(cost for cost, _ in replay.run.plotted.elements()) == costs
    for node in replay.run.explored[:-1]:
        moves, a, b = replay.hardest_pair(node)
        assert {a, b} <= replay.squares(node) and moves == oracle.shortest(str(maze), None, {a, b})


@pytest.fixture
def tree():
    return pytest.importorskip("blindrobot.watch.search.tree_view", exc_type=ImportError)  # PyQt6


def test_the_tree_is_what_has_been_met_so_far(tree):
    replay = Replay(record(Maze("small.maz"), None, "box"))
    met = {0}
    for step in range(replay.last + 1):
        met.update(node for node, _ in replay.successors(step))
        assert {node for row in tree.tree_at(replay, step).rows for node in row} == met


def test_the_sentence_names_what_it_counts():
    replay = Replay(record(Maze("small.maz"), None, "box"))
    assert replay.sentence(0).endswith("its moves give 4 new successors.")
    assert replay.sentence(1).endswith("give 3 new successors and 1 successor already seen.")


def test_a_long_run_is_cut_and_says_so(monkeypatch, tree):
    monkeypatch.setattr(recording, "MAX_STEPS", 300)
    monkeypatch.setattr(tree, "MAX_NODES", 100)
    replay = Replay(record(Maze("maze1.maz"), None, "box"))
    assert replay.last == 299 and "limited to 300 steps" in replay.sentence(299)
    early, late = (tree.tree_at(replay, step) for step in (5, 299))
    assert (early.is_cut, late.is_cut) == (False, True)
    assert {late.x(node) for node in replay.way_to(replay.run.explored[299])} == {0}
    assert [*early.within(-0.5, 0.5, 0, 0)] == [0]


@pytest.mark.parametrize(("heuristic", "is_sound"), [("box", True), ("size", False)])
def test_only_the_size_heuristic_is_marked(heuristic, is_sound):
    replay = Replay(record(Maze("small.maz"), None, heuristic))
    nodes = range(1, len(replay.run.g))
    assert any(replay.is_inconsistent(replay.run.parent[n], n) for n in nodes) != is_sound
    assert any(map(replay.overestimates, [0, *nodes])) != is_sound


@pytest.mark.parametrize(("fall", "too_far"), [(-2, False), (1, False), (1.01, True), (2, True)])
def test_h_is_inconsistent_when_it_falls_by_more_than_1(fall, too_far):
    replay = Replay(record(Maze("small.maz"), None, "null"))
    replay.run.h[0], replay.run.h[1] = 3 + fall, 3
    assert replay.is_inconsistent(0, 1) == too_far


@pytest.mark.parametrize(
    ("moves", "said"),
    [
        (["west", "west", "north"], "west \N{MULTIPLICATION SIGN}2, north."),
        (["west", "north"] * 16, "west, north, " * 15 + "...."),
    ],
)
def test_how_a_state_was_reached(moves, said):
    replay = Replay(record(Maze("small.maz"), None, "box"))
    replay.moves_to = lambda node: moves
    assert replay.how_reached(1) == f"This state was reached by {said}"
    assert replay.how_reached(0) == "This is the start state."
