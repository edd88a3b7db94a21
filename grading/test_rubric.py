"""The handout's "Grading and requirements": python -m pytest grading --submission DIR"""

from __future__ import annotations

import pytest

from grading.grader import Line, Report
from self_check.definition.manifest import assignment


def _require(line: Line) -> None:
    if line.does_not_load:
        pytest.fail(f"{line.name} needs review: {line.review}", pytrace=False)
    if line.review:
        pytest.skip(f"{line.name} needs review: {line.review}")
    if line.failures:
        pytest.fail(str(line), pytrace=False)


def test_is_goal(report: Report) -> None:
    _require(report.lines["is_goal"])


def test_get_successors(report: Report) -> None:
    _require(report.lines["get_successors"])


def test_astar(report: Report) -> None:
    _require(report.lines["astar"])


def test_heuristics(report: Report) -> None:
    _require(report.lines["heuristics"])


if assignment().methods:

    @pytest.mark.parametrize("method", assignment().methods)
    def test_added(report: Report, method: str) -> None:
        _require(report.lines[method])


def test_experiments(report: Report) -> None:
    _require(report.lines["experiments"])


def test_answers(report: Report) -> None:
    pytest.skip("written answers need a person")
