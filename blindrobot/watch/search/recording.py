"""Record a real run of A*, by wrapping its problem."""

from __future__ import annotations

import math
import time
from array import array
from collections import Counter
from collections.abc import Callable
from enum import IntEnum
from functools import cached_property
from typing import Any

from blindrobot.checks.loader import load_heuristic
from blindrobot.checks.verdict import as_number, reachable_states
from blindrobot.planners.astar import (
    CheckedProblem,
    Heuristic,
    checked_search,
    require,
    search_within_limits,
)
from blindrobot.planners.belief_bits import BitMaze, Bits, cells_of
from blindrobot.planners.pairs import PairTable
from blindrobot.planners.planning import GiveUp, Planning
from blindrobot.planners.subset_index import Index, blocks, mostly_maximal
from maze import BeliefState, Maze, Square
from self_check.definition.manifest import in_starter, manifest
from self_check.experiments import has_own_search

SECONDS = 60
MAX_STEPS = 150_000
NEVER = 2**31 - 1
_MOST_PLOTTED = 5000
_MAX_SETS = 30_000
_MAX_LENGTH = 500  # bits to a set


class Fate(IntEnum):
    """What A* made of a successor."""

    NEW = 0
    CHEAPER = 1
    WAITING = 2  # already seen, and on the frontier at no greater cost
    EXPLORED = 3  # already seen, and explored


class Recording:
    """A step explores one state. A node is a frontier entry that was its state's best when pushed.

    Nodes are numbered in the order pushed. A run may have 300,000, so they are kept in columns.
    """

    def __init__(self, maze: Maze, goal: Square | None, heuristic: str) -> None:
        self.maze, self.goal, self.heuristic = maze, goal, heuristic
        self.bits = BitMaze(maze)
        self.state: list[Bits] = []
        self.h = array("d")
        self.g, self.parent, self.move = array("i"), array("i"), array("b")
        self.pushed = array("i")  # the step that pushed each node; -1 for the start
        self.gone = array("i")  # the step that explored or replaced it
        self.explored = array("i")  # each step's node
        self.waiting = array("i")  # how many states are on the frontier after each step
        self.successors, self.fates = array("i"), array("b")  # four of each to a step
        self.solved = self.exhausted = False
        self.stopped = "cancelled"  # why the run ended early, or "" if it didn't
        self.aside = ""  # anything else to tell, such as a failure that came after the run
        self.costs: TrueCosts | None = None
        self.pairs: PairTable | None = None
        self.plotted: Counter[tuple[float, float]] = Counter()  # (true cost, h) -> states
        self.plotted_all = False  # whether that is every reachable state


class _Recorder:
    """A problem that records each state whose successors are asked for, whoever's A* asks."""

    def __init__(
        self,
        run: Recording,
        heuristic: Heuristic,
        report: Callable[[Recording], None],
    ) -> None:
        self._problem = CheckedProblem(run.maze, run.goal)
        self.start_state = self._problem.start_state
        self._run, self._heuristic, self._report = run, heuristic, report
        self._bit = {square: run.bits.pack([square]) for square in self.start_state}
        self._best: dict[BeliefState, int] = {}  # each state's best node so far
        self._next_report = 0.0

    def start(self) -> None:
        self._add_node(self.start_state, 0, self.estimate(self.start_state), -1, -1)

    def is_goal(self, state: BeliefState) -> bool:
        return self._problem.is_goal(state)

    def estimate(self, state: BeliefState) -> float:
        """The heuristic is asked only once about each state."""
        if state in self._best:
            return self._run.h[self._best[state]]
        return as_number(self._heuristic, state)

    def get_successors(self, state: BeliefState) -> list[tuple[int, BeliefState]]:
        successors = list(self._problem.get_successors(state))
        self.explore(state, [after for _, after in successors])
        return successors

    def explore(self, state: BeliefState, successors: list[BeliefState]) -> None:
        """Record a step. What may fail comes first, so a run that does can still be replayed."""
        run, node = self._run, self._best[state]
        if run.gone[node] != NEVER:
            return  # a search may ask again, to add up its path's cost
        self._keep_time()
        moves = self._moves_giving(node, successors) if successors else []
        estimates = [*map(self.estimate, successors)]
        run.gone[node] = len(run.explored)
        fates = [self._meet(node, *each) for each in zip(successors, estimates, moves)]
        run.explored.append(node)
        run.waiting.append(len(self._best) - len(run.explored))
        for _, after, fate in sorted(zip(moves, successors, fates)):
            run.successors.append(self._best[after])
            run.fates.append(fate)

    def _keep_time(self) -> None:
        if len(self._run.explored) >= MAX_STEPS:
            raise GiveUp(f"a recording is limited to {MAX_STEPS:,} steps")
        if (began := time.monotonic()) > self._next_report:  # a longer run takes longer to send
            self._report(self._run)
            self._next_report = time.monotonic() + 20 * (time.monotonic() - began)

    def _meet(self, parent: int, state: BeliefState, h: float, move: int) -> Fate:
        """Give a successor a node, if this is the cheapest way to it so far."""
        run, old = self._run, self._best.get(state)
        g = run.g[parent] + 1
        if old is not None:
            if run.gone[old] != NEVER:
                return Fate.EXPLORED
            if g >= run.g[old]:
                return Fate.WAITING
            run.gone[old] = len(run.explored)
        self._add_node(state, g, h, parent, move)
        return Fate.NEW if old is None else Fate.CHEAPER

    def _moves_giving(self, node: int, successors: list[BeliefState]) -> list[int]:
        """Successors may come in any order."""
        unused = dict(enumerate(self._run.bits.images([self._run.state[node]])))
        packed = [self._pack(after) for after in successors]
        if sorted(packed) != sorted(unused.values()):
            raise ValueError("get_successors gave a wrong answer for the next state")
        moves = []
        for after in packed:
            moves.append(next(move for move in unused if unused[move] == after))
            del unused[moves[-1]]
        return moves

    def _pack(self, state: BeliefState) -> Bits:
        return sum(map(self._bit.__getitem__, state))

    def _add_node(self, state: BeliefState, g: int, h: float, parent: int, move: int) -> None:
        run, self._best[state] = self._run, len(self._run.state)
        run.state.append(self._pack(state))
        run.g.append(g)
        run.h.append(h)
        run.move.append(move)
        run.parent.append(parent)
        run.pushed.append(len(run.explored) if move >= 0 else -1)
        run.gone.append(NEVER)


