"""What each of Part 5's questions asks, what earns its points, and our answer."""

from __future__ import annotations

import re

from grading import SOLUTION
from self_check.names import SCRIPT
from self_check.reading.answers import split_answers
from self_check.reading.comments import find_answers

# For each question: its gist, and then the things that earn about equal shares of its points.
GUIDE = {
    "q1": (
        "Show a belief state where the size heuristic guesses too high. What follows for A*?",
        "A belief state whose size, less 1, really is more than the moves it needs.",
        "The reason: one move can merge several pairs of squares at once.",
        "So plans may not be shortest, with what their experiments showed (maze1: 15 and 14).",
    ),
    "q2": (
        "With no goal location, why is the bounding box admissible and consistent?",
        "A move changes only the width or only the height, and shrinks it by 1 at most.",
        "A move costs 1, so h(u) <= 1 + h(v): consistent.",
        "h is 0 at a goal, so at least h moves are needed: admissible. Examples are no proof.",
    ),
    "q3": (
        "Why is the farthest square's distance to the goal admissible? And the larger of two?",
        "The plan must work from every square, the farthest included.",
        "A move brings that robot 1 nearer at most, and walls only add to its way.",
        "The larger of two lower bounds is one of them, so it is a lower bound.",
    ),
    "q4": (
        "How did the three heuristics compare? Where did the box help least, and why?",
        "A comparison of explored counts that fits their own experiments.",
        "A maze named as the one where the box helped least. split.maz is a fair choice.",
        "A reason, such as detours that the box can't see, or there being no plan to find.",
    ),
    "q5": (
        "How many belief states can there be, and why are most never reached?",
        "2^n, or 2^n - 1 without the empty set.",
        "Every square makes the same move, so a set can only shift or shrink, in a few ways.",
    ),
    "q6": (
        "How could a robot that is sure of its square reach a goal? Is the whole plan shortest?",
        "An ordinary search over squares, from the one that it is known to be on.",
        "No: the first part takes no notice of where the goal is.",
        "maze1's figures: 14 moves and then the walk, against 16 when planning for (5, 0).",
    ),
}


def model_answers() -> dict[str, str]:
    """The answers at the end of our own test_sensorless.py, each as one paragraph."""
    answers = split_answers(find_answers({SCRIPT: (SOLUTION / SCRIPT).read_bytes()}))
    return {q: re.sub(r"^\d\. ", "", " ".join(text.split())) for q, text in answers.items()}
