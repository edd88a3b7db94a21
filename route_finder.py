"""An old import name, kept so that programs written for version 1.0 still run."""

from blindrobot.routes.finder import NoRoute, Route, RouteGaveUp, find_route  # noqa  # fmt: skip