def _search(run: Recording) -> Any:
    """The provided A*, whose order the frontier is drawn in. If there is none, the student's."""
    if not in_starter() or not has_own_search():
        return checked_search()
    if not manifest().search:
        run.aside = "This replays your A*, which may break ties in another order than is listed. "
        return checked_search()
    run.aside = "This replays the provided A*. Yours may explore in another order. "
    provided: dict[str, Any] = {}
    exec(manifest().search, provided)
    return provided["astar_search"]


def record(
    maze: Maze,
    goal: Square | None,
    heuristic: str,
    seconds: float = SECONDS,
    report: Callable[[Recording], None] = lambda so_far: None,
) -> Recording:
    """heuristic is a name, or file.py:name. If it fails part of the way, stopped says how."""
    require("is_goal", "get_successors")
    planning, run = Planning(maze, goal, seconds=seconds), Recording(maze, goal, heuristic)
    estimate = load_heuristic(heuristic, maze, goal, planning.tick)
    problem, search = _Recorder(run, estimate, report), _search(run)
    try:
        problem.start()
        solution = search_within_limits(search, problem, problem.estimate, planning.tick)
        if solution.path:
            problem.explore(solution.path[-1], [])
        run.solved = bool(solution.path)
        run.exhausted, run.stopped = not run.solved, ""
    except (GiveUp, ValueError) as why:
        run.stopped = str(why)
    report(run)
    run.costs = TrueCosts(run.bits, goal)
    if heuristic == "pair":
        run.pairs = PairTable(run.bits, goal, lambda: None)
    _plot(run, run.costs, planning, estimate)
    return run


def _plot(run: Recording, costs: TrueCosts, planning: Planning, heuristic: Heuristic) -> None:
    """Every reachable state if there are few enough, and otherwise those that the search met."""
    guesses = dict(zip(run.state, run.h))
    if not run.stopped and (states := reachable_states(run.bits, _MOST_PLOTTED)):
        try:
            for state in set(states).difference(guesses):
                planning.tick()
                guesses[state] = as_number(heuristic, run.bits.unpack(state))
            run.plotted_all = True
        except (GiveUp, ValueError) as why:
            run.aside += f"On a state that the search never met: {why}"
    for state, h in [*guesses.items()][:: len(guesses) // (_MOST_PLOTTED + 1) + 1]:
        if (cost := costs.of(state)) is not None and math.isfinite(cost + h):
            run.plotted[cost, h] += 1


def _untimed() -> None:
    pass


class TrueCosts:
    """The true cost of any belief state, without building the graph of them.

    Layer k holds the largest sets that k moves bring to a goal. A state's true cost is the first
    layer with a set that contains it. maze1.maz has millions of belief states, but 15 small layers.
    """

    def __init__(self, bits: BitMaze, goal: Square | None) -> None:
        self._floor = bits.floor
        self._known: dict[Bits, float | None] = {}
        self._layers: list[list[Bits]] = []
        goals = bits.floor if goal is None else bits.pack([goal])
        layer = [1 << cell for cell in cells_of(goals)]
        seen: set[Bits] = set()
        while layer and len(seen) + len(layer) <= _MAX_SETS and bits.length <= _MAX_LENGTH:
            self._layers.append(layer)
            seen.update(layer)
            fresh = set(bits.preimages(layer)) - seen if bits.floor not in seen else set()
            layer = mostly_maximal(fresh, bits.floor, _untimed)
        self._complete = not layer

    @cached_property
    def _indexes(self) -> list[tuple[int, Index]]:
        return [
            (k, Index(block, self._floor))
            for k, layer in enumerate(self._layers)
            for block in blocks(layer, _untimed)
        ]

    def of(self, state: Bits) -> float | None:
        """Infinite if no plan starts here, and None if it is beyond the layers that were built."""
        if state not in self._known:
            costs = (k for k, index in self._indexes if index.holders(state))
            self._known[state] = next(costs, math.inf if self._complete else None)
        return self._known[state]

    def __getstate__(self) -> dict[str, object]:
        """The indexes are far larger than the layers, so another process builds its own."""
        return {name: value for name, value in vars(self).items() if name != "_indexes"}
