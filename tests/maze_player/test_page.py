"""The page's player in real Chromium."""

import random
import re
from dataclasses import replace
from types import SimpleNamespace

import oracle
import pytest
from searches import solve
from submissions import CORRECT, PROBLEM, SCRIPT, write

from blindrobot.planners import find_plan
from grading.starter import starter_files
from maze import Maze
from maze_player.page import show_in_notebook
from maze_player.shown import Shown
from sensorless_problem import SensorlessProblem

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


@pytest.mark.slow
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


@pytest.mark.slow
def test_dots_slide_and_bump_and_one_can_be_followed(tab, tmp_path):
    player = opened(tab, tmp_path, [{(0, 0), (2, 0)}, {(0, 0), (1, 0)}, {(5, 5)}])
    area = player.locator(".floor").bounding_box()
    tab.mouse.click(area["x"] + area["width"] * 2.5 / 6, area["y"] + area["height"] * 5.5 / 6)
    scrub(player, 0.5)
    assert dots(player) == {(-0.2, 0), (1.5, 0)} and dots(player, ".robot") == {(1.5, 0)}
    assert "Start, going west" in player.inner_text()
    player.press("End")
    assert dots(player) == {(5, 5)} and "no move explains" in player.inner_text()
    assert "knows" not in player.inner_text()


@pytest.mark.slow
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
    assert "14 / 444" in tab.locator(".table").inner_text() and "is_goal: passed" in tab.content()
    *others, last = tab.locator(".player").all()
    last.press("End")
    assert len(others) == 4 and dots(last) == {(5, 0)}
    assert all(each.get_by_role("status").inner_text().startswith("Start") for each in others)
    numbers = tab.locator("h2:text-is('small.maz') + pre").first.inner_text()
    assert numbers.startswith("  ") and "6 moves" in numbers and "maze1" not in numbers
    last.press("b")
    assert "h: 0, by bounding_box_heuristic." in status(last)
    for width in (1280, 820, 360):
        tab.set_viewport_size({"width": width, "height": 700})
        is_cut = "all => all.some(each => each.scrollWidth > each.clientWidth)"
        assert not tab.locator("html, pre, .table").evaluate_all(is_cut)


ARROWS = {"north": "ArrowUp", "east": "ArrowRight", "south": "ArrowDown", "west": "ArrowLeft"}


def status(player):
    return player.locator(".status").inner_text()


def at_rest(player):
    for _ in range(200):
        if player.locator(".toggle").text_content() == "Play":
            return player
        player.page.wait_for_timeout(20)
    raise AssertionError("it never came to rest")


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.slow
def test_trying_follows_pythons_rule(tab, tmp_path, seed):
    chance = random.Random(seed)
    rows = ["".join(chance.choices(".#", [3, 1], k=7)) for _ in range(5)]
    maze, moves = Maze.from_text("\n".join(rows)), chance.choices([*ARROWS], k=6)
    goal = chance.choice([None, *sorted(maze.floor_squares())[:2]])
    problem = SensorlessProblem(maze, goal)
    maze.save_html([problem.start_state] * 2, tmp_path / "plan.html", goal=goal)
    tab.goto((tmp_path / "plan.html").as_uri())
    (player := tab.locator(".player")).get_by_role("button", name="Try it").click()
    for done, move in enumerate(moves, 1):
        tab.keyboard.press(ARROWS[move])
        state = oracle.ends(str(maze), moves[:done])
        assert status(player) == f"Your moves: {done}. {len(state)} squares left."
    assert dots(at_rest(player), height=5) == state
    tab.keyboard.press("Backspace")
    assert dots(player, height=5) == oracle.ends(str(maze), moves[:-1])


@pytest.mark.parametrize(
    ("planner", "verdict"), [("exact", "the shortest plan"), ("pairs", "the plan shown")]
)
@pytest.mark.slow
def test_only_a_proved_plan_is_called_shortest(tab, tmp_path, planner, verdict):
    plan = find_plan(MAZE, None, planner)
    player = opened(tab, tmp_path, plan)
    player.press("t")
    for move in [*plan.moves, "north"]:  # the last is too late to count
        tab.keyboard.press(ARROWS[move])
    assert status(player) == f"Done in {len(plan.moves)} moves: as few as {verdict}!"


