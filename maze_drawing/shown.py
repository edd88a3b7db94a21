"""All that is shown of one plan, whether in a window, on a page or in a notebook."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from maze_drawing.motion import COMPASS, Board, Square

States = Sequence[Collection[Square]]


def in_moves(count: int) -> str:
    return f"{count:,} move{'' if count == 1 else 's'}"


@dataclass(frozen=True)
class Shown:
    maze: Board
    path: States  # empty, or just the start, if there is no plan
    moves: Sequence[str | None]  # None where no move explains a step
    title: str = ""
    goal: Square | None = None
    estimates: Sequence[float] = ()  # h for each state, if a heuristic was given
    is_shortest: bool = False  # only if that has been proved

    @classmethod
    def of(
        cls, maze: Board, path: States, source: object, title: str, goal: Square | None
    ) -> Shown:
        """source is where the path came from: a solution or a Plan knows more than its states."""
        about = (getattr(source, name, "") for name in ("problem_name", "search_method"))
        own_goal, moves = getattr(source, "goal", None), getattr(source, "moves", None)
        if goal is None and _is_a_square(own_goal):  # a student may keep anything under these names
            goal = own_goal
        if not (isinstance(moves, list) and _are_moves_of(path, moves)):
            moves = maze.move_names(path)
        is_its_goal = own_goal == (goal and tuple(goal))  # a proof is of one problem only
        is_shortest = is_its_goal and getattr(source, "shortest", False) is True
        title = title or ", ".join(filter(None, about))
        return cls(maze, path, moves, title, goal, is_shortest=is_shortest)

    def in_words(self) -> str:
        words = [] if self.goal is None else [f"The goal, framed in green, is {tuple(self.goal)}."]
        if self.moves:
            words.append(f"Moves: {', '.join(move or '?' for move in self.moves)}.")
        elif not self.path:
            words.append("No plan was found.")
        return " ".join(words)


def _is_a_square(value: object) -> bool:
    return isinstance(value, tuple) and [*map(type, value)] == [int, int]


def _are_moves_of(path: States, moves: list[object]) -> bool:
    return len(moves) == len(path) - 1 and all(move in [*COMPASS] for move in moves)
