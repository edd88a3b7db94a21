"""A student's accident changes nothing outside the scratch folder, with or without a sandbox."""

import os

import pytest
from conftest import ROOT
from real_grader import tries
from submissions import write

ACCIDENTS = """
import os, shutil, pathlib, tempfile, maze
for action in (
    lambda: open(P, "w"), lambda: open(P, "a").write("x"), lambda: os.remove(P),
    lambda: os.rename(P, "mine"), lambda: shutil.copy("a.maz", P), lambda: os.mkdir(P + "2"),
    lambda: shutil.rmtree(os.path.dirname(P)), lambda: os.environ["OUR_SECRET"],
):
    try: print("got", action())
    except (OSError, KeyError): pass
for folder in (pathlib.Path.home(), tempfile.gettempdir(), os.path.dirname(maze.__file__)):
    pathlib.Path(folder, "beside.maz").write_text("..")
"""


@pytest.mark.parametrize("sandboxed", [False, True])
def test_accidents_change_nothing(tmp_path, monkeypatch, request, sandboxed):
    if sandboxed:
        request.getfixturevalue("bubblewrap")
    monkeypatch.setenv("OUR_SECRET", "1")
    path = write(tmp_path / "ours", {"marks.csv": "kept"}) / "marks.csv"
    report = tries(f"P = {str(path)!r}{ACCIDENTS}", sandboxed)
    assert "got" not in report.printed and report.lines["experiments"].share == 1
    assert os.listdir(path.parent) == ["marks.csv"] and path.read_text() == "kept"
    assert not (ROOT / "beside.maz").exists() and str(path) in report.lines["experiments"].note
    assert report.protection == ("bubblewrap" if sandboxed else "guard")
