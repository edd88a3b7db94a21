"""Keys or clicks to mark a seeded class of 100: python -m benchmarks.marking_actions

Each answer has a true mark, which a simulated marker gives through the real window.
"""

from __future__ import annotations

import random
import shutil
import tempfile
from pathlib import Path
from unittest.mock import patch

from PyQt6.QtCore import Qt
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QApplication

from benchmarks.measure import heading, row
from grading.classroom import grade_students
from grading.handing_out.model_answers import model_answers
from grading.marking.marker import Marker
from grading.marking.window import MarkingWindow
from grading.report import Line, Report
from grading.storage.marks import missed
from grading.uploads import Student
from maze_player.window import application
from self_check.definition.assignment import AUTOMATIC
from self_check.definition.manifest import assignment
from self_check.names import SCRIPT
from self_check.reading.comments import find_answers

Truth = dict[tuple[str, str], str]  # the keys missed, or "0", by student and question
MIX = {"right": 50, "one": 27, "two": 10, "wrong": 6, "blank": 7}  # per cent of the answers


def answer(chance: random.Random, question: str) -> tuple[str, str]:
    """Its words and its true mark. Each has some of the words of its items, among many others."""
    items, kind = assignment().questions[question].items, chance.choices([*MIX], [*MIX.values()])[0]
    if kind == "blank":
        return "", "0"
    lacking = chance.sample([*items], {"right": 0, "one": 1, "two": 2, "wrong": len(items)}[kind])
    words = chance.sample(" ".join(model_answers(assignment()).values()).split(), 20)
    for key in (key for key in items if key not in lacking):
        words += [word for word in items[key].split()[1:] if chance.random() < 0.6]
    return " ".join(words).replace(".", ""), "0" if len(lacking) == len(items) else "".join(
        sorted(lacking)
    )


def make_class(folder: Path) -> Truth:
    chance, truth, students = random.Random(0), {}, []
    for name in (f"s{number}" for number in range(100)):
        script = "main()\n"
        for question, prompt in zip(assignment().questions, assignment().prompts):
            words, truth[name, question] = answer(chance, question)
            script += f"# {question[1:]}. {prompt}\n# {words}\n"
        students.append(Student(name, files={SCRIPT: script.encode()}))

    def grade(files: dict[str, bytes], *_: object) -> Report:
        return Report({name: Line(name, 1) for name in AUTOMATIC}, find_answers(files), "")

    with patch("grading.classroom.grade", grade):
        grade_students(students, folder, say=lambda line: None)
    return truth


def typed(window: MarkingWindow, mark: str, last: str | None) -> int:
    """With only the keys that wait for Enter."""
    keys = "" if window.marker.is_blank else mark or "F"
    QTest.keyClicks(window, keys.lower())
    QTest.keyClick(window, Qt.Key.Key_Return)
    return len(keys) + 1


def with_arrows(window: MarkingWindow, mark: str, last: str | None) -> int:
    if mark and mark != last:
        return typed(window, mark, last)
    QTest.keyClick(window, Qt.Key.Key_Down if mark else Qt.Key.Key_Up)
    return 1


def clicked(window: MarkingWindow, mark: str, last: str | None) -> int:
    rubric = window.rubric
    if mark in ("", "0", last):
        targets = [{"": rubric.full, "0": rubric.none}.get(mark, rubric.same)]
    else:
        targets = [*(rubric.boxes[key] for key in mark), window.next]
    for target in targets:
        QTest.mouseClick(target, Qt.MouseButton.LeftButton)
    return len(targets)


def actions(folder: Path, truth: Truth, give) -> int:
    window, count = MarkingWindow(marker := Marker(folder)), 0
    window.show()
    for question in marker.queues[:-1]:
        window.open_queue(question)
        count, last = count + 2, None  # N and Enter, or two clicks
        while marker.left(question):
            QApplication.processEvents()
            mark = truth[marker.record.key, question]
            left = marker.left(question)
            count += give(window, mark, last)
            assert marker.left(question) < left, window.rubric.message.text()
            last = mark or last
    for (name, question), mark in truth.items():
        given = marker.marks.sheet.row(name, question)
        assert mark == (missed(given) or ("" if given.points == given.out_of else given.points))
    window.close()
    return count


def main() -> None:
    application("-platform", "offscreen")
    heading("600 answers", "actions", "an answer")
    ways = {
        "keys that wait for Enter": typed,
        "keys, with Up and Down": with_arrows,
        "mouse": clicked,
    }
    with tempfile.TemporaryDirectory() as name:
        truth = make_class(Path(name, "class"))
        for what, give in ways.items():
            count = actions(shutil.copytree(Path(name, "class"), Path(name, what)), truth, give)
            row(what, count, f"{count / len(truth):.2f}")


if __name__ == "__main__":
    main()
