"""The SearchSolution class: what a search found, and how much work it took."""

from __future__ import annotations

from typing import Any


class SearchSolution:
    """Starts out as "nothing found yet". A search fills in path, cost and nodes_visited."""

    def __init__(self, problem: object = None, search_method: str = "") -> None:
        self.problem_name = "" if problem is None else str(problem)
        self.search_method = search_method
        self.goal = getattr(problem, "goal", None)  # the problem's goal, or None; for drawing
        self.path: list[Any] = []  # the states from the start to the goal; empty if there is none
        self.cost: float = 0
        self.nodes_visited = 0  # how many states were explored

    def __str__(self) -> str:
        lines = []
        if self.problem_name:
            lines.append(self.problem_name)
        if self.search_method:
            lines.append(self.search_method)
        if self.path:
            lines.append(f"  moves: {len(self.path) - 1}, cost: {self.cost}")
        else:
            lines.append("  no plan found")
        lines.append(f"  states explored: {self.nodes_visited:,}")
        return "\n".join(lines)