def test_a_proof_is_of_one_goal_and_odd_attributes_are_passed_over():
    to_corner, anywhere = find_plan(MAZE, (5, 0)), find_plan(MAZE)
    shown = Shown.of(MAZE, to_corner, "", None)
    assert shown.goal == (5, 0) and shown.is_shortest
    assert not Shown.of(MAZE, anywhere, "", (5, 0)).is_shortest
    odd = SimpleNamespace(path=PATH, goal=frozenset({(5, 0)}), moves=[(0, 1)] * 14)
    assert Shown.of(MAZE, odd, "", None) == Shown(MAZE, PATH, MAZE.move_names(PATH))


@pytest.mark.slow
def test_the_page_has_the_printed_moves(tab, command, tmp_path):
    (tmp_path / "m.maz").write_text("..#\n#..\n..#")
    moves = command("plan", "m.maz", "--goal", "2,1", "--html", "m.html")[1].split("\n")[0].split()
    tab.goto((tmp_path / "m.html").as_uri())
    player = tab.locator(".player")
    for done, move in enumerate(moves):
        scrub(player, min(done + 1.9, len(moves)))  # the next move has not yet landed
        count = len(oracle.ends("..#\n#..\n..#", moves[: done + 1]))
        when = f"Move {done + 1} of {len(moves)}: {move}"
        if done + 1 < len(moves):
            when = f"After move {done + 1} of {len(moves)}, going {moves[done + 1]}"
        assert status(player).startswith(f"{when}. {count} square")
        is_known = "The robot knows that it is on (2, 1)." in player.inner_text()
        assert is_known == (done + 1 == len(moves))
    assert player.locator("label", has_text="Box").inner_text().strip() == "Box"  # there is no h


@pytest.mark.slow
def test_the_keys_work_after_the_mouse(tab, tmp_path):
    player = opened(tab, tmp_path)
    for control in (".speed", ".scrubber", ".back", ".boxed"):
        player.locator(control).click()
        tab.wait_for_timeout(30)
        tab.keyboard.press("End")
        assert status(player).startswith("Move 14")
        tab.keyboard.press("Home")
    tab.keyboard.press(" ")
    assert player.locator(".toggle").inner_text() == "Pause"


@pytest.mark.slow
def test_on_a_phone(browser, tmp_path):
    screen = {"width": 360, "height": 700}
    tab = browser.new_page(viewport=screen, has_touch=True, is_mobile=True, reduced_motion="reduce")
    player, fingers = opened(tab, tmp_path), tab.context.new_cdp_session(tab)
    player.locator(".boxed").tap()
    tops = set()
    for position in range(15):
        scrub(player, position)
        tops.add(player.locator(".maze").bounding_box()["y"])
    assert len(tops) == 1
    area, ((x, y),) = player.locator(".floor").bounding_box(), PATH[-1]
    size = area["width"] / 6
    tab.touchscreen.tap(area["x"] + (x + 1.1) * size, area["y"] + (5.5 - y) * size)  # a near miss
    assert dots(player, ".robot") == PATH[-1]
    player.locator(".mode").tap()
    player.get_by_role("button", name="East").tap()
    for kind, tops in (("Start", [300]), ("Move", [260]), ("Move", [200]), ("End", [])):
        points = [{"x": 180, "y": top} for top in tops]
        fingers.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    for kind, apart in (("Start", 20), ("Move", 50), ("Move", 90), ("End", 0)):
        points = [{"x": 180 + side * apart, "y": 300, "id": side + 1} for side in (-1, 1) if apart]
        fingers.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    assert dots(at_rest(player)) == oracle.ends(str(MAZE), ["east", "north"])
    assert tab.evaluate("visualViewport.scale") > 1  # the pinch zoomed, and was no move
    tab.close()


@pytest.mark.slow
def test_an_attempt_is_kept_and_is_told_to_walk_to_the_goal(tab, tmp_path):
    tab.set_viewport_size({"width": 800, "height": 400})
    player, plan = opened(tab, tmp_path, find_plan(MAZE, (2, 2))), find_plan(MAZE)
    player.focus()
    top = tab.evaluate("scrollY")
    for key in ["t", *map(ARROWS.get, plan.moves), " ", "t", "t"]:
        tab.keyboard.press(key)
    tab.wait_for_timeout(300)  # for any scrolling
    assert tab.evaluate("scrollY") == top and dots(player) == {plan.end}
    assert f"is on {plan.end}. Now walk to the goal, (2, 2)." in player.inner_text()


