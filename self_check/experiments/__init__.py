"""check, experiment and count_states: what a student's script can try."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence, Sized
from dataclasses import dataclass
from functools import cache, cached_property, partial
from importlib import import_module
from numbers import Real
from pathlib import Path
from typing import Any, Optional

from maze import BeliefState, Maze, Square
from maze_player.shown import Shown, in_moves
from search_solution import SearchSolution
from self_check.checks import astar, methods
from self_check.checks.cases import Answer, Answers, Recorder, make_problem
from self_check.definition.manifest import assignment, manifest
from self_check.experiments.search import (
    Progress,
    Watched,
    check_command,
    drawn,
    first_fault,
    kept_apart,
    search,
)
from self_check.experiments.showing import print_briefly, run_page, show, table
from self_check.failures import (
    CHECK_SECONDS,
    NOTHING_HAPPENED,
    Failure,
    ask_to_fix,
    breakpoints,
    brief,
    load,
    needs_the_problem,
    stop,
)
from self_check.names import PROBLEM, SCRIPT, SEARCH
from self_check.options import options, say, under_pytest
from self_check.reading.citation import is_provided
from self_check.rubric import judge_method, to_write
from self_check.runner.guard import Guard
from self_check.searched import script_lines, searched

Heuristic = Callable[..., float]  # takes (state), or (problem, state)
Solutions = list[Optional[SearchSolution]]

_GAVE_UP = """before memory ran short.
    A plan may still exist. Null and size can afford about 20 floor squares, and the
    box about 40; winding corridors cost the most. If you have memory to spare, pass
    limit=None to experiment."""
LIMIT = 800  # MB for one search's belief states and frontier, which keeps Python under 1 GB
passed: dict[str, bool] = {}  # by method
answers: Answers = {}  # all that the methods have given in this run


def check(method: str) -> None:
    """Check a method of SensorlessProblem, or astar_search, once. Stop if it is wrong."""
    if not options().check_code:
        return
    if method not in (known := to_write(assignment())):
        raise ValueError(f"check takes one of {', '.join(known)}, but was given {method!r}")
    if method not in passed:
        problem = what_is_wrong(method)
        passed[method] = not problem
        if problem:
            stop(problem)
        say(f"{method}: passed")
    elif not passed[method]:
        stop(f"Fix {method} first.", again=True)


def has_own_search() -> bool:
    """Whether astar_search.py is anything but the provided one."""
    path = options().folder / SEARCH
    return not (path.is_file() and is_provided(path.read_bytes(), [manifest().search]))


def what_is_wrong(method: str) -> str:
    """The first failure of a method, drawn, or "" if there is none."""
    is_search = method == "astar_search"
    if is_search and not has_own_search():
        return ""
    filename, member = (SEARCH, method) if is_search else (PROBLEM, "SensorlessProblem")
    try:
        theirs = load(filename, member)
    except Failure as failure:
        return ask_to_fix(f"{method} in {filename}", f"{filename} defines {member}.", failure)
    recorder, row = Recorder(CHECK_SECONDS), to_write(assignment())[method]
    with searched.paused():
        if is_search:
            recorder.record(astar.calls(theirs, recorder.answers))
        else:
            recorder.record(methods.calls(method, row.examples, theirs))
    answers.update(recorder.answers)
    if not (failed := judge_method(row, recorder.answers).failed):
        return ""
    if breakpoints:
        return f"{breakpoints[0]} Take it out."
    if any(Answer(*group[0]).is_blank for group in recorder.answers.values()):
        return f"Next: write {method} in {filename}"
    first = next((each for each in failed if each.case != NOTHING_HAPPENED), failed[0])
    return ask_to_fix(f"{method} in {filename}", first.requirement, Failure(first.hint, first.case))


@cache
def guard() -> Guard:
    """In the student's own run, it refuses nothing, and only watches."""
    return Guard(options().folder)


class _Skipped(Sequence):
    """The solutions of an experiment that wasn't named. It runs if the script turns to them."""

    def __init__(self, run: Callable[[], Solutions]) -> None:
        self._run = cache(run)

    def __len__(self) -> int:
        return len(self._run())

    def __getitem__(self, index: Any) -> Any:
        return self._run()[index]


