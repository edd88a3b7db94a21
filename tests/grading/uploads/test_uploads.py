"""However work is packed or named, the grader must be handed the clean upload."""

import unicodedata
from pathlib import Path, PureWindowsPath

import pytest
from submissions import CORRECT, PROBLEM, SCRIPT, edited, inside, write, zipped

from grading.grader import grade
from grading.uploads import read_class, read_folder

UUID = "0f8fad5b-d9cb-469f-a165-70867728950e"
CLEAN = {name: text.encode() for name, text in CORRECT.items()}
OLD = {**CORRECT, PROBLEM: "old"}
CLUTTER = {
    "__MACOSX/._sensorless_problem.py": "\0",
    "__pycache__/sensorless_problem.cpython-311.pyc": "\0",
    "tools/pyvenv.cfg": "",
    "tools/lib/site-packages/test_sensorless.py": "installed",
    **{f"env/{n}.txt": "1. Not an answer" for n in range(600)},
}


def renamed(old, new):
    return {new if name == old else name: text for name, text in CORRECT.items()}


def is_clean(files):
    return CLEAN.items() <= files.items() and not files.doubts and not files.may_hold_work


UPLOADS = {
    "zip": {"work.zip": zipped(CORRECT)},
    "zipped folder": {"work.ZIP": zipped(inside("blindrobot/", {**CORRECT, **CLUTTER}))},
    "zip in a zip": {"a.zip": zipped({"b.zip": zipped(inside("x\\", CORRECT))})},
    "subfolder": inside("hw/blindrobot/", CORRECT),
    "clutter": {**CORRECT, **CLUTTER},
    "inside a venv": {"venv/pyvenv.cfg": "", **inside("venv/", CORRECT)},
    "two folders": renamed(PROBLEM, f"src/{PROBLEM}"),
    "twins": {**CORRECT, "sensorless_problem (1).py": CORRECT[PROBLEM].replace("\n", "\r\n")},
    **{
        name: renamed(PROBLEM, name)
        for name in (
            "sensorless_problem (1).py",
            "Sensorless_Problem.PY",
            "sensorless_problem copy.py",
            "sensorless_problem - Copy (2).py",
            "sensorless_problem.py.txt",
            "sensorless_problem-1.py.txt",
            "sensorless_problem-1-1.py",
            f"sensorless_problem.py{UUID}",
        )
    },
    **{name: renamed("a.maz", name) for name in ("a.maz.txt", "a-1-1.maz", f"a-{UUID}.maz")},
}


@pytest.mark.parametrize("kind", UPLOADS)
def test_uploads(tmp_path, kind):
    files = read_folder(write(tmp_path, UPLOADS[kind]))
    assert is_clean(files) and not any(name.startswith("env/") for name in files)


@pytest.mark.slow
def test_feedback_names_the_file(tmp_path):
    report = grade(read_folder(write(tmp_path, UPLOADS["sensorless_problem (1).py"])))
    assert report.total == 80 and "sensorless_problem (1).py" in str(report) and not report.review


def test_two_candidates_leave_a_doubt(tmp_path):
    files = read_folder(write(tmp_path, {**CORRECT, "sensorless_problem (1).py": "other"}))
    assert files[PROBLEM] == CLEAN[PROBLEM] and "sensorless_problem (1).py" in files.doubts[0]


@pytest.mark.slow
def test_two_candidates(tmp_path):
    report = grade(read_folder(write(tmp_path, {**CORRECT, "sensorless_problem (1).py": "other"})))
    assert report.total == 80 and "sensorless_problem (1).py" in report.review


@pytest.mark.slow
def test_accents_and_coding_lines(tmp_path):
    files = edited((SCRIPT, "a.maz", "é.maz"), (SCRIPT, "many squares", "déjà vu"))
    files[unicodedata.normalize("NFD", "é.maz")] = files.pop("a.maz")
    report = grade(read_folder(write(tmp_path, files)))
    assert report.total == 80 and "déjà vu" in report.answers
    files[SCRIPT] = f"# -*- coding: cp1252 -*-\n{files[SCRIPT]}".encode("cp1252")
    report = grade(read_folder(write(tmp_path, files)))  # it runs, but a person reads its comments
    assert "é.maz" in report.mazes and "not UTF-8" in report.review and report.total is None


def test_a_limit_that_drops_files_says_so(tmp_path):
    files = read_folder(write(tmp_path, {**CORRECT, **{f"aaa/f{n}.py": "" for n in range(600)}}))
    assert is_clean(files) and "106 files" in files.notes[0]


def test_one_allowance_covers_nested_zips(tmp_path, monkeypatch):
    monkeypatch.setattr("grading.uploads.entries.MAX_BYTES", 100_000)
    half = zipped({"x.maz": "." * 60_000})
    download = {
        "a_1_1_big.zip": zipped({"1.zip": half, "2.zip": half}),
        "b_2_2_w.zip": zipped(CORRECT),
    }
    (a, b), _ = read_class(write(tmp_path, {"all.zip": zipped(download)}) / "all.zip")
    (why,) = a.files.may_hold_work.values()
    assert "too large" in why and is_clean(b.files)


