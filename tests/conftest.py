import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
os.environ["QT_QPA_PLATFORM"] = "offscreen"


@pytest.fixture(scope="session")
def qt():
    pytest.importorskip("PyQt6.QtWidgets", exc_type=ImportError)
    from maze_window import application

    return application()


@pytest.fixture
def python(tmp_path):
    """Run Python in an empty folder, with the project importable. None unsets a variable."""

    def run(*arguments, **variables):
        environment = {**os.environ, "PYTHONPATH": str(ROOT), **variables}
        return subprocess.run(
            [sys.executable, *map(str, arguments)],
            cwd=tmp_path,
            env={name: value for name, value in environment.items() if value is not None},
            capture_output=True,
            text=True,
            timeout=120,
        )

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


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    """Run blindrobot in an empty folder. Returns the exit status, stdout and stderr."""
    from blindrobot import main

    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        try:
            status = main([str(each) for each in arguments])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


@pytest.fixture(scope="session")
def graded_demo(tmp_path_factory):
    from blindrobot import main

    folder = tmp_path_factory.mktemp("demo")
    assert main(["grade", "--demo", "--out", str(folder)]) == 0
    return folder


@pytest.fixture
def demo(graded_demo, tmp_path):
    """The made-up class, graded and unmarked, in the folder "grades"."""
    return shutil.copytree(graded_demo, tmp_path / "grades", copy_function=shutil.copyfile)
