"""How long the marking window takes over a key: python -m benchmarks.marking_speed"""

from __future__ import annotations

import statistics
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

from PyQt6.QtCore import QEvent, Qt
from PyQt6.QtGui import QKeyEvent, QPdfWriter, QTextDocument
from PyQt6.QtTest import QTest

from benchmarks.finishing_speed import marked_class
from benchmarks.measure import heading, row
from grading.marking.marker import Marker
from grading.marking.window import MarkingWindow
from maze_player.window import application


def press(window: MarkingWindow, key: Qt.Key, text: str = "") -> float:
    """Seconds until the window has been drawn again."""
    began = time.perf_counter()
    window.keyPressEvent(QKeyEvent(QEvent.Type.KeyPress, key, Qt.KeyboardModifier.NoModifier, text))
    window.grab()
    return time.perf_counter() - began


def pdf(path: Path, number: int) -> bytes:
    """Twenty pages, with the answers spread over them."""
    filler = "<p>" + f"Student {number} goes on about robots and walls. " * 150 + "</p>"
    pages = (f"<p>{n // 3 + 1}. Yes.</p>" * (n % 3 == 0 and n < 18) + filler for n in range(20))
    document = QTextDocument()
    document.setHtml("".join(f'<div style="page-break-after: always">{p}</div>' for p in pages))
    document.print(QPdfWriter(str(path)))
    return path.read_bytes()


def seconds_a_move(window: MarkingWindow, reading: float) -> float:
    """The median, for a marker who reads each answer for a while first."""
    times = []
    for _ in range(9):
        QTest.qWait(int(1000 * reading))
        times.append(press(window, Qt.Key.Key_Up))
    return statistics.median(times)


def main() -> None:
    application("-platform", "offscreen")
    heading("with 500 students", "s", "share of 0.1 s")
    with tempfile.TemporaryDirectory() as folder:
        marked_class(Path(folder), 500, points="")
        window = MarkingWindow(marker := Marker(folder))
        window.show()
        seconds = seconds_a_move(window, 0)
        row("save a mark and show the next", f"{seconds:.3f}", f"{seconds / 0.1:.2f}")
        coming = marker.tasks[marker.place + 1 : marker.place + 12]
        pdfs = {
            each.key: {"a.pdf": pdf(Path(folder, "a.pdf"), n)} for n, (each, _) in enumerate(coming)
        }
        with patch("grading.marking.work.originals", lambda _, each: pdfs.get(each.key, {})):
            seconds = seconds_a_move(window, 5)
        row("the same, with 20-page PDFs", f"{seconds:.3f}", f"{seconds / 0.1:.2f}")
        marker.tasks[marker.place + 1][0].report.answers = f"1. {'x' * 300_000}\n2. No."
        seconds = press(window, Qt.Key.Key_Right)
        row("show a word of 300,000 characters", f"{seconds:.3f}", f"{seconds / 0.1:.2f}")
        window.close()


if __name__ == "__main__":
    main()
