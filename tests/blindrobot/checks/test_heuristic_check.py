import json
import math

import oracle
import pytest
from submissions import PROBLEM, edited

from blindrobot.checks.verdict import check_heuristic
from blindrobot.cli.check import _print_verdict
from blindrobot.planners.belief_bits import BitMaze
from blindrobot.watch.search.recording import TrueCosts
from maze import Maze


@pytest.mark.parametrize("seed", range(40))
def test_against_brute_force(seed):
    text, goal = oracle.random_case(seed, 4, 3)

    def guess(state):
        return (len(state) - 1) * (1 + seed % 3)

    states = set().union(*oracle.layers(text))
    costs = {state: oracle.shortest(text, goal, state) for state in states}
    over = [state for state, cost in costs.items() if cost is not None and guess(state) > cost]
    drops = [
        state
        for state in states
        if any(guess(state) > 1 + guess(oracle.ends(text, [m], state)) for m in oracle.STEP)
    ]
    verdict = check_heuristic(Maze.from_text(text), guess, goal)
    assert (verdict.exhaustive, verdict.states) == (True, len(states))
    ratios = [guess(state) / cost for state, cost in costs.items() if cost]
    if ratios:
        assert verdict.tightness == pytest.approx(sum(ratios) / len(ratios))
        assert verdict.exact_share == pytest.approx(ratios.count(1) / len(ratios))
    for example, expected in (verdict.overestimate, over), (verdict.inconsistency, drops):
        assert bool(example) == bool(expected)
        if example:
            assert example.path[0] in expected and len(example.path[0]) == min(map(len, expected))
            assert oracle.ends(text, example.moves, example.path[0]) == example.path[-1]


@pytest.mark.parametrize(("name", "fine"), [("size", False), ("box", True), ("pair", True)])
def test_our_heuristics(command, name, fine):
    status, out, _ = command("check", "small.maz", "--heuristic", name, "--json")
    result = json.loads(out)
    assert status == (0 if fine else 1)
    assert (result["admissible"], result["consistent"], result["exhaustive"]) == (fine, fine, True)


def test_admissible_but_not_consistent(command, tmp_path):
    (tmp_path / "mine.py").write_text("print('hi')\ndef h(s): return 6 * (len(s) == 10)")
    status, out, _ = command("check", "small.maz", "--heuristic", "mine.py:h")
    assert status == 1 and "hi\n" not in out
    assert "Admissible: yes" in out and "falls from 6 to 0" in out and "*#**" in out


@pytest.mark.slow
def test_a_method_of_the_students_own_class(command, tmp_path):
    (tmp_path / PROBLEM).write_text(edited((PROBLEM, "max(away)", "sum(away)"))[PROBLEM])
    arguments = ["check", "small.maz", "--heuristic", f"{PROBLEM}:bounding_box_heuristic"]
    status, out, _ = command(*arguments)
    assert status == 0 and "Tightness" in out
    assert command(*arguments, "--goal", "0,0")[0] == 1


@pytest.mark.slow
def test_a_large_maze_is_no_proof(command):
    status, out, _ = command("check", "maze2.maz", "--heuristic", "box")
    assert status == 0 and "no proof" in out and "200,000 belief states or 30 s" in out


@pytest.mark.slow
def test_a_check_that_is_cut_short_finds_faults_but_proves_nothing(monkeypatch, capsys):
    monkeypatch.setattr("blindrobot.checks.verdict.MAX_STATES", 2000)
    _print_verdict(Maze("maze1.maz"), check_heuristic(Maze("maze1.maz"), lambda state: 0))
    out = capsys.readouterr().out
    assert out.count("no proof") == 2 and "2,000 belief states or 30 s" in out
    assert not check_heuristic(Maze("maze2.maz"), lambda state: len(state) - 1).admissible


@pytest.mark.parametrize(
    "body",
    [
        "time.sleep(0.2); return 0",
        pytest.param("time.sleep(999)", marks=pytest.mark.slow),
        "return 9**9**9",
    ],
)
@pytest.mark.slow
def test_too_little_checked_is_no_pass(command, tmp_path, body):
    (tmp_path / "mine.py").write_text(f"import time\ndef h(state): {body}")
    status, out, _ = command(
        "check", "small.maz", "--heuristic", "mine.py:h", "--seconds", 0.5, "--json"
    )
    assert (status, json.loads(out)["admissible"]) == (3, None)


def test_json_has_no_infinity(command, tmp_path):
    (tmp_path / "mine.py").write_text("def h(problem, state): return -10**400 * (len(state) > 1)")
    out = command(
        "check", "small.maz", "--heuristic", "mine.py:h", "--json", "--seconds", "9" * 400
    )[1]
    assert json.loads(out, parse_constant=pytest.fail)["exhaustive"]


@pytest.mark.parametrize("seed", range(30))
def test_true_costs(seed):
    text, goal = oracle.random_case(seed, 4, 3)
    bits = BitMaze(Maze.from_text(text))
    costs = TrueCosts(bits, goal)
    for state in set().union(*oracle.layers(text)):
        shortest = oracle.shortest(text, goal, state)
        assert costs.of(bits.pack(state)) == (math.inf if shortest is None else shortest)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("best", "unknown heuristic"),
        ("gone.py:h", "no such file"),
        ("mine.py:gone", "no function"),
        ("mine.py:crash", "line 1"),
        ("mine.py:forget", "None, not a number"),
    ],
)
@pytest.mark.slow
def test_bad_heuristics(command, tmp_path, name, cause):
    (tmp_path / "mine.py").write_text("def crash(s): 1 / 0\ndef forget(s): pass")
    status, _, err = command("check", "small.maz", "--heuristic", name)
    assert status == 2 and cause in err and err.count("\n") == 1
