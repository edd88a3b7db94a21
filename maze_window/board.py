"""What the player asks of the maze that it is handed, so that it need not import maze.py."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Protocol

Square = tuple[int, int]

COMPASS = {"north": (0, 1), "east": (1, 0), "south": (0, -1), "west": (-1, 0)}


class Board(Protocol):
    """Anything with these members can be played. A Maze has them."""

    name: str
    width: int
    height: int

    def is_floor(self, x: int, y: int) -> bool: ...

    def move_names(self, path: Sequence[Collection[Square]]) -> list[str | None]: ...


def slide(board: Board, square: Square, move: str) -> Square:
    """The square that a dot is drawn on when a move is over."""
    ahead = (square[0] + COMPASS[move][0], square[1] + COMPASS[move][1])
    return ahead if board.is_floor(*ahead) else square
