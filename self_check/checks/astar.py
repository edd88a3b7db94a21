"""The checks for a student's own A*. A check's docstring is the sentence that the student reads."""

from __future__ import annotations

import sys
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from itertools import groupby
from typing import Any

from self_check.checks.cases import small_maze
from self_check.checks.tiny_graphs import Graph, graphs_with_plans, graphs_without_plans
from self_check.failures import TOO_SLOW, CannotTell, Failure, attempt, brief
from self_check.layout import side_by_side

Search = Callable[[Any, Any], Any]

_PATH = "Return the path as a list of states, from the start to the goal."
_ONLY_THREE = "Use only start_state, is_goal and get_successors: other problems have no maze."


@dataclass(frozen=True)
class _Unordered:
    """A state that can be a dictionary key, but has no <."""

    name: str

    def __repr__(self) -> str:
        return self.name


class _Run:
    """Runs the student's search on a graph, and records what it asks of the problem."""

    def __init__(
        self, search: Search, graph: Graph, state: Callable[[str], Any] = str, hint: str = ""
    ) -> None:
        self.graph = graph
        self.pried: list[str] = []
        self.asked: list[str] = []
        problem = self._problem(state)
        try:
            solution = attempt(
                lambda: search(problem, lambda s: graph.h.get(str(s), 0)), graph.__str__, hint
            )
        except Failure as failure:
            raise Failure(_ONLY_THREE if self.pried else failure.hint, failure.case) from failure
        self.path, self.cost, self.nodes_visited = attempt(
            lambda: ([*map(str, solution.path)], solution.cost, solution.nodes_visited),
            lambda: f"{graph}\nastar_search returned {brief(solution)}",
            hint or "Return a SearchSolution, with path, cost and nodes_visited filled in.",
        )
        self.expanded = [name for name, _ in groupby(self.asked)]  # twice in a row is once

    def _problem(self, state: Callable[[str], Any]) -> object:
        graph, asked, pried, found = self.graph, self.asked, self.pried, []

        class Problem:
            """The graph, with the three members that A* may use."""

            start_state = state("S")

            def is_goal(self, state: object) -> bool:
                found.append(str(state) == graph.goal)
                return found[-1]

            def get_successors(self, origin: object) -> list[tuple[int, Any]]:
                if not any(found):  # after that, a search may be adding up its path's cost
                    asked.append(str(origin))
                return [(n, state(b)) for (a, b), n in graph.edges.items() if a == str(origin)]

            def __getattr__(self, name: str) -> object:
                if sys._getframe(1).f_globals["__name__"] == "search_solution":
                    raise AttributeError(name)  # it is our own class that asks, for the goal
                if not name.startswith("__"):
                    pried.append(name)
                # Play along if we can, so that prying doesn't fail the other checks too.
                return getattr(_small_problem(), name)

        return Problem()

    def path_cost(self) -> int | None:
        """The cost of the returned path, or None if it doesn't lead from the start to the goal."""
        steps = list(zip(self.path, self.path[1:]))
        ends = self.path[:1] + self.path[-1:]
        if ends == ["S", self.graph.goal] and all(step in self.graph.edges for step in steps):
            return sum(self.graph.edges[step] for step in steps)
        return None

    def wrong(self, hint: str, expected: str, actual: str) -> Failure:
        """The failure to raise, with the graph drawn."""
        panels = side_by_side([("expected", expected), ("actual", actual[:200])])
        return Failure(hint, f"{self.graph}\n{panels}")


def three_members(search: Search) -> None:
    """A* uses nothing about the problem but start_state, is_goal and get_successors."""
    for graph in graphs_with_plans():
        run = _Run(search, graph)
        if run.pried:
            raise run.wrong(_ONLY_THREE, "those three", f"problem.{run.pried[0]}")


def cheapest_path(search: Search) -> None:
    """A* explores in order of path cost plus heuristic, and finds a cheapest path."""
    for graph in graphs_with_plans():
        run, costs = _Run(search, graph), graph.costs_from("S")
        if run.path_cost() is None:
            hint = _PATH if run.path else ""
            raise run.wrong(hint, f"a path costing {costs['G']}", f"[{', '.join(run.path)}]")
        if run.path_cost() != costs["G"]:
            hint = graph.hint if "".join(run.path) == graph.symptom else ""
            actual = f"[{', '.join(run.path)}], costing {run.path_cost()}"
            raise run.wrong(hint, f"a path costing {costs['G']}", actual)
        for state in run.expanded:
            if costs.get(state, 0) + graph.h.get(state, 0) > costs["G"]:
                hint = graph.hint if state == graph.symptom else ""
                expected = f"G comes out before {state}"
                raise run.wrong(hint, expected, f"explored {', '.join(run.expanded)}")
    problem, case = _small_problem(), f"On this maze:\n{small_maze()}"
    solution = attempt(lambda: search(problem, lambda state: 0), lambda: case)
    replay(problem, solution)
    if (moves := len(solution.path) - 1) != 6:
        raise Failure("", f"{case}\nA plan takes 6 moves, but the search found {max(moves, 0)}.")


def replay(problem: Any, solution: Any) -> None:
    """Raise a Failure unless a solution's path is empty, or is a plan that works."""
    hint = "Return a SearchSolution, with its path left empty if there is no plan."
    path = attempt(lambda: [*solution.path], lambda: f"A* returned {brief(solution)}", hint)
    if not path:
        return
    if path[0] != problem.start_state:
        raise Failure(_PATH, f"The path begins with {brief(path[0])}, not the start state.")
    for number, (before, after) in enumerate(zip(path, path[1:]), start=1):
        if all(after != state for _, state in problem.get_successors(before)):
            raise Failure(_PATH, f"No move explains step {number} of the path, to {brief(after)}.")
    if not problem.is_goal(path[-1]):
        raise Failure(_PATH, f"The path ends with {brief(path[-1])}, which is not a goal.")


