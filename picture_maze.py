"""An old import name, kept so that programs written for version 1.0 still run."""

from blindrobot.routes.pictures.picture import Picture, read_picture  # noqa  # fmt: skip
