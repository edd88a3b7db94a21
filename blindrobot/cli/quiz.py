"""blindrobot quiz --practice: all of quiz that a starter has, beside its questions."""

from __future__ import annotations

import json
import random
import re
import textwrap
from argparse import ArgumentParser, Namespace
from pathlib import Path

PRACTICE_HELP = "answer a few questions here; it is optional, and earns nothing"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--practice", action="store_true", help=PRACTICE_HELP)


def run(arguments: Namespace) -> int:
    return practise(Path(__file__).with_name("practice.json").read_text(encoding="utf-8"))


def practise(questions: str, seed: int | None = None) -> int:
    """Ask one question from each pool in some JSON."""
    chance, right = random.Random(seed), 0
    chosen = [chance.choice(pool) for pool in json.loads(questions)]
    print("Practice earns nothing. A dot (*) is where the robot may be, and # is a wall.")
    print("G is the goal, and @ is a dot on the goal.")
    print("North is up. Write squares as (x,y). Press Enter to see an answer, or q to stop.")
    for number, question in enumerate(chosen, 1):
        print("", textwrap.fill(f"{number}. {question['text']}", 79), question["drawing"], sep="\n")
        try:
            reply = _ask(question["answer"])
        except EOFError:
            reply = "q"
        if reply.strip().lower() == "q":
            return 0
        if _same(reply, question["answer"]):
            right += 1
            print("Right.")
            continue
        for wrong, mistake in question["mistakes"]:
            if _same(reply, wrong):
                print(f"That is what comes out when {mistake}.")
        print(textwrap.fill(f"The answer is {question['answer']}. {question['why']}", 79))
        print(question["working"])
    print(f"\n{right} of {len(chosen)} right.")
    return 0


def _ask(answer: str) -> str:
    """Ask until the reply has the answer's form, or is empty, or is q."""
    while True:
        reply = input("> ")
        if reply.strip().lower() in ("", "q") or _form(reply, answer) == _form(answer, answer):
            return reply
        print(f"Please answer in this form: {_form(answer, answer)}")


def _form(text: str, answer: str) -> str:
    """What kinds of thing the text holds. It does not tell how many squares."""
    words, numbers = _parts(text)
    kinds = ["number"] * len(numbers)
    if "(" in answer and numbers and len(numbers) % 2 == 0:
        kinds = ["(x,y) for each square"]
    said = ["yes or no" if word in "yn" else "a letter from A to E" for word in sorted(words)]
    return ", ".join(said + kinds if "(" in answer else kinds + said)


def _parts(text: str) -> tuple[set[str], list[str]]:
    """The initials of yes, no and the states' names; and the numbers."""
    words = {word[0] for word in re.findall(r"\b(?:yes|no|[yna-e])\b", text.lower())}
    return words, re.findall(r"(?:(?<!\d)-)?\d+(?:\.\d+)?", text)


def _same(reply: str, answer: str) -> bool:
    """Case, punctuation, the order of squares and a word such as "state" do not matter."""
    meanings = []
    for words, numbers in _parts(reply), _parts(answer):
        squares = sorted(numbers[n : n + 2] for n in range(0, len(numbers), 2))
        meanings.append((words, squares if "(" in answer else numbers))
    return meanings[0] == meanings[1]
