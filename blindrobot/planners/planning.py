"""What the planners share: the result, the clock, and the two bounds that they close in on."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property, reduce

from blindrobot.planners.belief_bits import NAMES, BitMaze, Bits, Cell, Move, Routes
from maze import BeliefState, Maze, Square


class Stop(str, Enum):
    """Why a planner stopped early. Each is also the string that people read."""

    OUT_OF_TIME = "out of time"
    INTERRUPTED = "interrupted"
    CANCELLED = "cancelled"
    ASTAR_MEMORY = "A* needs too much memory"
    ASTAR_SIZE = "A* is limited to 100,000 floor squares"
    PAIRS_SIZE = "a table of pairs is limited to 10,000 floor squares"
    PROOF_SIZE = "the maze is too large for a proof"

    __str__ = str.__str__


class GiveUp(Exception):
    """Stops a planner, which keeps its best plan so far. The message is the reason."""

    @property
    def reason(self) -> Stop | str:
        return next((each for each in self.args if isinstance(each, Stop)), str(self))


class TooLarge(GiveUp):
    """The planner would need more memory than it allows itself."""


@dataclass(frozen=True)
class Plan:
    """A planner's result. To watch it: maze.animate(plan.path)."""

    moves: list[str] | None  # None if no plan was found
    end: Square | None
    lower_bound: int  # it is proved that no plan has fewer moves
    explored: int
    impossible: bool  # it is proved that there is no plan at all
    reason: Stop | str  # why there is no plan, or why the planner stopped early
    _bits: BitMaze = field(repr=False, compare=False)
    _start: int = field(repr=False)
    goal: Square | None = field(default=None, repr=False)  # the goal location that was asked for

    @property
    def shortest(self) -> bool:
        """Whether the plan is proved to be a shortest one."""
        return self.moves is not None and len(self.moves) == self.lower_bound

    @property
    def path(self) -> list[BeliefState]:
        """The belief state at the start and after each move. Empty if there is no plan."""
        return list(self.states())

    def states(self) -> Iterator[BeliefState]:
        """The path, one belief state at a time."""
        if self.moves is not None:
            state = self._start
            yield self._bits.unpack(state)
            for move in self.moves:
                state = self._bits.after(state, [NAMES.index(move)])
                yield self._bits.unpack(state)

    def __str__(self) -> str:
        if self.impossible:
            return f"No plan exists: {self.reason}."
        bound = f"No plan is shorter than {self.lower_bound:,}"
        if self.moves is None:
            return f"Gave up without a plan: {self.reason}. {bound}."
        moves = f"{len(self.moves):,} move{'' if len(self.moves) == 1 else 's'}"
        if self.shortest:
            return f"{moves}, ending on {self.end}: proved shortest."
        stopped = f" Stopped: {self.reason}." if self.reason else ""
        return f"{moves}, ending on {self.end}. At least {self.lower_bound:,} are needed.{stopped}"


def check_goal(maze: Maze, goal: Square) -> Square:
    """The goal as a tuple, or a ValueError. A student's sensorless_problem.py may have none."""
    x, y = goal
    if maze.is_floor(x, y):
        return (x, y)
    if x in range(maze.width) and y in range(maze.height):
        raise ValueError(f"goal {(x, y)} is on a wall")
    raise ValueError(f"goal {(x, y)} is outside the maze ({maze.width} by {maze.height})")


class Planning:
    """One attempt at one maze. Planners offer it plans, prove bounds, and call tick often."""

    def __init__(
        self,
        maze: Maze,
        goal: Square | None = None,
        start: Collection[Square] | None = None,
        seconds: float | None = None,
        report: Callable[[Plan], None] | None = None,
    ) -> None:
        self._deadline = math.inf if seconds is None else time.monotonic() + seconds
        self._report, self._next_report = report, 0.0
        if start is not None and not (start and all(maze.is_floor(*each) for each in start)):
            raise ValueError("start must hold one floor square or more, and nothing else")
        self.maze = maze
        self.goal = None if goal is None else check_goal(maze, goal)
        self.bits = BitMaze(maze, crop=True)
        self.start = self.bits.floor if start is None else self.bits.pack(start)
        self.best: Sequence[Move] | None = None
        self.lower_bound = self.explored = 0
        self.why_impossible = ""
        self._latest: tuple[list[str] | None, Square | None] = (None, None)

    @cached_property
    def routes(self) -> Routes:
        """One robot's routes to the goal, or else to a corner of the start state."""
        root = self.start.bit_length() - 1 if self.goal is None else self.bits.cell(self.goal)
        return Routes(self.bits, root, self.tick)

    @property
    def upper_bound(self) -> float:
        """The length of the best plan so far."""
        return math.inf if self.best is None else len(self.best)

    @property
    def proved(self) -> bool:
        """Whether the bounds have met, so that the best plan is a shortest one."""
        return self.lower_bound >= self.upper_bound

    def end_of(self, plan: Sequence[Move]) -> Cell:
        """Where a plan ends. One robot is enough to tell, since all of them end there."""
        return reduce(self.bits.step, plan, self.start.bit_length() - 1)

    def is_finished(self, state: Bits) -> bool:
        """Whether a plan may end with this set."""
        return state == 1 << (self.bits.cell(self.goal) if self.goal else state.bit_length() - 1)

    def offer(self, moves: Sequence[Move]) -> None:
        """Keep a plan if it is the shortest yet."""
        if len(moves) < self.upper_bound:
            end = self.bits.square(self.end_of(moves))
            self._latest = ([NAMES[move] for move in moves], end)
            self.best = moves

    def prove(self, lower_bound: int) -> None:
        """Record that no plan has fewer moves than this."""
        self.lower_bound = max(self.lower_bound, lower_bound)

    def tick(self) -> None:
        """Report progress ten times a second, and give up when the time is gone."""
        now = time.monotonic()
        if now > self._deadline:
            raise GiveUp(Stop.OUT_OF_TIME)
        if self._report and now > self._next_report:
            self._next_report = now + 0.1
            self._report(self.result())

    def result(self, reason: str = "") -> Plan:
        """What is known so far."""
        impossible, reason = bool(self.why_impossible), self.why_impossible or reason
        figures = (self.lower_bound, self.explored)
        return Plan(*self._latest, *figures, impossible, reason, self.bits, self.start, self.goal)
