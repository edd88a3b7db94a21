"""An old import name, kept so that programs written for version 1.0 still run."""

from blindrobot.watch.plan_gif import plan_gif  # noqa  # fmt: skip
