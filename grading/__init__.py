"""For instructors: build the starter, and grade submissions. See docs/grading.md."""

from pathlib import Path

SOLUTION = Path(__file__).resolve().parent.parent  # the folder of our own modules and mazes/
PROVIDED_MAZES = ("small.maz", "maze1.maz", "maze2.maz", "split.maz")
