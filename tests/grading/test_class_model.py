"""Random terms with groups, namesakes, mends and holds. Each grade that is sent is the model's."""

import pytest
from class_model import NAMES
from conftest import fake_grade
from model_term import Term
from submissions import PROBLEM, rows

from grading.report import Line
from grading.storage.folder import GradeFolder


def by_skill(files, *_):
    """With nothing for the heuristics, no bonus takes a total over Moodle's maximum."""
    report = fake_grade(files)
    report.lines["is_goal"] = Line("is_goal", int(files[PROBLEM].split()[0]) / 10)
    report.lines["heuristics"] = Line("heuristics", 0)
    return report


@pytest.fixture(autouse=True)
def quick_grader(monkeypatch):
    monkeypatch.setattr("grading.classroom.grade", by_skill)
    monkeypatch.setattr("os.fsync", bool)


def check(term, wishes, standings, said):
    assert sorted(each.owner.number for each in standings) == [*NAMES]
    check_sent(term, wishes)
    check_left_out(term, said, status=any(each.is_held for each in standings))
    check_holds(term)


def check_sent(term, wishes):
    for row, grade in term.sent.items():
        for id in term.platform.reached(row):
            if term.model.is_settled(id) and term.model.book[id] == grade:
                continue
            assert id in term.sent, f"{row}'s grade reaches {id}, who was left out"
            assert term.model.open_doubts(id) <= ({"missing"} if wishes.zero_missing else set())
            assert grade == pytest.approx(term.model.total(id)), f"{id} gets {row}'s row"


def check_left_out(term, said, status):
    for id in NAMES.keys() - term.sent.keys():
        naming = [line.strip() for line in said if term.shown(id) in line]
        if any(line.startswith("Held.") for line in naming):
            assert status == 1
        elif any(line.startswith("Left out, as you chose") for line in naming):
            assert id in term.left
        else:
            assert any("left as the gradebook has them" in line for line in naming)
            assert term.model.is_settled(id) or term.has_older_marks


def check_holds(term):
    """Nobody is held without a cause."""
    for id, reason in term.holds:
        causes = term.model.doubts(id)
        if "changed" in causes:
            causes.add("lowered")
        if term.has_older_marks:
            causes |= {"reverted", "unmarked", "mended"}
        if any(row["item"] == "group" for row in rows(term.sheet)):
            causes |= {"unmarked", "late", "files", "mended"}  # either hand-in may stand in
        if term.model.has_namesake(term.model.team(id)):
            causes.add("mixed")
        if term.kept_older_marks:
            causes.add("reverted")
        if len(term.platform.reached(id)) > 1:
            causes.add("group")
        assert reason in causes, f"{id} is held for no cause"


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in range(1, 13))]
)
def test_every_grade_that_is_sent_is_the_models(tmp_path, seed):
    """If this fails, what it printed is the story so far."""
    term = Term(tmp_path, seed, check)
    for _ in range(3):
        term.hand_in()
    term.finish()
    steps = [term.hand_in, term.hand_in, term.send_again, term.change_group, term.change_group]
    steps += [term.mend, term.mend, term.mark, term.adjust, term.excuse, term.enter_by_hand]
    steps += [term.penalise, term.save_older_marks, term.leave, term.clear_one, term.clear_all]
    for step in term.random.sample(steps, len(steps)):
        step()
    term.clear_all(but=())
    assert not term.holds
    assert all(id in term.sent or term.model.is_settled(id) for id in NAMES)


def two_marked_groups(folder, seed, is_unclear=False):
    """Ann's group and Cy's. The download of Ann's carries her id."""
    term = Term(folder, seed, check)
    term.hand_in("1004", is_unclear)
    term.hand_in("1001", is_unclear)
    term.mark()
    term.finish(**term.step("late", [], "late"))
    return term


@pytest.mark.slow
def test_a_release_does_not_follow_a_member_to_other_work(tmp_path):
    term = two_marked_groups(tmp_path, seed=1, is_unclear=True)
    term.finish(**term.step("files", ["1001"], "1001"))
    term.move("1001", "72")
    term.finish()
    assert ("1001", "files") in term.holds


@pytest.mark.slow
def test_work_sent_after_an_untold_move_between_namesake_groups_is_held(tmp_path):
    term = two_marked_groups(tmp_path, seed=2)
    term.clear_all()
    term.move("1001", "72")
    term.hand_in("1001")
    term.mark()
    term.finish()
    assert ("1004", "mixed") in term.holds and "1002" not in term.sent


@pytest.mark.slow
def test_releasing_one_member_does_not_release_the_copy_to_their_group(tmp_path):
    term = two_marked_groups(tmp_path, seed=0, is_unclear=True)
    term.finish(**term.step("files", ["1001"], "1001"))
    assert ("1001", "group") in term.holds


@pytest.mark.slow
def test_a_zero_is_not_copied_over_a_teammates_grade(tmp_path):
    term = two_marked_groups(tmp_path, seed=2)
    term.model.book["1005"] = term.model.by_hand["1005"] = 50
    term.finish(zero_missing=True)
    assert ("1006", "group") in term.holds


@pytest.mark.slow
def test_members_can_be_overruled_one_at_a_time(tmp_path):
    term = two_marked_groups(tmp_path, seed=0)
    term.clear_all()
    term.model.book = {"1001": 50, "1002": 50}
    term.model.by_hand |= term.model.book
    for id in ("1001", "1002"):
        term.finish(**term.step("changed", [id], id))
    assert {"1001", "1002"} <= term.sent.keys()


@pytest.mark.slow
def test_a_member_can_be_named_for_a_moodle_groups_first_hand_in(tmp_path):
    term = two_marked_groups(tmp_path, seed=1)
    term.hand_in("1005")
    term.mend("1006")
    term.finish()
    assert not [row for row in rows(term.sheet) if row["item"] == "group"]


@pytest.mark.slow
def test_a_charge_is_held_when_a_groups_other_hand_in_replaces_the_mend(tmp_path):
    term = Term(tmp_path, 0, check)
    term.hand_in("1001")
    term.hand_in("1002")
    term.mend("1001")
    term.adjust("71")
    mended = next(each for each in GradeFolder(term.out).records if each.current.by_instructor)
    term.hand_in("1002" if mended.canvas_id == "1001" else "1001")
    term.clear_all(but=("mended", "group"))
    assert ("1001", "mended") in term.holds
