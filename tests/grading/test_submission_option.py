"""python -m pytest grading --submission PATH"""

import pytest
import submissions
from conftest import ROOT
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
    result = python(
        "-m", "pytest", ROOT / "grading", f"--submission={write(tmp_path / 's', files)}"
    )
    assert said in result.stdout and (result.returncode == 0) == ("passed" in said)


@pytest.mark.slow
def test_pytest_grades_the_students_files(python, tmp_path):
    folder = submissions.write(tmp_path / "s", edited((PROBLEM, "len(state) - 1", "len(state)")))
    result = python("-m", "pytest", ROOT / "grading", "--submission", folder)
    assert "1 failed, 4 passed, 1 skipped" in result.stdout
    assert "Subtract 1" in result.stdout and "One move can merge" in result.stdout
    assert sorted(path.name for path in folder.iterdir()) == sorted(CORRECT)
