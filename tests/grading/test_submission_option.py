"""python -m pytest grading --submission PATH"""

import pytest
import submissions
from conftest import ROOT
from real_grader import any_machine
from submissions import CORRECT, PROBLEM, citing, edited, write, zipped


@pytest.mark.parametrize(
    ("files", "said"),
    [
        (
            {f"ann_1_{n}_{name}": text for n, (name, text) in enumerate(citing(CORRECT).items())},
            "5 passed",
        ),
        pytest.param(
            citing(edited((PROBLEM, "state):", "state)"))), "does not load", marks=pytest.mark.slow
        ),
        ({"notes.txt": "Sorry."}, "None of the assignment's files"),
        pytest.param(
            {"a/work.zip": zipped(CORRECT), "b.zip": zipped(CORRECT)},
            "10 passed",
            marks=pytest.mark.slow,
        ),
    ],
)
def test_pytest_reads_what_grade_reads(python, tmp_path, files, said):
    option = f"--submission={write(tmp_path / 's', files)}"
    result = python("-m", "pytest", ROOT / "grading", option, *any_machine())
    assert said in result.stdout and (result.returncode == 0) == ("passed" in said)


@pytest.mark.slow
def test_pytest_grades_the_students_files(python, tmp_path):
    folder = submissions.write(tmp_path / "s", edited((PROBLEM, "len(state) - 1", "len(state)")))
    result = python("-m", "pytest", ROOT / "grading", "--submission", folder, *any_machine())
    assert "1 failed, 4 passed, 1 skipped" in result.stdout
    assert "Subtract 1" in result.stdout and "One move can merge" in result.stdout
    assert sorted(path.name for path in folder.iterdir()) == sorted(CORRECT)


@pytest.mark.slow
@pytest.mark.parametrize("inside_the_clone", [True, False])
def test_the_students_conftest_is_not_run(clone, tmp_path, inside_the_clone):
    write(clone.folder, {"pyproject.toml": (ROOT / "pyproject.toml").read_bytes()})
    trace = f"open({str(tmp_path / 'ran')!r}, 'w').close()"
    folder = (clone.folder if inside_the_clone else tmp_path) / "ann"
    write(folder, {PROBLEM: CORRECT[PROBLEM], "conftest.py": trace})
    said = clone.run("pytest", "grading", "--submission", folder, *any_machine(), program="-m")[1]
    assert "3 passed" in said and not (tmp_path / "ran").exists()


@pytest.mark.slow
def test_the_students_settings_are_not_used(clone, tmp_path):
    """Until pytest has read its settings, it takes PATH for a place in which to look for them."""
    write(clone.folder, {"pyproject.toml": (ROOT / "pyproject.toml").read_bytes()})
    trace = f"open({str(tmp_path / 'ran')!r}, 'w').close()"
    files = {PROBLEM: CORRECT[PROBLEM], "conftest.py": trace, "pytest.ini": "[pytest]"}
    folder = write(tmp_path / "ann", files)
    clone.run("pytest", "grading", "--submission", folder, *any_machine(), program="-m")
    assert not (tmp_path / "ran").exists()
