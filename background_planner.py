"""An old import name, kept so that programs written for version 1.0 still run."""

from blindrobot.background import BackgroundPlanner  # noqa  # fmt: skip
