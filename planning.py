"""An old import name, kept so that programs written for version 1.0 still run."""

from blindrobot.planners.planning import GiveUp, Plan  # noqa  # fmt: skip
