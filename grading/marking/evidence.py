"""What can be worked out to put beside an answer. None of it is a score, or a guess at one."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from blindrobot.planners import find_plan
from grading.handing_out.editions import their_words
from grading.storage.folder import Record
from maze import BeliefState, Maze
from self_check.definition.assignment import Assignment
from self_check.names import PROBLEM, SCRIPT
from self_check.reading.own_words import comment_on

_SQUARE = r"[(\[]\s*(\d{1,3})\s*,\s*(\d{1,3})\s*[)\]]"  # (2, 1) or [2,1]
_BETWEEN = r"[\s,;&]*(?:and\s+)?"
_SQUARES = re.compile(rf"{_SQUARE}(?:{_BETWEEN}{_SQUARE})+")  # (2, 1), (3, 1) and (3, 2)
_PICTURE = re.compile(r"(?:^[ \t]*[.#*][.#* ]*\n)+", re.M)  # lines such as *#**
_WHOLE_FLOOR = re.compile(r"start(ing)? (belief )?state|initial|all (\d+|ten)\b", re.I)
_THEIR_OWN = re.compile(r"\b(my|our|own) (\w+ )?(maze|room|corridor|grid)", re.I)
_LARGEST = 5000  # characters in a maze that is drawn or searched


@dataclass(frozen=True)
class Exhibit:
    """One thing for the window to show: a title, some text, and perhaps a maze."""

    title: str
    text: str = ""
    maze: Maze | None = None
    state: BeliefState = frozenset()
    is_code: bool = False


def exhibits(record: Record, item: str, answer: str, asked: Assignment) -> list[Exhibit]:
    """What to show beside one student's answer to a question, or beside a line to review."""
    if item in asked.automatic or item in asked.by_hand:
        first = SCRIPT if item in ("astar", "experiments") else PROBLEM
        names = sorted(
            record.files,
            key=lambda name: (name not in answer, not name.endswith(".py"), name != first),
        )
        return [Exhibit(name, record.files[name], is_code=True) for name in names]
    found: list[Exhibit] = []
    if asked.evidence(item) == "belief_states":
        written = f"{answer}\n\n{record.report.document_text}"[:20_000]
        found += _belief_states(written, record, asked.challenges | asked.pictures)
    elif asked.evidence(item) == "experiments":
        found += _experiments(record)
    if not record.report.answers:
        script = record.files.get(SCRIPT, ", ".join(record.files))
        found.append(Exhibit("No answers were found in what they sent", script, is_code=True))
    elif record.report.answers.strip() not in answer:
        found.append(Exhibit("All of this student's answers", record.report.answers))
    return found


def _belief_states(answer: str, record: Record, provided: dict[str, str]) -> Iterator[Exhibit]:
    """Each belief state that an answer draws, lists or names, with its true cost."""
    mazes = _mazes(record, provided)
    found = [*_drawn(answer, mazes)]
    listed = [
        frozenset((int(x), int(y)) for x, y in re.findall(_SQUARE, run[0]))
        for run in _SQUARES.finditer(answer)
    ]
    for maze in dict.fromkeys(maze for maze, _ in found) or _named(answer, mazes, provided):
        found += [(maze, state) for state in listed]
        if _WHOLE_FLOOR.search(answer):
            found.append((maze, frozenset(maze.floor_squares())))
    if not found and listed:
        yield Exhibit("No cost is shown, since it isn't clear which maze is meant.")
    for maze, state in [*dict.fromkeys(found)][:4]:
        title = f"If this is meant for {maze.name}: {str(sorted(state))[1:-1][:120]}"
        if strays := state - maze.floor_squares():
            yield Exhibit(title, f"{min(strays)} is not a floor square of {maze.name}.")
        else:
            yield Exhibit(title, _verdict(str(maze), state), maze, state)


def _mazes(record: Record, provided: dict[str, str]) -> list[Maze]:
    """The student's own, and then the provided ones."""
    texts = {name: text for name, text in record.files.items() if name.lower().endswith(".maz")}
    texts |= record.report.mazes
    texts |= {name: text for name, text in provided.items() if name not in texts}
    mazes = {}
    for name, text in texts.items():
        with suppress(ValueError):
            if len(text) < _LARGEST:
                mazes[Path(name).name] = Maze.from_text(text, Path(name).name)
    return [*mazes.values()]


def _named(answer: str, mazes: list[Maze], provided: dict[str, str]) -> list[Maze]:
    """The mazes that listed squares may be in. Another is often named only for its plans."""
    named = [maze for maze in mazes if _names(answer, maze.name)]
    own = [maze for maze in named if maze.name not in provided]
    small = [maze for maze in mazes if maze.name == "small.maz"]
    if own or _THEIR_OWN.search(answer):
        return own + [maze for maze in small if maze in named]
    return small + [maze for maze in named if maze not in small and not _names(answer, "small.maz")]


def _names(answer: str, name: str) -> bool:
    words = map(re.escape, re.split("[_ -]", name.partition(".")[0]))
    return bool(re.search(rf"\b{'[_ -]?'.join(words)}\b", answer, re.I))


def _drawn(answer: str, mazes: list[Maze]) -> Iterator[tuple[Maze, BeliefState]]:
    """Pictures with * in them. A picture holds its own maze."""
    by_picture = {str(maze): maze for maze in mazes}
    for picture in _PICTURE.finditer(answer + "\n"):
        rows = [row.replace(" ", "") for row in picture[0].splitlines()]
        text = "\n".join(rows).replace("*", ".")
        marks = ((x, y, mark) for y, row in enumerate(rows[::-1]) for x, mark in enumerate(row))
        state = frozenset((x, y) for x, y, mark in marks if mark == "*")
        if state and (len(rows) > 1 or text in by_picture) and len(text) < _LARGEST:
            with suppress(ValueError):
                yield by_picture.get(text) or Maze.from_text(text, "the maze drawn"), state


@lru_cache(maxsize=1000)
def _verdict(picture: str, state: BeliefState) -> str:
    """Bounds may be enough, in a maze too large to solve between two keys."""
    plan, guess = find_plan(Maze.from_text(picture), start=state, seconds=0.05), len(state) - 1
    if plan.impossible:
        return f"Size estimate {guess}, but no plan exists: not an overestimate."
    most = math.inf if plan.moves is None else len(plan.moves)
    cost = most if plan.shortest else f"from {plan.lower_bound} to {most}"
    if plan.lower_bound < guess <= most:
        return f"Size estimate {guess}, true cost {cost}: can't tell."
    verdict = "an overestimate" if guess > most else "not an overestimate"
    return f"Size estimate {guess}, true cost {cost}: {verdict}."


def _experiments(record: Record) -> Iterator[Exhibit]:
    script = their_words({SCRIPT: record.files.get(SCRIPT, "").encode(errors="replace")})[SCRIPT]
    for name, picture in [*record.report.mazes.items()][:12]:
        comment = comment_on(name, script.decode()) or "(no comment found beside it)"
        yield Exhibit(name, comment, Maze.from_text(picture) if len(picture) < _LARGEST else None)
    yield Exhibit("What the script printed", record.report.printed or "(nothing)", is_code=True)
