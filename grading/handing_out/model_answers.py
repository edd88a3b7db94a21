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
    found = _by_prompt()
    return {key: found.get(prompt, "") for key, prompt in zip(asked.questions, asked.prompts)}


def _by_prompt() -> dict[str, str]:
    """An answer goes with the prompt that heads it. One with none goes by its section's number."""
    source = our_text(SCRIPT)
    blocks = [block for block in find_blocks(SCRIPT, source) if block.name == "answers"]
    text = "\n".join(line for block in blocks for line in lines_within(source, block).values())
    _, *parts = _START.split(text)
    found, numbered = {}, _by_number(parts[::2])
    for number, part in zip(parts[::2], parts[1::2]):
        words = " ".join(re.sub(r"(?m)^\s*#", "", part).split())
        if prompt := _heading(words) or numbered.get(number):
            found[prompt] = words.removeprefix(prompt).strip()
    return found


def _heading(answer: str) -> str:
    """The prompt that it starts with, even if that question has been dropped."""
    for prompt in assignment().prompts:
        if answer.startswith(prompt):
            return prompt
    dropped = _IN_BRACKETS.match(answer)
    return dropped[0] if dropped else ""


def _by_number(numbers: list[str]) -> dict[str, str]:
    """The prompts that the answers' numbers surely mean.

    After a gap, a number may be a section's or the one that students see. Only sections' numbers
    reach as high as the last section's.
    """
    asked = assignment()
    sections = [question.section or key for key, question in asked.questions.items()]
    are_sections = bool(sections) and sections[-1][1:] in numbers
    return {
        section[1:]: prompt
        for key, section, prompt in zip(asked.questions, sections, asked.prompts)
        if are_sections or section == key
    }
