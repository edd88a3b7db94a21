"""blindrobot mark: the real window, offscreen, driven by keys and the mouse."""

import subprocess
import sys
from collections import defaultdict
from unittest.mock import patch

import oracle
import pytest
from conftest import ROOT
from submissions import rows, write

from grading.finishing.totals import Final
from grading.marking.evidence import exhibits
from grading.marking.hiding import without_name
from grading.marking.keys import latin
from grading.marking.marker import Marker
from grading.marking.students import like_with_like
from grading.report import Line, Report
from grading.storage.marks import Mark
from grading.storage.sheet import editing
from maze import Maze
from self_check.definition.assignment import AUTOMATIC
from self_check.definition.manifest import assignment
from self_check.failures import Result
from self_check.reading.comments import find_answers


@pytest.fixture
def folder(command, tmp_path):
    """Eight students with different answers to 1 and 2, the same to 3 and 4, and none to 5."""
    for n in range(8):
        text = f"# 1. Reason {n}.\n# 2. Proof {n}.\n# 3. It is a bound.\n# 4. The box won.\n"
        files = {"test_sensorless.py": f"{text}# 5.\n# 6. See my maze.\n"}
        write(tmp_path / f"class/student{n}", files | ({"student7.png": "x"} if n == 7 else {}))
    report = {name: Line(name, 1) for name in AUTOMATIC}
    with patch(
        "grading.classroom.grade", lambda files, *_: Report(report, find_answers(files), "")
    ):
        command("grade", tmp_path / "class", "--out", tmp_path / "grades")
    return tmp_path / "grades"


@pytest.fixture
def window(qt, folder):
    from grading.marking.window import MarkingWindow

    window = MarkingWindow(Marker(folder, "Ann"))
    window.show()
    yield window
    window.close()


def keys(window, text):
    """Type as a person does. A capital is typed with Shift, and < is the Left key."""
    from PyQt6.QtCore import Qt
    from PyQt6.QtTest import QTest

    for key in text:
        shift = (
            Qt.KeyboardModifier.ShiftModifier if key.isupper() else Qt.KeyboardModifier.NoModifier
        )
        special = {"\n": Qt.Key.Key_Return, "<": Qt.Key.Key_Left, "\b": Qt.Key.Key_Backspace}
        QTest.keyClick(window.focusWidget() or window, special.get(key, key), shift)


def saved(window, item="q1"):
    """Points and comments on disk, in the order of the queue."""
    marks = {
        (row["student"], row["item"]): row for row in rows(window.marker.folder.path / "marks.csv")
    }
    return [
        (marks[each.key, item]["points"], marks[each.key, item]["comment"])
        for each, _ in window.marker.tasks
    ]


def points(window, item="q1"):
    return [each for each, _ in saved(window, item)]


def test_keys_save_on_enter_and_move_on(window):
    assert "student" not in window.work.answer.toPlainText()
    keys(window, "f\nh\n2\np1,5\n12\n")
    assert points(window)[:5] == ["3.25", "1.5", "2", "1.5", ""]
    assert (
        "from 0 to 3.25" in window.rubric.message.text() and "4 left" in window.queues.currentText()
    )
    keys(window, "<0\n<<\b\n")
    assert points(window)[2:4] == ["", "0"]
    window.names.setChecked(True)
    assert window.marker.record.key in window.work.answer.toPlainText()


def test_stray_typing_does_no_harm_and_a_mark_is_undone(window, folder):
    keys(window, "cWhy?\n1\n")
    before = (folder / "marks.csv").read_bytes()
    keys(window, "half of this fails for 2 squares\nQuite so\nno\nfine\n")
    assert (folder / "marks.csv").read_bytes() == before
    keys(window, "qj\n")
    assert saved(window)[1] == ("2.25", "Why?")
    window.marker.undo()
    assert saved(window)[:2] == [("1", "Why?"), ("", "")] and window.marker.place == 1


def test_comments_are_reused_and_reworded(window):
    keys(window, "c=why?\n1\nq2\nq\nq\n3\nQ\n")
    assert [comment for _, comment in saved(window)[:3]] == ["'=why?", "'=why?", ""]
    window.rubric.comment.setText("<b>Say why.")
    keys(window, "\n<<")
    assert [comment for _, comment in saved(window)[:2]] == ["<b>Say why."] * 2
    assert "<b>Say why." in window.work.answer.toPlainText()


def test_ticks_follow_the_guide_unless_typed_over(window, folder, command):
    keys(window, "j\nj\njl\n")
    assert points(window)[:3] == ["2.25", "2.25", "1"]
    with editing(folder) as sheet:
        sheet.row(window.marker.tasks[1][0].key, "q1").points = "3"
    guide = folder / "marking-guide.txt"
    text = guide.read_text().replace("34% A belief", "100% Some belief")
    guide.write_text(text.replace("expected = no", "expected = yes", 1))
    command("finish", folder)
    assert points(window)[:3] == ["0", "3", "0"]
    feedback = (folder / f"final/{window.marker.tasks[0][0].stem}.txt").read_text("utf-8-sig")
    assert "Missed: Some belief" in feedback and feedback.count("Expected: ") == 1
    guide.write_text(text.replace("J =", "M =", 1))
    assert "ticked: J of q1, which 3 have" in command("finish", folder)[2]