def experiment(
    maze: str | Path | Maze,
    heuristics: Any,
    goal: Square | None = None,
    moves: int | None = None,
    limit: float | None = LIMIT,
    start: Collection[Square] | None = None,
) -> Sequence[SearchSolution | None]:
    """Run A* with each heuristic, print moves and explored, and show the last one's plan.

    heuristics is one, or a list. moves is the length that the last plan must have. A search gives
    up at limit megabytes, and its solution is then None. limit=None lets it use all there is.
    start is a belief state to plan from, in place of the whole floor.
    """
    heuristics, maze = _listed(heuristics, goal), _loaded(maze)
    run = partial(_Experiment(maze, goal, _belief_state(maze, start), limit).run, heuristics, moves)
    return run() if _is_wanted(maze) else _Skipped(run)


def count_states(maze: str | Path | Maze, most: int = 200_000) -> int | None:
    """Print and return how many belief states can be reached. Past most, it returns None."""
    maze = _loaded(maze)
    if not _is_wanted(maze):
        return None
    problem = _problem(maze, None)
    reached, waiting = {problem.start_state}, [problem.start_state]
    while waiting and len(reached) <= most:
        fresh = {state for _, state in problem.get_successors(waiting.pop())} - reached
        reached |= fresh
        waiting += fresh
    count = f"more than {most:,}" if waiting else f"{len(reached):,}"
    floor = f"{len(problem.start_state)} floor squares"
    say(f"\n{Path(maze.name).name} has {floor}, and {count} belief states can be reached.")
    return None if waiting else len(reached)


def _loaded(maze: str | Path | Maze) -> Maze:
    return maze if isinstance(maze, Maze) else Maze(maze)


def _is_wanted(maze: Maze) -> bool:
    wanted = [Path(name).name.lower() for name in options().mazes]
    return not wanted or Path(maze.name).name.lower() in wanted


def _problem(maze: Maze, goal: Square | None) -> Any:
    check("is_goal")
    check("get_successors")
    return make_problem(import_module("sensorless_problem").SensorlessProblem, maze, goal)


def _belief_state(maze: Maze, start: Collection[Square] | None) -> BeliefState | None:
    if start is None:
        return None
    if not start or not all(isinstance(each, Sized) and len(each) == 2 for each in start):
        raise TypeError("start is a set of (x, y) squares, as in start={(3, 0), (3, 1)}")
    state = frozenset((x, y) for x, y in start)
    if strays := state - maze.floor_squares():
        raise ValueError(f"start holds {min(strays)}, which is not a floor square of {maze.name}")
    return state


def _listed(heuristics: Any, goal: object) -> list[Heuristic]:
    """The heuristics as a list, or a TypeError that shows how to call experiment."""
    is_many = isinstance(heuristics, Iterable) and not isinstance(heuristics, str)
    listed = list(heuristics) if is_many else [heuristics]
    form = 'experiment("mine.maz", [size_heuristic, bounding_box_heuristic], goal=(2, 2))'
    if callable(goal):
        raise TypeError(f"put the heuristics in one list, as in {form}")
    if not listed or not all(map(callable, listed)):
        raise TypeError(f"name each heuristic with no quotes and no (), as in {form}")
    if goal is not None and not (isinstance(goal, Sized) and len(goal) == 2):
        raise TypeError(f"the goal is one (x, y) pair, as in {form}")
    return listed


