"""test_sensorless.py --hand-in work.zip: pack the work, and try the zip as the grader will."""

from __future__ import annotations

import io
import re
import textwrap
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from self_check.checks.at_home import has_own_search
from self_check.definition.manifest import MANIFEST, assignment, digest, in_starter, manifest
from self_check.failures import IN_BROWSER, NO_TIME_LIMIT
from self_check.hand_in.trying import NOT_CHECKED, Trial, try_in_place, try_unpacked
from self_check.names import (
    DOCUMENTS,
    GUIDE,
    NOTEBOOK,
    OF_A_CLONE,
    PICTURES,
    PROBLEM,
    SCRIPT,
    SEARCH,
    THEIRS,
)
from self_check.reading.answers import split
from self_check.reading.comments import PROSE, find_answers
from self_check.reading.own_words import NO_CELLS, own_cells
from self_check.reminder import for_a_person, missing_answers, their_words
from self_check.unattended.patches import files_in

_SIGNATURE = b"Blind Robot hand-in"  # the zip's comment
_MOST_NAMED = 12
_UNREAD = (*DOCUMENTS, GUIDE, NOTEBOOK, *PICTURES)
_ANSWERS = re.compile(r"answer|part.?5|report|write.?up", re.I)
_CHALLENGE = re.compile(rb"(?m)^def \w+\((maze|problem(: *\w+)?, *state)\b")
_A_COPY = re.compile(rb"class SensorlessProblem:|def test_part_|def astar_search\(")


def hand_in(path: Path, folder: Path, extras: Sequence[str]) -> bool:
    """Returns whether every automatic point is earned, and every question has an answer."""
    _check_name(path, extras)
    if IN_BROWSER:
        print(NO_TIME_LIMIT)
    print("Running your work, to see which files it needs...", flush=True)
    files = _chosen_files(folder, try_in_place(folder), extras)
    _write(path, files)
    print(f"\nWrote {path.resolve()}, which holds: {', '.join(files)}")
    if others := _left_out(folder, files):
        more = f", and {len(others) - _MOST_NAMED} more" if len(others) > _MOST_NAMED else ""
        print(f"Left out, since the run didn't use them: {', '.join(others[:_MOST_NAMED])}{more}")
        print(f"To add one: --hand-in {path} {others[0]}")
    print("\nUnpacking it in an empty folder, and running it as the grader will...\n", flush=True)
    trial = try_unpacked(path, folder)
    for line, missing in trial.missing.items():
        _print_line(line, "not yet earned" if missing else "earned", missing)
    is_answered = _print_answers(files)
    for reminder in for_a_person(their_words(files), trial.own_mazes):
        print(f"Also: {reminder}")
    if IN_BROWSER:
        print(f"\n{NOT_CHECKED}")
    lost = [line for line, why in trial.missing.items() if why and assignment().points[line]]
    is_ready = is_answered and not lost
    if is_ready:
        print(f"\nUpload {path}. If you change anything, run this again.")
    else:
        print(f"\n{path} is unfinished. You can upload it, and a line may get partial credit.")
    return is_ready


def _print_line(line: str, verdict: str, details: str) -> None:
    if points := assignment().points[line]:
        print(f"{line}, {points:g} points: {verdict}")
        print(textwrap.indent(f"{details}\n", "    ") if details else "", end="")


def _print_answers(files: Mapping[str, bytes]) -> bool:
    missing = [*missing_answers(their_words(files))]
    documents = [name for name in files if _is_unread_answer(name)]
    if missing and documents:
        unseen = f"This can't read {', '.join(documents)}. Check that it does these:"
        _print_line("answers", "for a person to mark", "\n".join([unseen, *missing]))
        return True
    verdict = "unfinished" if missing else "all there, for a person to mark"
    _print_line("answers", verdict, "\n".join(missing))
    return not missing


def _check_name(path: Path, extras: Sequence[str]) -> None:
    """Refuse now, before any long work."""
    if path.suffix.lower() != ".zip":
        raise ValueError(f"the hand-in's name must end in .zip, but this is {path}")
    if not path.resolve().parent.is_dir():
        raise ValueError(f"there is no folder {path.parent} to write {path.name} in")
    if path.exists() and not (path.is_file() and path.read_bytes().endswith(_SIGNATURE)):
        raise ValueError(f"{path} exists, and --hand-in did not write it. Choose another name")
    for name in extras:
        if not Path(name).is_file():
            raise ValueError(f"there is no file {name} to add to {path.name}")


def _write(path: Path, files: Mapping[str, bytes]) -> None:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = _SIGNATURE
        for name, data in files.items():
            archive.writestr(name, data)
    path.write_bytes(content.getvalue())


def _chosen_files(folder: Path, trial: Trial, extras: Sequence[str]) -> dict[str, bytes]:
    """By their names in the zip. One from outside the folder goes at the top."""
    theirs = _their_files(folder)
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


def _left_out(folder: Path, files: Mapping[str, bytes]) -> list[str]:
    names = (_name(path, folder) for path in _their_files(folder) if path.suffix != ".zip")
    return [name for name in names if name not in files and name != SEARCH]


def _their_files(folder: Path) -> list[Path]:
    """All that the student has added or written in, but no cache or installed package."""
    return [path for path in files_in(folder) if not _is_ours(path, folder)]


def _is_unread_answer(name: str) -> bool:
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
