"""The real window, driven at random: a mark goes to the student who is selected and shown."""

import random
import re
from unittest.mock import patch

import pytest
from submissions import rows, write

from grading.marking.marker import Marker
from grading.report import Line, Report
from self_check.definition.assignment import AUTOMATIC
from self_check.reading.comments import find_answers

NAMES = ["abara", "dubois", "ito", "novak", "okafor"]


@pytest.fixture
def window(qt, command, tmp_path):
    from grading.marking.window import MarkingWindow

    for name in NAMES:
        text = "".join(f"# {n}. Answer {n} by {name.upper()}.\n" for n in range(1, 7))
        write(tmp_path / "class" / name, {"test_sensorless.py": text})
    lines = {name: Line(name, 1) for name in AUTOMATIC}
    with patch("grading.classroom.grade", lambda files, *_: Report(lines, find_answers(files), "")):
        command("grade", tmp_path / "class", "--out", tmp_path / "grades")
    window = MarkingWindow(Marker(tmp_path / "grades", "Ann"))
    window.names.setChecked(True)
    window.show()
    yield window
    window.close()


def on_disk(window):
    sheet = rows(window.marker.folder.path / "marks.csv")
    return {(row["student"], row["item"]): row["points"] for row in sheet}


def seen(window):
    """The student and the question, as the screen has them."""
    (selected,) = window.roster.list.selectedItems()
    name, question = re.match(r"(\w+), (q\d)", window.work.answer.toPlainText().strip()).groups()
    assert name in selected.text() and window.queues.currentText().startswith(
        f"Question {question[1]}"
    )
    assert f"Answer {question[1]} by {name.upper()}" in window.work.answer.toPlainText()
    return name, question


def choose(box, index):
    box.setCurrentIndex(index)
    box.activated.emit(index)


def drag(view, start, end):
    from PyQt6.QtCore import Qt
    from PyQt6.QtTest import QTest

    first, last = (view.visualItemRect(view.item(row)).center() for row in (start, end))
    QTest.mousePress(view.viewport(), Qt.MouseButton.LeftButton, pos=first)
    QTest.mouseMove(view.viewport(), last)
    QTest.mouseRelease(view.viewport(), Qt.MouseButton.LeftButton, pos=last)


def test_a_search_holds_when_the_question_changes(window):
    for name in NAMES[:2]:
        window.roster.search.setText(name)
        choose(window.queues, 3)
        assert seen(window) == (name, "q4") and window.roster.list.count() == 1


def test_next_on_the_last_answer_goes_to_the_next_question(window):
    for _ in NAMES:
        assert seen(window)[1] == "q1"
        window.next.click()
    assert seen(window)[1] == "q2"
    assert window.rubric.boxes["J"].text().endswith("\N{MINUS SIGN}1.25")


@pytest.mark.parametrize("seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in (1, 2, 3))])
def test_each_mark_goes_to_the_student_on_show(window, seed):
    chance, roster, marked = random.Random(seed), window.roster, 0
    moves = [
        lambda: roster.search.setText(chance.choice(["", "", "nobody", *NAMES])),
        lambda: choose(roster.filter, chance.randrange(roster.filter.count())),
        lambda: choose(window.queues, chance.randrange(6)),
        lambda: drag(roster.list, *chance.choices(range(roster.list.count()), k=2)),
        window.undo.click,
        window.back.click,
        window.next.click,
    ]
    for _ in range(120 if seed else 30):
        chance.choice(moves)()
        if not window.marker.tasks:  # there are no lines to review
            choose(window.queues, 0)
        target, before = seen(window), on_disk(window)
        if chance.random() < 0.5:
            chance.choice([window.rubric.full, window.rubric.half, window.rubric.none]).click()
            changed = {place for place, mark in on_disk(window).items() if mark != before[place]}
            assert changed <= {target} and on_disk(window)[target]
            marked += len(changed)
    assert marked > 5


def test_the_costs_of_the_ticks_add_up_to_what_is_lost(window):
    for key in "JK":
        window.rubric.boxes[key].click()
    costs = [float(window.rubric.boxes[key].text().split("\N{MINUS SIGN}")[1]) for key in "JK"]
    assert 3.25 - sum(costs) == float(on_disk(window)[seen(window)]) == 1
