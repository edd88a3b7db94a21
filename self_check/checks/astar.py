"""The checks for a student's own A*. A check's docstring is the sentence that the student reads."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain, groupby
from typing import Any

from self_check.checks.cases import (
    Answer,
    Answers,
    Call,
    Check,
    answer_to,
    examples,
    small_maze,
    unpack,
)
from self_check.checks.tiny_graphs import Graph, graphs_with_plans, graphs_without_plans
from self_check.definition.assignment import METHODS
from self_check.failures import TOO_SLOW, CannotTell, Failure, attempt, brief, crash
from self_check.layout import side_by_side

Search = Callable[[Any, Any], Any]

_PATH = "Return the path as a list of states, from the start to the goal."
_LONG = 102_000
_START_IS_GOAL, _TIES = Graph("SA1 AS1", goal="S"), Graph("SA1 SB1 SC1 AD1 BD1 CD1 DG1")
_ONLY_THREE = "Use only start_state, is_goal and get_successors: other problems have no maze."


@dataclass(frozen=True)
class _Unordered:
    """A state that can be a dictionary key, but has no <."""

    name: str

    def __repr__(self) -> str:
        return self.name


class _SmallProblem:
    """The blind robot on small.maz. It looks its answers up, so it needs nobody's methods."""

    def __init__(self) -> None:
        self.maze, self.goal = small_maze(), None
        self.start_state = frozenset(self.maze.floor_squares())
        picture = str(self.maze)
        self._known = {e.state: e.expected for e in examples() if e.maze == picture and not e.goal}

    def get_successors(self, state: Any) -> list[tuple[int, Any]]:
        return [(1, after) for after in self._known[frozenset(state)]["get_successors"].values()]

    def __getattr__(self, method: str) -> Any:
        if method not in ("is_goal", *METHODS["heuristics"]):
            raise AttributeError(f"the problem has no {method}")
        return lambda state: self._known[frozenset(state)][method]


def _belief_state(name: str, goal: str) -> frozenset[tuple[int, int]]:
    """A* may look at a state as it would at a real one. Only the goal has one square."""
    return frozenset((ord(name), y) for y in range(1 if name == goal else 3))


def _observe(search: Search, graph: Graph, is_general: bool = False) -> dict[str, Any]:
    """Run the student's search on a graph. Returns what it found, and asked of the problem."""

    def state(name: str) -> Any:
        return _Unordered(name) if is_general else _belief_state(name, graph.goal)

    def name_of(given: Any) -> str:
        try:
            return names[given]
        except (KeyError, TypeError):
            return brief(given)

    names = {state(name): name for name in {"S", "G", *chain(*graph.edges)}}
    asked: list[str] = []
    pried: list[str] = []
    found: list[bool] = []

    class Problem:
        """The graph, with the three members that A* may use."""

        start_state = state("S")

        def is_goal(self, state: object) -> bool:
            found.append(name_of(state) == graph.goal)
            return found[-1]

        def get_successors(self, origin: object) -> list[tuple[int, Any]]:
            if not any(found):  # after that, a search may be adding up its path's cost
                asked.append(name_of(origin))
            return [(n, state(b)) for (a, b), n in graph.edges.items() if a == name_of(origin)]

        def __getattr__(self, name: str) -> object:
            if sys._getframe(1).f_globals["__name__"] == "search_solution":
                raise AttributeError(name)  # it is our own class that asks, for the goal
            if not name.startswith("__"):
                pried.append(name)
            # Play along if we can, so that prying doesn't fail the other checks too.
            return getattr(_small_problem(), name)

    try:
        solution = search(Problem(), lambda each: graph.h.get(name_of(each), 0))
    except Exception as error:
        if pried:
            raise Failure(_ONLY_THREE, crash(error).case) from error
        raise
    try:
        path, cost, count = [*map(name_of, solution.path)], solution.cost, solution.nodes_visited
    except (AttributeError, TypeError):
        return {"returned": brief(solution)}
    return {"path": path, "cost": cost, "count": count, "asked": asked, "pried": pried}


@cache
def _small_problem() -> _SmallProblem:
    return _SmallProblem()


