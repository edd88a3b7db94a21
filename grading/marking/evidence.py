"""What can be worked out to put beside an answer. None of it is a score, or a guess at one."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from astar_search import astar_search
from grading import SOLUTION
from grading.report import AUTOMATIC
from grading.storage.folder import Record
from maze import BeliefState, Maze
from self_check.names import SCRIPT
from self_check.reading.maze_comments import comment_on
from sensorless_problem import SensorlessProblem

_SQUARE = r"[(\[]\s*(\d{1,3})\s*,\s*(\d{1,3})\s*[)\]]"  # (2, 1) or [2,1]
_BETWEEN = r"[\s,;&]*(?:and\s+)?"
_SQUARES = re.compile(rf"{_SQUARE}(?:{_BETWEEN}{_SQUARE})+")  # (2, 1), (3, 1) and (3, 2)
_PICTURE = re.compile(r"([.*]#[.*]{2})\s+([.*]{4})\s+([.*]{2}#[.*])")  # of small.maz


@dataclass(frozen=True)
class Exhibit:
    """One thing for the window to show: a title, some text, and perhaps a maze."""

    title: str
    text: str = ""
    maze: Maze | None = None
    state: BeliefState = frozenset()
    is_code: bool = False


def exhibits(record: Record, item: str, answer: str) -> list[Exhibit]:
    """What to show beside one student's answer to a question, or beside a line to review."""
    if item in AUTOMATIC:
        names = sorted(
            record.files,
            key=lambda name: (name not in answer, not name.endswith(".py"), name != SCRIPT),
        )
        return [Exhibit(name, record.files[name], is_code=True) for name in names]
    found: list[Exhibit] = []
    if item == "q1":
        found += _belief_states(answer)
    elif item == "q4":
        found += _experiments(record)
    if record.report.answers.strip() not in answer:
        found.append(Exhibit("All of this student's answers", record.report.answers))
    return found


def _belief_states(answer: str) -> Iterator[Exhibit]:
    """Each belief state that an answer lists, draws or names, read as squares of small.maz."""
    maze = Maze(SOLUTION / "mazes" / "small.maz")
    states = [
        frozenset((int(x), int(y)) for x, y in re.findall(_SQUARE, run[0]))
        for run in _SQUARES.finditer(answer)
    ]
    for rows in _PICTURE.findall(answer):
        states.append(frozenset((x, y) for x, y in maze.floor_squares() if rows[2 - y][x] == "*"))
    if re.search(r"start(ing)? (belief )?state|initial|all (10|ten)", answer, re.I):
        states.append(frozenset(maze.floor_squares()))
    for state in [*dict.fromkeys(filter(None, states))][:4]:
        title = f"If this is meant for small.maz: {str(sorted(state))[1:-1]}"
        if strays := state - maze.floor_squares():
            yield Exhibit(title, f"{min(strays)} is not a floor square of small.maz.")
            continue
        problem = SensorlessProblem(maze)
        problem.start_state = state
        guess, truth = len(state) - 1, astar_search(problem, problem.bounding_box_heuristic).cost
        verdict = "an overestimate" if guess > truth else "not an overestimate"
        yield Exhibit(title, f"Size estimate {guess}, true cost {truth:g}: {verdict}.", maze, state)


def _experiments(record: Record) -> Iterator[Exhibit]:
    for name, picture in [*record.report.mazes.items()][:12]:
        comment = comment_on(name, record.files.get(SCRIPT, "")) or "(no comment found beside it)"
        yield Exhibit(name, comment, Maze.from_text(picture) if len(picture) < 5000 else None)
    yield Exhibit("What the script printed", record.report.printed or "(nothing)", is_code=True)
