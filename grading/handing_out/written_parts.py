"""The parts of ASSIGNMENT.md that are written from assignment.ini: the questions and the points."""

from __future__ import annotations

import re
from textwrap import indent

from self_check.definition.assignment import QUIZ, Assignment
from self_check.names import SCRIPT

TEXT = "ASSIGNMENT.md"
MARKER = re.compile(r"(?m)^[ \t]*<!-- *(BEGIN|END) (QUESTIONS|POINTS)\b.*?-->")
_OWN_SEARCH = (
    "uses only the problem's three members. Orders by g + h. Explores no state twice. Finds a "
    "cheapest path for any consistent h. Reports the path, its cost and the states explored"
)


def filled(text: str, asked: Assignment) -> str:
    """The text with both parts up to date. Nothing outside their markers changes."""
    text = with_part(text, "QUESTIONS", question_list(asked))
    return with_part(text, "POINTS", points_table(asked))


def with_part(text: str, name: str, part: str) -> str:
    if not (span := span_of(text, name)):
        return text
    between = f"\n\n{part}\n\n".replace("\n", "\r\n" if "\r\n" in text else "\n")
    return text[: span[0]] + between + text[span[1] :]


def span_of(text: str, name: str) -> tuple[int, int] | None:
    """What lies between a part's markers, if it has just one of each, with no other between."""
    markers = [*MARKER.finditer(text)]
    own = [marker for marker in markers if marker[2] == name]
    if [marker[1] for marker in own] != ["BEGIN", "END"]:
        return None
    begin, end = own
    return (begin.end(), end.start()) if markers[markers.index(begin) + 1] is end else None


def question_list(asked: Assignment) -> str:
    items = []
    for number, question in enumerate(asked.questions.values(), 1):
        label = f"{number}. "
        indented = indent(question.text or question.prompt, " " * len(label))
        items.append(label + indented[len(label) :])
    return "\n\n".join(items)


def points_table(asked: Assignment) -> str:
    rows = [("Graded", "Points", "Requirement"), ("---", "---:", "---")]
    for line in [*asked.lines, QUIZ]:
        if worth := asked.points.get(line):
            name, requirement = _described(line, asked)
            rows.append((name, f"{worth:g}", requirement.replace("|", r"\|")))
        if worth and line == "answers":
            rows += [(f"– question {q[1:]}", f"*{asked.worths[q]:g}*", "") for q in asked.questions]
    rows.append(("**In all**", f"**{sum(asked.points.values()):g}**", ""))
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _described(line: str, asked: Assignment) -> tuple[str, str]:
    """A line's name as students read it, and what earns it."""
    if line in asked.methods:
        return f"`{line}`", _first_sentence(asked.methods[line].docstring)
    if line in asked.by_hand:
        return line.replace("_", " ").capitalize(), "A person marks this from your code"
    either = f"If ours: cited at the top of `{SCRIPT}`. If yours: {_OWN_SEARCH}"
    return {
        "is_goal": ("`is_goal`", "Right both with a goal location and without"),
        "get_successors": (
            "`get_successors`",
            "Four pairs, each of cost 1 with a `frozenset`, in which each square has gone one step "
            "or been blocked",
        ),
        "astar": ("A*", either if asked.search_is_provided else f"Your own: it {_OWN_SEARCH}"),
        "heuristics": ("Heuristics", "Both are right, and so is the box with a goal location"),
        "experiments": ("Experiments", _experiments(asked)),
        "answers": ("Answers", "Right, and explained"),
        QUIZ: ("Quiz", "On paper"),
    }[line]


def _first_sentence(docstring: str) -> str:
    paragraph = " ".join(re.split(r"\n\s*\n", docstring.strip())[0].split())
    return re.split(r"(?<=[.?!]) (?=[A-Z])", paragraph)[0].removesuffix(".")


def _experiments(asked: Assignment) -> str:
    mazes = [f"`{name}`" for name in asked.required]
    mazes += [asked.mazes_of_your_own] if asked.own_mazes else []
    if not mazes:
        return "The provided tests run"
    if len(asked.required) + asked.own_mazes == 1:
        return f"The provided tests run. So does {mazes[0]}, with its comment"
    return f"The provided tests run. So do {listed(mazes)}, each with its comment"


def listed(things: list[str]) -> str:
    *others, last = things
    return f"{', '.join(others)} and {last}" if others else last
