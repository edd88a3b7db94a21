"""Provided: checks your code, and runs your experiments. You needn't read or change it.

test_sensorless.py uses check, experiment and main. The grader runs the same checks.
"""

from self_check.checks import check
from self_check.experiments import experiment
from self_check.script import main

__all__ = ["check", "experiment", "main"]
