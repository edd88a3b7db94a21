"""The page's player in real Chromium, and the assignment in a real kernel."""

import re
from concurrent.futures import ThreadPoolExecutor

import oracle
import pytest
from searches import solve
from submissions import CORRECT, PROBLEM, write

from grading.starter import starter_files
from maze import Maze

MAZE = Maze("maze1.maz")
PATH = solve("maze1.maz", "box", None).path


def dots(player, kind=".dots", height=MAZE.height):
    drawn = "".join(player.locator(kind).evaluate_all("all => all.map(p => p.getAttribute('d'))"))
    points = re.findall(r"M([\d.]+) ([\d.]+)h0", drawn)
    return {(round(float(x) - 0.5, 2), round(height - 0.5 - float(y), 2)) for x, y in points}


def opened(tab, tmp_path, path=PATH, **options):
    MAZE.save_html(path, tmp_path / "plan.html", **options)
    tab.goto((tmp_path / "plan.html").as_uri())
    return tab.locator(".player")


def scrub(player, position):
    move = "(slider, to) => { slider.value = to; slider.dispatchEvent(new Event('input')) }"
    player.locator(".scrubber").evaluate(move, position)


def test_stepping_shows_each_belief_state(tab, tmp_path):
    player, moves = opened(tab, tmp_path), MAZE.move_names(PATH)
    player.locator(".speed").fill("60")
    for done in range(1, len(PATH)):
        player.press("ArrowRight")
        state = oracle.ends(str(MAZE), moves[:done])
        words = f"Move {done} of 14: {moves[done - 1]}. {len(state)} square"
        player.get_by_role("button", name="Play").wait_for(timeout=5000)  # the move is over
        assert dots(player) == state and words in player.get_by_role("status").inner_text()
    for key, state in (("ArrowLeft", PATH[-2]), ("Home", PATH[0]), ("End", PATH[-1])):
        player.press(key)
        assert dots(player) == state


def test_dots_slide_and_bump_and_one_can_be_followed(tab, tmp_path):
    player = opened(tab, tmp_path, [{(0, 0), (2, 0)}, {(0, 0), (1, 0)}, {(5, 5)}])
    area = player.locator(".floor").bounding_box()
    tab.mouse.click(area["x"] + area["width"] * 2.5 / 6, area["y"] + area["height"] * 5.5 / 6)
    scrub(player, 0.5)
    assert dots(player) == {(-0.2, 0), (1.5, 0)} and dots(player, ".robot") == {(1.5, 0)}
    player.press("End")
    assert dots(player) == {(5, 5)} and "no move explains" in player.inner_text()


def test_a_title_stays_text_and_a_phone_needs_no_scrolling(tab, tmp_path):
    title = "</title></script><img src=x onerror='throw 1'>&amp;" + "w" * 80
    tab.set_viewport_size({"width": 320, "height": 640})
    opened(tab, tmp_path, title=title)
    assert tab.title() == tab.locator("h1").inner_text() == title
    assert tab.evaluate("document.documentElement.scrollWidth") <= 320


def test_the_command_writes_a_small_page(command, tmp_path):
    assert command("plan", "maze2.maz", "--html", "plan.html")[0] == 0
    page = (tmp_path / "plan.html").read_bytes()
    assert len(page) < 100_000 and b"25 moves" in page
    (tmp_path / "mine.maz").write_text("..")
    assert command("plan", "mine.maz", "--html", "mine.maz")[0] == 2


@pytest.mark.slow
def test_the_whole_run_as_a_page(tab, python, tmp_path):
    write(tmp_path, starter_files(tools=False) | {PROBLEM: CORRECT[PROBLEM]})
    python("-S", "test_sensorless.py", "--html", "run.html", PYTHONPATH=None)
    tab.goto((tmp_path / "run.html").as_uri())
    assert "14 / 444" in tab.locator("pre").inner_text()
    *others, last = tab.locator(".player").all()
    last.press("End")
    assert len(others) == 4 and dots(last) == {(5, 0)}
    assert all(each.get_by_role("status").inner_text().startswith("Start") for each in others)


@pytest.mark.slow
def test_the_assignment_in_a_notebook(tmp_path):
    client, notebooks = pytest.importorskip("nbclient"), pytest.importorskip("nbformat").v4
    pytest.importorskip("ipykernel")
    write(tmp_path, starter_files(tools=False))
    cells = [
        "import sensorless_problem",
        "%run test_sensorless.py part_2",
        f"%%writefile {PROBLEM}\n{CORRECT[PROBLEM]}",
        "%run test_sensorless.py part_2",
        "maze = Maze('small.maz'); maze.animate([{(0, 1)}, {(0, 0)}]); maze",
    ]
    notebook = notebooks.new_notebook(cells=[*map(notebooks.new_code_cell, cells)])
    runner = client.NotebookClient(notebook, timeout=60, allow_errors=True)
    with ThreadPoolExecutor() as pool:  # the browser's driver has this thread's event loop
        pool.submit(runner.execute, cwd=str(tmp_path)).result()
    _, blank, _, written, by_hand = (cell.outputs for cell in notebook.cells)
    assert "Next: write is_goal" in str(blank) and "6 moves, 120 explored" in str(written)
    shown = [each.data["text/html"] for each in written + by_hand if "data" in each]
    assert ["startPlayer" in each for each in shown] == [True, True, False]
    assert all('<img src="data:image/svg' in each.partition("<script")[0] for each in shown)
