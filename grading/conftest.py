"""Grades what --submission names, and prints the score and the written answers at the end."""

from __future__ import annotations

import pytest

from grading.grader import SECONDS, Report, grade, has_work
from grading.scoring import sandbox
from grading.uploads import Student, our_solution, read_class

_STUDENTS = pytest.StashKey[list[Student]]()
_REPORTS = pytest.StashKey[dict[str, Report]]()


def _students(config: pytest.Config) -> list[Student]:
    """It reads whatever the grade command does: one student's files, or a whole download."""
    if _STUDENTS not in config.stash:
        path = config.getoption("submission", None)
        try:
            found = [Student("ours", files=our_solution())] if path is None else read_class(path)[0]
        except (ValueError, OSError) as error:
            raise pytest.UsageError(f"--submission: {error}") from None
        config.stash[_STUDENTS] = found or [Student(str(path))]
    return config.stash[_STUDENTS]


def pytest_configure(config: pytest.Config) -> None:
    _students(config)


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if "report" in metafunc.fixturenames and len(students := _students(metafunc.config)) > 1:
        names = [student.name for student in students]
        metafunc.parametrize("report", students, indirect=True, ids=names, scope="session")


@pytest.fixture(scope="session")
def report(request: pytest.FixtureRequest) -> Report:
    config = request.config
    student = getattr(request, "param", _students(config)[0])
    if not has_work(student.files):
        pytest.fail(f"None of the assignment's files was found for {student.name}.", pytrace=False)
    needs_consent = config.getoption("submission", None) and config.getoption("sandbox") is None
    if needs_consent and not sandbox.bubblewrap():
        pytest.exit(sandbox.lacking(), pytest.ExitCode.USAGE_ERROR)
    try:
        graded = grade(
            student.files,
            config.getoption("seconds", None) or SECONDS,
            sandboxed=config.getoption("sandbox", None),
        )
    except (OSError, ValueError) as error:
        pytest.exit(f"--submission: {error}", pytest.ExitCode.USAGE_ERROR)
    config.stash.setdefault(_REPORTS, {})[f"{student.name} {student.canvas_id}".strip()] = graded
    return graded


def pytest_terminal_summary(
    terminalreporter: pytest.TerminalReporter, config: pytest.Config
) -> None:
    reports = config.stash.get(_REPORTS, {}) if config.getoption("submission", None) else {}
    for name, report in reports.items():
        terminalreporter.section(f"grade: {name}")
        # pytest has already shown each line that failed.
        lines = [line.heading if line.failures else str(line) for line in report.lines.values()]
        for text in (*report.notes, *lines, report.for_reading):
            terminalreporter.line(text)
        if report.review:
            terminalreporter.line(f"Needs a look: {report.review}")
