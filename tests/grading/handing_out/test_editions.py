"""The grader knows which edition some work is for, or it holds the work."""

import re
import shutil
import zipfile
from dataclasses import replace

import pytest
from clones import INI, Clone, finished
from conftest import ROOT
from real_grader import graded_quickly, lost
from submissions import (
    CORRECT,
    HANDOUT,
    QUICK,
    SCRIPT,
    SEARCH,
    citing,
    encoded,
    quick_starter,
    rows,
    write,
)

from grading.grader import grade
from grading.handing_out import editions, old_starters
from self_check.definition.ini import read_assignment
from self_check.names import EDITION_LINE, HAND_INS_MANIFEST


def held(report):
    """Why no line was scored."""
    (why,) = {line.review for line in report.lines.values()}
    assert why and report.total is None
    return why


@pytest.mark.parametrize(
    ("change", "differs"),
    [
        ({"term": "Fall 2027"}, ["the term"]),
        ({"required": ["split.maz"]}, ["the required mazes"]),
        ({"own_mazes": 1}, ["the number of their own mazes"]),
        ({"search_is_provided": False}, ["whether A* is provided"]),
        ({"questions": {}}, ["the questions"]),
        ({"pictures": QUICK.pictures}, ["maze2.maz"]),
        ({"points": HANDOUT.points | {"astar": 1}}, []),
    ],
)
def test_the_id_follows_what_changes_a_students_work(change, differs):
    other = replace(HANDOUT, **change)
    assert other.differences(HANDOUT) == differs
    assert (other.edition != HANDOUT.edition) == bool(differs)
    assert other.for_students().edition == other.edition


def test_the_starter_carries_its_id():
    assert quick_starter()[SCRIPT].startswith(EDITION_LINE.format(QUICK.edition))


def test_last_terms_work_is_held(define):
    work = encoded(quick_starter())
    define(INI.replace("term =", "term = Spring"))
    why = held(grade(work))
    assert "differs in the term, maze2.maz" in why and f"--accept-edition {QUICK.edition}" in why


def test_an_id_without_its_definition_is_held_and_cannot_be_accepted(command, tmp_path):
    write(tmp_path / "class/ann", {SCRIPT: EDITION_LINE.format("0123abcd")})
    command("grade", "class", "--out", "out")
    assert "definition did not come" in (tmp_path / "out/ann.txt").read_text("utf-8")
    status, _, err = command("grade", "class", "--out", "out", "--accept-edition", "0123abcd")
    assert status == 2 and "0123abcd is unknown" in err


def test_work_with_no_id_is_of_the_folders_edition():
    edition = editions.edition_of(encoded(CORRECT), QUICK)
    assert edition.id == QUICK.edition and not edition.is_stated


@pytest.mark.slow
def test_a_missing_maze_goes_to_a_person_only_with_no_id():
    missing = (SCRIPT, '"c.maz"', '"c.maz", "vault.maz"')
    report = graded_quickly(missing)
    assert lost(report) == ["experiments"] and "vault.maz, which we lack" in report.review
    report = graded_quickly(missing, (SCRIPT, "", f"{EDITION_LINE.format(QUICK.edition)}\n"))
    assert lost(report) == ["experiments"] and not report.review


@pytest.mark.parametrize("release", ["1.0", "1.1", "1.2", "1.3"])
def test_a_released_starter_is_known_by_its_script(release):
    with zipfile.ZipFile(ROOT / f"tests/released/starter-{release}.zip") as archive:
        work = {SCRIPT: archive.read(SCRIPT)}
    assert editions.edition_of(work, QUICK).id == old_starters.handout().edition == HANDOUT.edition
    assert "differs in maze2.maz" in held(grade(work, asked=QUICK))


def test_what_was_handed_out_is_known(define):
    kept = (ROOT / "tests/released/handed-out-1.3-adapted.json").read_bytes()
    write(editions.HANDED_OUT, {"earlier.json": kept})
    define(INI)
    with zipfile.ZipFile(ROOT / "tests/released/starter-1.3-adapted.zip") as archive:
        assert "whether A* is provided" in held(grade({SCRIPT: archive.read(SCRIPT)}))


@pytest.mark.slow
def test_an_adapted_starter_in_a_fresh_clone(clone, command, tmp_path):
    clone.edit("assignment.ini", "term =", "term = Fall")
    (starter, said), asked = clone.starter(), read_assignment(clone.folder)
    assert f"edition {asked.edition}" in said
    work = citing(finished(starter, asked))
    home = write(tmp_path / "home", starter | work)
    clone.run("--hand-in", "work.zip", cwd=home, program=SCRIPT)
    with zipfile.ZipFile(home / "work.zip") as archive:
        assert HAND_INS_MANIFEST in archive.namelist()
        archive.extractall(tmp_path / "class/ann")
    write(tmp_path / "class/bo", work)  # with the id alone

    def scores():
        return [row["experiments"] for row in rows(tmp_path / "out/grades.csv")]

    assert command("grade", "class", "--out", "out")[0] == 0 and scores() == ["", ""]
    feedback = " ".join((tmp_path / "out/ann.txt").read_text("utf-8").split())
    assert "differs in the term, the required mazes" in feedback
    (edition,) = {*re.findall(r"--accept-edition (\w+)", feedback)}
    assert command("grade", "class", "--out", "out", "--accept-edition", edition)[0] == 0
    assert scores() == ["15", "15"]

    second = Clone(tmp_path / "second")  # of a third edition, and it has built no starter
    shutil.rmtree(tmp_path / "class")
    write(tmp_path / "class/cy", work)
    status, said = second.run("grade", tmp_path / "class", "--out", tmp_path / "out")
    assert status == 0 and "The folder keeps its own" in said and scores() == ["15"] * 3


@pytest.mark.parametrize("name", ["starter", "grade", "gradescope", "finish"])
def test_a_command_stops_inside_another_clone(command, tmp_path, monkeypatch, name):
    write(tmp_path, {"assignment.ini": INI, "blindrobot.py": "", "work/notes.txt": ""})
    monkeypatch.chdir(tmp_path / "work")
    status, _, err = command(name, "x.zip")
    assert status == 2 and "python blindrobot.py" in err
    assert not (tmp_path / "work/x.zip").exists()
    assert command("plan", "small.maz")[0] == 0


def test_our_search_with_other_names_is_not_their_own():
    ours = (ROOT / SEARCH).read_text("utf-8")
    renamed = ours.replace("frontier", "fringe").replace("backchain", "walk_back")
    assert renamed != ours
    asked = replace(QUICK, search_is_provided=False)
    line = grade(encoded({SEARCH: renamed}), asked=asked).lines["astar"]
    assert line.share is None and "is ours, or nearly" in line.review
