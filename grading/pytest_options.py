"""pytest's options for grading.

pyproject.toml loads this before any conftest.py. Otherwise pytest would take the PATH of
"--submission PATH" for a folder of tests, and run the student's conftest.py outside the sandbox.
"""

from __future__ import annotations

from argparse import BooleanOptionalAction

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--submission", metavar="PATH", help="what to grade (default: our solution)")
    parser.addoption("--seconds", type=float, help="the time limit for grading")
    parser.addoption("--sandbox", action=BooleanOptionalAction, help="insist on one, or do without")
