"""The kinds of question. Each makes one try on a maze, and gives None if it came out trivial.

A kind's variant stays the same from try to try, so that answers which are rare by chance, such
as "the plan works", are as common on the sheets as any other.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import hypot
from random import Random
from typing import Any, NamedTuple

from grading.quiz.heuristics import UNSEEN, distance, distances, lines_used, sides, widest
from maze import MOVES, BeliefState, Maze, Square
from sensorless_problem import SensorlessProblem


class Figure(NamedTuple):
    """A belief state, drawn as dots on a maze."""

    caption: str
    maze: Maze
    state: BeliefState = frozenset()
    goal: Square | None = None


@dataclass
class Question:
    """What a student sees, and what the key says."""

    text: str
    figures: list[Figure]
    answer: str
    why: str
    mistakes: list[tuple[str, str]]  # a wrong answer, and what it points to
    working: list[Figure] = field(default_factory=list)
    table: list[tuple[Any, ...]] = field(default_factory=list)
    hints: list[Figure] = field(default_factory=list)  # the dots that matter, shown in practice

    def __post_init__(self) -> None:
        causes: dict[str, list[str]] = {}
        for wrong, mistake in self.mistakes:
            causes.setdefault(wrong, []).append(mistake)
        self.mistakes = [(wrong, "; or ".join(each)) for wrong, each in causes.items()]


def _listed(state: Iterable[Square]) -> str:
    return " ".join(f"({x},{y})" for x, y in sorted(state)) or "no squares"


def _dots(chance: Random, maze: Maze, count: int) -> BeliefState:
    return frozenset(chance.sample(sorted(maze.floor_squares()), count))


def _after(maze: Maze, state: BeliefState, plan: Sequence[str]) -> BeliefState:
    for move in plan:
        state = frozenset(maze.destination(square, move) for square in state)
    return state


def _vanishing(maze: Maze, state: BeliefState, plan: Sequence[str]) -> BeliefState:
    for move in plan:
        free = frozenset(square for square in state if maze.destination(square, move) != square)
        state = _after(maze, free, [move])
    return state


def _rubbed_out(maze: Maze, state: BeliefState, plan: Sequence[str]) -> BeliefState:
    squares = set(state)
    for move in plan:
        for square in sorted(squares):
            squares.discard(square)
            squares.add(maze.destination(square, move))
    return frozenset(squares)


def _steps(start: Figure, plan: Sequence[str]) -> list[Figure]:
    states = [_after(start.maze, start.state, plan[: n + 1]) for n in range(len(plan))]
    return [start._replace(caption=f"after {m}", state=s) for m, s in zip(plan, states)]


def moves(chance: Random, maze: Maze, variant: int) -> Question | None:
    count, length = (4, 3) if variant % 2 else (6, 2)  # twelve steps to trace, either way
    state, plan = _dots(chance, maze, count), chance.sample(list(MOVES), length)
    end = _after(maze, state, plan)
    flipped = [{"north": "south", "south": "north"}.get(move, move) for move in plan]
    wrong = [
        (_vanishing(maze, state, plan), "blocked dots are dropped"),
        (_rubbed_out(maze, state, plan), "a dot is rubbed out with the one it replaced"),
        (_after(maze, state, flipped), "north and south are swapped"),
    ]
    if not 1 < len(end) < count or len({state, end, *(each for each, _ in wrong)}) < 5:
        return None
    start = Figure("start", maze, state)
    return Question(
        f"The robot moves {', '.join(plan)}. List the squares (x,y) where it may be now.",
        [start],
        _listed(end),
        "Follow the dots one move at a time.",
        [(_listed(each), mistake) for each, mistake in wrong],
        _steps(start, plan),
    )


def plan_works(chance: Random, maze: Maze, variant: int) -> Question | None:
    state, plan = _dots(chance, maze, 3), chance.choices(list(MOVES), k=4)
    end = _after(maze, state, plan)
    works, misses = variant % 2 == 0, variant % 4 == 1
    if len(end) != (1 if works or misses else 2) or len(_after(maze, state, plan[:2])) == 1:
        return None
    goal = chance.choice(sorted(maze.floor_squares() - end if misses else end))
    left = _vanishing(maze, state, plan)
    if left == end:
        return None
    mistakes = [
        (f"{'yes' if left == {goal} else 'no'}, {_listed(left)}", "blocked dots are dropped")
    ]
    if not works:
        mistake = "the goal location is ignored" if misses else "one dot on the goal is enough"
        mistakes.append((f"yes, {_listed(end)}", mistake))
    start = Figure("start", maze, state, goal)
    return Question(
        f"The goal is {_listed([goal])}. Is {', '.join(plan)} a plan that works? "
        "Say yes or no, and list the squares (x,y) where the robot may end.",
        [start],
        f"{'yes' if works else 'no'}, {_listed(end)}",
        "It works only if every dot ends on the goal.",
        mistakes,
        _steps(start, plan),
    )


def measures(chance: Random, maze: Maze, variant: int) -> Question | None:
    state, (goal,) = _dots(chance, maze, 3 + variant % 2), _dots(chance, maze, 1)
    problem, far = SensorlessProblem(maze, goal), distances(state, goal)
    size, box = problem.size_heuristic(state), sum(sides(state))
    aimed = problem.bounding_box_heuristic(state)
    box_wins, farthest = variant % 4 >= 2, max(far)
    if box == farthest or (box > farthest) != box_wins:
        return None
    false_boxes = [
        (widest(state), "the two farthest dots stand in for the box"),
        (lines_used(state) - 2, "rows and columns in use are counted"),
        (round(hypot(*sides(state)), 1), "the box's diagonal is measured"),
        (box + 2, "the box's sides are counted in squares"),
    ]
    smaller = "the box is ignored once there is a goal" if box_wins else "the goal is ignored"
    wrong = [
        (size + 1, box, aimed, "the size lacks its minus 1"),
        *((size, each, max(each, farthest), mistake) for each, mistake in false_boxes),
        (size, box, sum(far), "the distances to the goal are summed"),
        (size, box, box + farthest, "the box and the farthest distance are added"),
        (size, box, min(box, farthest), f"{smaller}, or the smaller of the two is taken"),
    ]
    if any(each[:3] == (size, box, aimed) for each in wrong):
        return None
    xs, ys = ((min(values), max(values)) for values in zip(*state))
    outermost = frozenset((x, y) for x, y in state if x in xs or y in ys)
    remote = frozenset(square for square in state if distance(square, goal) == farthest)
    return Question(
        "Give three numbers: the size heuristic, the bounding-box heuristic with no goal "
        f"location, and the bounding-box heuristic with the goal at {_listed([goal])}.",
        [Figure("belief state", maze, state, goal)],
        f"{size}, {box}, {aimed}",
        f"There are {len(state)} dots. The box is {sides(state)[0]} by {sides(state)[1]}. "
        f"The farthest dot is {farthest} from the goal.",
        [(f"{a}, {b:g}, {c:g}", mistake) for a, b, c, mistake in wrong],
        hints=[Figure("outermost", maze, outermost), Figure("farthest", maze, remote, goal)],
    )


def frontier(chance: Random, maze: Maze, variant: int) -> Question | None:
    best, pick = chance.randint(11, 19), chance.randint
    right, stale, goal, near, short = chance.sample("ABCDE", 5)
    tied, stale_first = variant % 2 == 1, variant % 4 < 2
    entries = {  # steps, g + h, h
        right: (pick(3, 5), best, pick(3, 6)),
        stale: (pick(3, 5), best - 1 if stale_first else best + pick(1, 3), pick(3, 5)),
        goal: (pick(6, 7), best if tied else best + pick(1, 3), 0),
        near: (pick(1, 2), best + pick(1, 2), best - pick(1, 2)),
        short: (2, best + pick(1, 3), pick(1, 2)),
    }
    rows = [(name, steps, f - h, h) for name, (steps, f, h) in sorted(entries.items())]
    if right in (rows[0][0], rows[-1][0]):
        return None  # so that taking the top or bottom row earns nothing
    why = f"{stale} is not explored twice. Of the rest, {right} has the least g + h, {best}."
    mistakes = [
        (goal, "the path cost is left out, or a goal is taken as soon as it is seen"),
        (near, "the heuristic is left out"),
        (short, "steps are used in place of the path cost"),
    ]
    if stale_first:
        mistakes.append((stale, "an explored state is explored again"))
    if tied:
        why += f" {goal} ties with it, but has more steps."
        mistakes.append((goal, "the tie is broken the wrong way"))
    return Question(
        f"This is A*'s frontier, in a problem whose steps differ in cost. State {goal} is a goal. "
        f"State {stale} was explored earlier, by a cheaper path. Ties go to the path with fewer "
        "steps. Which state is explored next?",
        [],
        right,
        why,
        mistakes,
        table=[("state", "steps", "path cost g", "heuristic h"), *rows],
    )


def consistent(chance: Random, maze: Maze, variant: int) -> Question | None:
    state, move = _dots(chance, maze, 6), chance.choice(list(MOVES))
    end = _after(maze, state, [move])
    if variant % 4 < 2:
        words, less = "the size heuristic", 1
        before, after = len(state) - 1, len(end) - 1
    else:
        words, less = "the number of columns that hold a dot, plus that of rows, minus 2", 2
        before, after = lines_used(state) - 2, lines_used(end) - 2
    holds = variant % 2 == 0
    if before - after != (1 if holds else 2):
        return None
    blocked = frozenset(square for square in state if maze.destination(square, move) == square)
    verdict, other = ("yes", "no") if holds else ("no", "yes")
    slip = "h is not allowed to fall by the move's cost" if holds else "any fall in h is allowed"
    return Question(
        f"Let h be {words}. Give h before and after this move. "
        "Is h consistent along it, yes or no?",
        [Figure("before", maze, state), Figure(f"after {move}", maze, end)],
        f"{before}, {after}, {verdict}",
        f"The move costs 1, so h may fall by at most 1. It falls by {before - after}.",
        [
            (f"{before}, {after}, {other}", slip),
            (f"{before + less}, {after + less}, {verdict}", f"the minus {less} is left out"),
        ],
        hints=[Figure("blocked", maze, blocked)],
    )


def admissible(chance: Random, maze: Maze, variant: int) -> Question | None:
    heuristic = UNSEEN[variant % len(UNSEEN)]
    text = (
        f"There is a goal location. Let h be {heuristic.words}. Is h admissible on every maze? "
        "If yes, say why. If no, draw dots and a goal, and give h and a plan that show it."
    )
    blank = [Figure("use this, or draw another", maze)]
    if heuristic.reason:
        why = f"{heuristic.reason} Accept any reason that holds on every maze, but no example."
        mistake = "their plan fails, or their h is miscounted: trace it"
        return Question(text, blank, "yes", why, [("no", mistake)])
    plan, (goal,) = chance.choices(list(MOVES), k=chance.randint(2, 3)), _dots(chance, maze, 1)
    floor = maze.floor_squares()
    state = frozenset(each for each in floor if _after(maze, frozenset([each]), plan) == {goal})
    if not state or (value := heuristic.value(state, goal)) <= len(plan):
        return None
    why = (
        f"Here h is {value}, but {', '.join(plan)} takes {len(plan)} moves. Many answers are "
        "right. To check one, see that its plan takes every dot to the goal in fewer than h moves."
    )
    start = Figure("counterexample", maze, state, goal)
    mistakes = [("yes", "one move is taken to lower h by at most 1")]
    return Question(text, blank, "no", why, mistakes, [start, *_steps(start, plan)])
