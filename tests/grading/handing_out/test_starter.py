import re
import zipfile

import pytest
from conftest import ROOT
from submissions import CORRECT

from grading.grader import grade
from grading.starter import hand_out, starter_files
from grading.uploads import read_folder
from grading.uploads.entries import in_zip
from grading.uploads.tidy import as_upload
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
def starter(tmp_path):
    hand_out(tmp_path / "blindrobot.zip", starter_files())
    with zipfile.ZipFile(tmp_path / "blindrobot.zip") as archive:
        archive.extractall(tmp_path)
        return {name: archive.read(name).decode() for name in archive.namelist()}


def test_nothing_leaks(starter):
    assert len([name for name in starter if re.fullmatch(r"mazes/\w+\.maz", name)]) == 4
    assert not [name for name in starter if re.search("grading|docs|pair_planner|/route", name)]
    assert not re.search(r"(from|import) (grading|pair_planner)", "".join(starter.values()))
    assert starter["requirements.txt"] == (ROOT / "requirements.txt").read_text()
    everything = {line.strip() for text in starter.values() for line in text.splitlines()}
    solution = "".join((ROOT / name).read_text() for name in starter if name.endswith(".py"))
    blocks = re.findall(r"# BEGIN SOLUTION.*?\n(.*?)# END SOLUTION", solution, re.S)
    secrets = {line.strip() for block in blocks for line in block.splitlines() if ". [" not in line}
    assert len(secrets) > 50 and not {line for line in secrets & everything if len(line) > 20}
    proofs = (ROOT / "docs/tools.md").read_text().splitlines()
    assert not [line for line in proofs if len(line) > 60 and line in "".join(starter.values())]
    assert "def destination" not in starter["maze.py"]


@pytest.mark.parametrize(
    ("script", "blank"),
    [("test_sensorless.py", "is_goal"), ("sensorless_problem.py", "get_successors")],
)
def test_untouched_it_says_what_to_write(starter, python, script, blank):
    result = python("-S", script, PYTHONPATH=None)
    assert result.stderr == f"Next: write {blank} in sensorless_problem.py\n"


def test_the_window_is_complete(starter, python, qt):
    assert python("-c", "import maze_player.window", PYTHONPATH=None).returncode == 0


@pytest.mark.slow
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
        "three different mazes",
        "questions 1, 2, 3, 4, 5, 6,",
    ):
        assert missing in reminder

    report = grade(read_folder(tmp_path))
    assert (report.answers, report.feedback) == ("", "")  # the prompts are not the student's words
    shares = [line.share for line in report.lines.values()]
    assert shares == [1, 1, 0, 1, 0.25]  # no citation and no experiments yet
    script = starter["test_sensorless.py"].replace(CITATION_PROMPT, f"{CITATION_PROMPT} provided")
    (tmp_path / "test_sensorless.py").write_text(script)
    assert grade(read_folder(tmp_path)).lines["astar"].share == 1


def test_the_tools_add_a_launcher_and_a_folder(starter, tmp_path):
    hand_out(tmp_path / "bare.zip", starter_files(tools=False))
    with zipfile.ZipFile(tmp_path / "bare.zip") as archive:
        added = {name for name in starter.keys() - archive.namelist() if "challenge/" not in name}
    assert {name.partition("/")[0] for name in added} == {"blindrobot", "blindrobot.py"}


@pytest.mark.parametrize("folder", ["", "blindrobot/"])
def test_uploaded_tools_are_passed_over(folder):
    def upload(files):
        return as_upload({folder + name: text.encode() for name, text in files.items()})

    work = CORRECT | {"planners/mine.py": "pass"}
    whole = upload(starter_files() | work)
    assert all("challenge/" in name for name in whole.keys() - upload(starter_files(False) | work))
    assert "planners/mine.py" in whole
    assert "blindrobot.py" in upload(work | {"blindrobot.py": "class SensorlessProblem: pass"})


def test_tools_leave_room_in_a_download(starter, tmp_path, monkeypatch):
    monkeypatch.setattr("grading.uploads.entries.MAX_ENTRIES", len(starter) - 30)
    assert in_zip(tmp_path / "blindrobot.zip")


def test_only_a_starter_is_overwritten(starter, tmp_path):
    hand_out(tmp_path / "blindrobot.zip", starter_files())
    with pytest.raises(ValueError, match="is not a Blind Robot starter"):
        hand_out(tmp_path / "maze.py", starter_files())
    assert (tmp_path / "maze.py").read_text() == starter["maze.py"]
