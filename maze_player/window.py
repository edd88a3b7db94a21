"""Open a PyQt6 window safely, and wait until it is closed. Maze.animate calls play."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
from functools import cache

from PyQt6.QtCore import QCoreApplication, QEventLoop, Qt, QTimer
from PyQt6.QtGui import QKeySequence, QShortcut
from PyQt6.QtWidgets import QApplication, QHBoxLayout, QLabel, QWidget

from maze_player.player import Player, button
from maze_player.shown import Shown

HINT = (
    "Each dot is a square that the robot might be on. Click one to follow it. "
    "Keys: space, arrows, Home, B."
)

# When Qt can't reach a display it aborts the process, and no try can catch that. So a child
# process goes first. Its message handler turns the abort into an exit, with no crash report.
_TRIAL = """
import os
from PyQt6.QtCore import QtMsgType, qInstallMessageHandler
from PyQt6.QtWidgets import QApplication
qInstallMessageHandler(lambda kind, *_: os._exit(1) if kind == QtMsgType.QtFatalMsg else None)
app = QApplication([])
print(app.platformName())
"""


def play(plan: Shown, offer_to_skip: bool = False) -> bool:
    """Play a plan until the window is closed. Returns whether the user chose to skip the rest."""
    application()
    player = Player(plan.maze, plan.path[:1])
    player.load(plan.maze, plan.path, plan.moves, plan.goal, plan.estimates, plan.heuristic)
    player.setWindowTitle(f"Blind Robot: {plan.title or plan.maze.name} (close to continue)")
    QShortcut(QKeySequence("Esc"), player, player.close)
    hint = QLabel(f"{HINT}\nClose this window, or press Esc, and the script continues.")
    hint.setWordWrap(True)
    footer = QHBoxLayout()
    footer.addWidget(hint, 1)
    skip = button("Skip the rest (S)", player.close)
    skip.setCheckable(True)
    skip.setShortcut("S")
    if offer_to_skip:
        footer.addWidget(skip)
    player.column.addLayout(footer)
    player.resize(760, 680)
    player.play()
    show_until_closed(player)
    return skip.isChecked()


@cache  # Qt allows one application per process, and it must outlive every window
def application(*arguments: str) -> QCoreApplication:
    """The QApplication, started with these arguments if there is none yet."""
    return QApplication.instance() or QApplication(["blindrobot", *arguments])


def show_until_closed(window: QWidget) -> None:
    """Show a window and wait. Ctrl-C closes it, then raises KeyboardInterrupt as usual."""
    loop = QEventLoop()  # our own, so that a program's running QApplication carries on afterward
    window.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
    interrupts: list[int] = []

    def look() -> None:  # Python notices Ctrl-C only while Python code runs, as here
        if interrupts and not window.close():
            interrupts.clear()  # the window asked, and the user chose to stay
        if not window.isVisible():
            loop.quit()

    timer = QTimer()
    timer.timeout.connect(look)
    timer.start(50)
    usual_handler = signal.signal(signal.SIGINT, lambda number, _: interrupts.append(number))
    if (screen := window.screen()) and not window.isFullScreen():  # a laptop's may be small
        window.resize(window.size().boundedTo(screen.availableSize() * 0.92))
    try:
        window.show()
        if loop.exec() < 0:  # since a quit, such as Cmd-Q, Qt refuses every loop but the main one
            QTimer.singleShot(0, QApplication.exit)
            QApplication.exec()  # and running that for a moment makes it forget
            loop.exec()
    finally:
        signal.signal(signal.SIGINT, usual_handler)
        for each in (timer, *window.findChildren(QTimer)):
            each.stop()
        window.hide()
        QApplication.processEvents()  # macOS leaves the window up until events are handled
    if interrupts:
        raise KeyboardInterrupt


def why_qt_cannot_show() -> str | None:
    """What stops Qt from putting a window on a screen, or None if nothing does."""
    app: object = QCoreApplication.instance()
    if app is not None and not isinstance(app, QApplication):
        return "this program has started Qt without widgets. Start it with a QApplication."
    platform = _trial_platform() if app is None else app.platformName()
    if platform in ("offscreen", "minimal"):
        return f"Qt is on its {platform} platform. Unset QT_QPA_PLATFORM to get a window."
    if platform:
        return None
    if not sys.platform.startswith("linux"):
        return "Qt won't start. Try: python -m pip install --force-reinstall PyQt6"
    if not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        return "there is no display. Run this on a desktop, or connect with ssh -X."
    return (
        "Qt can't use the display. Check DISPLAY, and install Qt's X11 libraries (on Debian or "
        "Ubuntu: apt install libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 "
        "libxkbcommon-x11-0)."
    )


@cache
def _trial_platform() -> str:
    """The name of the platform that Qt starts on, or "" if it can't start."""
    try:
        trial = subprocess.run(
            [sys.executable, "-c", _TRIAL],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=30,
        )
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return trial.stdout.strip()
