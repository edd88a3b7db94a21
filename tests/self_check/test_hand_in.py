"""--hand-in: what it calls earned, the grader pays in full, and finished work exits 0."""

import random
import re
import zipfile

import pytest
from conftest import ROOT
from submissions import (
    CORRECT,
    DIFFERENT,
    PROBLEM,
    QUICK,
    SCRIPT,
    SEARCH,
    WRONG,
    citing,
    edited,
    quick_starter,
    write,
    zipped,
)

from grading.finishing.feedback_zip import feedback_zip
from grading.grader import grade
from grading.storage.attempts import readable
from grading.storage.folder import Attempt, Record
from grading.uploads import read_class
from self_check.names import HAND_INS_MANIFEST
from self_check.packing import chosen_files

ANSWERS = "".join(f"# {n}. My reason for number {n}.\n" for n in range(2, 7))


def work(*edits, own_search=False):
    """The tests' plain solution, with the starter's first import and every answer."""
    files = edited(*edits)
    if not own_search and all(name != SEARCH for name, *_ in edits):
        files = citing(files)
    if SCRIPT in files:
        script = files[SCRIPT].replace(
            "from astar_search", "import self_check\nfrom astar_search", 1
        )
        files[SCRIPT] = script + ANSWERS
    return files


@pytest.fixture
def hand_in(python, tmp_path):
    """Returns the status, what was printed, and the zip's files."""

    def run(files, *extras, name="work.zip"):
        starter = quick_starter(tools=False)
        write(tmp_path, starter | files)
        result = python(SCRIPT, "--hand-in", name, *extras, PYTHONPATH=None)
        assert "Traceback" not in result.stderr
        if result.returncode == 2:
            return 2, result.stderr, {}
        with zipfile.ZipFile(tmp_path / name) as archive:
            packed = {each: archive.read(each) for each in archive.namelist()}
        return result.returncode, result.stdout, packed

    return run


def assert_agrees(status, printed, packed):
    report = grade({"work.zip": zipped(packed)}, asked=QUICK)
    for line in re.findall(r"^(\w+), \d+ points: earned", printed, re.M):
        assert report.lines[line].share == 1, printed
    assert (status == 0) == (report.total == 80), f"{printed}\n{report}"
    return report


def seeded_cases():
    """Each known mistake and layout."""
    wrong = {words: [edit] for _, words, edit in WRONG if len(edit) > 1 or edit[0] != SCRIPT}
    endless = ("while True", "out of time", "syntax error", "slow", "counted")
    cases = {name: edits for name, edits in (wrong | DIFFERENT).items() if name not in endless}
    del cases["own_maze_py"], cases["drawing"]  # which can't be run in today's starter
    chance = random.Random(0)
    layouts = sorted(cases.keys() & DIFFERENT.keys())
    chosen = {
        *chance.sample(sorted(cases), 2),
        *chance.sample(layouts, 10),
        *chance.sample(sorted(wrong.keys() - {*endless}), 8),
    }
    return [pytest.param(cases[name], id=name) for name in sorted(chosen)]


@pytest.mark.parametrize("edits", seeded_cases())
@pytest.mark.slow
def test_it_agrees_with_the_grader(hand_in, edits):
    assert_agrees(*hand_in(work(*edits)))


@pytest.mark.parametrize("own_search", [False, True])
@pytest.mark.slow
def test_it_holds_just_what_the_work_needs(hand_in, tmp_path_factory, own_search):
    away = write(tmp_path_factory.mktemp("away"), {"c.maz": CORRECT["c.maz"]}) / "c.maz"
    files = work(
        (SCRIPT, '"c.maz"', repr(str(away))),
        (PROBLEM, "\n", "import lib.one\n"),
        ("c.maz",),
        own_search=own_search,
    )
    files |= {
        "lib/one.py": "",
        "unused.maz": "..",
        "notes.txt": "Buy milk.",
        "old.py": files[PROBLEM],
    }
    files |= {
        "mine.py": "def plan(maze): pass",
        "handout.pdf": "%PDF",
        "extra.txt": "Thanks.",
        "z/a.maz": "?",
    }
    status, printed, packed = hand_in(files, "extra.txt")
    assert packed.keys() == {
        *(PROBLEM, SCRIPT, "a.maz", "b.maz", "c.maz", "lib/one.py", "mine.py", "extra.txt"),
        *([SEARCH] if own_search else []),
        HAND_INS_MANIFEST,
    }
    assert (
        "didn't use them: handout.pdf, notes.txt, old.py, unused.maz, z/a.maz\n" in printed
        and status == 0
    )
    assert_agrees(status, printed, packed)


