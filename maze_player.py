"""An old import name, kept so that programs written for version 1.0 still run."""

from maze_window.player import MazeView, Player, button  # noqa  # fmt: skip
