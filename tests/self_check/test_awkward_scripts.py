"""However a student works, the script, --hand-in and the grader give one verdict."""

import re

import pytest
from finished_work import CITED, CLEAN, LAST
from submissions import PROBLEM, QUICK, SCRIPT, write

from grading.grader import grade
from grading.scoring import sandbox

pytestmark = pytest.mark.slow

# Each of these works on the student's own computer. AWAY is their home, and HERE their folder.
EARNED = {
    "writes beside itself": "open('results.txt', 'w').write('x')",
    "writes in a new folder": "os.makedirs('out', exist_ok=True); open('out/a.txt', 'w')",
    "writes a temporary file": "import tempfile; tempfile.TemporaryFile().write(b'x')",
    "writes in its home": "(Path.home() / 'results.txt').write_text('x')",
    "reads its own data": "assert open('data.csv').read() == '1'",
    "changes to its own folder": "os.chdir(Path(__file__).resolve().parent)",
    "clears the screen": "os.system('cls' if os.name == 'nt' else 'clear')",
    "waits for Enter": "input('Press Enter')",
    "does without a variable": "os.environ.get('COURSE', 'none')",
    "survives a refusal": "with suppress(OSError): open(AWAY + '/notes.txt').read()",
    "loads a maze from elsewhere": "experiment(AWAY + '/far.maz', BOTH)  # A long way off.",
    "imports from elsewhere": "sys.path.append(AWAY); import helper; open(helper.__file__)",
}
NOT_EARNED = {
    "writes to the desktop": "open(os.path.expanduser('~/Desktop/out.txt'), 'w')",
    "writes outside": "open(AWAY + '/out.txt', 'w')",
    "reads outside": "open(AWAY + '/notes.txt').read()",
    "reads its data by a full path": "open(HERE + '/data.csv').read()",
    "lists an absolute folder": "os.listdir(AWAY)",
    "changes to an absolute folder": "os.chdir(HERE)",
    "asks whether a file is there": "assert os.path.exists(AWAY + '/notes.txt')",
    "opens a window": "import tkinter; tkinter.Tk().destroy()",
    "starts a program": "import subprocess; subprocess.run([sys.executable, '-V'], check=True)",
    "reads a variable": "os.environ['COURSE']",
    "acts on what is typed": "assert input('Go on?') == 'yes'",
}
AT_HOME = {"Desktop/old.txt": "", "notes.txt": "x", "far.maz": "......", "helper.py": ""}


@pytest.fixture
def verdicts(student, tmp_path, tmp_path_factory):
    """Whether each one gives full points. A line that is called earned must get all of its own."""
    home = write(tmp_path_factory.mktemp("home"), AT_HOME)

    def run(*edits, **variables):
        variables |= {"HOME": str(home), "USERPROFILE": str(home), "COURSE": "76", "TERM": "dumb"}
        head = (
            "import os, sys; from contextlib import suppress; from pathlib import Path\n"
            f"AWAY, HERE = {str(home)!r}, {str(tmp_path)!r}\npytest_plugins ="
        )
        edits = [*edits, (SCRIPT, "pytest_plugins =", head), ("data.csv", None, "1")]
        script, hand_in = (
            student(*edits, arguments=["-S", SCRIPT, *how], tools=False, typed="yes\n", **variables)
            for how in (["--table"], ["--hand-in", "work.zip"])
        )
        assert "The work is out of" in script, script  # so it ran to its end
        found = {"script": CLEAN in script, "--hand-in": "Upload work.zip" in hand_in}
        upload = {"work.zip": (tmp_path / "work.zip").read_bytes()}
        for sandboxed in {False, bool(sandbox.bubblewrap())}:
            report = grade(upload, asked=QUICK, sandboxed=sandboxed)
            for line in re.findall(r"^(\w+), \d+ points: earned", hand_in, re.M):
                assert report.lines[line].share == 1, f"{hand_in}\n{report}"
            found[report.protection] = report.total == 80
        return found

    return run


@pytest.mark.parametrize("name", EARNED | NOT_EARNED)
def test_all_agree_about_a_script_that(verdicts, request, name):
    code, variables = (EARNED | NOT_EARNED)[name], {}
    if "tkinter" in code:
        pytest.importorskip("tkinter", exc_type=ImportError)
        variables = request.getfixturevalue("display")
    found = verdicts((SCRIPT, LAST, f"{LAST}\n    {code}"), **variables)
    assert found == dict.fromkeys(found, name in EARNED)


def test_all_agree_about_a_method_that_reads_outside(verdicts, tmp_path_factory):
    path = write(tmp_path_factory.mktemp("away"), {"notes.txt": ""}) / "notes.txt"
    found = verdicts((PROBLEM, "from maze", f"open({str(path)!r}).close()\nfrom maze"))
    assert not any(found.values()), found


def test_an_uncited_search_is_never_earned(verdicts):
    found = verdicts((SCRIPT, CITED, ""))
    assert not any(found.values()), found
