"""What a student must still do before uploading. Each point is decided by the grader's own code."""

from __future__ import annotations

import re
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from maze import find_file
from self_check.checks.at_home import CHECKS, check, doubts, has_own_search
from self_check.definition.manifest import assignment, digest, manifest
from self_check.names import ALWAYS_OURS, PROBLEM, SCRIPT, SEARCH
from self_check.options import options
from self_check.reading.answers import OTHER_VERSION, has_other_prompts, unanswered
from self_check.reading.citation import has_feedback, lacks_citation
from self_check.reading.comments import as_text, find_answers
from self_check.reading.maze_comments import comment_on
from self_check.reading.own_words import own_words
from self_check.reading.provided_search import unchecked_search
from self_check.searched import searched

Files = dict[str, bytes]


def last_word(script: Path) -> tuple[bool, str]:
    """Whether the work is ready to upload, and what to tell the student."""
    for method in CHECKS:  # even if the script has stopped asking for them
        check(method)
    files = own_words(_students_files(script), [manifest()])
    if missing := [*_still_missing(files)]:
        return False, "\n  ".join([f"{_points()}\nBefore you upload:", *missing])
    return True, f"{_points()}\nNothing seems to be missing. Upload: {', '.join(_to_upload(files))}"


def _points() -> str:
    points = assignment().points
    lines = ", ".join(f"{line} {worth:g}" for line, worth in points.items() if worth)
    return f"The work is out of {sum(points.values()):g} points: {lines}."


def _students_files(script: Path) -> Files:
    endings = (".py", ".txt", ".md", ".pdf", ".docx")
    paths = [path for path in options().folder.iterdir() if path.suffix.lower() in endings]
    files = {path.name: path.read_bytes() for path in paths if path.is_file()}
    return files | {SCRIPT: script.read_bytes()}


def _still_missing(files: Files) -> Iterator[str]:
    yield from doubts
    yield from _changed_files(files)
    if where := unchecked_search(files):
        yield f"{where} is not checked. Make it the astar_search of {SEARCH}, or remove it."
    elif assignment().search_is_provided and lacks_citation(files, [manifest().search]):
        yield f'Add a citation at the top of {SCRIPT}, such as "I used the provided A* search."'
    if not has_feedback(files):
        yield f"Add the feedback comment, at the top of {SCRIPT}."
    yield from _missing_experiments(as_text(SCRIPT, files[SCRIPT]))
    yield from _missing_answers(find_answers(files))


def _missing_answers(answers: str) -> Iterator[str]:
    asked = assignment()
    if asked.questions and has_other_prompts(answers, asked):
        yield f"{OTHER_VERSION} Put back this starter's, in their brackets, and answer below them."
    for question in unanswered(answers, asked):
        if asked.worths[question]:
            yield f"Answer question {question[1:]}, under its number."


def _changed_files(files: Files) -> Iterator[str]:
    for name in ALWAYS_OURS:
        if digest(files.get(name, b"")) != manifest().files[name]:
            yield f"Put back the starter's {name}. The grader uses that, without your changes."


def _missing_experiments(script: str) -> Iterator[str]:
    for name in assignment().required:
        if not searched.has(name):
            yield f"Add an experiment on the provided {name}."
    if len(searched.own()) < assignment().own_mazes:
        yield f"Search {assignment().mazes_of_your_own} (you have {len(searched.own())})."
    if not searched.is_enough():
        yield f"  This run searched: {searched.summary()}."
        yield "  Only what runs counts: test_ functions with no parameters, above the main call."
    for name, times in Counter(re.findall(r"^def (test\w*)", script, re.M)).items():
        if times > 1:
            yield f"Rename a test: {name} is defined {times} times, and only the last is run."
    for picture, name in searched.own().items():
        if not comment_on(name, script, searched.lines[picture]):
            yield f"Add a comment above the experiment on {name}, to say what it tests."


def _to_upload(files: Files) -> list[str]:
    """The two main files, and whatever else of the student's they need."""
    folder, answers = options().folder, find_answers(files)
    needed = [PROBLEM, SCRIPT]
    for module in [*sys.modules.values()]:
        path = Path(getattr(module, "__file__", None) or "").resolve()
        if path.is_file() and path.is_relative_to(folder):
            needed.append(path.relative_to(folder).as_posix())
    mazes = [*folder.glob("*.maz"), *folder.glob("mazes/*.maz")]  # perhaps loaded, but not searched
    needed += sorted(path.name for path in mazes if path.name not in assignment().pictures)
    for picture, name in searched.own().items():
        with suppress(OSError, ValueError):  # it was made from text
            find_file(searched.sources[picture])
            needed.append(name)
    needed += [name for name in files if f"[In {name}]" in answers]
    return [name for name in dict.fromkeys(needed) if _is_the_students(name)]


def _is_the_students(path: str) -> bool:
    if path == SEARCH:
        return has_own_search()
    return not (manifest().supplies(path) or "site-packages" in path or path.startswith("."))
