import json
import re
import subprocess
import sys

import oracle
import pytest
from conftest import ROOT

from maze import Maze


def test_json(command):
    status, out, err = command("plan", "maze1.maz", "--goal", "(5, 0)", "--json", "--steps")
    result = json.loads(out)
    assert (status, err) == (0, "")
    assert (result["end"], result["shortest"], result["lower_bound"]) == ([5, 0], True, 16)
    assert oracle.ends(str(Maze("maze1.maz")), result["moves"]) == {(5, 0)}
    assert len(result["steps"]) == 17


def test_steps_with_nothing_installed(python):
    result = python("-S", ROOT / "blindrobot.py", "plan", "small.maz", "--steps")
    assert "Move 6 of 6" in result.stdout and "proved shortest" in result.stdout


def test_no_plan(command):
    status, out, _ = command("plan", "split.maz", "--json")
    assert (status, json.loads(out)["moves"], json.loads(out)["end"]) == (1, None, None)


@pytest.mark.slow
def test_giving_up_shows_live_bounds_on_a_terminal(command, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    status, out, err = command("plan", "maze2.maz", "--heuristic", "null", "--seconds", "1")
    assert status == 3 and "out of time" in out and "shortest" not in out
    assert "lower bound 18" in err and err.endswith("\r")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("plan nope.maz", "no such maze"),
        ("plan .", "directory|denied"),
        ("plan small.maz --goal 1,2", "wall"),
        ("plan small.maz --goal 9,9", "outside"),
        ("plan small.maz --goal east", "X,Y"),
        ("plan small.maz --seconds nan", "above 0"),
        ("plan small.maz --planner best", "invalid choice"),
        ("plan small.maz --planner beam --heuristic box", "astar"),
        ("compare maze1.maz small.maz --goal 5,0", "outside"),
    ],
)
def test_bad_input_gets_one_line(command, arguments, cause):
    status, out, err = command(*arguments.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert any(each in err for each in cause.split("|"))


def test_compare(command):
    status, out, _ = command("compare", "small.maz", "split.maz")
    *legend, heading, small, split = out.splitlines()
    for column in ("pair", "pairs", "beam", "exact"):
        assert column in heading.split() and column in " ".join(legend).split()
    assert status == 0 and len(heading) == len(small) == len(split)
    assert " ".join(small.split()).startswith("small.maz 6 / 120 6 / 57 6 / 36")
    assert split.count("no plan / 9") == 4


def test_compare_says_when_time_ran_out(command):
    assert "out of time" in command("compare", "maze2.maz", "--seconds", "0.05")[1]


def test_route_says_what_to_install(python):
    result = python("-S", ROOT / "blindrobot.py", "route", "field50.map")
    assert result.returncode == 2 and "pip install Pillow" in result.stderr


def test_watch_prints_the_plan_when_there_is_no_window(python):
    result = python(ROOT / "blindrobot.py", "watch", "--goal", "5,0")
    assert result.stdout.startswith("No window") and "Move 16 of 16" in result.stdout


def test_compare_with_a_goal(command):
    row = command("compare", "small.maz", "--goal", "3,0")[1].splitlines()[-1]
    shortest = oracle.shortest(str(Maze("small.maz")), (3, 0))
    assert shortest != 6 and row.split()[1] == str(shortest) and row.endswith(f" {shortest}*")


@pytest.mark.parametrize("way", [[ROOT / "blindrobot.py"], ["-m", "blindrobot"]])
def test_the_version(python, way):
    assert re.fullmatch(r"blindrobot \d+\.\d+\.\d+\n", python("-S", *way, "--version").stdout)


@pytest.mark.parametrize(
    ("arguments", "module", "unwanted"),
    [
        (["plan", "small.maz"], "plan", "grading|robot.checks|PyQt6|numpy"),
        (["gradescope"], "clone_only.gradescope", "robot.checks|PyQt6|numpy"),
    ],
)
def test_a_subcommand_imports_only_what_it_needs(python, arguments, module, unwanted):
    program = f"import sys; from blindrobot.cli import main; main({arguments}); print(*sys.modules)"
    modules = python("-c", program).stdout.splitlines()[-1]
    assert f"blindrobot.cli.{module}" in modules.split() and not re.search(unwanted, modules)


def test_compare_expands_patterns(command, tmp_path):
    for name in ("a.maz", "b.maz"):
        (tmp_path / name).write_text("..")
    assert [line.split()[0] for line in command("compare", "*.maz")[1].splitlines()[5:]] == [
        "a.maz",
        "b.maz",
    ]


@pytest.mark.parametrize("arguments", ["plan split.maz", "plan maze1.maz --steps --json"])
def test_a_closed_pipe_stops_a_command_quietly(arguments):
    command = [sys.executable, ROOT / "blindrobot.py", *arguments.split()]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 141


def test_a_killed_command_leaves_no_child(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import sys, time\nprint(1, file=sys.stderr, flush=True)\ntime.sleep(999)"
    )
    command = [
        sys.executable,
        ROOT / "blindrobot.py",
        "check",
        "small.maz",
        "--heuristic",
        "mine.py:h",
    ]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE) as process:
        process.stderr.readline()
        process.terminate()
        assert process.communicate(timeout=30)[1] == b""  # the child holds this pipe while it lives


def test_a_starter_that_fails_leaves_no_zip(command, tmp_path, monkeypatch):
    def full(_):
        raise OSError("No space left on device")

    monkeypatch.setattr("os.fsync", full)
    monkeypatch.setattr("blindrobot.cli.clone_only.starter.prove", lambda *_: None)
    status, _, err = command("starter")
    assert status == 2 and "No space left" in err and not [*tmp_path.iterdir()]


@pytest.mark.slow
def test_watch_tells_the_search_when_there_is_no_window(command):
    status, out, _ = command("watch", "maze1.maz", "--heuristic", "size")
    assert status == 0 and "Explored 211:" in out and "but 14 are enough" in out
