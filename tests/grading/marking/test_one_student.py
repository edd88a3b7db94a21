"""The view of one student and the quiz's column, with the mouse and keys. finish checks them."""

import pytest
from clones import INI
from grade_folders import WORK, final, mark
from submissions import PROBLEM, SCRIPT, rows

from grading.marking.marker import Marker

ANN, BO = "One, Ann", "Two, Bo"
BOTH = {"1": "100", "2": "100"}


class Desk:
    """What a person at the marking window can do."""

    def __init__(self, course):
        from grading.marking.window import MarkingWindow

        self.window = MarkingWindow(Marker(course.out, "TA"))
        self.window.show()

    def open(self, button):
        from PyQt6.QtWidgets import QDialog

        button.click()
        (self.view,) = (each for each in self.window.findChildren(QDialog) if each.isVisible())
        return self

    def look_at(self, name):
        self.open(self.window.student)
        self.type(self.view.search, name)
        return self

    def type(self, field, text, enter=True):
        from PyQt6.QtCore import Qt
        from PyQt6.QtTest import QTest

        field.setFocus()
        field.selectAll()
        QTest.keyClick(field, Qt.Key.Key_Delete)
        QTest.keyClicks(field, text)
        if enter:
            QTest.keyClick(field, Qt.Key.Key_Return)

    def give(self, item, text, enter=True):
        self.type(self.view.form.fields[item], text, enter)

    @property
    def buttons(self):
        from PyQt6.QtWidgets import QPushButton

        return {each.text(): each for each in self.view.form.findChildren(QPushButton)}

    def press(self, words):
        self.buttons[words].click()
        assert self.view.message.text() == "Saved."

    def leave(self):
        self.view.close()
        assert not self.view.isVisible()
        self.window.close()


@pytest.fixture
def pair(qt, course):
    course.enrol(1, 2)
    course.grade(oneann_1=WORK, twobo_2=WORK)
    mark(course.out)
    course.finish()
    return course


def test_a_regrade_needs_no_spreadsheet(pair):
    desk = Desk(pair).look_at("ann")
    assert desk.view.heading.text() == f"{ANN}.  Total: 100 of 100"
    desk.give("astar", "5")
    desk.view.comment.setPlainText("=The heap is not used.")
    desk.type(desk.view.form.adjustment, "-2", enter=False)
    desk.type(desk.view.form.reason, "Sent by email")
    total = 100 - (float(desk.view.form.fields["astar"].placeholderText()) - 5) - 2
    assert f"Total: {total:g} of" in desk.view.heading.text()
    desk.leave()
    assert pair.finish() == BOTH | {"1": f"{total:g}"}
    told = next(pair.out.glob("final/oneann*")).read_text("utf-8")
    assert "=The heap is not used." in told and "Sent by email" in told

    desk = Desk(pair).look_at("ann")
    desk.give("astar", "")
    desk.press("Remove")
    desk.leave()
    assert pair.finish() == BOTH


def test_what_is_typed_is_saved_for_its_own_student_or_else_the_view_stays(pair):
    desk = Desk(pair).look_at("ann")
    desk.give("q1", "99", enter=False)
    desk.type(desk.view.search, "bo")
    desk.view.close()
    assert desk.view.isVisible() and desk.view.heading.text().startswith(ANN)
    assert "from 0 to 3.25" in desk.view.message.text()
    desk.give("q1", "1,25", enter=False)
    desk.type(desk.view.search, "bo")
    assert desk.view.heading.text().startswith(BO)
    desk.leave()
    assert pair.finish() == BOTH | {"1": "98"}


def test_an_adjustment_needs_its_reason(pair):
    desk = Desk(pair).look_at("ann")
    desk.type(desk.view.form.adjustment, "-2")
    assert "needs its reason" in desk.view.message.text() and pair.finish() == BOTH
    desk.type(desk.view.focusWidget(), "Half typed", enter=False)
    desk.type(desk.view.search, "bo")
    assert "Press Add" in desk.view.message.text() and pair.finish() == BOTH
    desk.type(desk.view.form.reason, "", enter=False)
    desk.type(desk.view.form.adjustment, "")
    desk.leave()


