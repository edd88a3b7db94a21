"""An old import name, kept so that programs written for version 1.0 still run."""

from blindrobot.planners.floor_routes import Routes, separate_parts  # noqa  # fmt: skip
