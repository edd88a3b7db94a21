"""Tiny weighted graphs from S to G. The handout's mazes are too forgiving to expose a wrong A*."""

from __future__ import annotations

import math
import random
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache


@dataclass
class Graph:
    """Edges are written as in "SA3", which leads from S to A and costs 3."""

    spelling: str
    h: dict[str, int] = field(default_factory=dict)  # consistent; 0 where it isn't given
    hint: str = ""  # the mistake that this graph was made to expose
    symptom: str = ""  # the path, or the needless state, that shows that very mistake
    goal: str = "G"

    def __post_init__(self) -> None:
        self.edges = {(edge[0], edge[1]): int(edge[2:]) for edge in self.spelling.split()}

    def costs_from(self, source: str) -> dict[str, float]:
        """The cheapest cost to each state that can be reached, by Bellman and Ford's method."""
        costs: dict[str, float] = {source: 0}
        earlier: dict[str, float] = {}
        while costs != earlier:
            earlier = dict(costs)
            for (a, b), cost in self.edges.items():
                if costs.get(a, math.inf) + cost < costs.get(b, math.inf):
                    costs[b] = costs[a] + cost
        return costs

    def __str__(self) -> str:
        lines = [f"From S to {self.goal}, with these edges and costs:"]
        for state in dict.fromkeys(a for a, _ in self.edges):
            arrows = (f"{a} --{cost}--> {b}" for (a, b), cost in self.edges.items() if a == state)
            lines.append("  " + "    ".join(arrows))
        guesses = [f"h({state}) = {guess}" for state, guess in self.h.items() if guess]
        heuristic = f"{', '.join(guesses)}; 0 elsewhere" if guesses else "0 everywhere"
        return "\n".join([*lines, f"Heuristic: {heuristic}"])


# Each of these exposes one mistake, and lets the later ones through.
_TELLING = [
    Graph("SA2 AG3"),
    Graph(
        "SA1 SB1 SC1 BG1",
        {"A": 5, "B": 1, "C": 5},
        "Order the frontier by path cost + heuristic, and add to it only with heappush.",
        "A",
    ),
    Graph(
        "SB1 SA1 AG1 BC1 CD1 DG1",
        {"A": 1},
        "The priority is the path cost plus the heuristic, not the heuristic alone.",
        "SBCDG",
    ),
    Graph(
        "SA1 SC9 AB1 BG1 CG1",
        {},
        "Add the cost that get_successors gives: it isn't always 1.",
        "SCG",
    ),
    Graph(
        "SA1 SB5 AB1 BG1",
        {},
        "The first way to a state was kept, but a cheaper one may follow the first push.",
        "SBG",
    ),
    Graph("SA1 SG5 AG1", {}, "Test for the goal when you pop a state, not when you push it.", "SG"),
    Graph(
        "SA1 SB2 AB5 BG1",
        {},
        "A worse way to a state replaced a better one: record a new way only if it is cheaper.",
        "SABG",
    ),
    Graph(
        "SA1 SG10002 AG10000",
        {"A": 10000},
        "The heuristic counts for too much: add it to the path cost just as it is.",
        "SG",
    ),
    Graph("SA1 SG1000", {"A": 1000}),  # and if it counts for too little, A is explored
    Graph("SA1 SB3 SC4 AB1 AC1 BD5 CD6 DG1"),  # leaves stale entries in the frontier
    Graph("SA1 SB9 SC9 SD9 AS1 AG1"),  # pushes many states that are never explored
]


@cache
def graphs_with_plans() -> list[Graph]:
    """The telling graphs, then random ones, smallest first."""
    return _TELLING + [graph for graph in _random_graphs() if "G" in graph.costs_from("S")]


def graphs_without_plans() -> Iterator[Graph]:
    """The plainest case, one whose last entry is stale, then random ones, smallest first."""
    yield Graph("SA1 GA1")
    hint = "The frontier can run out while you are skipping entries that were already explored."
    yield Graph("SA1 SB5 AB1", hint=hint)
    for graph in _random_graphs():
        if spelling := " ".join(edge for edge in graph.spelling.split() if "G" not in edge):
            yield Graph(spelling, graph.h)


@cache
def _random_graphs() -> list[Graph]:
    chance, graphs = random.Random(0), []
    for number in range(150):
        states = "SG" + "ABCDEF"[: 1 + number // 25]
        edges = [a + b for a in states for b in states if a not in (b, "G")]
        edges = chance.sample(edges, min(len(edges), 2 * len(states)))
        graph = Graph(" ".join(f"{edge}{chance.randint(1, 9)}" for edge in sorted(edges)))
        cap = chance.choice([0, 3, 60])  # the true cost, cut off at a cap, is consistent
        graph.h = {s: int(min(graph.costs_from(s).get("G", cap), cap)) for s in states}
        graphs.append(graph)
    return graphs
