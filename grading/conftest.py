"""Adds --submission to pytest, and prints the score and the written answers at the end."""

from __future__ import annotations

import pytest

from grading.grader import SECONDS, Report, grade
from grading.uploads import our_solution, read_folder

_REPORT = pytest.StashKey[Report]()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--submission", metavar="DIR", help="the folder to grade (default: ours)")
    parser.addoption("--seconds", type=float, default=SECONDS, help="the time limit for grading")


@pytest.fixture(scope="session")
def report(pytestconfig: pytest.Config) -> Report:
    folder = pytestconfig.getoption("submission", None)
    try:
        files = our_solution() if folder is None else read_folder(folder)
        pytestconfig.stash[_REPORT] = grade(files, pytestconfig.getoption("seconds", SECONDS))
    except (ValueError, OSError) as error:
        pytest.exit(f"--submission: {error}", pytest.ExitCode.USAGE_ERROR)
    return pytestconfig.stash[_REPORT]


def pytest_terminal_summary(
    terminalreporter: pytest.TerminalReporter, config: pytest.Config
) -> None:
    if config.getoption("submission", None) and _REPORT in config.stash:
        terminalreporter.section("grade")
        report = config.stash[_REPORT]
        # pytest has already shown each line that failed.
        lines = [line.heading if line.failures else str(line) for line in report.lines.values()]
        for text in (*report.notes, *lines, report.for_reading):
            terminalreporter.line(text)
        if report.review:
            terminalreporter.line(f"Needs a look: {report.review}")
