"""An old import name, kept so that programs written for version 1.0 still run."""

from blindrobot.planners.astar import HEURISTICS, named_heuristic  # noqa  # fmt: skip