@pytest.mark.slow
def test_what_cannot_be_read_is_for_review(tmp_path, monkeypatch):
    def read_bytes(path, usual=Path.read_bytes):
        if path.parts[-2:] == ("locked", PROBLEM):
            raise PermissionError(13, "Permission denied")
        return usual(path)

    write(tmp_path, {**inside("locked/", CORRECT), **inside("ok/", CORRECT), "torn/w.zip": "PK"})
    monkeypatch.setattr(Path, "read_bytes", read_bytes)
    (locked, ok, torn), _ = read_class(tmp_path)
    assert is_clean(ok.files) and torn.files.may_hold_work
    report = grade(locked.files)
    assert report.total is None and "Permission denied" in report.review
    assert 0 not in [line.points for line in report.lines.values()]


def two(first, second):
    return {**inside(first, CORRECT), **inside(second, CORRECT)}


def canvas(prefix, files):
    return {f"{prefix}_{n}_{name}": text for n, (name, text) in enumerate(files.items(), 5001)}


GRADESCOPE = """---
submission_9001:
  :submitters:
  - :name: Student One
    :sid: '0071'
    :email: one@example.edu
  - :name: "Zo\\xEB Two"
    :sid:
    :email: two@example.edu
  :created_at: 2026-03-01 23:58:07.000000000 Z
  :results:
    tests:
    - name: not a person
...
submission_9002:
  :submitters:
  - :name: Student One
    :sid: '0071'
  :created_at: 2026-02-01 23:58:07.000000000 Z
"""
BOARD = "Hw_1_{}_attempt_2026-03-0{}-23-58-07"
BRIGHT = "100{}-301 - Student {} - Mar 1, 2026 {}"
AB, ONE_TWO = [("a", ""), ("b", "")], [("Student One", "1001"), ("Student Two", "1002")]
DOWNLOADS = {
    "folders": (two("a/", "b/"), AB),
    "a wrapper": (two("class/a/", "class/b/"), AB),
    "two wrappers": ({**two("x/y/a/hw/", "x/y/b/"), "x/list.csv": ""}, AB),
    "zips": ({"a.zip": zipped(CORRECT), "b.zip": zipped(inside("b/", CORRECT))}, AB),
    "one student": (
        {**renamed("a.maz", "mazes/a.maz"), "a.maz": CORRECT["a.maz"], "m_1_2_x.maz": ""},
        [("all", "")],
    ),
    "canvas": (
        inside("submissions/", {**canvas("a_late_1", CORRECT), "b_2_9_w-1.zip": zipped(CORRECT)}),
        [("a", "1"), ("b", "2")],
    ),
    "old canvas": (
        {**canvas("a--b-late_1", CORRECT), **canvas("1002", CORRECT)},
        [("a--b", "1"), ("anon_1002", "1002")],
    ),
    "moodle": (
        two("Student One_1001_assignsubmission_file/", "Student Two_1002_assignsubmission_file_"),
        ONE_TWO,
    ),
    "old moodle": (
        two("Participant_1_assignsubmission_file_/", "Default group_assignsubmission_file/"),
        [("Default group", ""), ("Participant", "1")],
    ),
    "gradescope": (
        inside(
            "assignment_7_export/",
            {
                **inside("submission_9001/", CORRECT),
                **inside("submission_9002/", OLD),
                "submission_metadata.yml": GRADESCOPE,
            },
        ),
        [("Student One", "0071"), ("Zoë Two", "two@example.edu")],
    ),
    "blackboard": (
        {
            **inside(BOARD.format("a_x", 1) + "_", OLD),
            **inside(BOARD.format("a_x", 2) + "_", CORRECT),
            **inside(BOARD.format("b", 1) + "_", renamed("a.maz", "garbled")),
            BOARD.format("b", 1)
            + ".txt": f"Nom: B (b)\r\n\tOrig: a.maz\r\n\tFichier: {BOARD.format('b', 1)}_garbled",
        },
        [("a_x", "a_x"), ("b", "b")],
    ),
    "brightspace": (
        {
            **inside(BRIGHT.format(1, "One", "1205 PM - "), OLD),
            **inside(BRIGHT.format(1, "One", "100 PM - "), CORRECT),
            **inside(BRIGHT.format(2, "Two", "900 AM/"), OLD),
            **inside(BRIGHT.format(2, "Two", "1000 AM/"), CORRECT),
            "index.html": "",
        },
        ONE_TWO,
    ),
}


@pytest.mark.parametrize("name", ["all", "all.zip"])
@pytest.mark.parametrize("kind", DOWNLOADS)
def test_downloads(tmp_path, kind, name):
    files, expected = DOWNLOADS[kind]
    write(tmp_path, {**inside("all/", files), "all.zip": zipped(files)})
    students, _ = read_class(tmp_path / name)
    assert [(student.name, student.canvas_id) for student in students] == expected
    assert all(is_clean(student.files) for student in students)
    assert students[0].late == ("canvas" in kind)


