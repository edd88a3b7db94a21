"""Everything that goes beyond the assignment. docs/code.md says how it fits together."""

from blindrobot.cli import main

__all__ = ["main"]
