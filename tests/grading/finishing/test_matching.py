"""Each grade must reach the right row of a gradebook, or be left out by name."""

from types import SimpleNamespace

import pytest
from grading.finishing.matching import match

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


def work(name, number="", platform=""):
    return SimpleNamespace(key=name, name=name, canvas_id=number, platform=platform, group=False)


def matched(book, *records):
    said = []
    pairs = match(book, records, said.append)
    return {person.id: record.key for person, record in pairs.items()}, "\n".join(said)


def filled(book, total, possible=50, late_penalty=False):
    said = []
    table = book.filled(dict.fromkeys(book.people, total), possible, late_penalty, said.append)
    return table.decode().splitlines()[1:], "\n".join(said)


@pytest.mark.parametrize(
    "folders, expected, warning",
    [
        (["0042", "7"], {"1": "0042", "3": "7"}, "no work here: Bo"),
        (["007", "7"], {"3": "007"}, "no match in the gradebook: 7"),
        (["042", "7"], {"3": "7"}, "042 matches several: Ann; Bo"),
        (["ann", "0042", "bo"], {"2": "bo"}, "Ann matches several: ann; 0042"),
        (["hw-1-Ann", "hw-1-mary-cy"], {"1": "hw-1-Ann", "3": "hw-1-mary-cy"}, "hw-1-LOGIN"),
        (["mary-ann", "bo"], {"2": "bo"}, "no match in the gradebook: mary-ann"),
    ],
)
def test_folders(book, folders, expected, warning):
    pairs, said = matched(book(CLASS), *map(work, folders))
    assert pairs == expected and warning in said


def test_a_canvas_id_is_not_an_sis_id(book):
    assert matched(book(CLASS), work("a", "42", "canvas"), work("b", "3"))[0] == {"3": "b"}


def test_a_groups_id_is_not_a_participants(book):
    pairs, _ = matched(book(TEAMS), work("Team Red", "12", "moodle"))
    assert pairs == {"11": "Team Red", "13": "Team Red"}
    records = work("Team Green", "12", "moodle"), work("Ann ODay", "11", "moodle")
    assert matched(book(TEAMS), *records)[0] == {"11": "Ann ODay"}


def test_an_anonymous_worksheet_in_another_language(book):
    sheet = book(GERMAN)
    assert matched(sheet, work("Teilnehmerin", "11", "moodle"))[0] == {"11": "Teilnehmerin"}
    rows, said = filled(sheet, 7)
    assert rows == ['Teilnehmer/in11,Abgegeben,7,"50,00",Nein,-,-']
    assert "locked: Teilnehmer/in11" in said


def test_no_match_names_the_cause(book):
    with pytest.raises(ValueError, match="anonymous grading"):
        matched(book(CLASS), work("anon_Ab3xZ", "Ab3xZ", "canvas"))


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


def test_canvas_warnings(book):
    rows, said = filled(book(CLASS), 40)
    assert rows == ["Ann,1,A,40", "Cy,3,A,40"] and "excused: Bo" in said and "Canvas" not in said
    _, said = filled(book(CLASS.replace("8.50", "complete")), 40, 100, late_penalty=True)
    assert all(each in said for each in ("complete/incomplete", "second penalty", "is 50 in"))


def test_moodle_warnings(book):
    _, said = filled(book(TEAMS), 50)
    assert "locked: Bo\n" in said and "gradebook.csv first" in said and "maximum" not in said
    assert "over the maximum of 50: Ann O'Day; Bo; Cy" in filled(book(TEAMS), 50.5)[1]
    scale = TEAMS.replace("Maximum grade", "Scale").replace(",50,", ',"Poor\nGood",')
    assert "on a scale" in filled(book(scale), 50)[1]
