"""An old import name, kept so that programs written for version 1.0 still run."""

from blindrobot.planners.belief_bits import NAMES, BitMaze, cells_of, size  # noqa  # fmt: skip
