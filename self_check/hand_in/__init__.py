"""test_sensorless.py --hand-in work.zip: pack the work, and try the zip as the grader will."""

from __future__ import annotations

import io
import textwrap
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from self_check.definition.manifest import assignment
from self_check.failures import IN_BROWSER, NO_TIME_LIMIT
from self_check.hand_in.in_process import NOT_CHECKED
from self_check.hand_in.packing import chosen_files, is_unread_answer, left_out
from self_check.hand_in.trying import try_in_place, try_unpacked
from self_check.reminder import for_a_person, missing_answers, their_words

_SIGNATURE = b"Blind Robot hand-in"  # the zip's comment
_MOST_NAMED = 12


def hand_in(path: Path, folder: Path, extras: Sequence[str]) -> bool:
    """Returns whether every automatic point is earned, and every question has an answer."""
    _check_name(path, extras)
    if IN_BROWSER:
        print(NO_TIME_LIMIT)
    print("Running your work, to see which files it needs...", flush=True)
    files = chosen_files(folder, try_in_place(folder), extras)
    _write(path, files)
    print(f"\nWrote {path.resolve()}, which holds: {', '.join(files)}")
    if others := left_out(folder, files):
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
    documents = [name for name in files if is_unread_answer(name)]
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
