"""All that is shown of one plan, whether in a window, on a page or in a notebook."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from maze_drawing.motion import Board, Square

Path = Sequence[Collection[Square]]


def in_moves(count: int) -> str:
    return f"{count:,} move{'' if count == 1 else 's'}"


@dataclass(frozen=True)
class Shown:
    maze: Board
    path: Path  # empty, or just the start, if there is no plan
    moves: Sequence[str | None]  # None where no move explains a step
    title: str = ""
    goal: Square | None = None
    estimates: Sequence[float] = ()  # h for each state, if a heuristic was given
    is_shortest: bool = False  # only if that has been proved

    @classmethod
    def of(cls, maze: Board, path: Path, source: object, title: str, goal: Square | None) -> Shown:
        """source is where the path came from: a solution or a Plan knows more than its states."""
        about = (getattr(source, name, "") for name in ("problem_name", "search_method"))
        return cls(
            maze,
            path,
            getattr(source, "moves", None) or maze.move_names(path),
            title or ", ".join(filter(None, about)),
            getattr(source, "goal", None) if goal is None else goal,
            is_shortest=getattr(source, "shortest", False) is True,
        )

    def in_words(self) -> str:
        words = [] if self.goal is None else [f"The goal, framed in green, is {tuple(self.goal)}."]
        if self.moves:
            words.append(f"Moves: {', '.join(move or '?' for move in self.moves)}.")
        elif not self.path:
            words.append("No plan was found.")
        return " ".join(words)
