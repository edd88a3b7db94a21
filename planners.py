"""An old import name, kept so that programs written for version 1.0 still run."""

from blindrobot.planners import HEURISTICS, PLANNERS, GiveUp, Plan, find_plan  # noqa  # fmt: skip
