"""A plan at once, even for a huge maze: walk the farthest robot to a corner, again and again."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator

from blindrobot.planners.belief_bits import BitMaze, Cell, Move, cells_of, size
from blindrobot.planners.planning import Planning


def walk_to_corner(planning: Planning) -> None:
    """Every round merges two squares at least, so n squares take fewer than n rounds."""
    bits, routes = planning.bits, planning.routes  # the "corner" is the goal, if there is one
    state = planning.start
    moves: list[Move] = []

    def make(move: Move) -> None:
        nonlocal state
        planning.tick()
        planning.explored += 1
        moves.append(move)
        state = bits.after(state, [move])

    while (before := size(state)) > 1:
        for move in routes.to_root(max(cells_of(state), key=routes.distance.__getitem__)):
            make(move)
        if size(state) == before:  # walking usually merges many squares, but only a chase must
            chaser = sorted(cells_of(state), key=routes.distance.__getitem__)[1]
            for move in _chase(bits, chaser, routes.root, routes.to_root(chaser)):
                make(move)
    if planning.goal is not None:
        moves += routes.to_root(state.bit_length() - 1)
    planning.offer(moves)


def _chase(bits: BitMaze, chaser: Cell, leader: Cell, route: list[Move]) -> Iterator[Move]:
    """Follow a route to the leader, and then its footsteps, until the two robots meet.

    The gap never grows, and shrinks when the leader bumps. docs/planners.md proves that it must.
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
