"""The Try it yourself panel of blindrobot watch: drive the belief state with the arrow keys."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QKeyEvent, QKeySequence
from PyQt6.QtWidgets import QHBoxLayout, QLabel, QVBoxLayout, QWidget

from blindrobot.background import (
    Background,
)
from blindrobot.planners import Plan, Stop, find_plan
from blindrobot.planners.belief_bits import NAMES
from blindrobot.planners.planning import Planning
from maze import Maze, Square
from maze_player.player import Player, button

_ARROWS: dict[int, str] = {
    Qt.Key.Key_Up: "north",
    Qt.Key.Key_Right: "east",
    Qt.Key.Key_Down: "south",
    Qt.Key.Key_Left: "west",
}


class BackgroundPlanner(Background[Plan]):
    """Takes find_plan's arguments."""

    def __init__(self, maze: Maze, goal: Square | None, **options: Any) -> None:
        super().__init__(find_plan, maze, goal, **options)

    def _cut_short(self, result: Plan) -> Plan:
        return replace(result, reason=result.reason or Stop.CANCELLED)


class Trial(QWidget):
    """The user's own moves, shown in the window's player."""

    def __init__(self, player: Player, seconds: float) -> None:
        super().__init__()
        self._player, self._seconds = player, seconds
        self.finisher: BackgroundPlanner | None = None
        self.verdict = QLabel()
        self.verdict.setWordWrap(True)
        row = QHBoxLayout()
        row.addWidget(button("Undo", self.undo))
        row.addWidget(button("Start again", self.start_again))
        row.addWidget(button("Finish for me", self.finish))
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.verdict)
        column.addLayout(row)

    def reset(self, maze: Maze, goal: Square | None) -> None:
        self.stop()
        self._planning = Planning(maze, goal)
        self.moves: list[str] = []
        self.path = [frozenset(maze.floor_squares())]
        self._own_moves = 0  # the rest came from Finish for me

    @property
    def solved(self) -> bool:
        return self._planning.is_finished(self._planning.bits.pack(self.path[-1]))

    def handle_key(self, event: QKeyEvent) -> None:
        if event.key() in _ARROWS and not self.solved:
            self._own_moves += 1
            self._make([_ARROWS[event.key()]])
        elif event.key() == Qt.Key.Key_Backspace or event.matches(QKeySequence.StandardKey.Undo):
            self.undo()

    def undo(self) -> None:
        """Take back one move, or the whole of a finish."""
        self._keep(min(self._own_moves, max(len(self.moves) - 1, 0)))

    def start_again(self) -> None:
        self._keep(0)

    def finish(self) -> None:
        """Plan the rest of the way in the background. poll takes up the result."""
        if not self.solved and self.finisher is None:
            planning = self._planning
            self.finisher = BackgroundPlanner(
                planning.maze, planning.goal, start=self.path[-1], seconds=self._seconds
            )

    def stop(self) -> None:
        self._refusal = ""  # why Finish for me could not
        if self.finisher:
            self.finisher.cancel()
            self.finisher = None

    def poll(self, best: Plan | None) -> None:
        """Take up a finish that is ready, and compare the user's moves with the best plan."""
        if self.finisher and self.finisher.done:
            rest, self.finisher = self.finisher.latest, None
            if rest and rest.moves:
                self._make(rest.moves)
            else:
                self._refusal = str(rest or "Planning was stopped before it found anything.")
        self.verdict.setText(self._compared_with(best))

    def display(self, position: int) -> None:
        """Play the moves from a position onward."""
        self._player.load(self._planning.maze, [*self.path], [*self.moves], self._planning.goal)
        self._player.seek(position)
        self._player.run_to(len(self.moves), hurry=3)

    def _make(self, moves: list[str]) -> None:
        """Add moves, and play them."""
        self.stop()
        bits = self._planning.bits
        for move in moves:
            self.path.append(bits.unpack(bits.after(bits.pack(self.path[-1]), [NAMES.index(move)])))
        self.moves += moves
        self.display(len(self.moves) - len(moves))

    def _keep(self, count: int) -> None:
        """Take back all but the first few moves."""
        self.stop()
        del self.moves[count:], self.path[count + 1 :]
        self._own_moves = count
        self.display(count)

    def _compared_with(self, best: Plan | None) -> str:
        """One line on how the user is doing."""
        count, helped = len(self.moves), len(self.moves) - self._own_moves
        if self.finisher:
            return "Planning the rest of the way..."
        if self._refusal:
            return self._refusal
        if not self.solved:
            target = f" The best plan takes {len(best.moves)}." if best and best.moves else ""
            return f"Your moves: {count}.{target} Arrow keys move; Backspace undoes."
        done = f"Done in {count}"
        if helped:
            done += f" ({self._own_moves} yours, {helped} planned)"
        if best is None or best.moves is None:
            return f"{done}."
        extra = count - len(best.moves)
        if extra == 0:
            return f"{done}: as good as the best plan!"
        return f"{done}: {abs(extra)} {'more' if extra > 0 else 'fewer'} than the best plan found."
