"""What is still missing. The starter's prompts are here so that they aren't taken for answers."""

from __future__ import annotations

import re
from pathlib import Path

from self_check.experiments import searched

CITATION_PROMPT = "Citation (say here whose search you used):"
FEEDBACK_PROMPTS = ("Time taken:", "What was hard:", "What was easy:", "What was unclear:")
QUESTION_PROMPTS = (
    "[A belief state that the size heuristic overestimates, and what follows]",
    "[Why the bounding box never overestimates, and is consistent]",
    "[Why the distance to the goal never overestimates, nor does the larger of two]",
    "[How the three heuristics compared, and where the box helped least]",
    "[A bound on the number of belief states, and why most are never reached]",
    "[Getting sure first and then walking to the goal: is that shortest?]",
)
PROVIDED_MAZES = ("small.maz", "maze1.maz", "maze2.maz", "split.maz")


def still_missing(script: str) -> list[str]:
    """What the handout asks for that doesn't seem to be in test_sensorless.py yet."""
    for prompt in (CITATION_PROMPT, *FEEDBACK_PROMPTS, *QUESTION_PROMPTS):
        script = script.replace(prompt, "")
    opening = re.split(r'^(?:"""Run the searches|[^#\s"\'].*(?:import|[=:(]))', script, flags=re.M)[
        0
    ]
    citation, _, feedback = opening.partition("Feedback")
    code = re.sub(r'#.*|"""[\s\S]*?"""', "", script)
    names = {*searched.values(), *re.findall(r"[^\"'/\\]+\.maz\b", code)}
    own = {name for name in names if name not in PROVIDED_MAZES}
    numbered = re.split(r"^#? *(?:Q\w* ?)?([1-6])[.):]", script.rpartition("Part 5")[2], flags=re.M)
    answered = {n for n, text in zip(numbered[1::2], numbered[2::2]) if re.search(r"\w", text)}
    wanted = {
        "the citation, at the top": re.search(r"a ?\*|a.?star|search|provided|own", opening, re.I),
        "the feedback comment, at the top": len(re.findall(r"\w+", feedback or citation)) >= 4,
        "an experiment on maze2.maz": "maze2.maz" in names,
        "an experiment on split.maz": "split.maz" in names,
        f"three mazes of your own (you have {len(own)})": len(own) >= 3,
        **{f"the answer to question {n}": n in answered for n in "123456"},
    }
    return [what for what, present in wanted.items() if not present]


def remind(script: Path) -> None:
    """Print what the script still lacks."""
    if script.is_file():
        missing = still_missing(script.read_text(encoding="utf-8-sig", errors="replace"))
        heading = "Before you upload, add:" if missing else "Nothing seems to be missing."
        print(f"\n{heading}", *missing, sep="\n  ", flush=True)
