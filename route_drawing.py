"""An old import name, kept so that programs written for version 1.0 still run."""

from blindrobot.routes.drawing import draw_route, save_route  # noqa  # fmt: skip
