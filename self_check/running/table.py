"""Part 4's comparison: a row for each maze and goal, and a column for each heuristic."""

from __future__ import annotations

from self_check.layout import side_by_side


class Table:
    """Two mazes or two heuristics with one name, such as <lambda>, are kept apart."""

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        self.rows: dict[str, dict[str, str]] = {}  # row -> heuristic -> cell
        self._pictures: dict[str, str] = {}  # by the name that each maze is given here

    def name_for(self, picture: str, name: str) -> str:
        """A maze's name, with a number if another maze has taken it."""
        free, number = name, 1
        while self._pictures.setdefault(free, picture) != picture:
            number += 1
            free = f"{name} {number}"
        return free

    def add(self, row: str, heuristic: str, cell: str) -> None:
        cells, column = self.rows.setdefault(row, {}), heuristic.removesuffix("_heuristic")
        while cells.setdefault(column, cell) != cell:
            column += "'"

    def __str__(self) -> str:
        panels = [("moves / explored", "\n".join(self.rows))]
        for column in {name: None for cells in self.rows.values() for name in cells}:
            panels.append((column, "\n".join(row.get(column, "-") for row in self.rows.values())))
        return side_by_side(panels)


table = Table()