def calls(search: Search, answers: Answers) -> dict[str, Iterable[Call]]:
    """All that a search is tried on. answers will hold what it has made of the earlier ones."""

    def on(graphs: Iterable[Graph], is_general: bool = False) -> Iterable[Call]:
        return (partial(_observe, search, graph, is_general) for graph in graphs)

    def on_a_long_search() -> object:
        if _finds_cheapest_paths(answers):  # otherwise it is not looked at, and may be endless
            return [*search(_LongSearch(), lambda state: 0).path][-1:]
        return None

    return {
        "plans": on(graphs_with_plans()),
        "maze": [lambda: path_of(search(_small_problem(), lambda state: 0))],
        "no plans": on(graphs_without_plans()),
        "start": on([_START_IS_GOAL]),
        "ties": on([_TIES]),
        "unordered": on([_TIES], is_general=True),
        "long": [on_a_long_search],
    }


def _value(answer: Answer, case: str, hint: str = "") -> Any:
    if answer.error:
        raise answer.failure(answer.hint or hint, f"{case}\n{answer.error}")
    return unpack(answer.value)


class _Run:
    """What the student's search did on one graph."""

    def __init__(self, answer: Answer, graph: Graph, hint: str = "") -> None:
        self.graph, self._answer = graph, answer
        seen = _value(answer, str(graph), hint) if answer.error else unpack(answer.value)
        if "returned" in seen:
            hint = hint or "Return a SearchSolution, with path, cost and nodes_visited filled in."
            raise answer.failure(hint, f"{graph}\nastar_search returned {seen['returned']}")
        self.path, self.cost, self.nodes_visited = seen["path"], seen["cost"], seen["count"]
        self.asked, self.pried = seen["asked"], seen["pried"]
        self.expanded = [name for name, _ in groupby(self.asked)]  # twice in a row is once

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
        return self._answer.failure(hint, f"{self.graph}\n{panels}")


def _runs(answers: Answers) -> Iterator[_Run]:
    for place, graph in enumerate(graphs_with_plans()):
        yield _Run(answer_to(answers, "plans", place), graph)


def three_members(answers: Answers) -> None:
    """A* uses nothing about the problem but start_state, is_goal and get_successors."""
    for run in _runs(answers):
        if run.pried:
            raise run.wrong(_ONLY_THREE, "those three", f"problem.{run.pried[0]}")


def cheapest_path(answers: Answers) -> None:
    """A* explores in order of path cost plus heuristic, and finds a cheapest path."""
    for run in _runs(answers):
        graph, costs = run.graph, run.graph.costs_from("S")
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
    case = f"On this maze:\n{small_maze()}"
    path = _value(answer_to(answers, "maze", 0), case)
    replay(_small_problem(), path)
    if (moves := len(path) - 1) != 6:
        raise Failure("", f"{case}\nA plan takes 6 moves, but the search found {max(moves, 0)}.")


def path_of(solution: Any) -> list[Any]:
    hint = "Return a SearchSolution, with its path left empty if there is no plan."
    return attempt(lambda: [*solution.path], lambda: f"A* returned {brief(solution)}", hint)


def replay(problem: Any, path: list[Any]) -> None:
    """Raise a Failure unless a path is empty, or is a plan that works."""
    if not path:
        return
    if path[0] != problem.start_state:
        raise Failure(_PATH, f"The path begins with {brief(path[0])}, not the start state.")
    for number, (before, after) in enumerate(zip(path, path[1:]), start=1):
        if all(after != state for _, state in problem.get_successors(before)):
            raise Failure(_PATH, f"No move explains step {number} of the path, to {brief(after)}.")
    if not problem.is_goal(path[-1]):
        raise Failure(_PATH, f"The path ends with {brief(path[-1])}, which is not a goal.")


def explores_once(answers: Answers) -> None:
    """A* explores each state at most once."""
    for run in _runs(answers):
        if len(set(run.expanded)) < len(run.expanded):
            hint = "After a pop, skip the entry if its state has already been explored."
            raise run.wrong(hint, "no state twice", f"explored {', '.join(run.expanded)}")


def counts_explored(answers: Answers) -> None:
    """nodes_visited is the number of states explored."""
    runs = [*_runs(answers)]
    repeats = any(len(set(run.expanded)) < len(run.expanded) for run in runs)
    for run in runs:
        # The goal may be counted or not. explores_once has charged for any state explored twice.
        counts = [len(run.expanded), len(set(run.expanded)), *([len(run.asked)] if repeats else [])]
        if run.nodes_visited not in [count + goal for count in counts for goal in (0, 1)]:
            hint = "Count a state when it is explored: not when it is pushed, nor when skipped."
            hint = hint if run.nodes_visited else "Add 1 to nodes_visited for each state explored."
            expected = f"{counts[0] + 1}: {', '.join([*run.expanded, 'G'])}"
            raise run.wrong(hint, expected, f"nodes_visited = {run.nodes_visited}")


