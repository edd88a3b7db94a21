"""Choose the files that go into a hand-in."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from urllib.parse import unquote

from self_check.definition.manifest import MANIFEST, assignment, digest, in_starter, manifest
from self_check.experiments import has_own_search
from self_check.names import (
    DOCUMENTS,
    ENVIRONMENT,
    GUIDE,
    HAND_INS_MANIFEST,
    NOTEBOOK,
    OF_A_CLONE,
    PICTURES,
    PROBLEM,
    SCRIPT,
    SEARCH,
    THEIRS,
    size_limit,
)
from self_check.reading.answers import unanswered
from self_check.reading.comments import PROSE, find_answers
from self_check.reading.own_words import NO_CELLS, own_cells, own_words
from self_check.runner.patches import files_in

_UNREAD = (*DOCUMENTS, GUIDE, NOTEBOOK, *PICTURES)
_ANSWERS = re.compile(r"answer|part.?5|report|write.?up", re.I)
_CHALLENGE = re.compile(rb"(?m)^def \w+\((maze|problem(: *\w+)?, *state)\b")
_A_COPY = re.compile(rb"class SensorlessProblem:|def test_part_|def astar_search\(")


def chosen_files(
    folder: Path, opened: Iterable[str], extras: Sequence[str] = (), has_stopped: bool = False
) -> dict[str, bytes]:
    """By their names in the zip. One from outside the folder goes at the top."""
    theirs = _their_files(folder)
    paths = [folder / PROBLEM, folder / SCRIPT]
    paths += [folder / SEARCH] if has_own_search() or not in_starter() else []
    paths += [path for path in sorted(map(Path, opened)) if _is_needed(path, folder)]
    if has_stopped:  # early, but the grader may get further
        paths += _named_by(paths, theirs)
    # The folders of a clone may hold a whole class's downloads and feedback.
    near = theirs if in_starter() else [path for path in theirs if path.parent == folder]
    paths += [path for path in near if _is_written_work(path, folder) or _is_a_challenge(path)]
    paths += [Path(name).resolve() for name in extras]
    paths += [path for path in _referred_to(paths, near) if _is_needed(path, folder)]
    files: dict[str, bytes] = {}
    for path in filter(Path.is_file, paths):
        files.setdefault(_name(path, folder), path.read_bytes())
    return files


def left_out(folder: Path, files: Mapping[str, bytes]) -> list[str]:
    names = (_name(path, folder) for path in _their_files(folder) if path.suffix != ".zip")
    return [name for name in names if name not in files and name != SEARCH]


def _their_files(folder: Path) -> list[Path]:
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
    if not in_starter() and name.startswith(OF_A_CLONE):
        return True
    if name == GUIDE:  # saving it changes its bytes
        return own_cells(path.read_bytes(), [manifest()]) == NO_CELLS
    if name in THEIRS or name.endswith(".maz"):
        return name in manifest().files and digest(path.read_bytes()) == manifest().files[name]
    return name in (MANIFEST, HAND_INS_MANIFEST) or name in manifest().files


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


def _referred_to(paths: list[Path], theirs: Sequence[Path]) -> list[Path]:
    """What the answers name or link to, such as the picture in ![](img/proof.png)."""
    texts = {path.name: path.read_bytes() for path in paths if path.is_file()}
    answers = unquote(find_answers(own_words(texts, [manifest()])))

    def is_named(path: Path) -> bool:
        stem, ending = re.escape(path.stem), re.escape(path.suffix)
        return bool(re.search(rf"(?<![\w.-]){stem}{ending}\b|[{{/]{stem}}}", answers))  # or {proof}

    return [path for path in theirs if path.suffix not in (".py", ".zip") and is_named(path)]


def as_the_grader_reads(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """It passes over hidden files, installed packages and whatever is too large."""

    def is_read(path: str) -> bool:
        *folders, name = path.split("/")
        is_hidden = name.startswith(".") or any(each.startswith((".", "__")) for each in folders)
        is_installed = ".maz" not in name and any(re.fullmatch(ENVIRONMENT, f) for f in folders)
        return not (is_hidden or is_installed or len(files[path]) > size_limit(name))

    return {path: files[path] for path in files if is_read(path)}


def _is_written_work(path: Path, folder: Path) -> bool:
    """By its name, or because it answers a question by number."""
    name = _name(path, folder)
    if not name.lower().endswith(PROSE + _UNREAD):
        return False
    if _ANSWERS.search(name) or "challenge" in name.lower():
        return True
    if name.lower().endswith(_UNREAD):
        return False
    answers = find_answers(own_words({name: path.read_bytes()}, [manifest()]))
    return len(unanswered(answers, assignment())) < len(assignment().questions)


def _is_a_challenge(path: Path) -> bool:
    """A planner of a maze, or a heuristic, but not a spare copy of a main file."""
    source = path.read_bytes() if path.suffix == ".py" else b""
    is_named = bool(source) and re.search("(?i)challenge|planner|heuristic", path.name)
    return bool(is_named or _CHALLENGE.search(source)) and not _A_COPY.search(source)
