"""An old import name, kept so that programs written for version 1.0 still run."""

from blindrobot.planners.comparison import comparison_table  # noqa  # fmt: skip
