"""An old import name, kept so that programs written for version 1.0 still run."""

from blindrobot.watch.route_gif import search_frames, search_gif  # noqa  # fmt: skip
