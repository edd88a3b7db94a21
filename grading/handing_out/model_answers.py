"""Our answers, from the end of our own test_sensorless.py."""

from __future__ import annotations

import re

from grading.supplied import our_text
from self_check.definition.assignment import Assignment
from self_check.definition.manifest import assignment
from self_check.definition.markers import find_blocks, lines_within
from self_check.names import SCRIPT

_START = re.compile(r"^# ?(\d\d?)[.)] ", re.M)  # at the margin, unlike a list within an answer
_IN_BRACKETS = re.compile(r"\[[^]]*[^\W\d]{2}[^]]*\]")  # words, and not a list of squares


def model_answers(asked: Assignment) -> dict[str, str]:
    """Each question's answer as one paragraph, or "". One is never given to another question."""
    found = by_prompt()
    return {key: found.get(prompt, "") for key, prompt in zip(asked.questions, asked.prompts)}


def by_prompt() -> dict[str, str]:
    """An answer goes with the prompt that heads it. One with none goes by its number."""
    source = our_text(SCRIPT)
    blocks = [block for block in find_blocks(SCRIPT, source) if block.name == "answers"]
    text = "\n".join(line for block in blocks for line in lines_within(source, block).values())
    _, *parts = _START.split(text)
    found = {}
    for number, part in zip(map(int, parts[::2]), parts[1::2]):
        words = " ".join(re.sub(r"(?m)^\s*#", "", part).split())
        prompt = _prompt_of(number, words)
        found[prompt] = words.removeprefix(prompt).strip()
    return found


def _prompt_of(number: int, answer: str) -> str:
    todays = assignment().prompts
    for prompt in todays:
        if answer.startswith(prompt):
            return prompt
    if dropped := _IN_BRACKETS.match(answer):
        return dropped[0]
    return todays[number - 1] if 1 <= number <= len(todays) else f"number {number}"
