import os
import shutil
import subprocess
import sys
import uuid
from pathlib import Path

import pytest
from clones import Clone
from finished_work import finished_starter
from grade_folders import Course
from submissions import SCRIPT, write

from grading.handing_out import editions
from grading.scoring import sandbox
from self_check.definition import manifest

ROOT = Path(__file__).resolve().parent.parent
os.environ["QT_QPA_PLATFORM"] = "offscreen"


@pytest.fixture(autouse=True)
def nothing_handed_out(monkeypatch, tmp_path_factory):
    """An adapted starter's manifest is kept in the clone, but a test's must not be."""
    folder = tmp_path_factory.getbasetemp() / f"handed_out-{uuid.uuid4()}"
    monkeypatch.setattr("grading.handing_out.editions.HANDED_OUT", folder)
    yield
    editions.use([])  # nor is the next test to know this one's grades folder


@pytest.fixture(scope="session")
def qt():
    pytest.importorskip("PyQt6.QtWidgets", exc_type=ImportError)
    from maze_player.window import application

    return application()


@pytest.fixture
def python(tmp_path):
    """Run Python in an empty folder, with the project importable. None unsets a variable."""

    def run(*arguments, typed=None, **variables):
        ours = {"PYTHONPATH": str(ROOT), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        environment = {**os.environ, **ours, **variables}
        return subprocess.run(
            [sys.executable, *map(str, arguments)],
            cwd=tmp_path,
            env={name: value for name, value in environment.items() if value is not None},
            input=typed,
            capture_output=True,
            text=True,
            timeout=120,
        )

    return run


@pytest.fixture
def student(python, tmp_path):
    """Finish the starter, make some edits, each (file, old, new), and run it."""

    def run(*edits, arguments=("-S", SCRIPT), tools=True, **variables):
        write(tmp_path, finished_starter(*edits, tools=tools))
        result = python(*arguments, PYTHONPATH=None, **variables)
        assert "Traceback" not in result.stderr
        return result.stdout + result.stderr

    return run


@pytest.fixture(scope="session")
def display(qt):
    """The variables that put a child process's windows on a virtual X screen."""
    try:
        server = subprocess.Popen(["Xvfb", "-displayfd", "1"], stdout=subprocess.PIPE, text=True)
    except FileNotFoundError:
        pytest.skip("needs Xvfb")
    with server:
        yield {"DISPLAY": f":{server.stdout.readline().strip()}", "QT_QPA_PLATFORM": "xcb"}
        server.terminate()


@pytest.fixture(scope="session")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs Chromium")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=["--disable-quic"])


@pytest.fixture
def tab(browser):
    """A browser's tab, offline, in which nothing plays unasked. A script's error fails the test."""
    page, errors = browser.new_page(reduced_motion="reduce", offline=True), []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    page.close()
    assert not errors


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    """Run blindrobot in an empty folder. Returns the exit status, stdout and stderr."""
    from blindrobot.cli import main

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("blindrobot.cli.clone_only.grade._ask", lambda _: True)  # if no sandbox

    def run(*arguments):
        try:
            status = main([str(each) for each in arguments])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


def fake_grade(files, *terms):
    """Full marks, and the student's own prose. None of their code is run."""
    from grading.report import Line
    from grading.scoring.prose import read_prose
    from grading.uploads.tidy import as_upload
    from self_check.definition.assignment import AUTOMATIC
    from self_check.definition.manifest import assignment

    report = read_prose(as_upload(files), terms[3] if terms else assignment())
    report.lines = {name: Line(name, 1) for name in AUTOMATIC}
    report.mazes = {name: text.decode() for name, text in files.items() if name.endswith(".maz")}
    report.printed = "moves / explored"
    return report


@pytest.fixture
def grader(monkeypatch):
    """For tests that don't depend on what the students' code does."""
    monkeypatch.setattr("grading.classroom.grade", fake_grade)


def fake_the_demo(folder, monkeypatch):
    """Give each student by hand what the real grader gives them, as test_demo.py checks."""
    from grading.demo import demo_class
    from grading.report import Line
    from grading.uploads.tidy import as_upload

    no_minus = Line("heuristics", 16.25 / 20, [("h is 0 at a goal.", ".#..", "Subtract 1.")])
    slips = {
        "student02": [no_minus],
        "student03": [Line("get_successors", 17 / 20)],
        "student04": [Line.for_review("astar", "I looked at a search")],
        "student05": [Line("heuristics", 16.25 / 20)],
        "student06": [no_minus, Line("astar", 0)],
        "student07": [Line("is_goal", 5 / 10)],
    }
    students = demo_class(folder)

    def grade(files, *_):
        report = fake_grade(files)
        (name,) = (student.name for student in students if as_upload(student.files) == files)
        report.lines.update({line.name: line for line in slips.get(name, [])})
        return report

    monkeypatch.setattr("blindrobot.cli.clone_only.grade.demo_class", lambda _: students)
    monkeypatch.setattr("grading.classroom.grade", grade)


@pytest.fixture(scope="session")
def graded_demo(tmp_path_factory):
    from blindrobot.cli import main

    folder = tmp_path_factory.mktemp("demo")
    with pytest.MonkeyPatch.context() as monkeypatch:
        fake_the_demo(folder, monkeypatch)
        assert main(["grade", "--demo", "--out", str(folder)]) == 0
    return folder


@pytest.fixture
def demo(graded_demo, tmp_path):
    """The made-up class, graded and unmarked, in the folder "grades"."""
    return shutil.copytree(graded_demo, tmp_path / "grades", copy_function=shutil.copyfile)


@pytest.fixture
def course(command, tmp_path, grader):
    return Course(command, tmp_path)


@pytest.fixture
def define(tmp_path, monkeypatch):
    """Put another assignment.ini in force, in this process."""
    folder = tmp_path / "definition"
    shutil.copytree(ROOT / "mazes", folder / "mazes")

    def use(text):
        write(folder, {"assignment.ini": text, "maze.py": "", "search_solution.py": ""})
        monkeypatch.setattr(manifest, "_folder", folder)
        manifest._own_manifest.cache_clear()
        editions.starters.cache_clear()
        manifest.manifest()  # so that a mistake in it is raised here

    monkeypatch.setattr("grading.classroom.grade", fake_grade)
    yield use
    monkeypatch.setattr(manifest, "_folder", ROOT)
    manifest._own_manifest.cache_clear()
    editions.starters.cache_clear()


@pytest.fixture
def clone(tmp_path):
    return Clone(tmp_path / "clone")


@pytest.fixture
def bubblewrap():
    if not sandbox.bubblewrap():
        pytest.skip("needs bubblewrap")
