"""Record a real run of the provided A*, by wrapping its problem and its heuristic."""

from __future__ import annotations

import math
import time
from array import array
from collections import Counter
from collections.abc import Callable
from enum import IntEnum

from blindrobot.checks.loader import load_heuristic
from blindrobot.checks.student_code import load_module
from blindrobot.checks.true_costs import TrueCosts
from blindrobot.checks.verdict import as_number, reachable_states
from blindrobot.planners.assignment import CheckedProblem, require
from blindrobot.planners.astar import Heuristic, search_within_limits
from blindrobot.planners.belief_bits import BitMaze, Bits
from blindrobot.planners.pairs import PairTable
from blindrobot.planners.planning import GiveUp, Planning
from maze import BeliefState, Maze, Square
from self_check.checks.at_home import has_own_search
from self_check.reading.provided_search import RELEASED

SECONDS = 60
MAX_STEPS = 150_000
NEVER = 2**31 - 1
_MOST_PLOTTED = 5000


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
    """For each state that it explores, A* calls is_goal, get_successors, and then the heuristic."""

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
        self._current = -1  # the node being explored
        self._pending: list[tuple[BeliefState, Fate | None]] = []  # its successors
        self._moves: list[int] = []  # the move that gives each of those
        self._next_report = 0.0

    def is_goal(self, state: BeliefState) -> bool:
        self.finish_step()
        if len(self._run.explored) >= MAX_STEPS:
            raise GiveUp(f"a recording is limited to {MAX_STEPS:,} steps")
        if (began := time.monotonic()) > self._next_report:  # a longer run takes longer to send
            self._report(self._run)
            self._next_report = time.monotonic() + 20 * (time.monotonic() - began)
        self._current = self._best[state]
        self._run.gone[self._current] = len(self._run.explored)
        return self._problem.is_goal(state)

    def get_successors(self, state: BeliefState) -> list[tuple[int, BeliefState]]:
        successors, gone = list(self._problem.get_successors(state)), self._run.gone
        self._moves = self._moves_giving([after for _, after in successors])
        self._pending = [
            (
                after,
                Fate.EXPLORED if after in self._best and gone[self._best[after]] != NEVER else None,
            )
            for _, after in successors
        ]
        return successors

    def _moves_giving(self, successors: list[BeliefState]) -> list[int]:
        """Successors may come in any order."""
        unused = dict(enumerate(self._run.bits.images([self._run.state[self._current]])))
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

    def estimate(self, state: BeliefState) -> float:
        """A* asks once for each entry that it pushes: for each unexplored successor, in order."""
        run, h, old = self._run, as_number(self._heuristic, state), self._best.get(state)
        g = 0 if self._current < 0 else run.g[self._current] + 1
        index = next((i for i, (_, fate) in enumerate(self._pending) if fate is None), -1)
        better = old is None or (g + h, g) < (run.g[old] + run.h[old], run.g[old])
        if index >= 0:
            fate = Fate.CHEAPER if better else Fate.WAITING
            self._pending[index] = (state, Fate.NEW if old is None else fate)
        if better:
            if old is not None:
                run.gone[old] = len(run.explored)
            self._add_node(state, g, h, self._moves[index] if index >= 0 else -1)
        return h

    def _add_node(self, state: BeliefState, g: int, h: float, move: int) -> None:
        run, self._best[state] = self._run, len(self._run.state)
        run.state.append(self._pack(state))
        run.g.append(g)
        run.h.append(h)
        run.move.append(move)
        run.parent.append(self._current)
        run.pushed.append(len(run.explored) if move >= 0 else -1)
        run.gone.append(NEVER)

    def finish_step(self) -> None:
        """A step is recorded once it is whole, so a run that fails can still be replayed."""
        if self._current >= 0:
            self._run.explored.append(self._current)
            self._run.waiting.append(len(self._best) - len(self._run.explored))
            for _, (state, fate) in sorted(zip(self._moves, self._pending)):
                self._run.successors.append(self._best[state])
                self._run.fates.append(fate or Fate.NEW)
        self._current, self._pending = -1, []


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
    problem = _Recorder(run, estimate, report)
    # The recorder depends on the order of A*'s calls, which a student's own may change.
    search = load_module(RELEASED / "astar_search-1.1.txt", "_provided_search").astar_search
    if has_own_search():
        run.aside = "This replays the provided A*. Yours may explore in another order. "
    try:
        solution = search_within_limits(search, problem, problem.estimate, planning.tick)
        run.solved = bool(solution.path)
        problem.finish_step()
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
