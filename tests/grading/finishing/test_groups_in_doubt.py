"""A group's grade is held when the download, the export and the table of groups don't agree."""

import pytest
from grade_folders import WORK, Course, mark, save
from submissions import PROBLEM

BLUE = {"3": "100", "4": "100"}


@pytest.fixture
def teams(command, tmp_path, grader):
    course = Course(command, tmp_path)
    course.grade(teamred_1=WORK, teamblue_3=WORK | {PROBLEM: "x = 2"})
    mark(course.out)
    return course


def table(course, **groups):
    rows = [[number, f"Team {name}"] for name, members in groups.items() for number in members]
    save(course.folder / "groups.csv", [["student", "group"], *rows])
    return "--groups", "groups.csv"


def test_a_short_name_within_a_groups_does_not_give_it_the_adjustment(teams):
    teams.people["1"] = "Ng, Ed"
    teams.finish()
    teams.set("Ng, Ed", "adjust", "-30")
    assert teams.finish() == {"3": "100"}  # it would reach teammates whom we don't know of
    assert teams.finish(*table(teams, Red="12", Blue="34"), "--release", "Ng, Ed") == BLUE
    assert teams.finish("--release", "group") == {"1": "70", "2": "100", **BLUE}


def test_a_member_whose_id_is_on_another_groups_work(teams):
    teams.set("teamred", "adjust", "-30")
    teams.finish(*table(teams, Red="12", Blue="34"))
    teams.grade(teamblue_1=WORK | {PROBLEM: "x = 3"})
    mark(teams.out)
    assert teams.finish() == BLUE and "their id is on the work of Team Blue" in teams.said
    assert teams.finish(*table(teams, Red="2", Blue="134")) == {"1": "100", "2": "70", **BLUE}


@pytest.mark.slow
def test_a_table_that_lacks_a_group_of_the_download(teams):
    assert teams.finish(*table(teams, Green="14", Blue="3")) == {"3": "100"}
    assert "Team Green would get the work named teamred" in teams.said


@pytest.mark.slow
def test_a_member_who_is_not_in_the_export(teams):
    teams.finish(*table(teams, Red="12", Blue="34"))
    del teams.people["2"]
    assert teams.finish() == BLUE
    assert teams.finish("--leave", "Two, Bo") == {"1": "100", **BLUE} and teams.status == 0


@pytest.mark.slow
def test_someone_with_no_hold_can_be_left_out_and_put_back(teams):
    assert teams.finish(*table(teams, Red="12", Blue="34"), "--leave", "Team Red") == BLUE
    assert teams.finish() == BLUE and teams.status == 0 and "One, Ann" in teams.said
    assert len(teams.finish("--release", "Team Red")) == 4


@pytest.mark.slow
def test_an_older_sheet_does_not_undo_the_scale_of_the_quiz(teams):
    teams.finish(*table(teams, Red="12", Blue="34"), "--points", "quiz=20")
    sheet = teams.out / "marks.csv"
    older = sheet.read_bytes().replace(b",quiz,,", b",quiz,8,")
    sheet.write_bytes(older)
    assert teams.finish("--quiz-out-of", "10")["2"] == "116"
    sheet.write_bytes(older)
    assert teams.finish()["2"] == "116"
