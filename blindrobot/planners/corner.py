"""A plan at once, even for a huge maze: walk the farthest robot toward a corner, again and again.

It is walked only a little way each time, so robots gather as they go, and share the long way home.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice

from blindrobot.planners.belief_bits import BitMaze, Cell, Move, cells_of
from blindrobot.planners.planning import Planning

_LEG = 32  # moves in one walk. In much less, the others drift back as fast as one is brought in
_SPARSE = 300  # bits to a robot, past which it is quicker to move the robots one by one


class _Robots:
    """The belief state: as bits while it is crowded, and then as a list."""

    def __init__(self, planning: Planning) -> None:
        self._planning, self._state = planning, planning.start
        self.moves: list[Move] = []
        self.cells: list[Cell] = []
        self.make([])

    def make(self, moves: Iterable[Move]) -> None:
        planning, bits = self._planning, self._planning.bits
        for move in moves:
            planning.tick()
            planning.explored += 1
            self.moves.append(move)
            if self._state:
                self._state = bits.after(self._state, [move])
            else:
                self.cells = bits.steps(self.cells, move)
        self.cells = cells_of(self._state, planning.tick) if self._state else [*{*self.cells}]
        self.crowded = len(self.cells) * _SPARSE > bits.length
        self._state *= self.crowded


def walk_to_corner(planning: Planning) -> None:
    """Walks that merge nothing get longer, and a whole one ends in a chase, which must merge."""
    routes, robots = planning.routes, _Robots(planning)  # the corner is the goal, if there is one
    distance, leg, wasted = routes.distance.__getitem__, _LEG, 0
    while (before := len(robots.cells)) > 1:
        farthest = max(robots.cells, key=distance)
        # Finding the farthest in a crowd is slow, so then each walk is longer.
        length = leg * (10 if robots.crowded else 1)
        robots.make(islice(routes.walk(farthest), length))
        if len(robots.cells) == before and length >= distance(farthest):
            chaser = sorted(robots.cells, key=distance)[1]
            robots.make(_chase(planning.bits, chaser, routes.root, routes.walk(chaser)))
        wasted += length
        if len(robots.cells) < before:
            leg, wasted = _LEG, 0
        elif wasted > 2 * distance(farthest) / before + 20 * length:
            leg, wasted = 2 * leg, 0
    if planning.goal is not None:
        robots.make(routes.walk(robots.cells[0]))
    planning.offer(robots.moves)


def _chase(bits: BitMaze, chaser: Cell, leader: Cell, route: Iterable[Move]) -> Iterator[Move]:
    """Follow a route to the leader, and then its footsteps, until the two robots meet.

    docs/tools.md, in the full project, proves that the chase ends.
    """
    gap = deque(route)
    while chaser != leader:
        move = gap.popleft()
        yield move
        chaser = bits.step(chaser, move)
        before, leader = leader, bits.step(leader, move)
        if leader == before:
            continue
        if gap and gap[-1] == move ^ 2:
            gap.pop()  # the leader stepped back along the route
        else:
            gap.append(move)
