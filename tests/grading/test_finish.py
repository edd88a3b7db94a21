"""From marks.csv to the gradebook. The class is the demo's: student05 is late, and 04 in review."""

import ast
import csv
import io
import zipfile
from collections import defaultdict

import pytest
from submissions import CORRECT, HANDOUT, PROBLEM, SCRIPT, edited, inside, rows, write, zipped

from grading.finishing import survey
from grading.finishing.totals import Final
from grading.marking.marker import Marker
from grading.report import AUTOMATIC, Line, Report
from grading.storage.folder import Attempt, Record
from grading.storage.marks import Mark
from grading.uploads import our_solution
from self_check.definition.manifest import assignment


def save(path, table, separator=",", end="\r\n"):
    with open(path, "w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator, lineterminator=end).writerows(table)


def mark(folder, *extra, skip=()):
    """Give full marks, as if in a spreadsheet, and add some rows."""
    marks = rows(folder / "marks.csv")
    for row in marks:
        row["points"] = (
            "" if (row["student"], row["item"]) in skip else row["points"] or row["out_of"]
        )
    table = [[*marks[0]], *([*row.values()] for row in marks), *extra]
    save(folder / "marks.csv", table)
    return table


def final(folder):
    return {row["student"]: row for row in rows(folder / "final.csv")}


def totals(folder):
    return [row["total"] for row in final(folder).values()]


FULL = ["100", "96.25", "97", "100", "96.25", "81.25", "95", "100"]


def by_hand(name="a", canvas_id="", late=False, percent=0, points=HANDOUT.points, **given):
    """A student with every automatic point, and the marks that are given."""
    report = Report({line: Line(line, 1) for line in AUTOMATIC}, "", "").worth(points)
    marks = defaultdict(Mark, {item: Mark(each) for item, each in given.items()})
    asked = assignment().with_points(points)
    return Final(
        Record(name, name, name, canvas_id, attempts=[Attempt("", late=late)], attempt=1),
        report,
        marks,
        asked,
        percent,
    )


@pytest.mark.parametrize(
    ("case", "penalty", "total"),
    [
        ({"answers": 12.5, "adjust": -2}, 0, 90.5),
        ({"answers": 20, "astar": 5}, 0, 90),
        ({f"q{n}": 2 for n in range(1, 7)}, 0, 92),
        ({f"q{n}": 2 for n in range(1, 6)}, 0, None),
        ({"answers": 0, "percent": 10}, 0, 80),
        ({"answers": 0, "percent": 10, "late": True}, 10, 70),
        ({"answers": 0, "percent": 10, "late": True, "late_penalty": 0}, 0, 80),
    ],
)
def test_totals(case, penalty, total):
    student = by_hand(**case)
    assert (student.late_penalty, student.total) == (penalty, total)


@pytest.mark.parametrize(
    ("case", "penalty"),
    [
        ({"adjust": -100}, 0),
        ({"late": True, "percent": 100}, 80),
        ({"late": True, "percent": 50, "adjust": -100}, 0),
        ({"late_penalty": 90}, 80),
    ],
)
def test_a_total_stops_at_zero(case, penalty):
    student = by_hand(answers=0, **case)
    assert (student.late_penalty, student.total) == (penalty, 0)


def test_the_late_penalty_is_a_share_of_the_possible_points():
    student = by_hand(late=True, percent=10, points={**HANDOUT.points, "answers": 120}, answers=30)
    assert (student.possible, student.late_penalty, student.total) == (200, 20, 90)


def test_the_sheet(demo):
    marks = rows(demo / "marks.csv")
    assert ",".join(marks[0]) == "student,item,points,comment,out_of,text,attempt,ticks,marked_by"
    assert len(marks) == 8 * 6 + 1 and not any(row["points"] for row in marks)
    assert sum(float(row["out_of"]) for row in marks[:6]) == HANDOUT.points["answers"]
    assert marks[4]["text"].startswith("5. 2^n")
    assert [row["student"] for row in marks if row["item"] == "astar"] == ["student04"]


def test_the_whole_job(command, demo):
    extra = [["student01", "adjust", "-2", "=see me"], ["student02", "heuristics", "18"]]
    mark(demo, *extra, skip=[("student03", "q2")])
    book = demo / "demo-export.csv"
    status, out, _ = command("finish", demo, "--gradebook", book, "--late-penalty", 10)
    assert status == 1 and "student03 (q2)" in out
    assert totals(demo) == ["98", "98", "", "100", "86.25", "81.25", "95", "100"]
    late = final(demo)["student05"]
    assert [*late] == [
        "student",
        "canvas_id",
        "late",
        *HANDOUT.points,
        "adjust",
        "late_penalty",
        "total",
        "possible",
    ]
    assert (late["answers"], late["late_penalty"], late["possible"]) == ("20", "10", "100")
    grades = {row["ID"]: row["Blind Robot (301)"] for row in rows(demo / "gradebook.csv")}
    assert len(grades) == 7 and grades["1005"] == "86.25" and "1003" not in grades
    with zipfile.ZipFile(demo / "feedback.zip") as archive:
        assert len(archive.namelist()) == 7
        script = archive.read("student01_1001_5001_test_sensorless.py").decode()
    assert script.startswith("# Blind Robot: student01\n# Total: 98 / 100") and "=see me" in script
    assert "test_part_4_experiments" in ast.dump(ast.parse(script))


def test_excusing_is_remembered_and_no_total_is_negative(command, demo):
    mark(demo)
    assert command("finish", demo, "--late-penalty", 100)[0] == 0
    assert totals(demo)[4] == "0"
    command("finish", demo, "--excuse", "student05")
    command("finish", demo, "--late-penalty", 10)
    assert totals(demo) == FULL


def test_points_are_remembered_and_marks_scaled(command, demo):
    mark(demo)
    command("finish", demo, "--points", "answers=50", "--points", "astar=5")
    assert command("finish", demo)[0] == 0
    row = final(demo)["student04"]
    assert (row["answers"], row["astar"], row["total"], row["possible"]) == (
        "50",
        "5",
        "120",
        "120",
    )
    assert command("finish", demo, "--points", "style=5")[0] == 2


@pytest.mark.parametrize("separator", ";,\t")
def test_the_sheet_as_spreadsheets_save_it(command, demo, separator):
    table = [[*row[:2], row[2].replace(".", ","), *row[3:], "mine"] for row in mark(demo)]
    save(
        demo / "marks.csv",
        [["Table 1"], *sorted(table, reverse=True), [], [""] * 7],
        separator,
        "\n",
    )
    assert command("finish", demo, "--excuse", "student05")[0] == 0  # which writes it again
    assert command("finish", demo)[0] == 0 and totals(demo) == FULL
    assert (demo / "marks.csv").read_text("utf-8").count(f"{separator}mine") == len(table)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (["nobody", "q1", "1"], "nobody"),
        (["student01", "q7", "1"], "q7"),
        (["student01", "astar", "16"], "from 0 to 15"),
        (["student01", "astar", "nan"], "from 0 to 15"),
        (["student01", "q1", "1", "", "325"], "never out of 325"),
        (["student01", "q1", "1"], "an earlier row"),
        (["student01", "adjust", "2", "5"], "one number"),
    ],
)
def test_a_bad_row_is_named_and_kept(command, demo, row, cause):
    mark(demo, row)
    status, _, err = command("finish", demo)
    assert status == 2 and "row 51" in err and cause in err and not (demo / "final.csv").exists()
    command("grade", "--demo", "--out", demo)
    assert [*rows(demo / "marks.csv")[-1].values()][:3] == row[:3]


