"""An old import name, kept so that programs written for version 1.0 still run."""

from maze_window.timeline import Timeline  # noqa  # fmt: skip
