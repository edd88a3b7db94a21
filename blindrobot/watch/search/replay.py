"""Questions about a recording: what happened at a step, what was waiting, and what was true."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby, islice
from pathlib import PurePath

from blindrobot.checks.verdict import ROUNDING
from blindrobot.planners import Plan, survey
from blindrobot.planners.astar import IN_STARTER
from blindrobot.planners.belief_bits import NAMES
from blindrobot.planners.planning import Planning
from blindrobot.watch.search.recording import Fate, Recording
from maze import BeliefState, Square
from maze_player.shown import in_moves

_BLOCK = 256  # nodes that frontier can rule out at once
_FOUND = {
    Fate.NEW: "{} new {}",
    Fate.CHEAPER: "{} {} cheaper than before",
    Fate.WAITING: "{} {} already seen",
}


class Replay:
    """A finished recording, which can be asked about any step in any order."""

    def __init__(self, run: Recording) -> None:
        self.run, self.bits, self.last = run, run.bits, len(run.explored) - 1
        self.name = PurePath(run.heuristic).name
        if ":" not in run.heuristic:  # one of ours, and not file.py:name
            self.name += " heuristic"
        ranked = sorted(range(len(run.g)), key=lambda node: (self.f(node), run.g[node]))
        blocks = (ranked[first : first + _BLOCK] for first in range(0, len(ranked), _BLOCK))
        self._blocks = [
            (min(map(run.pushed.__getitem__, b)), max(map(run.gone.__getitem__, b)), b)
            for b in blocks
        ]
        self.shortest = self.true_cost(0) if run.state else None

    def squares(self, node: int) -> BeliefState:
        return self.bits.unpack(self.run.state[node])

    def f(self, node: int) -> float:
        return self.run.g[node] + self.run.h[node]

    def successors(self, step: int) -> list[tuple[int, Fate]]:
        """A node and its fate for each move. A goal has none: A* stops before it asks."""
        span = slice(4 * step, 4 * step + 4)
        return [*zip(self.run.successors[span], map(Fate, self.run.fates[span]))]

    def frontier(self, step: int) -> Iterator[int]:
        """What waits after a step, in the order that it would come out, less any stale entries."""
        pushed, gone = self.run.pushed, self.run.gone
        for earliest, latest, block in self._blocks:
            if earliest <= step < latest:
                yield from (node for node in block if pushed[node] <= step < gone[node])

    def is_explored(self, node: int, step: int) -> bool:
        """By the end of a step. A node that a cheaper one replaced never is."""
        return self.run.gone[node] <= step and self.run.explored[self.run.gone[node]] == node

    def way_to(self, node: int) -> list[int]:
        """The nodes from the start to this one."""
        way = [node]
        while way[-1]:
            way.append(self.run.parent[way[-1]])
        return way[::-1]

    def moves_to(self, node: int) -> list[str]:
        return [NAMES[self.run.move[each]] for each in self.way_to(node)[1:]]

    def is_end(self, step: int) -> bool:
        """Whether this is the step that finds the plan."""
        return self.run.solved and step == self.last

    def true_cost(self, node: int) -> float | None:
        return self.run.costs.of(self.run.state[node]) if self.run.costs else None

    def overestimates(self, node: int) -> bool:
        cost = self.true_cost(node)
        return cost is not None and self.run.h[node] > cost + ROUNDING

    def is_inconsistent(self, before: int, after: int) -> bool:
        """Whether h falls by more than the move from one node to the other costs."""
        return self.run.h[before] > 1 + self.run.h[after] + ROUNDING

    @cached_property
    def missed(self) -> int | None:
        """If the plan is too long: the last node of a shortest one that A* got to."""
        run, shortest = self.run, self.shortest
        if not run.solved or shortest is None or run.g[run.explored[-1]] == shortest:
            return None
        explored = {run.state[node]: node for node in run.explored}
        ways = [
            (run.g[node], node)
            for node in range(len(run.g))
            if run.state[node] not in explored and self.true_cost(node) == shortest - run.g[node]
        ]
        return max(ways, default=(0, None))[1]

    def hardest_pair(self, node: int) -> tuple[int, Square, Square] | None:
        """For the pair heuristic: the two squares that take longest to merge, and how long."""
        if (table := self.run.pairs) is None or len(squares := self.squares(node)) < 2:
            return None
        numbers = [table.number[self.bits.cell(square)] for square in sorted(squares)]
        most = table.farthest(numbers)
        a = next(a for a in numbers if most in map(table.distance[a].__getitem__, numbers))
        b = max(numbers, key=lambda b: (table.distance[a][b], b != a))
        return most, self.bits.square(table.cells[a]), self.bits.square(table.cells[b])

    def sentence(self, step: int) -> str:
        """What happened at a step, and why."""
        if self.is_end(step):
            plan = f"a plan of {in_moves(self.run.g[self.run.explored[step]])}{self._verdict()}"
            return f"This state has the lowest f and is a goal, so A* stops with {plan}."
        fates = Counter(min(fate, Fate.WAITING) for _, fate in self.successors(step))
        found = " and ".join(
            words.format(fates[fate], "successor" if fates[fate] == 1 else "successors")
            for fate, words in _FOUND.items()
            if fates[fate]
        )
        ending = self._ending() if step == self.last else ""
        return f"A* explores this state because {self._why(step)}; its moves give {found}.{ending}"

    def _why(self, step: int) -> str:
        if step == 0:
            return "it is the start"
        f = self.f(self.run.explored[step])
        rival = next(islice(self.frontier(step - 1), 1, None), None)  # second on the frontier
        if rival is None or self.f(rival) != f:
            return f"its f of {f:g} is the lowest"
        return f"its f of {f:g} ties for lowest (fewer moves, then the oldest, go first)"

    def _ending(self) -> str:
        if self.run.exhausted:
            return " The frontier is now empty, so there is no plan."
        return f" The recording stops here: {self.run.stopped}."

    def _verdict(self) -> str:
        if self.shortest is None:
            return ""
        if self.run.g[self.run.explored[-1]] == self.shortest:
            return ", which is a shortest plan"
        enough = f", but {self.shortest:g} are enough"
        if (node := self.missed) is None:
            return f"{enough}: it explored a state before finding the cheapest way there"
        h, truth = self.run.h[node], self.true_cost(node)
        return f"{enough}: the missed state needs {truth:g} more, but h says {h:g}, so it waited"

    def how_reached(self, node: int) -> str:
        if node == 0:
            return "This is the start state."
        runs = []
        for move, same in groupby(self.moves_to(node)):
            times = len([*same])
            runs.append(f"{move} \N{MULTIPLICATION SIGN}{times}" if times > 1 else move)
        if len(runs) > 30:
            runs[30:] = ["..."]
        return f"This state was reached by {', '.join(runs)}."

    def plan(self) -> Plan:
        """The run's result, as the planners give theirs. Only our consistent heuristics prove."""
        planning = Planning(self.run.maze, self.run.goal)
        survey(planning)
        planning.explored = len(self.run.explored)
        if self.run.solved:
            planning.offer([*map(NAMES.index, self.moves_to(self.run.explored[-1]))])
            if self.run.heuristic in ("null", "box", "pair") and not IN_STARTER:
                planning.prove(self.run.g[self.run.explored[-1]])
        if self.shortest is not None and math.isfinite(self.shortest):
            planning.prove(int(self.shortest))
        return planning.result(self.run.stopped)
