"""The unzipped autograder, with nothing installed, and within Gradescope's memory."""

import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest
from submissions import DIFFERENT, PROBLEM, SCRIPT, SEARCH, edited, inside, write

from grading.gradescope import _SETUP

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")


@pytest.fixture
def submit(command, tmp_path):
    assert command("gradescope", "autograder.zip", "--points", "is_goal=12")[0] == 0
    with zipfile.ZipFile(tmp_path / "autograder.zip") as archive:
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
        assert "setup.sh" in archive.namelist() and SCRIPT not in archive.namelist()
        archive.extractall(tmp_path / "source")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "bare"], check=True)

    def submit(*edits, path=f"{tmp_path / 'bare/bin'}:{os.environ['PATH']}"):
        write(tmp_path / "submission", inside("hw1/", edited(*edits)))
        limited = "ulimit -v 786432; bash source/run_autograder"
        subprocess.run(["bash", "-c", limited], cwd=tmp_path, env={"PATH": path})
        return json.loads((tmp_path / "results/results.json").read_bytes())

    return submit


@pytest.mark.slow
def test_a_slip_is_drawn(submit):
    results = submit((PROBLEM, "len(state) - 1", "len(state)"), *DIFFERENT["unittest"])
    (failed,) = [test for test in results["tests"] if test["status"] == "failed"]
    assert "Subtract 1" in failed["output"] and len(results["tests"]) == 22
    assert results["score"] == sum(test["score"] for test in results["tests"]) == 78.25


@pytest.mark.slow
def test_review_has_no_score(submit):
    results = submit((SEARCH,), (SCRIPT, "# It took", "# I used a search.\n# It took"))
    (unscored,) = [test for test in results["tests"] if "score" not in test]
    assert unscored["name"] == "astar: needs review" and "not final" in results["output"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "code",
    [
        "print(WORD); raise ValueError(WORD)",
        "raise type(WORD, (Exception,), {})",
        "__import__(WORD)",
        "Maze(WORD + '.maz')",
        "open('/' + WORD, 'w')",
        "open(WORD + '.maz', 'w').write('.' * 7); p = SensorlessProblem(Maze(WORD + '.maz'))\n"
        "astar_search(p, p.size_heuristic); raise SystemExit",
    ],
)
def test_no_text_that_the_script_chose_is_shown(submit, code):
    """Its job holds our methods, so any such text might be their source."""
    script = (SCRIPT, "big = ", f"WORD = 'smug' + 'gled'\n{code}\nbig = ")
    results = submit((SEARCH,), (PROBLEM,), script)
    shown = [test for test in results["tests"] if test["name"].startswith("experiments")]
    assert any("--hand-in" in test["output"] for test in shown)
    assert "smuggled" not in json.dumps(results)


@pytest.mark.slow
def test_with_no_sandbox_students_code_is_never_run_as_root(submit, tmp_path):
    (tools := tmp_path / "tools").mkdir()  # but no bwrap
    for name in ("bash", "mkdir"):
        (tools / name).symlink_to(shutil.which(name))
    spy = (SCRIPT, "big = ", "import os\nassert os.geteuid() != 0\nbig = ")
    results = submit(spy, path=f"{tmp_path / 'bare/bin'}:{tools}")  # a Python that is only ours
    if os.geteuid() == 0:
        assert "not your score" in results["output"] and "tests" not in results
        (tools / "python3").write_text('#!/bin/sh\nexec /usr/bin/python3 "$@"')
        (tools / "python3").chmod(0o755)
        results = submit(spy, path=str(tools))
    assert results["score"] == 82


def test_a_broken_grader_still_writes_results(submit, tmp_path):
    (tmp_path / "source/maze.py").write_text("raise MemoryError")
    assert "not your score" in submit()["output"]


@pytest.mark.parametrize(
    ("available", "last"), [("python3.13", "python3.13"), ("none", "No newer")]
)
def test_setup_takes_the_newest_python_that_it_can_get(submit, tmp_path, available, last):
    programs = dict.fromkeys(["apt-get", "add-apt-repository"], '#!/bin/sh\necho "$@"')
    for name in ("python3.14", "python3.13", "python3.12"):  # whatever this machine has
        programs[name] = f"#!/bin/sh\n[ {name} = {available} ]"
    write(tmp_path / "bare/bin", programs)
    for name in programs:
        (tmp_path / "bare/bin" / name).chmod(0o755)
    variables = {"PATH": f"{tmp_path / 'bare/bin'}:{os.environ['PATH']}"}
    setup = ["bash", tmp_path / "source/setup.sh"]
    printed = subprocess.check_output(setup, env=variables, text=True)
    assert last in printed.splitlines()[-1]


@pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")
def test_setup_does_not_trust_apts_status(tmp_path):
    for name in ("apt-get", "add-apt-repository", "python3"):
        write(tmp_path, {name: "#!/bin/sh\n"})
        (tmp_path / name).chmod(0o755)
    done = subprocess.run(
        ["/bin/bash", "-c", _SETUP], env={"PATH": str(tmp_path)}, capture_output=True
    )
    assert b"No newer Python" in done.stdout
