"""The starter in a real kernel, and in a real JupyterLab in Chromium."""

import json
import os
import secrets
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import ROOT
from submissions import CORRECT, PROBLEM, SCRIPT, write, zipped

from grading.files import write_our_zip
from grading.scoring.prose import read_prose
from grading.starter import starter_files
from grading.uploads.tidy import as_upload
from maze import Maze
from self_check.definition.manifest import assignment
from self_check.names import GUIDE


def as_bytes(files):
    return {name: text.encode() for name, text in files.items()}


def test_the_starters_notebook_is_nobodys_answer(tmp_path):
    files = as_bytes(starter_files(tools=False))
    saved = json.loads(files[GUIDE])
    for cell in saved["cells"]:
        cell["source"] = cell["source"].splitlines(keepends=True)
    upload = as_upload(files | {GUIDE: json.dumps(saved).encode()})
    assert not upload.may_hold_work and not read_prose(upload, assignment()).answers
    Maze("small.maz").save_html([], tmp_path / "run.html")
    clutter = {"run.html": (tmp_path / "run.html").read_bytes(), "blindrobot.zip": zipped(files)}
    assert not read_prose(as_upload(files | clutter), assignment()).answers
    assert GUIDE in as_upload({GUIDE: files[GUIDE]})  # so that the student is told what came
    saved["cells"].append({"cell_type": "markdown", "source": "1. It says 9, and 6 will do."})
    upload = as_upload(files | {GUIDE: json.dumps(saved).encode()})
    assert read_prose(upload, assignment()).answers == f"[In {GUIDE}]\n1. It says 9, and 6 will do."


def run_cells(folder, *cells):
    """The outputs of each."""
    client, notebooks = pytest.importorskip("nbclient"), pytest.importorskip("nbformat").v4
    pytest.importorskip("ipykernel")
    notebook = notebooks.new_notebook(cells=[*map(notebooks.new_code_cell, cells)])
    runner = client.NotebookClient(notebook, timeout=120, allow_errors=True)
    with ThreadPoolExecutor() as pool:  # the browser's driver has this thread's event loop
        pool.submit(runner.execute, cwd=str(folder)).result()
    return [cell.outputs for cell in notebook.cells]


def kinds(outputs):
    return [min(each.data) for each in outputs if "data" in each]


@pytest.mark.slow
def test_each_cell_sees_edits_and_each_run_stands_alone(tmp_path):
    write(tmp_path, starter_files(tools=False) | {"a.maz": "..", "b.maz": "..."})
    write(tmp_path, {"mine.py": "from self_check import check, experiment"})
    first, blank, _, written, imported, whole, one_cell, plan, no_plan, maze = run_cells(
        tmp_path,
        "from mine import check, experiment",
        "check('is_goal')",
        f"%%writefile {PROBLEM}\n{(ROOT / PROBLEM).read_text('utf-8')}",
        "check('is_goal')",
        "from test_sensorless import BOTH\nfor m in 'ab': experiment(m + '.maz', BOTH)",
        f"%run {SCRIPT}",
        f"from test_sensorless import BOTH\nexperiment('a.maz', BOTH)\n%run {SCRIPT}",
        "maze = Maze('a.maz')\n"
        "maze.animate(astar_search(SensorlessProblem(maze, (1, 0)), null_heuristic))",
        "maze.animate([])",
        "maze",
    )
    assert not first and blank[0].traceback == [f"Next: write is_goal in {PROBLEM}"]
    assert "is_goal: passed" in str(written) and "1 move, " in str(imported)
    assert "You have 0." in str(whole) and "You have 0." in str(one_cell)
    assert kinds(plan) == kinds(no_plan) == ["text/html"] and kinds(maze) == ["image/svg+xml"]
    assert all(each in plan[0].data["text/plain"] for each in ("is (1, 0)", "\n**  ", "  .*"))


@pytest.mark.slow
def test_the_whole_notebook_from_just_the_zip(tmp_path):
    write_our_zip(tmp_path / "blindrobot.zip", as_bytes(starter_files(tools=False)), b"")
    work = as_bytes({PROBLEM: CORRECT[PROBLEM]})  # from the last session, and not to be lost
    write_our_zip(tmp_path / "work.zip", work, b"Blind Robot hand-in")
    cells = json.loads(starter_files(tools=False)[GUIDE])["cells"]
    outputs = run_cells(tmp_path, *(each["source"] for each in cells if "outputs" in each))
    assert "'error'" not in str(outputs) and "heuristics, 20 points: earned" in str(outputs[-1])


@pytest.fixture
def lab(tmp_path, browser):
    """A tab with the starter's notebook open."""
    pytest.importorskip("jupyterlab")
    write(tmp_path / "work", starter_files(tools=False))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port, token = free.getsockname()[1], secrets.token_hex()
    options = [f"--port={port}", f"--IdentityProvider.token={token}", "--ip=127.0.0.1"]
    options += ["--no-browser", "--allow-root", "--expose-app-in-browser"]
    options += ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
    options += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    home = {f"JUPYTER_{kind}_DIR": str(tmp_path / kind) for kind in ("CONFIG", "DATA")}
    theirs = {name: value for name, value in os.environ.items() if "PYT" not in name}
    command = [sys.executable, "-m", "jupyterlab", *options]
    with subprocess.Popen(command, cwd=tmp_path / "work", env=theirs | home) as server:
        tab = browser.new_page(reduced_motion="reduce", viewport={"width": 1200, "height": 2400})
        tab.set_default_timeout(60_000)
        try:
            until(lambda: socket.socket().connect_ex(("127.0.0.1", port)) == 0)
            tab.goto(f"http://127.0.0.1:{port}/lab/tree/{GUIDE}?token={token}")
            yield tab
        finally:
            tab.close()
            server.terminate()


