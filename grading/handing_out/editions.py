"""Every starter that a student may hold: today's, this clone's earlier ones, and released ones."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache

from grading import SOLUTION
from grading.files import write_whole
from grading.handing_out import old_starters
from grading.handing_out.contents import contents
from grading.supplied import our_text
from self_check.definition.assignment import Assignment
from self_check.definition.manifest import (
    MANIFEST,
    Manifest,
    assignment,
    digest,
    in_starter,
    manifest,
)
from self_check.names import (
    ALWAYS_OURS,
    LAUNCHER,
    PROBLEM,
    SCRIPT,
    SEARCH,
    TOOLS_FOLDER,
)
from self_check.reading.answers import OTHER_PROMPTS
from self_check.reading.citation import shape_digest
from self_check.reading.comments import Reader, as_text, find_answers, opening_comments
from self_check.reading.own_words import own_words

HANDED_OUT = SOLUTION / "grading" / "handed_out"  # a manifest for each starter that has been built


def manifest_of(asked: Assignment, files: Mapping[str, str]) -> Manifest:
    built = Manifest.of(asked.for_students(), {name: text.encode() for name, text in files.items()})
    if asked.search_is_provided:
        return built
    return replace(built, withheld=shape_digest(our_text(SEARCH).encode()))


@cache
def starters() -> list[Manifest]:
    """Today's comes first. An autograder has no clone to cut that from, but has its manifest."""
    first = manifest() if in_starter() else manifest_of(assignment(), contents(assignment()))
    return [first, *built_here(), *old_starters.manifests()]


def built_here() -> list[Manifest]:
    return [Manifest.read(path.read_bytes(), path) for path in sorted(HANDED_OUT.glob("*.json"))]


def remember(built: Manifest) -> None:
    """Keep a starter's manifest. An installed package may be read-only, but is never adapted."""
    content = built.to_bytes()
    with suppress(PermissionError):
        write_whole(HANDED_OUT / f"{digest(content)[:12]}.json", content)
    starters.cache_clear()


def starters_for(files: Mapping[str, bytes]) -> list[Manifest]:
    """Those that we know of, and any whose manifest came with some work."""
    with suppress(KeyError, ValueError):
        return [*starters(), Manifest.read(files[MANIFEST], MANIFEST)]
    return starters()


def is_supplied(path: str) -> bool:
    """Whether a path is that of some starter's provided code, which is nobody's work."""
    if path in (*ALWAYS_OURS, old_starters.ONE_FILE_SELF_CHECK):
        return True
    # Any other name at the top, or in mazes/, may be a student's own choice.
    is_in_a_package = "/" in path and not path.startswith("mazes/")
    return is_in_a_package and any(each.supplies(path) for each in starters())


def tools() -> set[str]:
    """The paths that any starter has held within its blindrobot folder."""
    paths = (path for each in starters() for path in each.files)
    return {path.removeprefix(TOOLS_FOLDER) for path in paths if path.startswith(TOOLS_FOLDER)}


@cache
def starters_folders() -> set[str]:
    """The folders that any starter has had at its top."""
    return {path.partition("/")[0] for each in starters() for path in each.files if "/" in path}


def is_launcher(content: bytes) -> bool:
    """By its digest, since a student may give their own work its name."""
    return len(content) < 1000 and digest(content) in (s.files.get(LAUNCHER) for s in starters())


def our_searches() -> list[str]:
    """The source of every A* of ours that a student could have."""
    return [our_text(SEARCH), *(each.search for each in starters())]


def their_words(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Some work, less all that any starter said."""
    theirs = {name: content for name, content in files.items() if not is_supplied(name)}
    return own_words(theirs, starters_for(files))


def their_answers(
    files: Mapping[str, bytes], asked: Assignment, read_document: Reader | None = None
) -> str:
    """The answers in some work. The untouched prompts of any version are none."""
    others = _other_prompts(files, asked)
    answers = find_answers(their_words(files), read_document, [*asked.prompts, *others])
    return f"{OTHER_PROMPTS}\n{answers}" if answers and others and asked.questions else answers


def _other_prompts(files: Mapping[str, bytes], asked: Assignment) -> list[str]:
    """The prompts of the version that a script is from, if it is known and is not this one."""
    script = files.get(SCRIPT, b"").decode(errors="replace")
    for starter in starters_for(files):
        prompts = starter.assignment.prompts
        held = [prompt for prompt in prompts if prompt in script]
        is_shorter = held == prompts and not all(prompt in script for prompt in asked.prompts)
        if held and (is_shorter or not {*held} <= {*asked.prompts}):
            return prompts
    return []


def find_feedback(files: Mapping[str, bytes]) -> str:
    """The opening comments of both main files, since students differ on which is the main one."""
    script, other = (opening_comments(as_text(files.get(n, b""))) for n in (SCRIPT, PROBLEM))
    return "\n\n".join(filter(None, [script, other and f"[In {PROBLEM}]\n{other}"]))
