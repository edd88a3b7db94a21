"""Where each node of the search tree goes: its row is g, and no two edges cross."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence

from blindrobot.watch.search.replay import Replay

MAX_NODES = 3000
_CENTRED = 24  # a tree with no wider row than this keeps still, and is centred


class Layout:
    """rows[g] lists the nodes from left to right, one unit apart."""

    def __init__(self, replay: Replay, nodes: Iterable[int], is_cut: bool = False) -> None:
        run, self.is_cut, self._run = replay.run, is_cut, replay.run
        self.rows: list[list[int]] = []
        for node in sorted(nodes):  # a parent was pushed before its children
            self.rows += [[] for _ in range(run.g[node] + 1 - len(self.rows))]
            self.rows[run.g[node]].append(node)
        self.place = {-1: 0}  # in its row
        for row in self.rows:
            row.sort(key=lambda node: self.place[run.parent[node]])
            self.place.update((node, place) for place, node in enumerate(row))
        self._lefts = [(1 - len(row)) / 2 for row in self.rows]

    def x(self, node: int) -> float:
        return self._lefts[self._run.g[node]] + self.place[node]

    def hang_from(self, spine: Sequence[int]) -> None:
        """Slide the rows of a wide tree so that one way down it is straight, and so in view."""
        if self.is_cut or max(map(len, self.rows)) > _CENTRED:
            above = 0
            for g, row in enumerate(self.rows):
                under = (node for node in row if self.place[self._run.parent[node]] >= above)
                above = self.place[spine[g] if g < len(spine) else next(under, row[-1])]
                self._lefts[g] = -above

    @property
    def span(self) -> tuple[float, float]:
        return min(self._lefts), max(self.x(row[-1]) for row in self.rows)

    def within(self, left: float, right: float, top: float, bottom: float) -> Iterator[int]:
        """The nodes in a rectangle, so that only what is visible need be drawn."""
        for g in range(max(int(top), 0), min(int(bottom) + 1, len(self.rows))):
            first, last = (int(edge - self._lefts[g] + 1) for edge in (left - 1, right))
            yield from self.rows[g][max(first, 0) : max(last, 0)]


class Tree:
    """Nodes keep their places as the tree grows, until it is too large to draw whole."""

    def __init__(self, replay: Replay) -> None:
        self._replay, run = replay, replay.run
        whole = len(run.g) <= MAX_NODES
        self._last_whole = replay.last if whole else run.pushed[MAX_NODES] - 1
        self._layout = Layout(replay, range(bisect_right(run.pushed, self._last_whole)))

    def at(self, step: int) -> Layout:
        """Past the limit there is only the way to the current state, and what branches off it."""
        if step <= self._last_whole:
            return self._layout
        run = self._replay.run
        spine = self._replay.way_to(run.explored[step])
        steps = [run.gone[node] for node in spine]
        children = (range(bisect_left(run.pushed, s), bisect_right(run.pushed, s)) for s in steps)
        layout = Layout(self._replay, [0, *(node for each in children for node in each)], True)
        layout.hang_from(spine)
        return layout
