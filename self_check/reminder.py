"""What a student must still do before uploading. Each point is decided by the grader's own code."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from self_check.checks.at_home import CHECKS, check, doubts
from self_check.definition.manifest import assignment, digest, manifest
from self_check.names import ALWAYS_OURS, SCRIPT, SEARCH
from self_check.options import options
from self_check.reading.answers import OTHER_VERSION, has_other_prompts, unanswered
from self_check.reading.citation import has_feedback, lacks_citation, shape_digest, unchecked_search
from self_check.reading.comments import as_text, find_answers, is_unreadable_text
from self_check.reading.own_words import comment_on, own_words
from self_check.searched import GAVE_UP, searched

Files = dict[str, bytes]

_HAND_IN = f"python {SCRIPT} --hand-in work.zip"


def last_word(script: Path) -> tuple[bool, str]:
    """Whether the work is ready to upload, and what to tell the student."""
    for method in CHECKS:  # even if the script has stopped asking for them
        check(method)
    files = their_words(_students_files(script))
    if missing := [*_still_missing(files)]:
        return False, "\n  ".join([f"{_points()}\nBefore you upload:", *missing])
    return True, f"{_points()}\nNothing seems to be missing. To pack it: {_HAND_IN}"


def their_words(files: Mapping[str, bytes]) -> Files:
    return own_words(files, [manifest()])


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
    yield from filter(None, [about_the_search(files)])
    yield from _missing_experiments(as_text(files[SCRIPT]))
    own = {name: searched.lines[picture] for picture, name in searched.own().items()}
    yield from for_a_person(files, own)
    yield from missing_answers(files)


def about_the_search(files: Files) -> str:
    """What would cost points for A*, though it passes its checks, or ""."""
    if where := unchecked_search(files):
        return f"{where} is not checked. Move it into {SEARCH}, as astar_search, or remove it."
    if assignment().search_is_provided and lacks_citation(files, [manifest().search]):
        return f'Add a citation at the top of {SCRIPT}, such as "I used the provided A* search."'
    if manifest().withheld and shape_digest(files.get(SEARCH, b"")) == manifest().withheld:
        return f"{SEARCH} is a copy of the instructors' A*. Write your own."
    return ""


def for_a_person(files: Files, own_mazes: Mapping[str, Collection[int]]) -> Iterator[str]:
    """What a marker would miss. own_mazes has the script's lines that searched each."""
    if not has_feedback(files):
        yield f"Add the feedback comment, at the top of {SCRIPT}."
    for name, lines in own_mazes.items():
        if not comment_on(name, as_text(files[SCRIPT]), lines):
            yield f"Add a comment above the experiment on {name}, to say what it tests."


def missing_answers(files: Files) -> Iterator[str]:
    if unreadable := [name for name in files if is_unreadable_text(name, files[name])]:
        yield f"Save {', '.join(unreadable)} again, as plain text in UTF-8, so that it can be read."
        return
    answers = find_answers(files)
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
            add = f"Add an experiment on the provided {name}."
            yield GAVE_UP.format(name) if searched.began(name) else add
    if len(searched.own()) < assignment().own_mazes:
        yield f"Search {assignment().mazes_of_your_own} (you have {len(searched.own())})."
    if not searched.is_enough():
        yield f"  This run searched: {searched.summary()}."
        yield "  Only what runs counts: test_ functions with no parameters, above the main call."
    for name, times in Counter(re.findall(r"^def (test\w*)", script, re.M)).items():
        if times > 1:
            yield f"Rename a test: {name} is defined {times} times, and only the last is run."