@pytest.mark.parametrize("question, marked", [("q3", 7), ("q4", 1), ("q5", 7), ("q6", 1)])
def test_answers_that_stand_alone_are_marked_once(window, question, marked):
    window.marker.open(question)
    window.marker.move(1 if window.marker.record.key == "student7" else 0)
    keys(window, "\n" if question == "q5" else "0\n")
    assert points(window, question).count("0") == marked


def test_experiments_are_changed_beside_question_4(window, folder):
    keys(window, "n\nn\nn\nx2\n")
    (row,) = (row for row in rows(folder / "marks.csv") if row["points"])
    assert (row["item"], row["points"], row["marked_by"]) == ("experiments", "2", "Ann")


def test_an_original_is_opened_without_its_name(window):
    marker = window.marker
    marker.move([each.key for each, _ in marker.tasks].index("student7"))
    with patch("grading.marking.work.open_file") as opened:
        keys(window, "o\n")
    path = opened.call_args[0][0]
    assert (path.name, path.read_text()) == ("document1.png", "x")
    text = "[In Five_answers.md]\nstudent7_room.maz, maze1.maz"
    assert without_name(text, marker.record) == "[In a file.md]\n(hidden).maz, maze1.maz"


def test_a_russian_layout(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    assert latin("\u0430", 0, 3) + latin("\u043e", 0, 38) + latin("a", 0, 12) == "FJA"


def test_marking_everything_lets_finish_succeed(qt, command, demo):
    from grading.marking.window import MarkingWindow

    window = MarkingWindow(Marker(demo))
    keys(window, ("f\n" * 8 + "n\n") * 6)
    assert "looked at a search" in window.work.answer.toPlainText()
    assert "def get_successors" in window.work.evidence.toPlainText()
    keys(window, "f\n")
    assert "All marked" in window.progress.text()
    assert command("finish", demo, "--late-penalty", 0)[0] == 0


def test_two_markers_get_different_students_and_overwrite_nothing_unseen(folder):
    first, second = Marker(folder, "Ann"), Marker(folder)
    assert (first.place, second.place) == (0, 1)
    second.move(-1)
    first.give(1)
    second.comment("Why?")
    with pytest.raises(ValueError, match=r"Someone else \(Ann"):
        second.give(2)
    with pytest.raises(ValueError, match="changed since"):
        first.undo()
    assert second.row.points == "1"


@pytest.mark.slow
def test_two_markers_at_once(demo):
    program = f"""import sys; from grading.marking.marker import Marker
marker = Marker({str(demo)!r})
for queue in sys.argv[1:]:
    marker.open(queue)
    while marker.left(queue): marker.give(1)"""
    halves = (["q1", "q2", "q3"], ["q4", "q5", "q6"])
    markers = [
        subprocess.Popen([sys.executable, "-c", program, *half], cwd=ROOT) for half in halves
    ]
    assert [each.wait() for each in markers] == [0, 0]
    assert [row["points"] for row in rows(demo / "marks.csv")].count("1") == 48


def test_evidence(demo):
    record = Marker(demo).folder.records[0]
    for state in ({(2, 2), (3, 2), (2, 1), (3, 1)}, {(0, 0), (3, 2)}):
        shown = exhibits(record, "q1", f"Take {state}, which ends on (0, 1).", assignment())[0]
        truth = oracle.shortest(str(Maze("small.maz")), None, state)
        assert (
            shown.state == state and f"estimate {len(state) - 1}, true cost {truth}:" in shown.text
        )
    assert "not a floor square" in exhibits(record, "q1", "(1, 2) and (0, 0)", assignment())[0].text
    *mazes, printed, _ = exhibits(record, "q4", "", assignment())
    (room,) = (each for each in mazes if "room.maz" in each.title)
    assert str(room.maze) == record.files["room.maz"].strip() and room.text.startswith("One pillar")
    assert "moves / explored" in printed.text


def test_with_no_window_it_points_to_the_sheet(command, demo):
    status, _, err = command("mark", demo)
    assert status == 2 and "marks.csv" in err
    assert "python blindrobot.py grade" in command("mark", "elsewhere")[2]


def test_feedback_quotes_unsplit_text_once(folder):
    marker = Marker(folder)
    record = marker.record
    record.report.answers = "All my thoughts, in one lump."
    marks = defaultdict(Mark, {f"q{n}": Mark(1) for n in range(1, 7)})
    feedback = Final(record, record.report, marks, marker.asked, 0).feedback()
    assert feedback.count("one lump") == 1


def click(widget, at=None):
    from PyQt6.QtCore import Qt
    from PyQt6.QtTest import QTest

    QTest.mouseClick(widget, Qt.MouseButton.LeftButton, pos=at or widget.rect().center())


def click_row(view, row):
    click(view.viewport(), view.visualItemRect(view.item(row)).center())


def test_marking_with_the_mouse(window):
    rubric = window.rubric
    click(rubric.full)
    click(rubric.boxes["J"].parent())  # on its words
    click(rubric.boxes["L"])
    assert points(window)[:2] == ["3.25", "1"] and window.marker.place == 1
    for target in (window.next, rubric.same, rubric.none, rubric.points):
        click(target)
    keys(window, "2,5")
    click(rubric.comment)
    keys(window, "why?")
    click(window.next)
    assert saved(window)[2:6] == [("1", ""), ("0", ""), ("2.5", "why?"), ("", "")]
    click_row(window.rubric.bank, 0)
    click(rubric.half)
    assert saved(window)[5] == ("1.5", "why?")
    click(window.undo)
    assert saved(window)[5] == ("", "why?")


def test_what_is_typed_is_saved_on_leaving_or_the_window_asks(window):
    keys(window, "f")
    click(window.next)
    keys(window, "oops")
    click(window.next)
    assert points(window)[:2] == ["3.25", ""] and window.marker.place == 1
    assert "not saved" in window.rubric.message.text()
    keys(window, "correct\n")
    assert saved(window)[1] == ("", "") and "a comment?" in window.rubric.message.text()
    keys(window, "j")
    assert window.close() and saved(window)[1] == ("2.25", "orrect")


def test_the_list_of_students(window):
    roster = window.roster
    keys(window, "f\nj\n")

    def listed(choice):
        roster.filter.setCurrentText(choice)
        roster.filter.activated.emit(0)
        return roster.list.count()

    kinds = ("Unmarked", "Marked by me", "Held back", "Missed item J")
    assert [*map(listed, kinds)] == [6, 2, 1, 1]  # with no match, the one on show is listed
    assert roster.list.item(0).text().startswith("\u25cf" + "\u25cb" * 5 + "  No. ")
    listed("Everyone")
    click(roster.search)
    keys(window, "student5 reason")
    click_row(roster.list, 1 - roster.list.currentRow())
    assert window.marker.record.key == "student5" and points(window).count("") == 6


def test_items_are_edited_in_the_window(window, folder):
    from grading.marking.rubric_panel import ItemEditor

    guide = folder / "marking-guide.txt"
    guide.write_text(guide.read_text().replace("[q1]\n", "[q1]\n# Our note.\n"))
    keys(window, "j\n")
    click(window.rubric.edit)
    editor = window.findChild(ItemEditor)
    editor.rows["J"][1].clear()
    editor.saving.emit()
    assert "1 have item J" in editor.message.text()
    editor.rows["J"][0].setValue(100)
    editor.rows["J"][1].setText("A # state.")
    editor.rows["M"][1].setText("Neat.")
    editor.saving.emit()
    assert (
        points(window)[0] == "0" and "M" in window.rubric.boxes and "Our note" in guide.read_text()
    )
    again = Marker(folder).marks.guide
    assert again["q1"].items["J"] == (100, "A # state.") and again["q1"].expected
    assert len(again["q2"].items) == 3


def test_like_answers_come_together():
    texts = ["the box is small", "2^n sets", "", "the box is very small", "at most 2^n sets", ""]
    chain = like_with_like(texts)
    assert all(abs(chain.index(n) - chain.index(n + 3)) == 1 for n in range(3))


def test_keys_and_clicks_together_lose_nothing(window):
    rubric = window.rubric
    click(rubric.boxes["J"].parent())
    keys(window, "l\n1")
    click(rubric.boxes["K"].parent())
    assert points(window)[:2] == ["1", "1"] and window.marker.row.ticks == "K"
    window.open_queue("q4")
    click(rubric.experiments)
    keys(window, "2")
    record = window.marker.record
    click(rubric.full)
    assert window.marker.row_for(record, "experiments").points == "2"


def test_a_search_leads_to_the_student_that_it_found(window):
    last = window.marker.tasks[-1][0].key
    click(window.roster.search)
    keys(window, f"{last}\nf\n")
    assert points(window) == [""] * 7 + ["3.25"] and window.marker.record.key == last


@pytest.mark.parametrize(("points", "is_explained"), [(10, False), (7, True)])
def test_an_overridden_line_shows_no_cost_that_was_not_charged(folder, points, is_explained):
    record = Marker(folder).students[0]
    record.report.lines["is_goal"] = Line.scored("is_goal", [Result("Be right.", 1, 0, "a case")])
    marks = defaultdict(Mark, is_goal=Mark(points))
    text = Final(record, record.report, marks, assignment(), 0).feedback()
    assert f"is_goal: {points} / 10" in text and "(-10)" not in text
    assert ("Be right." in text) == is_explained
