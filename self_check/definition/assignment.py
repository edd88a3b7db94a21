"""What is asked, and what it is worth. An instructor writes it in assignment.ini."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from typing import Any

AUTOMATIC = ("is_goal", "get_successors", "astar", "heuristics", "experiments")
LINES = (*AUTOMATIC, "answers")  # of the handout's rubric
USUAL_QUIZ = 10  # what its key is out of, if the quiz has no points
QUIZ = "quiz"  # a further line, if an instructor gives it points. A person marks it
MOST_QUESTIONS = 20
NUMBERS = (
    "no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
    "twenty",
)  # fmt: skip
METHODS = {  # by line of the rubric
    "is_goal": ["is_goal"],
    "get_successors": ["get_successors"],
    "astar": ["astar_search"],
    "heuristics": ["size_heuristic", "bounding_box_heuristic"],
}


@dataclass(frozen=True)
class Question:
    """One of Part 5's questions. A starter's manifest holds only the prompt and the share."""

    prompt: str
    share: float = 1  # of the answers' points, against the other questions' shares
    asks: str = ""  # as a marker reads it
    evidence: str = ""  # what to work out, and show beside an answer
    items: dict[str, str] = field(default_factory=dict)  # by key, as in "50% The bound."
    text: str = ""  # the whole of it, in Markdown
    section: str = ""  # its name in assignment.ini, where the numbers may have gaps


@dataclass(frozen=True)
class OwnMethod:
    """A method that an instructor has added to the handout's. It is a line of the rubric."""

    docstring: str = field(compare=False)  # rewording it changes no answer
    cases: str  # a line for each: the maze, the belief state, the goal, and the right answer


@dataclass(frozen=True)
class Assignment:
    """One version of the assignment. It holds its mazes, since their files may later change."""

    required: list[str]  # the mazes that must be searched
    own_mazes: int
    search_is_provided: bool
    points: dict[str, float]  # by line of the rubric
    questions: dict[str, Question]  # by key: q and its number, from 1 with no gaps
    pictures: dict[str, str]  # the starter's mazes, by name
    challenges: dict[str, str]  # likewise. They are nobody's own mazes, either
    term: str = ""  # free words, that tell one term's starter from another's
    methods: dict[str, OwnMethod] = field(default_factory=dict)  # by name
    by_hand: list[str] = field(default_factory=list)  # further lines, marked from the code

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> Assignment:
        """The reverse of dataclasses.asdict."""
        questions = {key: Question(**each) for key, each in fields["questions"].items()}
        methods = {name: OwnMethod(**each) for name, each in fields.get("methods", {}).items()}
        return cls(**{**fields, "questions": questions, "methods": methods})

    @property
    def code(self) -> dict[str, list[str]]:
        """The methods that students write, by line of the rubric."""
        return METHODS | {name: [name] for name in self.methods}

    @property
    def automatic(self) -> list[str]:
        """The lines that the grader scores. The script comes last, since it uses all the rest."""
        return [*self.code, "experiments"]

    @property
    def lines(self) -> list[str]:
        """All of the rubric, but for the quiz."""
        return [*self.automatic, "answers", *self.by_hand]

    def for_students(self) -> Assignment:
        """Without anything that would give an answer away."""
        questions = {key: Question(q.prompt, q.share) for key, q in self.questions.items()}
        return replace(self, questions=questions)

    @property
    def edition(self) -> str:
        """A short id. It leaves out the points and marking items, which change nobody's work."""
        facts = json.dumps([*self._facts().values()], sort_keys=True)
        return hashlib.sha256(facts.encode()).hexdigest()[:8]

    def differences(self, other: Assignment) -> list[str]:
        """What makes two editions differ, in words."""
        ours, theirs = self._facts(), other._facts()
        return [what for what in ours | theirs if ours.get(what) != theirs.get(what)]

    def _facts(self) -> dict[str, Any]:
        return {
            "the term": self.term,
            "the required mazes": sorted(self.required),
            "the number of their own mazes": self.own_mazes,
            "whether A* is provided": self.search_is_provided,
            "the questions": self.prompts,
            **{name: [name, self.pictures[name]] for name in sorted(self.pictures)},
            **{name: [name, self.methods[name].cases] for name in sorted(self.methods)},
        }

    @property
    def prompts(self) -> list[str]:
        """As they stand in the starter, each after its number."""
        return [f"[{question.prompt}]" for question in self.questions.values()]

    def evidence(self, item: str) -> str:
        """What to show beside the answer, if an item is a question."""
        return self.questions[item].evidence if item in self.questions else ""

    @property
    def mazes_of_your_own(self) -> str:
        return f"{counted(self.own_mazes, 'maze')} of your own"

    @cached_property
    def worths(self) -> dict[str, float]:
        """What each line and each question is out of."""
        shares = {key: question.share for key, question in self.questions.items() if question.share}
        divided = share_out(self.points["answers"], [*shares.values()]) if shares else []
        return {**self.points, **dict.fromkeys(self.questions, 0), **dict(zip(shares, divided))}

    def with_points(self, chosen: Mapping[str, float]) -> Assignment:
        """With other points for some lines or questions. The other questions share what is left."""
        points = {line: chosen.get(line, worth) for line, worth in self.points.items()}
        if QUIZ in chosen:
            points[QUIZ] = chosen[QUIZ]
        fixed = {key: chosen[key] for key in self.questions if key in chosen}
        questions = self._sharing(points["answers"], fixed) if fixed else self.questions
        if not any(question.share for question in questions.values()):
            points["answers"] = 0  # there is nothing to answer
        return replace(self, points=points, questions=questions)

    def _sharing(self, total: float, fixed: Mapping[str, float]) -> dict[str, Question]:
        others = {key: q.share for key, q in self.questions.items() if q.share and key not in fixed}
        left = max(total - sum(fixed.values()), 0)
        if total and others and not left:
            raise ValueError(
                f"the points of {', '.join(fixed)} leave none of the answers' {total:g} "
                "for the other questions"
            )
        shares = {key: left * share / sum(others.values()) for key, share in others.items()}
        shares |= fixed
        return {key: replace(q, share=shares.get(key, 0)) for key, q in self.questions.items()}


def share_out(points: float, weights: Sequence[float]) -> list[float]:
    """Divide points by weight, in quarter points that add up exactly."""
    edges = [round(4 * points * each / sum(weights)) / 4 for each in accumulate(weights)]
    edges = [0, *(min(edge, points) for edge in edges[:-1]), points]
    return [after - before for before, after in zip(edges, edges[1:])]


def counted(count: int, thing: str) -> str:
    """Such as "one maze" or "two mazes"."""
    return f"{NUMBERS[count]} {thing}{'' if count == 1 else 's'}"