@dataclass
class _Experiment:
    """One maze, goal and start, to be searched with some heuristics."""

    maze: Maze
    goal: Square | None
    start: BeliefState | None
    limit: float | None

    @cached_property
    def _problem(self) -> Any:
        return _problem(self.maze, self.goal)

    @cached_property
    def _row(self) -> str:
        """What the table calls it."""
        row = table.name_for(str(self.maze), Path(self.maze.name).name)
        if self.start:
            row += f", from {str(sorted(self.start))[1:-1]}"
        return row if self.goal is None else f"{row}, goal {self.goal}"

    def run(self, heuristics: list[Heuristic], moves: int | None) -> Solutions:
        names = [getattr(each, "__name__", "a heuristic") for each in heuristics]
        for method in ("is_goal", "get_successors", "astar_search", *names):
            if method in to_write(assignment()):
                check(method)
        searched.note(self.maze, is_finished=False)
        searched.heuristics.setdefault(str(self.maze), set()).update(names)
        run_page.announce(self._row)
        solutions = [self._search(each, name) for each, name in zip(heuristics, names)]
        last, found = solutions[-1], _outcome(solutions[-1])
        if moves is not None and (last is None or moves != len(last.path) - 1):
            wanted = in_moves(moves)
            wrong = f"{self._row} should take {wanted}, but A* with {names[-1]} says: {found}."
            stop(wrong + "".join(f" ({SCRIPT}, line {line})" for line in script_lines()[:1]))
        if not under_pytest():
            self._show(last, heuristics[-1], f"{self._row}, {names[-1]}: {found}")
        return solutions

    def _search(self, heuristic: Heuristic, name: str) -> SearchSolution | None:
        """One search: print its result, and put it in the table."""
        progress = Progress(f"{self._row} with {name}")
        watched = Watched(self._problem, self.limit, progress.tick)
        watched.start_state = self.start or watched.start_state
        estimate = as_heuristic(heuristic, lambda: self._problem)
        if not isinstance(first := estimate(watched.start_state), Real):
            raise TypeError(f"{name} must return a number, but it returned {brief(first)}")
        with searched.paused():
            solution = search(watched, estimate, progress)
        self._note(solution, name)
        explored = solution.nodes_visited if solution else progress.explored
        label = f"{name} (estimate {float(first):g})" if self.start else name
        if solution is None:
            say(f"  {label}: gave up after exploring {explored:,}, {_GAVE_UP}")
        else:
            say(f"  {label}: {_outcome(solution)}, {explored:,} explored")
        moves = len(solution.path) - 1 if solution and solution.path else _outcome(solution)
        table.add(self._row, name, f"{moves} / {explored:,}", explored if solution else 0)
        # The size heuristic's faults are for the student to find.
        if options().check_code and name != "size_heuristic":
            fault = first_fault(watched, estimate, solution.path if solution else [])
            if fault:
                self._warn(heuristic, name, *fault)
        return solution

    def _note(self, solution: SearchSolution | None, name: str) -> None:
        """The grader cuts long searches short. Only the one that is asked for is sure to finish."""
        if self.start and self.start != self._problem.start_state:
            return  # that is a search of only a part of the maze
        is_roomy = self.limit is None or self.limit >= LIMIT
        is_as_asked = name == "bounding_box_heuristic" and self.goal is None and is_roomy
        if hasattr(solution, "was_cut_short") and not is_as_asked:
            searched.cut_short.add(str(self.maze))
        elif solution is not None:
            searched.note(self.maze)

    def _show(self, solution: SearchSolution | None, heuristic: Heuristic, title: str) -> None:
        start = self.start or self._problem.start_state
        path = solution.path if solution and solution.path else [start]
        robots: Collection[Square] = ()
        if solution and not solution.path and (apart := kept_apart(self.maze, start, self.goal)):
            robots, why = apart
            say(f"  {why}")
            title = f"{title}. {why}"
        estimates = [*map(as_heuristic(heuristic, lambda: self._problem), path)]
        moves, name = self.maze.move_names(path), getattr(heuristic, "__name__", "a heuristic")
        plan = Shown(self.maze, path, moves, title, self.goal, estimates, name, cut_off=robots)
        in_full = partial(self.maze.print_path, path)
        show(plan, in_full, briefly=partial(print_briefly, self.maze, path, robots))

    def _warn(self, heuristic: Heuristic, name: str, why: str, states: list[BeliefState]) -> None:
        print(f"    Warning: {name} {why}, so a plan may not be shortest.")
        command = "" if self.start else check_command(self.maze, self.goal, heuristic)
        print(f"    To see it: {command}" if command else drawn(self.maze, states))


def _outcome(solution: SearchSolution | None) -> str:
    if solution is None:
        return "gave up"
    return in_moves(len(solution.path) - 1) if solution.path else "no plan"


def as_heuristic(heuristic: Heuristic, problem: Callable[[], Any]) -> Heuristic:
    """A heuristic as A* wants it: a function of the state alone. problem is asked for if needed."""
    if needs_the_problem(heuristic):
        return lambda state: heuristic(problem(), state)
    return heuristic
