"""Work done in the starter of an earlier release is still graded rightly."""

import ast
import json
import shutil
import zipfile
from dataclasses import asdict

import pytest
from clones import finished
from conftest import ROOT, fake_grade
from submissions import CORRECT, SCRIPT, SEARCH, encoded, write

from grading.grader import grade
from grading.handing_out import editions, old_starters
from grading.handing_out.editions import our_searches
from grading.storage.showing import split_answers
from self_check.definition import manifest
from self_check.reading.citation import is_near_copy, is_provided

OLD_PROMPT = "Citation (say here whose search you used):"


def test_the_old_manifests_are_those_of_the_released_zips():
    stored = json.loads(old_starters.FILE.read_bytes())["starters"]
    for path in ROOT.glob("tests/released/starter-?.?.zip"):
        with zipfile.ZipFile(path) as archive:
            files = {name: archive.read(name) for name in archive.namelist()}
        listed = {name: files[name] for name in files if name != manifest.MANIFEST}
        expected = asdict(manifest.Manifest.of(old_starters.handout(), listed))
        assert stored.pop(path.stem[8:]).items() <= expected.items()
        assert editions.their_answers(files, editions.assignment()) == ""
        assert fake_grade(files).feedback == ""
    assert not stored


@pytest.mark.slow
def test_a_whole_earlier_starter_is_graded_with_our_checks():
    with zipfile.ZipFile(ROOT / "tests/released/starter-1.1.zip") as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    experiments = 'for name in "maze2 split a b c".split(): experiment(f"{name}.maz", BOTH)'
    experiments = f"# A room, a corridor and a corner.\n    {experiments}"
    script = files[SCRIPT].decode().replace('# experiment("mine.maz", ALL_THREE)', experiments)
    script = script.replace(OLD_PROMPT, f"{OLD_PROMPT} provided")
    work = {name: text for name, text in CORRECT.items() if name != SEARCH} | {SCRIPT: script}
    files |= {name: text.encode() for name, text in work.items()}
    files["self_check.py"] += b"raise RuntimeError"
    report = grade(files)
    assert report.total == 80 and not report.answers, str(report)


VERSIONS = sorted({*our_searches()})


@pytest.mark.parametrize("source", VERSIONS, ids=range(len(VERSIONS)))
@pytest.mark.slow
def test_every_released_search_needs_a_citation(source):
    reworded = source.replace('"""Find a path', '"""Look for a path')
    for text in (source, reworded, ast.unparse(ast.parse(source)), source.replace("\n", "\r\n")):
        assert is_provided(text.encode(), VERSIONS)
    files = {name: text.encode() for name, text in {**CORRECT, SEARCH: reworded}.items()}
    assert grade(files).lines["astar"].points == 0


def test_other_code_is_not_ours():
    assert not is_provided(CORRECT[SEARCH].encode(), VERSIONS) and not is_provided(
        b"def (", VERSIONS
    )
    assert not is_near_copy(CORRECT[SEARCH].encode(), VERSIONS)


@pytest.mark.parametrize("source", VERSIONS, ids=range(len(VERSIONS)))
@pytest.mark.slow
def test_a_near_copy_needs_a_citation_or_a_look(source):
    files = {**CORRECT, SEARCH: source.replace("frontier", "fringe")}
    report = grade({name: text.encode() for name, text in files.items()})
    assert report.total is None and "nearly the provided" in report.review
    files[SCRIPT] = "# I used the provided A*, with other names.\n" + files[SCRIPT]
    assert grade({name: text.encode() for name, text in files.items()}).total == 80


def released(name):
    with zipfile.ZipFile(ROOT / f"tests/released/starter-{name}.zip") as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def assert_only_their_answers(report, asked):
    shown = split_answers(report.answers, asked)
    own = [f"{n}. {prompt}\nMy reason is r{n}x." for n, prompt in enumerate(asked.prompts, 1)]
    assert [*shown.values()] == own


def test_work_in_the_1_3_starter():
    starter, asked = released("1.3"), old_starters.handout()
    work = starter | finished(starter, asked) | {SEARCH: starter[SEARCH]}
    work[SCRIPT] = work[SCRIPT].replace(OLD_PROMPT, f"{OLD_PROMPT} provided")
    report = grade(encoded(work))
    assert report.total == 80 and not report.review, str(report)
    assert_only_their_answers(report, asked)


def test_the_1_3_search_is_the_provided_one():
    """So it needs a citation, and is not checked as if it were the student's."""
    search = released("1.3")[SEARCH]
    assert search != (ROOT / SEARCH).read_text("utf-8")
    line = grade(encoded({SEARCH: search})).lines["astar"]
    assert line.share == 0 and "no citation was found" in str(line)


@pytest.fixture
def adapted(define, tmp_path):
    """The course of examples/own_search, whose clone remembers a starter that 1.3 built."""
    variant = ROOT / "examples/own_search"
    shutil.copytree(variant / "mazes", tmp_path / "definition/mazes", dirs_exist_ok=True)
    kept = (ROOT / "tests/released/handed-out-1.3-adapted.json").read_bytes()
    write(editions.HANDED_OUT, {"earlier.json": kept})
    define((variant / "assignment.ini").read_text("utf-8").replace("hardest_pair = 10", ""))
    return editions.assignment()


@pytest.mark.slow
def test_work_in_an_adapted_1_3_starter(adapted):
    starter = released("1.3-adapted")
    work = starter | finished(starter, adapted)
    del work[manifest.MANIFEST]  # so that only the clone's copy tells our words from theirs
    report = grade(encoded(work))
    assert report.total == report.possible == 65 and not report.review, str(report)
    assert_only_their_answers(report, adapted)


def test_the_1_3_search_is_nobodys_own_in_an_adapted_course(adapted):
    line = grade(encoded({SEARCH: released("1.3")[SEARCH]})).lines["astar"]
    assert line.share is None and "is ours, or nearly" in line.review
