"""Everything that goes beyond the assignment. Students needn't read or change it."""

from blindrobot.cli import main

__all__ = ["main"]
