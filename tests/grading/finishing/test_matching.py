"""Each grade must reach the right row of a gradebook, or be left out by name."""

import pytest
from grade_folders import WORK, mark
from submissions import PROBLEM, inside, rows, write

from grading.finishing.enrolment import enrol
from grading.storage.folder import GradeFolder
from grading.storage.roster import Roster
from grading.uploads.gradebooks import read_gradebook

CANVAS = "Student,ID,SIS User ID,SIS Login ID,Section,Mazes (7)\n    Points Possible,,,,,50\n"
CLASS = CANVAS + "Ann,1,0042,ann,A,\nBo,2,42,bo,A,EX\nCy,3,007,mary-cy,A,8.50\n"
TAIL = "Grade,Maximum grade,Grade can be changed,Last modified (submission),Last modified (grade)\n"
TEAMS = f"""Identifier,Full name,Status,Group,{TAIL}\
Participant 11,Ann O'Day,Sent,Team Red,,50,Yes,-,-
Participant 12,Bo,Sent,Team Blue,,50,No,-,-
Participant 13,Cy,Sent,Team Red,,50,Yes,-,-
"""
GERMAN = """ID;Status;Bewertung;Bestwertung;Änderbar;Geändert (Abgabe);Geändert (Bewertung)
Teilnehmer/in11;Abgegeben;;50,00;Nein;-;-
"""


@pytest.fixture
def book(tmp_path):
    def read(text, column=""):
        (tmp_path / "book.csv").write_text(text, "utf-8")
        return read_gradebook(tmp_path / "book.csv", column)

    return read


@pytest.fixture
def matched(book, tmp_path):
    """Which work each row of an export gets. Work is a name, and perhaps an id and a platform."""

    def run(text, *works):
        folder = GradeFolder(tmp_path / "out")
        for name, number, platform in ([*each, "", ""][:3] for each in works):
            folder.new_record(name, number).platform = platform
        roster = Roster(folder)
        enrol(roster, folder.records, book(text), None)
        owners = {each.number: roster.by_id.get(each.group, each) for each in roster.people}
        return {id: " and ".join(each.works) for id, each in owners.items() if id and each.works}

    return run


@pytest.mark.parametrize(
    "folders, expected",
    [
        (["0042", "7"], {"1": "0042", "3": "7"}),
        (["042", "7"], {"3": "7"}),  # it could be Ann's or Bo's
        (["ann", "0042", "bo"], {"1": "0042 and ann", "2": "bo"}),  # a person must choose
        (["hw-1-Ann", "hw-1-mary-cy"], {"1": "hw-1-Ann", "3": "hw-1-mary-cy"}),
        (["mary-ann", "bo"], {"2": "bo"}),
    ],
)
def test_folders(matched, folders, expected):
    assert matched(CLASS, *([name] for name in folders)) == expected


def test_two_folders_of_one_person_wait_for_a_choice(command, tmp_path, grader):
    write(tmp_path, {"book.csv": CLASS} | inside("class/007/", WORK))
    write(tmp_path / "class/7", WORK | {PROBLEM: "x = 2"})
    command("grade", "class", "--out", "out")
    mark(tmp_path / "out")
    out = command("finish", "out", "--gradebook", "book.csv", "--no-scale")[1]
    assert "Cy: group (choose among" in out and not rows(tmp_path / "out/gradebook.csv")


def test_a_canvas_id_is_not_an_sis_id(matched):
    assert matched(CLASS, ("a", "42", "canvas"), ("b", "3")) == {"3": "b"}


def test_a_groups_id_is_not_a_participants(matched):
    assert matched(TEAMS, ("Team Red", "12", "moodle")) == {"11": "Team Red", "13": "Team Red"}
    works = ("Team Green", "12", "moodle"), ("Ann ODay", "11", "moodle")
    assert matched(TEAMS, *works) == {"11": "Ann ODay"}


def test_an_anonymous_worksheet_in_another_language(book, matched):
    assert matched(GERMAN, ("Teilnehmerin", "11", "moodle")) == {"11": "Teilnehmerin"}
    sheet = book(GERMAN)
    table = sheet.filled({"moodle 11": "7"}).decode().splitlines()
    assert table[1:] == ['Teilnehmer/in11,Abgegeben,7,"50,00",Nein,-,-']
    assert "locked" in sheet.obstacle(sheet.people[0], 7) and sheet.people[0].late is None


def test_no_match_names_the_cause(matched):
    with pytest.raises(ValueError, match="anonymous grading"):
        matched(CLASS, ("anon_Ab3xZ", "Ab3xZ", "canvas"))


@pytest.mark.parametrize(
    "text",
    [
        "student,canvas_id,late,total,possible\nstudent01,1001,,70,80\n",
        "OrgDefinedId,Username,Mazes Points Grade,End-of-Line Indicator\n#1001,#ann,,#\n",
        f"Identifier,{TAIL}#1001,,50,Yes,-,-\n",
        CLASS + "Ann,1,,,B,\n",
    ],
)
def test_other_tables_are_refused(book, text):
    with pytest.raises(ValueError, match=r"Moodle's worksheet|same id"):
        book(text)


def obstacles(book, grade):
    return [book.obstacle(person, grade) for person in book.people]


def test_what_a_platform_would_not_take(book):
    assert obstacles(book(CLASS), 60) == ["", "they are excused there", ""]
    assert obstacles(book(CLASS.replace("8.50", "N/A")), 40)[2] == "they are not assigned this"
    assert obstacles(book(TEAMS), 50) == ["", "their grade is locked", ""]
    assert obstacles(book(TEAMS), 50.5)[0] == "50.5 is over the maximum of 50"


def test_an_assignment_that_is_not_graded_in_points_is_refused(book):
    scale = TEAMS.replace("Maximum grade", "Scale").replace(",50,", ',"Poor\nGood",')
    for text in (scale, CLASS.replace("8.50", "complete")):
        with pytest.raises(ValueError, match="not graded in points"):
            book(text)