def test_a_changed_answer_keeps_its_mark_and_is_flagged(command, tmp_path, grader):
    for answer in ("=1+1\n# 2. two", "=1+1\n# 2. three"):
        write(tmp_path / "class/a", {SCRIPT: f"x = 1\n# Part 5\n# 1. one\n# {answer}"})
        out = command("grade", "class", "--out", "out")[1]
        mark(tmp_path / "out")
    marks = {row["item"]: row for row in rows(tmp_path / "out/marks.csv")}
    assert "Changed since it was marked: a, q2" in out and "q1" not in out
    assert marks["q2"]["points"] == "3.5" and "three" in marks["q2"]["text"]
    assert "confirm or change the mark: q2" in command("finish", "out")[1]
    assert totals(tmp_path / "out") == [""]


def test_a_folder_from_release_1_0(command, tmp_path, grader):
    header = f"student,canvas_id,late,{','.join(HANDOUT.points)},total,possible"
    lines = "".join(f"{line}: {n} / {n}\n\n" for line, n in [*HANDOUT.points.items()][:5])
    lines += "Total without the answers: 80 / 80\n\n"
    feedback = f"{lines}answers: not scored; a person awards up to 20 more\n\n"
    feedback += "\nOpening comments, with the feedback:\nMy note"
    table = f"\ufeff{header}\r\na,1,no,10,20,15,20,15,17.5,80,80\r\n"
    table += "gone,2,yes,10,20,9,20,15,12,80,80\r\n"  # astar was typed over too
    write(tmp_path / "out", {"grades.csv": table, "a_1.txt": feedback, "gone_2.txt": feedback})
    write(tmp_path / "class", {"a_1_7_work.zip": zipped(CORRECT)})
    for _ in range(2):
        assert command("grade", "class", "--out", "out")[0] == 0
    assert command("finish", "out")[0] == 0 and totals(tmp_path / "out") == ["97.5", "86"]
    assert rows(tmp_path / "out/grades.csv")[0]["answers"] == "17.5"
    for name, text in (
        ("grades-old-1.csv", table),
        ("a_1-old-1.txt", feedback),
        ("gone_2.txt", feedback),
    ):
        assert (tmp_path / "out" / name).read_bytes() == text.encode()
    with zipfile.ZipFile(tmp_path / "out/feedback.zip") as archive:
        inner = zipfile.ZipFile(io.BytesIO(archive.read("a_1_7_work.zip")))
    assert inner.namelist() == ["feedback.txt", SCRIPT]