@pytest.mark.slow
def test_with_no_plan_there_are_no_controls(tab, command, tmp_path):
    command("plan", "split.maz", "--html", "none.html")
    tab.goto((tmp_path / "none.html").as_uri())
    assert tab.get_by_text("No plan was found").count() == 1 and not tab.locator("button").count()
    (tmp_path / "folder.html").mkdir()
    assert "is a folder" in command("plan", "small.maz", "--html", "folder.html")[2]


@pytest.mark.slow
def test_a_large_maze_can_be_read_with_scripts_or_without(browser, tab, tmp_path):
    maze = Maze.from_text("\n".join(["." * 50] * 50))
    moves = ["west"] * 49 + ["south"] * 49 + ["east"] * 3 + ["north"] * 4 + ["east", "west"] * 70
    path = [maze.floor_squares()]
    for move in moves:
        path.append({maze.destination(square, move) for square in path[-1]})
    plan = SimpleNamespace(path=path, moves=moves)
    maze.save_html(plan, tmp_path / "big.html", goal=(3, 4))
    tab.goto((tmp_path / "big.html").as_uri())
    assert tab.locator(".floor").bounding_box()["width"] > 550
    tab.locator(".player").press("End")
    assert dots(tab, ".halo", height=50) == {(3, 4)}
    with browser.new_page(java_script_enabled=False) as plain:
        plain.goto((tmp_path / "big.html").as_uri())
        assert plain.locator("img").first.bounding_box()["width"] > 600
        words = plain.inner_text("body")
    assert all(each in words for each in ("2,500 squares", "(3, 4)", ", ".join(moves)))


def test_a_whole_plan_is_not_headed_stopped(command, tmp_path, monkeypatch):
    unproved = replace(find_plan(MAZE), lower_bound=10, reason="out of time")
    monkeypatch.setattr("blindrobot.cli.plan.find_plan", lambda *_, **__: unproved)
    assert "Stopped" in command("plan", "maze1.maz", "--html", "m.html")[1]
    page = (tmp_path / "m.html").read_text("utf-8")
    assert "At least 10 are needed.</h1>" in page


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({}, "Next: write is_goal"),
        ({PROBLEM: "def ("}, "SyntaxError"),
        (
            {SCRIPT: "from self_check import *\ndef test(): raise SystemExit(1)\nmain(globals())"},
            "</h2>",
        ),
        ({SCRIPT: "import self_check\nprint('<b>'); nonsense"}, "NameError"),
        ({SCRIPT: "from self_check import check\ncheck('is_goal')"}, "Next: write is_goal"),
    ],
)
def test_the_page_of_a_run_says_why_it_stopped(python, tmp_path, files, said):
    write(tmp_path, starter_files(tools=False) | files)
    python("-S", SCRIPT, "--html", "run.html", PYTHONPATH=None)
    page = (tmp_path / "run.html").read_text("utf-8")
    assert said in page.partition("stopped early")[2].partition("</div>")[0] and "<b>" not in page


def test_a_warning_is_not_a_stop(python, tmp_path):
    script = "import self_check, warnings\nwarnings.warn('careful')"
    write(tmp_path, starter_files(tools=False) | {SCRIPT: script})
    python("-S", SCRIPT, "--html", "run.html", PYTHONPATH=None)
    page = (tmp_path / "run.html").read_text("utf-8")
    assert "careful" in page and "stopped early" not in page


def test_the_page_works_out_no_heuristic(tmp_path):
    MAZE.save_html(PATH, tmp_path / "plan.html")
    assert not re.search(r"(?i)heuristic|isGoal|Box h", (tmp_path / "plan.html").read_text("utf-8"))


def test_names_stay_text_in_the_table_and_in_a_notebook(monkeypatch):
    from self_check.experiments.showing import table

    outputs = []
    shell = SimpleNamespace(display_pub=SimpleNamespace(publish=outputs.append))
    monkeypatch.setattr("maze_player.page.notebook", lambda: shell)
    show_in_notebook(Shown(MAZE, PATH, MAZE.move_names(PATH), "<i>title"))
    (rows := type(table)()).add("<i>.maz", "<i>", "1 / 2", 2)
    for html in (outputs[0]["text/html"], rows.as_html()):
        assert "&lt;i&gt;" in html and "<i>" not in html
