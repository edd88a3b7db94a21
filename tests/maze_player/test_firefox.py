"""The page in real Firefox, driven through its Marionette port."""

import os
import shutil
import socket
import subprocess

import oracle
import pytest

from blindrobot.planners import find_plan
from maze import Maze

pytestmark = pytest.mark.slow
ARROWS = {"north": "\ue013", "east": "\ue014", "south": "\ue015", "west": "\ue012"}


@pytest.fixture
def firefox(tmp_path):
    driver = pytest.importorskip("marionette_driver.marionette")
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("needs Firefox")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (tmp_path / "user.js").write_text(f'user_pref("marionette.port", {port});')
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", tmp_path]
    with subprocess.Popen(command, env=os.environ | {"HOME": str(tmp_path)}) as process:
        try:
            session = driver.Marionette(port=port)
            session.start_session()
            yield session
        finally:
            process.kill()


def test_watching_and_trying_by_mouse_keys_and_touch(firefox, tmp_path):
    maze = Maze("small.maz")
    plan = find_plan(maze)
    maze.save_html(plan, tmp_path / "plan.html")
    firefox.set_window_rect(width=450, height=900)
    firefox.navigate((tmp_path / "plan.html").as_uri())

    def part(name):
        find = "return document.querySelector('div').shadowRoot.querySelector(arguments[0])"
        return firefox.execute_script(find, [name])

    def wait_for(words):
        wait = pytest.importorskip("marionette_driver.wait").Wait(firefox, timeout=20)
        wait.until(lambda _: part(".status").text == words)

    def press(key):
        firefox.actions.sequence("key", "keys").key_down(key).key_up(key).perform()

    part(".back").click()
    press("\ue010")  # End
    assert part(".status").text == f"Move 6 of 6: {plan.moves[-1]}. 1 square left."
    part(".mode").click()
    finger = firefox.actions.sequence("pointer", "finger", {"pointerType": "touch"})
    finger.pointer_move(200, 300).pointer_down().pointer_move(200, 200).pointer_up().perform()
    left = len(oracle.ends(str(maze), ["north"]))
    wait_for(f"Your moves: 1. {left} squares left.")
    part(".undo").click()
    for move in plan.moves:
        press(ARROWS[move])
    wait_for("Done in 6 moves: as few as the shortest plan!")
