"""What is shown of a plan, and how its dots move, in a window, a page or a notebook alike."""

from __future__ import annotations

import math
import reprlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from operator import index
from typing import Any, Protocol

Square = tuple[int, int]
States = Sequence[Collection[Square]]

COMPASS = {"north": (0, 1), "east": (1, 0), "south": (0, -1), "west": (-1, 0)}


class Board(Protocol):
    """Anything with these members can be played. A Maze has them."""

    name: str
    width: int
    height: int

    def is_floor(self, x: int, y: int) -> bool: ...

    def picture(self, state: Collection[Square]) -> str: ...

    def move_names(self, path: Sequence[Collection[Square]]) -> list[str | None]: ...


def slide(board: Board, square: Square, move: str) -> Square:
    """The square that a dot is drawn on when a move is over."""
    ahead = (square[0] + COMPASS[move][0], square[1] + COMPASS[move][1])
    return ahead if board.is_floor(*ahead) else square


# Each of these takes how far a move has got, from 0 to 1.


def glide(progress: float) -> float:
    """How far a free dot has gone, in squares. It starts and stops gently."""
    return (1 - math.cos(math.pi * progress)) / 2


def bump(progress: float) -> float:
    """How far a blocked dot has gone: up to the wall, and back."""
    return 0.2 * math.sin(math.pi * progress) ** 2


def swell(progress: float) -> float:
    """How much larger a dot is, as another merges with it."""
    return 1 + 0.25 * math.sin(math.pi * progress**3)


def belief_states(source: Any) -> list[frozenset[Square]]:
    """A path, or a solution's, as a list of belief states."""
    path = getattr(source, "path", source)
    try:
        return [frozenset((index(x), index(y)) for x, y in state) for state in path]
    except (TypeError, ValueError):
        raise TypeError(
            "expected a solution or its path, which is a list of belief states, each a set of "
            f"(x, y) squares; got {reprlib.repr(source)}"
        ) from None


def in_moves(count: int) -> str:
    return f"{count:,} move{'' if count == 1 else 's'}"


def in_squares(count: int) -> str:
    return f"{count:,} square{'' if count == 1 else 's'}"


def ending(path: Sequence[Collection[Square]], moves: Sequence[str | None]) -> str:
    """Where the robot knows itself to be, if real moves have left it one square. Otherwise ""."""
    if not all(moves) or len(path[-1]) != 1:
        return ""
    ((x, y),) = path[-1]
    return f"The robot knows that it is on ({x}, {y})."


@dataclass(frozen=True)
class Shown:
    maze: Board
    path: States  # empty, or just the start, if there is no plan
    moves: Sequence[str | None]  # None where no move explains a step
    title: str = ""
    goal: Square | None = None
    estimates: Sequence[float] = ()  # h for each state, if a heuristic was given
    heuristic: str = ""  # its name, to be shown wherever h is
    is_shortest: bool = False  # only if that has been proved
    is_a_game: bool = False  # there is no plan yet, only a start to drive from
    cut_off: Collection[Square] = ()  # the robots that show why there is no plan

    @classmethod
    def of(cls, maze: Board, source: object, title: str, goal: Square | None) -> Shown:
        """source is where the path came from: a solution or a Plan knows more than its states."""
        about = (getattr(source, name, "") for name in ("problem_name", "search_method"))
        path, moves = belief_states(source), getattr(source, "moves", None)
        own_goal = getattr(source, "goal", None)
        if goal is None and _is_a_square(own_goal):  # a student may keep anything under these names
            goal = own_goal
        if not (isinstance(moves, list) and _are_moves_of(path, moves)):
            moves = maze.move_names(path)
        is_its_goal = own_goal == (goal and tuple(goal))  # a proof is of one problem only
        is_shortest = is_its_goal and getattr(source, "shortest", False) is True
        title = title or ", ".join(filter(None, about))
        return cls(maze, path, moves, title, goal, is_shortest=is_shortest)

    def in_words(self) -> str:
        words = [] if self.goal is None else [f"The goal is {tuple(self.goal)}."]
        if self.moves:
            words.append(f"Moves: {', '.join(move or '?' for move in self.moves)}.")
        elif not self.path:
            words.append("No plan was found.")
        if self.moves and (end := ending(self.path, self.moves)):
            words.append(end)
        return " ".join(words)

    def frames(self, most: int) -> list[tuple[str, Collection[Square]]]:
        """A few belief states, evenly spread from the first to the last, each with its caption."""
        if not self.path:
            return [("", ())]
        steps = {round((len(self.path) - 1) * frame / (most - 1)) for frame in range(most)}
        return [(self._caption(step), self.path[step]) for step in sorted(steps)]

    def _caption(self, step: int) -> str:
        when = f"move {step}" if step else "start"
        return f"{when}: {in_squares(len(self.path[step]))}"


def _is_a_square(value: object) -> bool:
    return isinstance(value, tuple) and [*map(type, value)] == [int, int]


def _are_moves_of(path: States, moves: list[object]) -> bool:
    return len(moves) == len(path) - 1 and all(move in [*COMPASS] for move in moves)
