"""A score typed over grades.csv or final.csv is kept, or stops the run."""

import pytest
from grade_folders import final, mark, retype, save, type_over
from submissions import rows


@pytest.mark.parametrize("cells", [{"total": "50"}, {"late": "yes"}])
def test_what_cannot_be_carried_over_stops_the_run(command, demo, cells):
    type_over(demo / "grades.csv", **cells)
    status, _, err = command("finish", demo)
    assert status == 2 and "student01" in err and "marks.csv" in err


def test_a_score_typed_back_to_an_earlier_one_is_not_dropped(command, demo):
    mark(demo)
    command("finish", demo)
    earlier = (demo / "final.csv").read_bytes()
    type_over(demo / "final.csv", astar="3")
    command("finish", demo)
    (demo / "final.csv").write_bytes(earlier)
    status, _, err = command("finish", demo)
    assert status == 2 and "an earlier row for student01" in err


@pytest.mark.parametrize(
    ("total", "is_taken"), [("81.25", True), ("101.25", False), ("81.3", False), ("82", False)]
)
def test_a_typed_total_must_have_the_late_penalty_taken_off(command, demo, total, is_taken):
    mark(demo)
    command("finish", demo, "--late-penalty", 10)
    retype(demo / "final.csv", "student05", astar="10", total=total)
    assert command("finish", demo)[0] == (0 if is_taken else 2)
    assert final(demo)["student05"]["total"] == total


def test_a_row_of_averages_in_the_scores_is_nobodys(command, demo):
    mark(demo)
    command("finish", demo, "--late-penalty", 0)
    table = rows(demo / "final.csv")
    averages = dict.fromkeys(table[0], "") | {"astar": "13.1"}
    save(demo / "final.csv", [table[0], *(row.values() for row in [*table, averages])])
    status, out, _ = command("finish", demo)
    assert status == 0 and "has a row for" not in out


def test_a_total_of_zero_can_be_typed_with_its_cause(command, demo):
    mark(demo)
    command("finish", demo, "--late-penalty", 0)
    retype(demo / "final.csv", "student02", adjust="-100", total="0")
    assert command("finish", demo)[0] == 0 and final(demo)["student02"]["total"] == "0"
