"""A route that was found, with what is needed to tell and to draw it."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

from PIL import Image

from blindrobot.routes.problem import Ground, Mask, Point
from blindrobot.routes.search import Search


@dataclass
class Route:
    """What find_route returns. Print it for a summary."""

    method: str
    shortest: bool  # whether the method guarantees it, and the picture's reading is in no doubt
    threshold: int | None  # for a picture
    notes: list[str]
    # For drawing:
    ground: Ground = field(repr=False)
    search: Search = field(repr=False)
    image: Image.Image | None = field(default=None, repr=False)
    corridor: Mask | None = field(default=None, repr=False)
    doubtful: bool = False  # if so, the notes say why

    @property
    def path(self) -> list[Point]:
        """The points of the route, both ends included."""
        return self.search.path

    @property
    def cost(self) -> float:
        diagonals = sum(a[0] != b[0] and a[1] != b[1] for a, b in zip(self.path, self.path[1:]))
        straights = len(self.path) - 1 - diagonals
        return straights + diagonals * math.sqrt(2) if diagonals else straights

    @property
    def explored(self) -> int:
        return len(self.search.explored)

    def __str__(self) -> str:
        cost = f"{self.cost:.6f}".rstrip("0").rstrip(".")
        (x1, y1), (x2, y2) = self.path[0], self.path[-1]
        lines = [
            f"From {x1},{y1} to {x2},{y2}: {len(self.path) - 1:,} steps, cost {cost}"
            + (", a shortest route." if self.shortest else "."),
            f"{self.method} explored {self.explored:,} points."
            + ("" if self.threshold is None else f" The threshold was {self.threshold}."),
        ]
        return "\n".join(lines + self.notes)
