"""An old import name, kept so that programs written for version 1.0 still run."""

from blindrobot.checks.loader import load_heuristic  # noqa  # fmt: skip