def until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def run(lab, words):
    cell = lab.locator(".jp-CodeCell", has_text=words)
    lab.get_by_text("| Idle").wait_for()
    cell.locator(".cm-content").click()
    lab.keyboard.press("Control+Enter")
    return cell


def lab_does(lab, command, **arguments):
    lab.evaluate("([id, args]) => { jupyterapp.commands.execute(id, args) }", [command, arguments])


@pytest.mark.slow
def test_in_jupyterlab(lab, tmp_path):
    run(lab, "part_2").get_by_text("Next: write is_goal").wait_for()
    write(tmp_path / "work", {PROBLEM: CORRECT[PROBLEM]})
    cell = run(lab, "part_2")
    cell.get_by_text("That was only a part").wait_for()
    player, still = cell.locator(".player"), cell.get_by_text("Trust Notebook")
    player.get_by_role("button", name="Try it").click()
    lab.keyboard.press("ArrowUp")
    assert "Your moves: 1." in player.inner_text() and not still.is_visible()
    lab.keyboard.press("Control+s")
    until(lambda: "startPlayer" in (tmp_path / "work" / GUIDE).read_text("utf-8"))
    lab.keyboard.press("Shift+Enter")
    player.get_by_role("button", name="Try it").wait_for()  # a new one
    cell.get_by_text("That was only a part").wait_for()

    slow = 'moves=6)\n    experiment("maze1.maz", null_heuristic)'
    write(tmp_path / "work", {SCRIPT: starter_files(False)[SCRIPT].replace("moves=6)", slow, 1)})
    run(lab, "part_2").get_by_text("Interrupt to stop").wait_for()
    lab.wait_for_timeout(1000)
    assert cell.inner_text().count("Searching") == 1
    lab_does(lab, "notebook:interrupt-kernel")
    cell.get_by_text("Stopped the search").wait_for()
    lab.get_by_text("| Idle").wait_for()
    assert "SystemExit" not in cell.inner_text()

    lab_does(lab, "docmanager:save")
    until(lambda: "Stopped the search" in (tmp_path / "work" / GUIDE).read_text("utf-8"))
    lab.reload()
    player.get_by_role("button", name="Try it").wait_for()
    lab_does(lab, "apputils:change-theme", theme="JupyterLab Dark")
    walls = player.locator(".walls")
    until(lambda: "255, 255, 255" in walls.evaluate("each => getComputedStyle(each).fill"))

    lab.evaluate("() => { window.open = (address) => { window.exported = address } }")
    lab_does(lab, "notebook:export-to-format", format="html")
    lab.locator(".jp-Dialog .jp-mod-accept").click()  # as it is offered, with no scripts
    lab.wait_for_function("window.exported")
    exported = lab.evaluate("async () => (await fetch(window.exported)).text()")
    lab.context.set_offline(True)  # an export asks for fonts and scripts from elsewhere
    lab.goto("about:blank")
    lab.set_content(exported)
    assert "start: 10 squares" in lab.inner_text("body")
    assert not any(each in lab.inner_text("body") for each in ("base64", "startPlayer"))


@pytest.mark.slow
def test_an_untrusted_notebook_has_text_and_a_trusted_one_shares_its_keys(lab, tmp_path):
    notebooks, folder = pytest.importorskip("nbformat").v4, tmp_path / "work"
    write(folder, {PROBLEM: CORRECT[PROBLEM]})
    code = "from test_sensorless import *\nfor name in ['split.maz'] + 16 * ['small.maz']:\n"
    code += "    experiment(name, BOTH)\nprint('The', 'end')"
    cells = [notebooks.new_markdown_cell("# Top"), notebooks.new_code_cell(code)]
    cells[1].outputs = run_cells(folder, code)[0]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    saved = notebooks.new_notebook(
        cells=[*cells, notebooks.new_markdown_cell("Foot")], metadata=kernel
    )
    write(folder, {"sent.ipynb": notebooks.writes(saved)})
    lab.get_by_text("| Idle").wait_for()
    lab_does(lab, "docmanager:open", path="sent.ipynb")
    cell = lab.locator(".jp-CodeCell", has_text="The end")  # so nothing is behind "Show more"
    cell.get_by_text("Trust Notebook").first.wait_for()
    assert Maze("small.maz").picture(Maze("small.maz").floor_squares())[:4] in cell.inner_text()
    assert "startPlayer" not in cell.inner_text()

    lab_does(lab, "notebook:trust")
    lab.locator(".jp-Dialog .jp-mod-accept").click()
    cell.locator("figcaption", has_text="start: 12 squares").wait_for()
    player, active = cell.locator(".player").first, lab.locator(".jp-Cell.jp-mod-active:visible")
    player.locator(".maze").click()
    player.locator(".speed").focus()
    lab.keyboard.press("ArrowLeft")
    assert player.locator(".speed").input_value() == "4" and "The end" in active.inner_text()
    lab.keyboard.press("Escape")
    lab.keyboard.press("j")
    until(lambda: active.inner_text().strip() == "Foot")
