"""An old import name, kept so that programs written for version 1.0 still run."""

from maze_window.painter import Grid, Scene, Theme, dot_position, paint_scene, pen, theme_for, write  # noqa  # fmt: skip
