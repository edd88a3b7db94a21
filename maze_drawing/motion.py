"""How dots move, for the window and the page alike. Each is handed its maze, as a Board."""

from __future__ import annotations

import math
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
