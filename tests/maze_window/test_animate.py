"""Maze.animate in child processes: with a screen, and in each way of having none."""

import sys

import pytest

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
def test_qt_would_abort(python, qt, name, reason):
    result = python("-c", ANIMATE, QT_QPA_PLATFORM="xcb", DISPLAY=name, WAYLAND_DISPLAY=None)
    assert_text(result, reason)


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
    assert result.stdout == "['Blind Robot: small.maz']\n" * 3 + "7\n", result.stderr


def test_ctrl_c(python, display):
    program = """
import signal, threading, time, maze_window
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
