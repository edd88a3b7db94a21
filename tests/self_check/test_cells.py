"""A student's own cells, in a real kernel."""

import pytest
from submissions import CITE, CORRECT, PROBLEM, SCRIPT, SEARCH, edited, quick_starter, write

from grading.starter import starter_files

pytestmark = pytest.mark.slow

RIGHT = CORRECT[PROBLEM]
WRONG = RIGHT.replace("len(state) - 1", "len(state) + 1")  # as long, and saved within a second
IMPORTS = "from maze import Maze\nfrom sensorless_problem import SensorlessProblem\n"
SIZE = "SensorlessProblem(Maze('small.maz')).size_heuristic({1, 2, 3})"
TOO_HIGH = "def high(state): return 9 * len(state)\n"


@pytest.fixture
def cell(tmp_path):
    """Runs one, and returns all that it says."""
    pytest.importorskip("ipykernel")
    write(tmp_path, starter_files(tools=True) | {PROBLEM: RIGHT})
    start = pytest.importorskip("jupyter_client.manager").start_new_kernel
    kernel, client = start(cwd=str(tmp_path))

    def run(code):
        said = []

        def hear(message):
            content = message["content"]
            said.append(content.get("text", "") + content.get("evalue", ""))
            said.append(content.get("data", {}).get("text/plain", ""))

        client.execute_interactive(code, output_hook=hear, timeout=120)
        return "".join(said).strip()

    yield run
    client.stop_channels()
    kernel.shutdown_kernel(now=True)


@pytest.mark.parametrize("again", [IMPORTS, ""])
def test_a_fresh_kernel_sees_each_edit(cell, tmp_path, again):
    assert cell(IMPORTS + SIZE) == "2"
    for source, size in (WRONG, "4"), (RIGHT, "2"):
        write(tmp_path, {PROBLEM: source})
        assert cell(again + SIZE) == size


def test_old_code_never_runs(cell, tmp_path):
    cell(f"%run {SCRIPT} part_1")
    cell("problem = SensorlessProblem(Maze('small.maz'))\nkept = [problem.size_heuristic]")
    assert cell("kept[0]({1, 2})") == "1"
    write(tmp_path, {PROBLEM: RIGHT + "\ndef ("})
    for _ in range(2):
        assert "SyntaxError" in (said := cell(SIZE)) and not said.endswith("2")
    write(tmp_path, {PROBLEM: WRONG})
    assert cell(SIZE) == "4"
    for old in "kept[0]({1, 2})", "problem.is_goal({1})":
        assert "Run again the cell that made it" in cell(old)
    assert "Fix size_heuristic" in cell("experiment('small.maz', BOTH)")


def test_every_kind_of_import_is_renewed(cell, tmp_path):
    source = "from functools import cache\nN = {}\nf = lambda: N\n@cache\ndef g(): return N\n"
    write(tmp_path, {"lib/mine.py": source.format(1000)})
    cell("import self_check\nimport lib.mine as m\nfrom lib.mine import N, f, g as h\nkept = [h]")
    cell("import lib.mine")
    assert cell("def all_of(): return m.N, lib.mine.N, N, f(), h()\nall_of()") == str((1000,) * 5)
    write(tmp_path, {"lib/mine.py": source.format(2000)})
    assert cell("all_of()") == str((2000,) * 5)
    assert "Run again the cell" in cell("kept[0]()")
    cell("N = 7")
    write(tmp_path, {"lib/mine.py": source.format(3000)})
    assert cell("N, f()") == "(7, 3000)"


def test_the_scripts_functions_outlast_other_runs_and_follow_edits(cell, tmp_path):
    script = starter_files(tools=True)[SCRIPT] + "\ndef mine(): return len(BOTH)\n"
    write(tmp_path, {SCRIPT: script})
    cell(f"%run {SCRIPT} part_1")
    assert "Wrote" in cell(f"%run {SCRIPT} --hand-in work.zip")
    assert cell("mine()") == "2"
    write(tmp_path, {SCRIPT: script.replace("len(BOTH)", "len(ALL_THREE)")})
    assert cell("mine()") == "3"


def test_a_heuristics_fault_is_drawn_in_place_of_a_command(cell):
    said = cell(f"from self_check import experiment\n{TOO_HIGH}experiment('small.maz', high);")
    assert "overestimates" in said and "here" in said.split() and "To see it" not in said


def test_the_command_to_pack_works_in_a_cell(cell, tmp_path):
    answers = "".join(f"# {n}. My reason for number {n}.\n" for n in range(2, 7))
    feedback = "# Feedback: it took three hours, and the heuristics were hard.\n"
    work = edited((SEARCH,), CITE, (SCRIPT, "many squares.\n", f"many squares.\n{answers}"))
    both = "SensorlessProblem.size_heuristic, SensorlessProblem.bounding_box_heuristic"
    tries = f"for name in 'abc':  # tests both\n    experiment(name + '.maz', [{both}])"
    imports = "from self_check import experiment, main"
    work[SCRIPT] = f"{feedback}{imports}\n{work[SCRIPT]}\n{tries}\nmain(globals())\n"
    write(tmp_path, quick_starter(tools=False) | work)
    said = cell(f"import sys\n!{{sys.executable}} {SCRIPT} --table")
    assert "Upload work.zip" in cell(said.partition("To pack it: ")[2]), said


def test_only_what_a_cell_imported_follows_an_edit(cell, tmp_path):
    write(tmp_path, {"mine.py": "LIMIT = 5\nSCALE = 1000\nGONE = 1"})
    cell(f"{IMPORTS}from mine import SCALE as S, GONE\nLIMIT = 5")
    cell("problem = SensorlessProblem(Maze('small.maz'))")
    write(tmp_path, {"mine.py": "LIMIT = 9\nSCALE = 2000"})
    assert cell("LIMIT, S, problem.size_heuristic({1, 2})") == "(5, 2000, 1)"
    assert "not defined" in cell("GONE")


def test_with_no_edit_python_is_as_usual(cell):
    cell(f"{IMPORTS}import importlib, pickle, sensorless_problem")
    assert cell("len(pickle.dumps(SensorlessProblem(Maze('small.maz')))) > 0") == "True"
    assert cell("importlib.reload(sensorless_problem) is sensorless_problem") == "True"
