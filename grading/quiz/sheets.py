"""Choose the questions for each sheet, and for the starter's practice."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache
from random import Random
from typing import Optional

from grading.quiz import questions
from grading.quiz.heuristics import UNSEEN
from grading.quiz.questions import Figure, Question
from maze import Maze
from self_check.layout import table_row

Kind = Callable[[Random, Maze, int], Optional[Question]]

_TRIES = 1000  # on a student's own mazes, before we give up on them
_WIDEST, _LEAST_FLOOR = 7, 6


def small_mazes(texts: Iterable[str]) -> list[Maze]:
    """Those that can be printed and worked by hand."""
    mazes = []
    for text in texts:
        with suppress(ValueError):
            mazes.append(Maze.from_text(text))
    return [
        maze
        for maze in mazes
        if max(maze.width, maze.height) <= _WIDEST and len(maze.floor_squares()) >= _LEAST_FLOOR
    ]


def _random_maze(chance: Random) -> Maze:
    """Five by four. Its three walls are apart, and they cut off no floor."""
    walls = chance.sample([(x, y) for x in range(5) for y in range(4)], 3)
    while any(max(abs(a - x), abs(b - y)) == 1 for a, b in walls for x, y in walls):
        walls = chance.sample([(x, y) for x in range(5) for y in range(4)], 3)
    rows = ("".join("#" if (x, y) in walls else "." for x in range(5)) for y in range(4))
    return Maze.from_text("\n".join(rows))


def make(kind: Kind, chance: Random, variant: int, own: Sequence[Maze] = ()) -> Question:
    """A question that is not trivial: on one of the student's own mazes, if they allow one."""
    for _ in range(_TRIES if own else 0):
        if question := kind(chance, chance.choice(own), variant):
            for figure in question.figures[:1]:
                question.figures[0] = figure._replace(caption=f"your maze: {figure.caption}")
            return question
    while True:
        maze = _random_maze(chance)
        for _ in range(20):
            if question := kind(chance, maze, variant):
                return question


def _dealt(deck: str, turn: int) -> int:
    """A variant. Every four turns use all four, in an order that a student can't foresee."""
    return Random(f"{deck} {turn // 4}").sample(range(4), 4)[turn % 4]


def sheet(seed: int, number: int, own: Sequence[Maze] = ()) -> list[Question]:
    """One question on moves, one on values of h, one on A* or consistency, and one to argue."""
    chance = Random(f"{seed} {number}")
    tracing = (questions.moves, questions.plan_works)[number % 2]
    searching = (questions.frontier, questions.consistent)[number // 2 % 2]
    # How many earlier sheets had each kind.
    turns = {
        tracing: number // 2,
        questions.measures: number,
        searching: number // 4 * 2 + number % 2,
    }
    chosen = [
        make(kind, chance, _dealt(f"{seed} {kind.__name__}", turns[kind]), own)
        for kind in chance.sample(list(turns), 3)
    ]
    order = Random(f"{seed}").sample(range(len(UNSEEN)), len(UNSEEN))
    # Not on their own maze, since whether that allows the question would give its answer away.
    return [*chosen, make(questions.admissible, chance, order[number % len(order)])]


def _as_text(figures: Sequence[Figure]) -> str:
    """The figures side by side, with numbered axes."""
    columns = []
    for caption, maze, state, goal in figures:
        rows = [list(row) for row in maze.picture(state).splitlines()]
        if goal:
            rows[-1 - goal[1]][goal[0]] = "@" if goal in state else "G"
        lines = [f"{maze.height - 1 - n} {' '.join(row)}" for n, row in enumerate(rows)]
        columns.append([caption, *lines, "  " + " ".join(map(str, range(maze.width)))])
    return _aligned(zip(*columns))


def _aligned(rows: Iterable[Sequence[object]]) -> str:
    return "\n".join(table_row(row, ["<15"] * len(row)) for row in rows)


@cache
def practice_json(seed: int = 0) -> str:
    """Four questions of each kind but admissibility, whose reasons give away written answers."""
    chance = Random(f"practice {seed}")
    kinds = (
        questions.moves,
        questions.measures,
        questions.frontier,
        questions.plan_works,
        questions.consistent,
    )
    pools = [[make(kind, chance, variant) for variant in range(4)] for kind in kinds]
    return json.dumps([[_for_terminal(question) for question in pool] for pool in pools])


def _for_terminal(question: Question) -> dict[str, object]:
    drawing = _as_text(question.figures) or _aligned(question.table)
    working = _as_text([*question.figures, *question.working, *question.hints])
    if question.table:
        head, *rows = question.table
        working = _aligned([(*head, "g + h"), *((*row, row[2] + row[3]) for row in rows)])
    return {
        "text": question.text,
        "drawing": drawing,
        "answer": question.answer,
        "why": question.why,
        "working": working,
        "mistakes": question.mistakes,
    }
