"""For instructors: build the starter, and grade submissions. See docs/grading.md."""

from collections.abc import Callable
from pathlib import Path

SOLUTION = Path(__file__).resolve().parent.parent  # the folder of our own modules and mazes/
STARTER_SIGNATURE = b"Blind Robot starter"  # the zip's comment

Say = Callable[[str], None]  # is given each line of progress