@pytest.mark.slow
def test_unfinished_work_is_packed_with_the_mazes_that_it_never_reached(hand_in):
    status, printed, packed = hand_in(work((PROBLEM, "return result", "return None")))
    assert status == 1 and "get_successors, 20 points: 20 not yet earned" in printed
    assert assert_agrees(status, printed, packed).lines["experiments"].share == 1


@pytest.mark.slow
def test_every_question_needs_an_answer(hand_in):
    files = work()
    files[SCRIPT] = files[SCRIPT].replace("# 6. My reason for number 6.\n", "")
    status, printed, _ = hand_in(files | {"plot.png": ""}, "plot.png")
    assert status == 1 and "Answer question 6" in printed and "not yet" not in printed
    status, _, packed = hand_in(files | {"last.txt": "6. Because."})
    assert status == 0 and "last.txt" in packed
    status, printed, _ = hand_in(files | {"last.txt": "", "answers.pdf": "%PDF"})
    assert status == 0 and "can't read answers.pdf" in printed


@pytest.mark.slow
@pytest.mark.parametrize("reliance", ["open(HERE / 'data.csv')", "from maze import EXTRA"])
def test_what_only_this_laptop_has_earns_nothing(hand_in, tmp_path, reliance):
    code = f"import pathlib; HERE = pathlib.Path({str(tmp_path)!r}); {reliance}\nbig = "
    ours = {"data.csv": "1", "maze.py": quick_starter(False)["maze.py"] + "EXTRA = 1\n"}
    status, printed, _ = hand_in(work((SCRIPT, "big = ", code)) | ours)
    assert status == 1 and re.search(r"experiments, 15 points: [\d. ]*not yet", printed)


@pytest.mark.slow
def test_a_helper_that_the_grader_passes_over_earns_nothing(hand_in):
    files = work((PROBLEM, "\n", "import env.one\n"), ("env/one.py", "", ""))
    assert_agrees(*hand_in(files))


def test_in_a_clone_the_projects_own_files_stay_out():
    packed = chosen_files(ROOT, [str(ROOT / "mazes/open.maz"), str(ROOT / "maze.py")])
    assert [*packed] == [PROBLEM, SCRIPT, SEARCH, "mazes/open.maz"]


def test_in_a_clone_other_peoples_work_and_feedback_stay_out(tmp_path):
    answers = "1. One.\n2. Two."
    write(tmp_path, dict.fromkeys(["answers.md", "class/ann/answers.md", "out/bo.txt"], answers))
    assert [*chosen_files(tmp_path, [])] == ["answers.md"]


def test_it_overwrites_only_its_own_zip(hand_in, tmp_path):
    assert hand_in({"work.zip": "mine"})[0] == hand_in({}, name=PROBLEM)[0] == 2
    assert (tmp_path / "work.zip").read_text() == "mine"


@pytest.mark.slow
def test_it_replaces_its_own_zip(hand_in):
    assert [hand_in({}, name="new.zip")[0] for _ in range(2)] == [1, 1]


@pytest.mark.parametrize(
    "name",
    [
        "ann_1_2_work.zip",
        "Ann A_42_assignsubmission_file/work.zip",
        "Mazes_ann_attempt_2026-03-01-23-58-07_work.zip",
        "1001-301 - Ann A - Mar 1, 2026 1158 PM - work.zip",
        "ann/work.zip",
    ],
)
def test_the_zip_on_each_platform_and_back(tmp_path, name):
    (student,) = read_class(write(tmp_path / "class", {name: zipped(CORRECT)}))[0]
    assert {name: text.decode() for name, text in student.files.items()} == CORRECT
    record = Record("a", "a", "a", "", files=readable(student.files), attempt=1)
    record.attempts = [Attempt("", return_as=student.return_as)]
    back = write(tmp_path, {"back.zip": feedback_zip([(record, "Well done")])}) / "back.zip"
    with zipfile.ZipFile(back) as outer:
        (returned,) = outer.namelist()
        if student.platform == "canvas":
            assert returned == name and zipfile.ZipFile(outer.open(name)).read("feedback.txt")
        else:
            assert outer.read(returned) == b"Well done"


def test_a_folder_whose_name_the_console_cannot_show(python, tmp_path):
    folder = write(tmp_path / "作业", quick_starter(tools=False) | work())
    arguments = (folder / SCRIPT, "--hand-in", folder / "work.zip")
    result = python(*arguments, PYTHONPATH=None, PYTHONIOENCODING="cp1252")
    assert (result.returncode, result.stderr) == (0, "")
    assert r"\u4f5c\u4e1a" in result.stdout and "Upload " in result.stdout
    assert zipfile.is_zipfile(folder / "work.zip")