def test_a_mark_that_someone_else_has_just_changed_is_not_overwritten(pair):
    desk = Desk(pair).look_at("ann")
    pair.set("oneann", "q1", 0.25)
    desk.give("q1", "1.25")
    assert "just changed" in desk.view.message.text() and pair.finish()["1"] == "97"
    assert desk.view.form.fields["q1"].text() == "0.25"
    desk.leave()
    assert pair.finish()["1"] == "97"


def late(course):
    course.grade(oneann_LATE_1=WORK | {PROBLEM: "x = 2"})


def rewritten(course):
    course.grade(oneann_1=WORK | {SCRIPT: WORK[SCRIPT].replace("answer 2", "second thought")})


def new_picture(course):
    course.grade(oneann_1=WORK | {"a.png": b"picture"})


def one_file_again(course):
    course.grade(oneann_1={PROBLEM: "x = 2"})


def all_answers(course):
    course.set("oneann", "answers", 12)


def someone_new(course):
    course.people["3"] = "Three, Ann"


@pytest.mark.parametrize(
    ("doubt", "there", "button", "sent"),
    [
        (late, {}, "Excuse this student", BOTH),
        (rewritten, {}, "Keep 3.5 for q2 on the new work", BOTH),
        (new_picture, {}, "Keep all 6 of these marks", BOTH),
        (one_file_again, {}, "Agree to use the files from the earlier attempt", BOTH),
        (all_answers, {}, "Count the questions' marks", BOTH),
        (all_answers, {}, "Count the mark for answers, not the questions", BOTH | {"1": "92"}),
        (someone_new, {}, "Give them 0 for the work", BOTH | {"3": "0"}),
        (someone_new, {}, "Send no grade for them", BOTH),
        (None, {"_1": "50"}, "Replace the gradebook's grade with ours", BOTH),
        (None, {"_1": "50"}, "Keep the gradebook's grade", {"2": "100"}),
    ],
)
def test_a_button_clears_its_hold(pair, doubt, there, button, sent):
    if doubt:
        doubt(pair)
    pair.finish(**there)
    assert pair.status == 1
    desk = Desk(pair)
    desk.open(desk.window.student).view.only_held.click()
    desk.press(button)
    assert not desk.view.dossier.standing.is_held
    desk.leave()
    assert pair.finish(**there) == sent and pair.status == 0


def test_one_of_a_groups_hand_ins_is_chosen(pair, tmp_path):
    pair.grade(twobo_2=WORK | {PROBLEM: "x = 2"})
    pair.set("twobo", "q1", 0.25)
    (tmp_path / "groups.csv").write_text("student,group\n1,Red\n2,Red", "utf-8")
    assert pair.finish("--groups", "groups.csv") == {}
    desk = Desk(pair).look_at("ann")
    assert desk.view.files.versions.count() == 3
    desk.press(f"Count for all: {BO}, on time")
    desk.leave()
    assert pair.finish() == {"1": "97", "2": "97"}


def test_their_code_and_each_attempt_can_be_read(pair):
    pair.grade(oneann_1=WORK | {PROBLEM: "x = 2"})
    desk = Desk(pair).look_at("ann")
    files = desk.view.files
    desk.view.form.chosen.emit("is_goal")
    assert "x = 2" in files.tabs.currentWidget().toPlainText()
    files.versions.setCurrentIndex(1)
    files.versions.activated.emit(1)
    assert "x = 1" in files.tabs.currentWidget().toPlainText()
    desk.leave()


def test_quiz_marks_are_typed_down_one_column(pair):
    pair.people["3"] = "Aalto, Cy"
    pair.finish("--points", "quiz=10")
    desk = Desk(pair)
    column = desk.open(desk.window.quiz).view
    for typed in ("4", "11", "7.5", "ten", "10"):
        desk.type(column.focusWidget(), typed)
        assert bool(column.message.text()) == (typed in ("11", "ten"))
    desk.leave()
    assert pair.finish("--zero-missing") == {"1": "107.5", "2": "110", "3": "4"}
    assert final(pair.out)["oneann"]["quiz"] == "7.5"
    assert {r["marked_by"] for r in rows(pair.out / "marks.csv") if r["item"] == "quiz"} == {"TA"}