def reports_cost(answers: Answers) -> None:
    """cost is the sum of the costs along the path."""
    for run in _runs(answers):
        paid = run.path_cost() or run.graph.costs_from("S")["G"]  # cheapest_path judges the path
        if run.cost != paid:
            hint = "Report the goal's path cost: the sum of the costs from get_successors."
            raise run.wrong(hint, f"{paid}, for [{', '.join(run.path)}]", f"cost = {run.cost}")


def no_plan(answers: Answers) -> None:
    """The path is empty when there is no way to the goal, and only then."""
    for number, graph in enumerate(graphs_without_plans()):
        # Past the first graph, it is known that the plain case is handled.
        hint = "When the frontier runs out, return the SearchSolution with its path left empty."
        run = _Run(answer_to(answers, "no plans", number), graph, graph.hint if number else hint)
        if run.path:
            raise run.wrong(hint, "[]", f"[{', '.join(run.path)}]")
    _keeps_going(answers)


class _LongSearch:
    """A tree of numbers, whose goal comes after more states than a 10 by 10 maze may need."""

    start_state, goal_state = frozenset({(0, 0), (-1, 0)}), frozenset({(_LONG, 0)})

    def is_goal(self, state: Any) -> bool:
        return state == self.goal_state

    def get_successors(self, state: Any) -> list[tuple[int, Any]]:
        """The nth state costs n to reach, so they come out in order however ties are broken."""
        number, other = max(state)[0], (-1, 0)
        if 3 * number >= _LONG:  # that is enough to fill the frontier
            return []
        return [
            (after - number, self.goal_state if after == _LONG else frozenset(((after, 0), other)))
            for after in range(3 * number + 1, 3 * number + 4)
        ]

    def __getattr__(self, name: str) -> object:
        return getattr(_small_problem(), name)  # prying is another check's business


def _finds_cheapest_paths(answers: Answers) -> bool:
    try:
        cheapest_path(answers)
    except Failure:
        return False
    return True


def _keeps_going(answers: Answers) -> None:
    """Only a search that is otherwise right is tried, so that one mistake fails one check."""
    if not _finds_cheapest_paths(answers):
        return
    case = "On a graph where A* must explore over 100,000 states before it reaches the goal:"
    if (answer := answer_to(answers, "long", 0)).hint == TOO_SLOW:
        raise CannotTell(
            "The search is too slow to try on 100,000 states. Does it use a set, and heapq?"
        )
    path = _value(answer, case)
    if path != [_LongSearch.goal_state]:
        hint = "Keep going until the frontier runs out: set no limit on states or on time."
        raise Failure(hint, f"{case}\nThe search stopped, with no path to the goal.")


def start_is_goal(answers: Answers) -> None:
    """When the start is a goal, the path is just the start, and costs 0."""
    hint = "Test the start like any other state; its path is [start], with cost 0."
    run = _Run(answer_to(answers, "start", 0), _START_IS_GOAL, hint)
    if (run.path, run.cost) != (["S"], 0):
        raise run.wrong(hint, "[S], cost 0", f"[{', '.join(run.path)}], cost {run.cost}")


def unordered_states(answers: Answers) -> None:
    """A* works when priorities tie between states that can't be compared with <."""
    hint = "Put a counter before the state in each entry, so that heapq never compares states. "
    hint += "Use a state only as a key: it may not be a set."
    ordered = _Run(answer_to(answers, "ties", 0), _TIES)
    run = _Run(answer_to(answers, "unordered", 0), _TIES, hint)
    if ordered.path_cost() == 3 and run.path_cost() != 3:  # a wrong path is another check's
        raise run.wrong("Compare states with ==, not is.", "a path costing 3", str(run.path))


def _searches_at_all(answers: Answers) -> bool:
    """Whether it gets beyond the start, and returns some path."""
    run = next(_runs(answers))
    return len(run.expanded) > 1 and bool(run.path or run.cost)


CHECKS = [
    Check(cheapest_path, 6),
    Check(three_members, 1.5, only_if=_searches_at_all),
    Check(explores_once, 1.5, only_if=_searches_at_all),
    Check(counts_explored, 1.25, only_if=_searches_at_all),
    Check(reports_cost, 1.25, only_if=_searches_at_all),
    Check(no_plan, 1.5, only_if=_searches_at_all),
    Check(start_is_goal, 1, only_if=_searches_at_all),
    Check(unordered_states, 1, only_if=_searches_at_all),
]
