"""blindrobot mark: the real window, offscreen, driven by keys."""

import subprocess
import sys

import oracle
import pytest
from conftest import ROOT
from submissions import rows

from grading.marking.evidence import exhibits
from grading.marking.marker import Marker
from maze import Maze


@pytest.fixture
def window(qt, demo):
    from grading.marking.window import MarkingWindow

    window = MarkingWindow(Marker(demo))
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
        special = {"\n": Qt.Key.Key_Return, "<": Qt.Key.Key_Left}
        QTest.keyClick(window.focusWidget() or window, special.get(key, key), shift)


def saved(window, item="q1"):
    """Points and comments on disk, in the order of the queue."""
    marks = {
        (row["student"], row["item"]): row for row in rows(window.marker.folder.path / "marks.csv")
    }
    return [
        (marks[each.key, item]["points"], marks[each.key, item]["comment"])
        for each in window.marker.students
    ]


def test_keys_save_at_once_and_move_on(window):
    assert "student0" not in window.answer.toPlainText()
    assert "merge a pair of squares" in window.guide.toPlainText()
    keys(window, "fh2p1,5\n9")
    assert [points for points, _ in saved(window)[:5]] == ["3.25", "1.5", "2", "1.5", ""]
    assert "from 0 to 3.25" in window.message.text() and "4 left" in window.queues.currentText()
    keys(window, "<0")
    assert saved(window)[3][0] == "0" and window.marker.place == 4
    window.names.setChecked(True)
    assert window.marker.record.key in window.answer.toPlainText()


def test_comments_are_reused_and_reworded(window):
    keys(window, "c=why?\n1q2cmore\nq0qq3")
    assert [comment for _, comment in saved(window)[:4]] == ["'=why?", "'=why?", "more\n=why?", ""]
    keys(window, "Q")
    window.comment.setText("<b>Say why.")
    keys(window, "\n<<")
    assert [comment for _, comment in saved(window)[:3]] == ["<b>Say why."] * 2 + [
        "more\n<b>Say why."
    ]
    assert "<b>Say why." in window.answer.toPlainText()


def test_marking_everything_lets_finish_succeed(window, command, demo):
    keys(window, "ffffffffn" * 6)
    assert "looked at a search" in window.answer.toPlainText()
    assert "def get_successors" in window.evidence.toPlainText()
    keys(window, "f")
    assert "All marked" in window.progress.text() and command("finish", demo)[0] == 0


def test_another_markers_points_are_not_overwritten_unseen(demo):
    first, second = Marker(demo), Marker(demo)
    first.give(1)
    with pytest.raises(ValueError, match="Someone else"):
        second.give(2)
    assert second.row.points == "1"


def test_two_markers_at_once(demo):
    program = f"""import sys; from grading.marking.marker import Marker
marker = Marker({str(demo)!r})
for queue in sys.argv[1:]:
    marker.open(queue)
    for _ in marker.tasks: marker.give(1)"""
    halves = (["q1", "q2", "q3"], ["q4", "q5", "q6"])
    markers = [
        subprocess.Popen([sys.executable, "-c", program, *half], cwd=ROOT) for half in halves
    ]
    assert [each.wait() for each in markers] == [0, 0]
    assert [row["points"] for row in rows(demo / "marks.csv")].count("1") == 48


def test_evidence(demo):
    record = Marker(demo).folder.records[0]
    for state in ({(2, 2), (3, 2), (2, 1), (3, 1)}, {(0, 0), (3, 2)}):
        shown = exhibits(record, "q1", f"Take {state}, which ends on (0, 1).")[0]
        truth = oracle.shortest(str(Maze("small.maz")), None, state)
        assert (
            shown.state == state and f"estimate {len(state) - 1}, true cost {truth}:" in shown.text
        )
    assert "not a floor square" in exhibits(record, "q1", "(1, 2) and (0, 0)")[0].text
    *mazes, printed, _ = exhibits(record, "q4", "")
    (room,) = (each for each in mazes if "room.maz" in each.title)
    assert str(room.maze) == record.files["room.maz"].strip() and room.text.startswith("One pillar")
    assert "moves / explored" in printed.text


def test_with_no_window_it_points_to_the_sheet(command, demo):
    status, _, err = command("mark", demo)
    assert status == 2 and "marks.csv" in err
    assert "blindrobot grade" in command("mark", "elsewhere")[2]
