"""An old import name, kept so that programs written for version 1.0 still run."""

from blindrobot.routes.terrain import read_map  # noqa  # fmt: skip
