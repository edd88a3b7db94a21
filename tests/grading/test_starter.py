import re
import zipfile

import pytest
from conftest import ROOT
from submissions import CORRECT, SCRIPT, SEARCH

from grading.grader import grade
from grading.uploads import read_folder
from self_check.names import CITATION_PROMPT

METHODS = {
    "is_goal": "return len(state) == 1 and self.goal in (None, *state)",
    "get_successors": """return [(1, frozenset(
        (x + dx, y + dy) if self.maze.is_floor(x + dx, y + dy) else (x, y) for x, y in state
    )) for dx, dy in MOVES.values()]""",
    "size_heuristic": "return len(state) - 1",
    "bounding_box_heuristic": """return max([sum(max(v) - min(v) for v in zip(*state))] + [
        abs(x - self.goal[0]) + abs(y - self.goal[1]) for x, y in state if self.goal])""",
}


@pytest.fixture
def starter(command, tmp_path):
    assert command("starter", "blindrobot.zip")[0] == 0
    with zipfile.ZipFile(tmp_path / "blindrobot.zip") as archive:
        archive.extractall(tmp_path)
        return {name: archive.read(name).decode() for name in archive.namelist()}


def test_nothing_leaks(starter):
    assert len([name for name in starter if name.endswith(".maz")]) == 4
    assert starter["requirements.txt"] == (ROOT / "requirements.txt").read_text()
    everything = {line.strip() for text in starter.values() for line in text.splitlines()}
    solution = "".join((ROOT / name).read_text() for name in starter if name.endswith(".py"))
    blocks = re.findall(r"# BEGIN SOLUTION.*?\n(.*?)# END SOLUTION", solution, re.S)
    secrets = {line.strip() for block in blocks for line in block.splitlines()}
    assert len(secrets) > 50 and not {line for line in secrets & everything if len(line) > 20}
    assert "def destination" not in starter["maze.py"]


@pytest.mark.parametrize(
    ("script", "blank"),
    [("test_sensorless.py", "is_goal"), ("sensorless_problem.py", "get_successors")],
)
def test_untouched_it_says_what_to_write(starter, python, script, blank):
    result = python("-S", script, PYTHONPATH=None)
    assert result.stderr == f"Next: write {blank} in sensorless_problem.py\n"


def test_the_window_is_complete(starter, python, qt):
    assert python("-c", "import maze_window", PYTHONPATH=None).returncode == 0


def test_the_round_trip(starter, python, tmp_path):
    blank = r'raise NotImplementedError\("write (\w+).*'
    source = re.sub(blank, lambda match: METHODS[match[1]], starter["sensorless_problem.py"])
    (tmp_path / "sensorless_problem.py").write_text(source)
    result = python("-S", "test_sensorless.py", "--text", PYTHONPATH=None)
    assert result.returncode == 0
    explored = re.findall(r"moves, (.*) explored", result.stdout)
    assert explored == ["120", "57", "36", "211", "444", "4,279"]
    reminder = result.stdout.partition("Before you upload")[2]
    for missing in (
        "citation",
        "feedback",
        "maze2",
        "split",
        "three mazes",
        "question 1",
        "question 6",
    ):
        assert missing in reminder

    report = grade(read_folder(tmp_path))
    assert (report.answers, report.feedback) == ("", "")  # the prompts are not the student's words
    shares = [line.share for line in report.lines.values()]
    assert shares == [1, 1, 0, 1, 0.25]  # no citation and no experiments yet
    script = starter["test_sensorless.py"].replace(CITATION_PROMPT, f"{CITATION_PROMPT} provided")
    (tmp_path / "test_sensorless.py").write_text(script)
    assert grade(read_folder(tmp_path)).lines["astar"].share == 1


def test_a_whole_earlier_starter_is_graded_with_our_checks():
    with zipfile.ZipFile(ROOT / "tests/released/starter-1.1.zip") as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    experiments = """from self_check import LIMIT
    for name in "maze2 split a b c".split(): experiment(f"{name}.maz", BOTH, limit=LIMIT)"""
    script = files[SCRIPT].decode().replace('# experiment("mine.maz", ALL_THREE)', experiments)
    script = script.replace(CITATION_PROMPT, f"{CITATION_PROMPT} provided")
    work = {name: text for name, text in CORRECT.items() if name != SEARCH} | {SCRIPT: script}
    files |= {name: text.encode() for name, text in work.items()}
    files["self_check.py"] += b"raise RuntimeError"
    report = grade(files)
    assert report.total == 80 and not report.answers, str(report)


def test_only_a_starter_is_overwritten(starter, command, tmp_path):
    assert command("starter", "blindrobot.zip")[0] == 0
    assert command("starter", "maze.py")[0] == 2
    assert (tmp_path / "maze.py").read_text() == starter["maze.py"]
