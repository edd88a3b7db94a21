"""How long the marking window takes over a key: python -m benchmarks.marking_speed"""

from __future__ import annotations

import statistics
import tempfile
import time
from pathlib import Path

from PyQt6.QtCore import QEvent, Qt
from PyQt6.QtGui import QKeyEvent

from benchmarks.finishing_speed import marked_class
from benchmarks.measure import heading, row
from grading.marking.marker import Marker
from grading.marking.window import MarkingWindow
from maze_window import application


def press(window: MarkingWindow, key: Qt.Key, text: str = "") -> float:
    """Seconds until the window has been drawn again."""
    began = time.perf_counter()
    window.keyPressEvent(QKeyEvent(QEvent.Type.KeyPress, key, Qt.KeyboardModifier.NoModifier, text))
    window.grab()
    return time.perf_counter() - began


def main() -> None:
    application("-platform", "offscreen")
    heading("with 1,000 students", "s", "share of the target")
    with tempfile.TemporaryDirectory() as folder:
        marked_class(Path(folder), 1000)
        window = MarkingWindow(marker := Marker(folder))
        window.show()
        times = []
        for _ in range(21):
            press(window, Qt.Key.Key_J, "j")
            times.append(press(window, Qt.Key.Key_Return))
        median = statistics.median(times)
        row("save a mark and show the next", f"{median:.3f}", f"{median / 0.1:.2f}")
        marker.students[marker.place + 1].report.answers = f"1. {'x' * 300_000}\n2. No."
        seconds = press(window, Qt.Key.Key_Right)
        row("show a word of 300,000 characters", f"{seconds:.3f}", f"{seconds:.2f}")


if __name__ == "__main__":
    main()