@pytest.mark.parametrize(
    "name",
    [
        "a_1_text.html",
        "a_1_link.html",
        "A_1_assignsubmission_onlinetext/onlinetext.html",
        "Hw_a_attempt_2026-03-01-23-58-07.txt",
    ],
)
def test_an_entry_with_no_files_is_for_review(tmp_path, name):
    (student,), _ = read_class(write(tmp_path, {name: "see my link"}))
    report = grade(student.files)
    assert report.total is None and "None of the assignment's files" in report.review


def test_canvas_names(tmp_path):
    entries = {
        "zoë_2_LATE_11_101_sensorless_problem-1.py": "old",
        f"zoë_2_LATE_11_205_sensorless_problem-{UUID}.py": "new",
        "zoë_2_LATE_11_102_5_5_room-2.maz": "room",
        "zoë_2_LATE_11_103_split-2.maz": "own",
        "zoë_2_LATE_11_104_room-1.v2.maz": "v2",
        "zoë_2_LATE_11_105_helper-1-1.py": "help",
        "LATE_anon_a1B2c_7_maze-1.maz": "one",
        "LATE_anon_a1B2c_8_maze-2.maz": "two",
        "texter_33_text.html": "",
        "notes.txt": "",
    }
    (anon, texter, zoe), strays = read_class(write(tmp_path, entries))
    assert (zoe.name, zoe.canvas_id, zoe.late) == ("zoë_2", "11", True)
    expected = {
        PROBLEM: b"new",
        "5_5_room.maz": b"room",
        "room.v2.maz": b"v2",
        "helper.py": b"help",
    }
    assert expected.items() <= zoe.files.items() and "split.maz" not in zoe.files
    assert (anon.name, anon.late) == ("anon_a1B2c", True)
    assert (anon.files["maze-1.maz"], anon.files["maze-2.maz"]) == (b"one", b"two")
    assert (texter.canvas_id, texter.late, strays) == ("33", False, ["notes.txt"])


def test_no_name_in_a_zip_points_outside_the_students_folder(tmp_path):
    names = ["../../up.py", r"..\..\back.py", "/root/rooted.py", "C:drive.py", "D:/other.py"]
    download = {"a_1_1_w.zip": zipped(dict.fromkeys([*names, SCRIPT], "x"))}
    (student,), _ = read_class(write(tmp_path, download))
    paths = [PureWindowsPath(name) for name in student.files]
    assert len(paths) == 6 and not any(path.anchor or ".." in path.parts for path in paths)


@pytest.mark.slow
def test_a_file_that_only_an_earlier_attempt_has(tmp_path):
    download = inside(BOARD.format("a", 1) + "_", CORRECT)
    download[f"{BOARD.format('a', 2)}_{PROBLEM}"] = CORRECT[PROBLEM]
    download[BOARD.format("a", 2) + ".txt"] = "Name: A (a)"
    (student,), _ = read_class(write(tmp_path, download))
    assert "earlier attempt" in grade(student.files).lines["experiments"].review


@pytest.mark.parametrize("login", ["a_one", "b_one", "one"])
@pytest.mark.parametrize("receipt", ["Name: A One ({})", "Name: A\nAssignment: Hw_1", ""])
def test_a_blackboard_login_does_not_depend_on_classmates(tmp_path, login, receipt):
    attempt = BOARD.format(login, 1)
    files = {f"{attempt}_{PROBLEM}": "", f"{attempt}.txt": receipt.format(login)}
    name = "late.zip" if receipt else "gradebook_CS_1_Hw_1_2026-03-02-09-00-00.zip"
    (student,), _ = read_class(write(tmp_path, {name: zipped(files)}) / name)
    assert student.canvas_id == login


@pytest.mark.parametrize(
    "earlier, later",
    [
        ("a_1_99_", "a_1_100_"),
        ("1-3 - A - 28 February 2026 612 PM - ", "1-3 - A - 2 March, 2026 1158 AM - "),
        ("1-3 - A - Mar 2, 2026 900 AM/", "1-3 - A - 10 March 2026 800 AM/"),
    ],
)
def test_attempts_sort_by_time(tmp_path, earlier, later):
    write(tmp_path, {f"old/{earlier}{PROBLEM}": "", f"new/{later}{PROBLEM}": ""})
    ((old,), _), ((new,), _) = read_class(tmp_path / "old"), read_class(tmp_path / "new")
    assert old.canvas_id == new.canvas_id == "1" and "" < old.attempt < new.attempt


@pytest.mark.parametrize(
    "prefix, cause",
    [
        ("1001-301 - A - 2 März 2026 2358/", "Brightspace"),
        ("1001-301 - A - 2026-03-02 - ", "Brightspace"),
        ("Hw_a_attempt_2026-03-01_", "Blackboard"),
        (BOARD.format("a_one", 1) + "_", "title from the login"),
    ],
)
def test_an_unreadable_download_is_refused(tmp_path, prefix, cause):
    with pytest.raises(ValueError, match=cause):
        read_class(write(tmp_path, inside(prefix, CORRECT)))


def test_only_the_default_group_is_known_for_a_group(tmp_path):
    students, _ = read_class(write(tmp_path, DOWNLOADS["old moodle"][0]))
    assert [student.group for student in students] == [True, False]
