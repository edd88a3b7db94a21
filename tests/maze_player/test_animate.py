"""Maze.animate in child processes: with a screen, and in each way of having none."""

import sys

import pytest
from searches import solve

from maze import Maze
from maze_player import pyqt_advice

SETUP = "from maze import Maze; maze = Maze('small.maz'); path = [{(0, 0), (0, 1)}, {(0, 0)}]\n"
ANIMATE = SETUP + "maze.animate(path)"
WITH_APP = """
import signal
from PyQt6.QtCore import QTimer
from PyQt6.QtWidgets import QApplication
app = QApplication([])
"""


def assert_text(result, reason):
    assert result.returncode == 0, result.stderr
    why, start, *_ = result.stdout.splitlines()
    assert reason in why and start == "Start (2 squares)"


def test_pyqt6_will_not_load(python, tmp_path):
    (tmp_path / "PyQt6.py").write_text("raise ImportError('libEGL.so.1: cannot open\\nit')")
    assert_text(python("-c", ANIMATE), "libEGL")


def test_offscreen(python, qt):
    assert_text(python("-c", ANIMATE), "offscreen")


@pytest.mark.skipif(sys.platform != "linux", reason="X11 only")
@pytest.mark.parametrize(("name", "reason"), [(None, "no display"), ("nonsense", "libxcb")])
@pytest.mark.slow
def test_qt_would_abort(python, qt, name, reason):
    result = python("-c", ANIMATE, QT_QPA_PLATFORM="xcb", DISPLAY=name, WAYLAND_DISPLAY=None)
    assert_text(result, reason)


@pytest.mark.slow
def test_many_windows_inside_a_running_application(python, display):
    program = """
def close():
    print([w.windowTitle() for w in app.topLevelWidgets() if w.isVisible()])
    app.closeAllWindows()
def three_times():
    for _ in range(3):
        QTimer.singleShot(100, close)
        maze.animate(path)
    app.exit(7)
QTimer.singleShot(0, three_times)
print(app.exec())
"""
    result = python("-c", SETUP + WITH_APP + program, **display)
    assert result.stdout == "['Blind Robot: small.maz (close to continue)']\n" * 3 + "7\n", (
        result.stderr
    )


def test_ctrl_c(python, display):
    program = """
import signal, threading, time, maze_player.window
signal.signal(signal.SIGINT, signal.default_int_handler)
def interrupt():
    while signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        time.sleep(0.2)
    signal.raise_signal(signal.SIGINT)
threading.Thread(target=interrupt, daemon=True).start()
try:
    maze.animate(path)
except KeyboardInterrupt:
    print("interrupted", signal.getsignal(signal.SIGINT) is signal.default_int_handler)
"""
    result = python("-c", SETUP + program, **display)
    assert (result.returncode, result.stdout) == (0, "interrupted True\n"), result.stderr


def test_from_a_thread(python, qt):
    program = "import threading; threading.Thread(target=maze.animate, args=[path]).start()"
    assert_text(python("-c", SETUP + program), "main thread")


@pytest.mark.slow
def test_esc_closes_and_a_quit_does_not_spoil_later_windows(python, display):
    program = """
from PyQt6.QtCore import Qt
from PyQt6.QtTest import QTest
def escape():
    (window,) = [w for w in app.topLevelWidgets() if w.isVisible()]
    print(window.windowTitle(), window.view.scene.target)
    window.activateWindow()
    QTest.qWaitForWindowActive(window)
    QTest.keyClick(window, Qt.Key.Key_Escape)
QTimer.singleShot(100, app.exit)
maze.animate(path)
QTimer.singleShot(500, escape)
maze.animate(path, title="second", goal=(0, 0))
"""
    result = python("-c", SETUP + WITH_APP + program, **display)
    assert result.stdout == "Blind Robot: second (close to continue) (0, 0)\n", result.stderr


def test_with_pythonw(python):
    result = python("-c", "import sys; sys.stdout = sys.stderr = None\n" + ANIMATE)
    assert (result.returncode, result.stderr) == (0, "")


def test_what_animate_takes(capsys):
    maze, solution = Maze("small.maz"), solve("small.maz", "box", None)
    printed = []
    for path in (
        solution.path,
        solution,
        [[[*square] for square in each] for each in solution.path],
    ):
        maze.animate(path, text=True)
        printed.append(capsys.readouterr().out)
    assert len(set(printed)) == 1 and "Move 6 of 6" in printed[0]
    for wrong in (None, 6, ["north"], solution.path[0], "path"):
        with pytest.raises(TypeError, match="list of belief states"):
            maze.animate(wrong)


@pytest.mark.parametrize(
    ("system", "said", "unsaid"),
    [
        ("win32", "Visual C++", "apt"),
        ("darwin", "--force-reinstall", "apt"),
        ("linux", "apt", "pip"),
    ],
)
def test_advice_fits_the_system(monkeypatch, system, said, unsaid):
    monkeypatch.setattr(sys, "platform", system)
    advice = pyqt_advice(ImportError("libEGL.so.1 is missing" if system == "linux" else "no DLL"))
    assert said in advice and unsaid not in advice
