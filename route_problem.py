"""An old import name, kept so that programs written for version 1.0 still run."""

from blindrobot.routes.problem import HEURISTICS, Ground, NoRoute, RouteGaveUp, RouteProblem  # noqa  # fmt: skip
