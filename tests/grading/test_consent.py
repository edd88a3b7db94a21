"""With no sandbox, no student's code runs until the instructor has agreed."""

import io

import pytest
from conftest import ROOT, fake_grade
from submissions import CORRECT, PROBLEM, write

from blindrobot.cli.clone_only.grade import _ask
from grading.scoring import sandbox


@pytest.fixture
def ran(command, tmp_path, monkeypatch):
    """All the work that has been run, on a machine with no sandbox and no terminal."""
    uploads = []
    write(tmp_path / "class/ann", CORRECT)
    monkeypatch.setattr("blindrobot.cli.clone_only.grade._ask", _ask)
    monkeypatch.setattr(sandbox, "_tried", lambda: ([], "install it."))
    monkeypatch.setattr("sys.stdin", io.StringIO("yes\n"))
    monkeypatch.setattr("grading.classroom.grade", lambda *a: uploads.append(a) or fake_grade(*a))
    return uploads


def at_a_terminal(monkeypatch, typed):
    terminal = io.StringIO(typed)
    terminal.isatty = lambda: True
    monkeypatch.setattr("sys.stdin", terminal)


def test_it_stops_and_says_how_to_go_on(ran, command, tmp_path):
    status, _, err = command("grade", "class", "--out", "out")
    assert status == 2 and "install it" in err and "--no-sandbox" in err
    assert not ran and not (tmp_path / "out").exists()


@pytest.mark.parametrize("typed", ["n\n", "\n", "", "yesterday\n"])
def test_only_yes_is_consent(ran, command, monkeypatch, typed):
    at_a_terminal(monkeypatch, typed)
    status, out, _ = command("grade", "class", "--out", "out")
    assert status == 2 and "[y/N]" in out and not ran


@pytest.mark.parametrize("options", [[], ["--no-sandbox"]])
def test_the_folder_remembers_consent(ran, command, monkeypatch, options):
    at_a_terminal(monkeypatch, "Y\n")
    status, out, _ = command("grade", "class", "--out", "out", *options)
    assert status == 0 and "No sandbox" in out and ("[y/N]" in out) == (not options)
    at_a_terminal(monkeypatch, "n\n")
    status, out, _ = command("grade", "class", "--out", "out", "--student", "ann")
    assert status == 0 and "[y/N]" not in out and len(ran) == 2
    assert command("grade", "class", "--out", "another")[0] == 2 and len(ran) == 2


def test_insisting_on_a_sandbox_takes_consent_back(ran, command, monkeypatch):
    command("grade", "class", "--out", "out", "--no-sandbox")
    with monkeypatch.context() as elsewhere:
        elsewhere.setattr(sandbox, "_tried", lambda: (["bwrap"], ""))
        assert command("grade", "class", "--out", "out", "--sandbox")[0] == 0
    assert command("grade", "class", "--out", "out")[0] == 2


def test_the_demo_needs_no_consent_and_gives_none(ran, command):
    assert command("grade", "--demo", "--out", "out")[0] == 0 and ran
    assert command("grade", "class", "--out", "out")[0] == 2


def test_ubuntu_is_told_of_apparmor(monkeypatch):
    monkeypatch.setattr("sys.platform", "linux")
    monkeypatch.setattr(sandbox.shutil, "which", lambda _: "bwrap")
    monkeypatch.setattr(sandbox, "_arguments", lambda _: [])
    monkeypatch.setattr(sandbox, "_fails", lambda *_: "setting up uid map: Permission denied")
    command, why = sandbox._tried.__wrapped__()
    assert not command and "uid map" in why and "/etc/apparmor.d/bwrap" in why


@pytest.mark.slow
def test_pytest_needs_consent_but_for_our_solution(python, tmp_path):
    def run(*options):
        done = python("-m", "pytest", ROOT / "grading", *options, PATH=str(tmp_path))
        return done.returncode, done.stdout + done.stderr

    theirs = ["--submission", write(tmp_path / "ann", {PROBLEM: CORRECT[PROBLEM]})]
    status, said = run(*theirs)
    assert status == pytest.ExitCode.USAGE_ERROR and "--no-sandbox" in said and "passed" not in said
    assert "3 passed" in run(*theirs, "--no-sandbox")[1]
    assert run()[0] == 0
