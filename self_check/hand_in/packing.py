"""Choose the files that go into a hand-in."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from self_check.checks.at_home import has_own_search
from self_check.definition.manifest import MANIFEST, assignment, digest, in_starter, manifest
from self_check.hand_in.trying import Trial
from self_check.names import DOCUMENTS, GUIDE, NOTEBOOK, PICTURES, PROBLEM, SCRIPT, SEARCH, THEIRS
from self_check.reading.answers import split
from self_check.reading.comments import PROSE, find_answers
from self_check.reading.own_words import NO_CELLS, own_cells
from self_check.reminder import their_words
from self_check.unattended.patches import files_in

_UNREAD = (*DOCUMENTS, GUIDE, NOTEBOOK, *PICTURES)
_CLONES_OWN = (
    "assignment.ini", "benchmarks", "blindrobot", "blindrobot.py", "docs", "examples", "grading",
    "pair_planner.py", "pyproject.toml", "requirements.txt", "tests",
)  # fmt: skip
_ANSWERS = re.compile(r"answer|part.?5|report|write.?up", re.I)
_CHALLENGE = re.compile(rb"(?m)^def \w+\((maze|problem(: *\w+)?, *state)\b")
_A_COPY = re.compile(rb"class SensorlessProblem:|def test_part_|def astar_search\(")


def chosen_files(folder: Path, trial: Trial, extras: Sequence[str]) -> dict[str, bytes]:
    """By their names in the zip. One from outside the folder goes at the top."""
    theirs = their_files(folder)
    paths = [folder / PROBLEM, folder / SCRIPT]
    paths += [folder / SEARCH] if has_own_search() or not in_starter() else []
    paths += [path for path in sorted(trial.opened) if _is_needed(path, folder)]
    if any(trial.missing.values()):  # it stopped early, but the grader may get further
        paths += _named_by(paths, theirs)
    paths += [path for path in theirs if _is_written_work(path, folder) or _is_a_challenge(path)]
    paths += [Path(name).resolve() for name in extras]
    files: dict[str, bytes] = {}
    for path in filter(Path.is_file, paths):
        files.setdefault(_name(path, folder), path.read_bytes())
    return files


def left_out(folder: Path, files: Mapping[str, bytes]) -> list[str]:
    names = (_name(path, folder) for path in their_files(folder) if path.suffix != ".zip")
    return [name for name in names if name not in files and name != SEARCH]


def their_files(folder: Path) -> list[Path]:
    """All that the student has added or written in, but no cache or installed package."""
    return [path for path in files_in(folder) if not _is_ours(path, folder)]


def is_unread_answer(name: str) -> bool:
    """Whether a file in the hand-in may hold answers that we can't read here."""
    return name.lower().endswith(_UNREAD) and bool(_ANSWERS.search(name))


def _name(path: Path, folder: Path) -> str:
    return path.relative_to(folder).as_posix() if path.is_relative_to(folder) else path.name


def _is_ours(path: Path, folder: Path) -> bool:
    """A maze or a page is theirs once they change it. The grader has its own copy of our code."""
    name = _name(path, folder)
    if not in_starter() and name not in (PROBLEM, SCRIPT, SEARCH):  # a clone has no list of its own
        is_old_name = name.endswith(".py") and path.read_bytes().startswith(
            b'"""An old import name'
        )
        if is_old_name or name.partition("/")[0] in _CLONES_OWN:
            return True
    if name == GUIDE:  # saving it changes its bytes
        return own_cells(path.read_bytes(), [manifest()]) == NO_CELLS
    if name in THEIRS or name.endswith(".maz"):
        return name in manifest().files and digest(path.read_bytes()) == manifest().files[name]
    return name == MANIFEST or name in manifest().files


def _is_needed(path: Path, folder: Path) -> bool:
    if not path.is_file() or path.name == SEARCH or _is_ours(path, folder):
        return False
    if path.suffix == ".maz":
        picture = "\n".join(path.read_text("utf-8-sig", "replace").split())
        return picture != (assignment().challenges | assignment().pictures).get(path.name)
    return True


def _named_by(paths: list[Path], theirs: Sequence[Path]) -> Iterator[Path]:
    """The mazes and modules that some code names, and those that they name in turn."""
    waiting = [path for path in theirs if path.suffix == ".py" or ".maz" in path.name]
    code = b"".join(path.read_bytes() for path in paths if path.suffix == ".py" and path.is_file())
    for path in waiting:
        stem = re.escape(path.name.partition(".")[0].encode(errors="replace"))
        if path not in paths and path.name != SEARCH and re.search(rb"(?i)\b%b\b" % stem, code):
            yield path
            if path.suffix == ".py":
                yield from _named_by([*paths, path], theirs)


def _is_written_work(path: Path, folder: Path) -> bool:
    """By its name, or because it answers a question by number."""
    name = _name(path, folder)
    if not name.lower().endswith(PROSE + _UNREAD):
        return False
    if _ANSWERS.search(name) or "challenge" in name.lower():
        return True
    if name.lower().endswith(_UNREAD):
        return False
    answers = find_answers(their_words({name: path.read_bytes()}))
    return any(split(answers, assignment()).by_question.values())


def _is_a_challenge(path: Path) -> bool:
    """A planner of a maze, or a heuristic, but not a spare copy of a main file."""
    source = path.read_bytes() if path.suffix == ".py" else b""
    is_named = bool(source) and re.search("(?i)challenge|planner|heuristic", path.name)
    return bool(is_named or _CHALLENGE.search(source)) and not _A_COPY.search(source)
