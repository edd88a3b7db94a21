"""An old import name, kept so that programs written for version 1.0 still run."""

from blindrobot.watch.window import watch  # noqa  # fmt: skip
