"""Which mazes a script has searched, and with what."""

from __future__ import annotations

import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path, PureWindowsPath
from types import FunctionType
from typing import Any

from maze import Maze
from self_check.definition.assignment import METHODS, Assignment
from self_check.definition.manifest import assignment
from self_check.failures import advising
from self_check.names import SCRIPT

GAVE_UP = "Every search of {} gave up. One must finish: use the box, with no limit or start."


class Searched:
    """A maze is known by its picture, so a copy under another name is the same maze."""

    def __init__(self, asked: Assignment | None = None, **facts: Any) -> None:
        self._asked = asked
        self.forget()
        vars(self).update((name, facts[name]) for name in self.facts() if name in facts)

    @property
    def asked(self) -> Assignment:
        return self._asked or assignment()

    def facts(self) -> dict[str, Any]:
        """All that it knows, for a worker to send."""
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}

    def forget(self) -> None:
        self.names: dict[str, list[str]] = {}  # by picture
        self.sources: dict[str, str] = {}  # what each picture was first loaded from
        self.finished: set[str] = set()  # the pictures on which some search did not give up
        self.cut_short: set[str] = set()  # those on which the grader did not wait to see
        self._thread = threading.local()  # a script may search in several at once
        self.lines: dict[str, set[int]] = {}  # of the script, that led to each picture's searches
        self.heuristics: dict[str, set[str]] = {}  # the methods that were used on each picture

    def note(self, maze: object, is_finished: bool = True) -> None:
        """Record that a maze is being searched."""
        if getattr(self._thread, "is_paused", False) or not isinstance(maze, Maze):
            return
        if is_finished:
            self.finished.add(str(maze))
        self.sources.setdefault(str(maze), maze.name)
        names = self.names.setdefault(str(maze), [])
        if (name := PureWindowsPath(maze.name).name) not in names:
            names.append(name)
        self.lines.setdefault(str(maze), set()).update(script_lines())

    def has(self, name: str) -> bool:
        """Whether a provided maze was searched to the end, whatever its file was called."""
        return self.asked.pictures[name] in self.finished

    def began(self, name: str) -> bool:
        return self.asked.pictures[name] in self.names

    def might_finish(self, name: str) -> bool:
        return self.asked.pictures[name] in self.cut_short - self.finished

    @contextmanager
    def paused(self) -> Iterator[None]:
        """For searches that are not the student's experiments, or that are noted separately."""
        self._thread.is_paused = True
        try:
            yield
        finally:
            self._thread.is_paused = False

    def own(self) -> dict[str, str]:
        """The student's own mazes: picture -> name."""
        provided = _provided(self.asked)
        return {picture: each[0] for picture, each in self.names.items() if picture not in provided}

    def is_enough(self) -> bool:
        """Whether Part 4's mazes have all been searched."""
        asked = self.asked
        return all(map(self.has, asked.required)) and len(self.own()) >= asked.own_mazes

    def summary(self) -> str:
        """The mazes searched, with a word on any whose name is misleading."""
        provided = _provided(self.asked)
        parts = []
        for picture, names in self.names.items():
            original = provided.get(picture, names[0])
            for name in names:
                if name != original:
                    name += f" (a copy of {original})"
                elif picture not in provided and name in provided.values():
                    name += " (not the provided one)"
                parts.append(name)
        return ", ".join(parts) or "none"


searched = Searched()


def script_lines() -> list[int]:
    """The lines of test_sensorless.py that led here, the latest first."""
    frames = traceback.walk_stack(None)
    return [line for frame, line in frames if Path(frame.f_code.co_filename).name == SCRIPT]


def _provided(asked: Assignment) -> dict[str, str]:
    """The mazes that came with the starter, whatever has become of their files: picture -> name."""
    pictures = [*asked.challenges.items(), *asked.pictures.items()]
    return {picture: name for name, picture in pictures}


def note_searches(problem_class: Any, maze_of: Callable[[Any], object]) -> None:
    """Notice any search of a problem, whoever wrote it: it tests a state beyond the start."""
    is_goal, get_successors = problem_class.is_goal, problem_class.get_successors
    if hasattr(is_goal, "notes_searches"):
        return
    expanded = noted = None  # the problems that were last of each

    @wraps(get_successors)
    def noting_successors(problem: Any, *args: Any, **kwargs: Any) -> Any:
        nonlocal expanded
        expanded = problem
        return get_successors(problem, *args, **kwargs)

    @wraps(is_goal)
    def noting_is_goal(problem: Any, *args: Any, **kwargs: Any) -> Any:
        nonlocal noted
        is_new = problem is expanded and problem is not noted
        if is_new and getattr(problem, "start_state", None) not in args:
            noted = problem
            searched.note(maze_of(problem))
        return is_goal(problem, *args, **kwargs)

    vars(noting_is_goal)["notes_searches"] = True
    problem_class.is_goal, problem_class.get_successors = noting_is_goal, noting_successors


def note_heuristics(problem_class: Any, maze_of: Callable[[Any], object]) -> None:
    """Notice which of the two heuristics each maze is tried with, however they are called."""

    def noting(name: str, heuristic: Callable[..., Any]) -> Callable[..., Any]:
        last = None

        @wraps(heuristic)
        def noting_heuristic(problem: Any, *args: Any, **kwargs: Any) -> Any:
            nonlocal last
            if problem is not last:
                last = problem
                searched.heuristics.setdefault(str(maze_of(problem)), set()).add(name)
            return heuristic(problem, *args, **kwargs)

        return noting_heuristic

    for name in METHODS["heuristics"]:
        heuristic = vars(problem_class).get(name)
        if isinstance(heuristic, FunctionType) and not hasattr(heuristic, "__wrapped__"):
            setattr(problem_class, name, noting(name, heuristic))


def look_after(problem_class: Any, search_module: Any) -> None:
    """Notice what a script does with the student's own problem and search."""

    def maze_of(problem: Any) -> object:
        """Whatever their class calls it."""
        values = getattr(problem, "__dict__", {}).values()
        return next((each for each in values if isinstance(each, Maze)), None)

    if hasattr(problem_class, "is_goal") and hasattr(problem_class, "get_successors"):
        if not hasattr(problem_class.is_goal, "notes_searches"):
            search_module.astar_search = advising(search_module.astar_search)
        note_searches(problem_class, maze_of)
        note_heuristics(problem_class, maze_of)
