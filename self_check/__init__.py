"""Provided: checks your code, and runs your experiments. You needn't read or change it.

test_sensorless.py uses check, experiment and main. The grader runs the same checks.
"""

from self_check.afresh import look_after_notebook
from self_check.checks.at_home import check
from self_check.experiments import count_states, experiment
from self_check.options import script_is_running
from self_check.script import begin, main

__all__ = ["check", "count_states", "experiment", "main"]

look_after_notebook()
if script_is_running():  # now, since its own lines may search before it calls main
    begin()