def test_another_markers_quiz_mark_is_not_overwritten_unasked(pair):
    pair.finish("--points", "quiz=10")
    desk = Desk(pair)
    column = desk.open(desk.window.quiz).view
    pair.set("oneann", "quiz", 9)
    desk.type(column.focusWidget(), "4")
    assert "Someone else has just given 9" in column.message.text()
    assert pair.finish()["1"] == "109"
    desk.leave()


def test_the_document_on_show_is_the_one_that_is_marked(qt, course):
    course.grade(oneann_1=WORK | {"a.png": b"first"})
    desk = Desk(course)
    course.grade(oneann_1=WORK | {"a.png": b"second"})
    desk.open(desk.window.student).view.close()
    assert desk.window.work.documents._files == {"a.png": b"second"}
    desk.window.close()


def test_a_zero_can_be_taken_back_and_waits_if_their_group_may_have_sent_work(pair):
    pair.people |= {"3": "Three, Cy", "4": "Four, Di"}
    pair.finish()
    (pair.folder / "export.csv").unlink()  # the window has its own copy
    desk = Desk(pair).look_at("three")
    desk.press("Give them 0 for the work")
    desk.press("Take that back")
    assert pair.finish() == BOTH
    desk.press("Give them 0 for the work")
    desk.leave()
    assert pair.finish() == BOTH | {"3": "0"}
    pair.grade(teamred_4=WORK)
    assert "3" not in pair.finish() and pair.held["missing"] == ["Three, Cy"]


def test_a_regrade_drops_the_ticks_that_gave_the_earlier_mark(pair):
    pair.set("oneann", "q1", "")
    Marker(pair.out).give(1, "JK", from_ticks=True)
    desk = Desk(pair).look_at("ann")
    desk.give("q1", "3")
    desk.leave()
    assert pair.finish()["1"] == "99.75"
    assert "Missed" not in next(pair.out.glob("final/oneann*")).read_text("utf-8")


def test_the_penalty_is_set_for_everyone(pair, monkeypatch):
    late(pair)
    desk = Desk(pair).look_at("ann")
    for typed, said in (("", "Not saved: Type a number"), ("12.25 %", "Saved.")):
        answer = staticmethod(lambda *_, typed=typed: (typed, True))
        monkeypatch.setattr("PyQt6.QtWidgets.QInputDialog.getText", answer)
        desk.buttons["Set the penalty for everyone"].click()
        assert desk.view.message.text().startswith(said)
    desk.leave()
    assert pair.finish() == BOTH | {"1": "87.75"}


def test_a_line_that_is_marked_by_hand_from_the_code(qt, course, define):
    define(INI.replace("[by_hand]\n", "[by_hand]\nstyle = 5\n"))
    course.enrol(1, 2)
    course.grade(oneann_1=WORK, twobo_2=WORK)
    mark(course.out, skip=[("oneann", "style"), ("twobo", "style")])
    assert course.finish() == {} and "style" in course.said
    window = Desk(course).window
    assert window.queues.currentText() == "style: 2 left"
    assert window.work.evidence.toPlainText().startswith(f"{PROBLEM}\nx = 1")
    window.rubric.half.click()  # their code is the same, but each is marked alone
    assert window.queues.currentText() == "style: 1 left"
    window.rubric.half.click()
    window.close()
    assert course.finish() == {"1": "102.5", "2": "102.5"}
    assert "style: 2.5 / 5" in next(course.out.glob("final/oneann*")).read_text("utf-8")
    course.grade(oneann_1=WORK | {PROBLEM: "x = 2"})
    assert course.finish() == {"2": "102.5"}
    desk = Desk(course).look_at("ann")
    desk.press("Keep 2.5 for style on the new work")
    desk.leave()
    assert course.finish()["1"] == "102.5"