def _small_problem() -> Any:
    """The grader lends its own problem. A student's has passed its checks by now."""
    return import_module("sensorless_problem").SensorlessProblem(small_maze())


def explores_once(search: Search) -> None:
    """A* explores each state at most once."""
    for graph in graphs_with_plans():
        run = _Run(search, graph)
        if len(set(run.expanded)) < len(run.expanded):
            hint = "After a pop, skip the entry if its state has already been explored."
            raise run.wrong(hint, "no state twice", f"explored {', '.join(run.expanded)}")


def counts_explored(search: Search) -> None:
    """nodes_visited is the number of states explored."""
    runs = [_Run(search, graph) for graph in graphs_with_plans()]
    repeats = any(len(set(run.expanded)) < len(run.expanded) for run in runs)
    for run in runs:
        # The goal may be counted or not. explores_once has charged for any state explored twice.
        counts = [len(run.expanded), len(set(run.expanded)), *([len(run.asked)] if repeats else [])]
        if run.nodes_visited not in [count + goal for count in counts for goal in (0, 1)]:
            hint = "Count a state when it is explored: not when it is pushed, nor when skipped."
            hint = hint if run.nodes_visited else "Add 1 to nodes_visited for each state explored."
            expected = f"{counts[0] + 1}: {', '.join([*run.expanded, 'G'])}"
            raise run.wrong(hint, expected, f"nodes_visited = {run.nodes_visited}")


def reports_cost(search: Search) -> None:
    """cost is the sum of the costs along the path."""
    for graph in graphs_with_plans():
        run = _Run(search, graph)
        paid = run.path_cost() or graph.costs_from("S")["G"]  # cheapest_path judges the path
        if run.cost != paid:
            hint = "Report the goal's path cost: the sum of the costs from get_successors."
            raise run.wrong(hint, f"{paid}, for [{', '.join(run.path)}]", f"cost = {run.cost}")


def no_plan(search: Search) -> None:
    """The path is empty when there is no way to the goal, and only then."""
    for number, graph in enumerate(graphs_without_plans()):
        # Past the first graph, it is known that the plain case is handled.
        hint = "When the frontier runs out, return the SearchSolution with its path left empty."
        run = _Run(search, graph, hint=graph.hint if number else hint)
        if run.path:
            raise run.wrong(hint, "[]", f"[{', '.join(run.path)}]")
    _keeps_going(search)


class _LongSearch:
    """A tree of numbers, whose goal comes after more states than a 10 by 10 maze may need."""

    start_state = "0"

    def is_goal(self, state: str) -> bool:
        return state == "120000"

    def get_successors(self, state: str) -> list[tuple[int, str]]:
        """The nth state costs n to reach, so they come out in order however ties are broken."""
        number = int(state)
        return [(after - number, str(after)) for after in range(3 * number + 1, 3 * number + 4)]

    def __getattr__(self, name: str) -> object:
        return getattr(_small_problem(), name)  # prying is another check's business


def _keeps_going(search: Search) -> None:
    """Only a search that is otherwise right is tried, so that one mistake fails one check."""
    try:
        cheapest_path(search)
    except Failure:
        return
    case = "On a graph where A* must explore over 100,000 states before it reaches the goal:"
    try:
        path = attempt(lambda: [*search(_LongSearch(), lambda state: 0).path], lambda: case)
    except Failure as failure:
        if failure.hint == TOO_SLOW:
            why = "The search is too slow to try on 120,000 states. Does it use a set, and heapq?"
            raise CannotTell(why) from None
        raise
    if path[-1:] != ["120000"]:
        hint = "Keep going until the frontier runs out: set no limit on states or on time."
        raise Failure(hint, f"{case}\nThe search stopped, with no path to the goal.")


def start_is_goal(search: Search) -> None:
    """When the start is a goal, the path is just the start, and costs 0."""
    hint = "Test the start like any other state; its path is [start], with cost 0."
    run = _Run(search, Graph("SA1 AS1", goal="S"), hint=hint)
    if (run.path, run.cost) != (["S"], 0):
        raise run.wrong(hint, "[S], cost 0", f"[{', '.join(run.path)}], cost {run.cost}")


def unordered_states(search: Search) -> None:
    """A* works when priorities tie between states that can't be compared with <."""
    graph = Graph("SA1 SB1 SC1 AD1 BD1 CD1 DG1")
    hint = "Put a counter before the state in each entry, so that heapq never compares states."
    ordered, run = _Run(search, graph), _Run(search, graph, _Unordered, hint)
    if ordered.path_cost() == 3 and run.path_cost() != 3:  # a wrong path is another check's
        raise run.wrong("Compare states with ==, not is.", "a path costing 3", str(run.path))


def searches_at_all(search: Search) -> bool:
    """Whether it gets beyond the start, and returns some path."""
    run = _Run(search, next(graphs_with_plans()))
    return len(run.expanded) > 1 and bool(run.path or run.cost)


CHECKS = {  # with the weight of each
    cheapest_path: 6,
    three_members: 1.5,
    explores_once: 1.5,
    counts_explored: 1.25,
    reports_cost: 1.25,
    no_plan: 1.5,
    start_is_goal: 1,
    unordered_states: 1,
}