def test_canvas_with_several_assignments(command, demo, tmp_path):
    mark(demo)
    table = [
        [
            "LastName",
            "FirstName",
            "ID",
            "SIS Login ID",
            "Section",
            "Mazes (7)",
            "Mazes 2 (8)",
            "Final Score",
        ],
        ["", "", "", "", "", "Manual Posting", "", ""],
        ["    Points Possible", "", "", "", "", "50,00", "100,00", "(read only)"],
        ["Other", "Name", "1002,0", "x", "A", "", "8,50", ""],
        ["Excused", "One", "1003", "y", "A", "EX", "", ""],
        ["student01", "", "99", "1001", "A", "", "", ""],
    ]
    save(tmp_path / "export.csv", table, ";")
    status, _, err = command("finish", demo, "--gradebook", "export.csv")
    assert status == 2 and "Mazes (7); Mazes 2 (8)" in err
    out = command("finish", demo, "--gradebook", "export.csv", "--column", "mazes")[1]
    assert rows(demo / "gradebook.csv") == [
        {"Student": "Other, Name", "ID": "1002", "Section": "A", "Mazes (7)": "96.25"}
    ]
    assert "Points Possible is 50" in out and "no work here: student01" in out
    assert "no match in the gradebook: student01; student04" in out


@pytest.mark.parametrize("grade", ["Grade", "Bewertung"])
def test_moodle(command, tmp_path, grader, grade):
    download = zipped(inside("Zoë <b>_42_assignsubmission_file/", edited((PROBLEM,))))
    command("grade", write(tmp_path, {"all.zip": download}) / "all.zip", "--out", "out")
    mark(tmp_path / "out")
    header = ["Identifier", "Full name", "Status", grade, "Maximum", "Last modified", "Comments"]
    row = ["Teilnehmer/in 42", "Zoë <b>", "Submitted", "", "100,00", "-", "- keep this"]
    save(tmp_path / "sheet.csv", [header, row, ["Teilnehmer/in 43", *row[1:]]])
    assert command("finish", "out", "--gradebook", "sheet.csv")[0] == 0
    total = "100"
    assert rows(tmp_path / "out/gradebook.csv") == [{**dict(zip(header, row)), grade: total}]
    with zipfile.ZipFile(tmp_path / "out/feedback.zip") as archive:
        assert archive.namelist() == ["Zoë <b>_42_assignsubmission_file_/feedback.txt"]
    page = (tmp_path / "out/report.html").read_text("utf-8")
    assert "Zoë &lt;b&gt;" in page and "<b>" not in page


def test_edits_to_final_feedback_reach_the_student_or_are_kept(command, demo):
    mark(demo)
    command("finish", demo)
    (demo / "final/student01_1001.txt").write_text("Well done.")
    command("finish", demo)
    with zipfile.ZipFile(demo / "feedback.zip") as archive:
        assert archive.read(archive.namelist()[0]).startswith(b"# Well done.")
    command("finish", demo, "--points", "astar=5")
    assert (demo / "final/student01_1001-old-1.txt").read_text() == "Well done."


def test_the_report(command, demo):
    mark(demo)
    command("finish", demo)
    page = (demo / "report.html").read_text("utf-8")
    look = page.partition("Worth a look")[2].partition("</ul>")[0]
    assert look.count("<li>") == look.count("student01 and student08") == 2
    for expected in (
        "median 96.625",
        "2 of 8. heuristics: Subtract 1",
        ".#..",
        "4.0 hours",
        "What was unclear: Which way y points.",
    ):
        assert expected in page
    assert "http" not in page and "<script" not in page


def test_our_own_answers_are_noticed(command, tmp_path, grader):
    write(
        tmp_path / "class/a",
        {SCRIPT: b"x = 1\n# Part 5" + our_solution()[SCRIPT].rpartition(b"# Part 5")[2]},
    )
    command("grade", "class", "--out", "out")
    command("finish", "out")
    assert "a: the answers are nearly ours" in (tmp_path / "out/report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("words", "hours"),
    [
        ("~3hrs", 3),
        ("4-6 hours", 5),
        ("10+ hours", 10),
        ("90 minutes", 1.5),
        ("an hour and a half", 1.5),
        ("2 hours, 30 min", 2.5),
        ("A* was hard", None),
    ],
)
def test_times(words, hours):
    assert survey.hours(words) == hours


@pytest.mark.slow
def test_the_real_grader_gives_the_demo_what_the_fake_one_does(command, demo, tmp_path):
    assert command("grade", "--demo", "--out", "real")[0] == 0
    real, fake = (rows(folder / "grades.csv") for folder in (tmp_path / "real", demo))
    assert [row | {"review": ""} for row in real] == [row | {"review": ""} for row in fake]
    assert "I looked at a search" in real[3]["review"]
    printed = Marker(tmp_path / "real").folder.records[0].report
    assert "moves / explored" in printed.printed and "room.maz" in printed.mazes
