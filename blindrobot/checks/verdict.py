"""Is my heuristic admissible? Work out the true cost of every reachable belief state, and see."""

from __future__ import annotations

import heapq
import math
import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from numbers import Real

from blindrobot.planners import Stop, find_plan
from blindrobot.planners.belief_bits import NAMES, BitMaze, Bits, size
from maze import BeliefState, Maze, Square
from self_check.failures import brief

MAX_STATES = 200_000
_MAX_BITS = 100_000_000  # in all the states together, which lowers the limit for large mazes
_FEWEST = 100
ROUNDING = 1e-9

Graph = dict[Bits, list[Bits]]  # a belief state -> where the four moves take it


@dataclass(frozen=True)
class Counterexample:
    """A path of belief states, and why it shows that the heuristic is wrong."""

    why: str
    path: list[BeliefState]
    moves: list[str]


@dataclass(frozen=True)
class Verdict:
    """What a check of one heuristic on one maze found."""

    states: int  # how many were checked
    exhaustive: bool  # if not, finding no counterexample proves nothing
    limit: str
    overestimate: Counterexample | None
    inconsistency: Counterexample | None
    tightness: float | None  # the mean of estimate / true cost
    exact_share: float | None  # how often the two are equal

    @property
    def admissible(self) -> bool:
        return self.overestimate is None

    @property
    def consistent(self) -> bool:
        return self.inconsistency is None

    @property
    def too_little(self) -> bool:
        """Whether so few states were checked that finding nothing wrong says nothing at all."""
        return self.states < _FEWEST and not self.exhaustive and self.admissible and self.consistent


def check_heuristic(
    maze: Maze,
    heuristic: Callable[[BeliefState], float],
    goal: Square | None = None,
    seconds: float = 30,
) -> Verdict:
    """Check a heuristic on the belief states that can be reached from the start."""
    began = time.monotonic()
    bits = BitMaze(maze, crop=True)
    most = min(MAX_STATES, _MAX_BITS // bits.length)
    plan = find_plan(maze, goal, seconds=min(seconds / 4, 1))
    if plan.reason is Stop.INTERRUPTED:
        raise KeyboardInterrupt
    along_plan = [bits.floor]
    for move in (plan.moves or [])[:most]:
        along_plan.append(bits.after(along_plan[-1], [NAMES.index(move)]))
    graph = _explore(bits, along_plan, most, began + seconds / 3)
    cost = _true_costs(graph, None if goal is None else bits.pack([goal]))

    guess: dict[Bits, float] = {}  # smallest first, so the first counterexample is the smallest
    for state in sorted(graph, key=lambda state: (size(state), cost.get(state, math.inf))):
        if time.monotonic() > began + seconds:
            break
        guess[state] = as_number(heuristic, bits.unpack(state))

    ratios = [guess[state] / cost[state] for state in guess if cost.get(state)]
    mean = sum(ratios) / len(ratios) if ratios else math.nan
    return Verdict(
        states=len(guess),
        exhaustive=all(after in guess for state in graph for after in [state, *graph[state]]),
        limit=f"{most:,} belief states or {seconds:g} s",
        overestimate=next(_overestimates(bits, graph, guess, cost), None),
        inconsistency=next(_inconsistencies(bits, graph, guess), None),
        tightness=mean if math.isfinite(mean) else None,
        exact_share=ratios.count(1) / len(ratios) if ratios else None,
    )


def _explore(bits: BitMaze, along_plan: list[Bits], most: int, deadline: float = math.inf) -> Graph:
    """All the reachable states, or else the most telling: near a plan, and the smallest."""
    graph: Graph = {}
    nearest: deque[Bits] = deque()
    smallest: list[tuple[int, Bits]] = []

    def explore(state: Bits) -> None:
        if state not in graph:
            graph[state] = bits.images([state])
            for after in set(graph[state]).difference(graph):
                nearest.append(after)
                heapq.heappush(smallest, (size(after), after))

    for state in along_plan:
        explore(state)
    # Each queue gets every state, so when either is empty, all have been explored.
    while nearest and smallest and len(graph) < most - 1 and time.monotonic() < deadline:
        explore(nearest.popleft())
        explore(heapq.heappop(smallest)[1])
    return graph


def reachable_states(bits: BitMaze, most: int) -> list[Bits]:
    """Every belief state that can be reached from the start, or none if there are too many."""
    graph = _explore(bits, [bits.floor], most)
    return [*graph] if all(after in graph for afters in graph.values() for after in afters) else []


def _true_costs(graph: Graph, goal: Bits | None) -> dict[Bits, int]:
    """Breadth-first search back from the goals. In a partial graph these are upper bounds."""
    before = defaultdict(list)
    for state, afters in graph.items():
        for after in afters:
            before[after].append(state)
    cost = {state: 0 for state in graph if size(state) == 1 and goal in (None, state)}
    queue = list(cost)
    for state in queue:
        for earlier in before[state]:
            if earlier not in cost:
                cost[earlier] = cost[state] + 1
                queue.append(earlier)
    return cost


def as_number(heuristic: Callable[[BeliefState], float], state: BeliefState) -> float:
    """The heuristic's estimate, or a ValueError if it is not a number."""
    value: object = heuristic(state)
    if not isinstance(value, Real) or value != value:
        raise ValueError(
            f"the heuristic returned {brief(value)}, not a number, for {brief(sorted(state))}"
        )
    try:
        return float(value)
    except OverflowError:
        return -math.inf if value < 0 else math.inf


def _overestimates(
    bits: BitMaze, graph: Graph, guess: dict[Bits, float], cost: dict[Bits, int]
) -> Iterator[Counterexample]:
    """Each state whose estimate is too high, with a cheapest plan as the proof."""
    for state, estimate in guess.items():
        if cost.get(state) == 0 and abs(estimate) > ROUNDING:
            why = f"It says {estimate:g} at this goal, where it must say 0."
            yield Counterexample(why, [bits.unpack(state)], [])
        elif estimate > cost.get(state, math.inf) + ROUNDING:
            path, moves = [state], []
            while cost[path[-1]]:
                move = [cost.get(after) for after in graph[path[-1]]].index(cost[path[-1]] - 1)
                moves.append(NAMES[move])
                path.append(graph[path[-1]][move])
            why = f"It says {estimate:g} for this belief state, but this plan costs {len(moves)}."
            yield Counterexample(why, [*map(bits.unpack, path)], moves)


def _inconsistencies(
    bits: BitMaze, graph: Graph, guess: dict[Bits, float]
) -> Iterator[Counterexample]:
    """Each move along which the estimate falls by more than the move costs."""
    for state, estimate in guess.items():
        for move, after in zip(NAMES, graph[state]):
            if estimate > 1 + guess.get(after, math.inf) + ROUNDING:
                why = f"It falls from {estimate:g} to {guess[after]:g} in one move, which costs 1."
                yield Counterexample(why, [bits.unpack(state), bits.unpack(after)], [move])
