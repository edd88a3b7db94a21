"""Every starter that a student may hold, and which edition of the assignment some work is for."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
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
    line_digest,
    manifest,
)
from self_check.names import (
    ALWAYS_OURS,
    EDITION_ID,
    EDITION_LINE,
    HAND_INS_MANIFEST,
    LAUNCHER,
    PROBLEM,
    SCRIPT,
    SEARCH,
    TOOLS_FOLDER,
)
from self_check.reading.answers import OTHER_PROMPTS
from self_check.reading.citation import shape_digest
from self_check.reading.comments import as_text, find_answers, opening_comments
from self_check.reading.own_words import own_words

HANDED_OUT = SOLUTION / "grading" / "handed_out"  # a manifest for each starter that has been built
_in_use: list[Manifest] = []  # those of the grades folder that is open


def manifest_of(asked: Assignment, files: Mapping[str, str]) -> Manifest:
    built = Manifest.of(asked.for_students(), {name: text.encode() for name, text in files.items()})
    if asked.search_is_provided:
        return built
    return replace(built, withheld=shape_digest(our_text(SEARCH).encode()))


@cache
def starters() -> list[Manifest]:
    """Today's comes first. An autograder has no clone to cut that from, but has its manifest."""
    first = manifest() if in_starter() else manifest_of(assignment(), contents(assignment()))
    return [first, *_in_use, *_built_here(), *old_starters.manifests()]


def use(manifests: Iterable[Manifest]) -> None:
    """Know a grades folder's starters too, so that any clone can work on it."""
    if (given := [*manifests]) != _in_use:
        _in_use[:] = given
        starters.cache_clear()


def manifest_for(asked: Assignment) -> Manifest:
    """That of a known starter of this edition, or else one that holds just the definition."""
    known = (each for each in starters() if each.assignment.edition == asked.edition)
    return next(known, Manifest(asked.for_students(), {}, {}, ""))


@dataclass
class Edition:
    """The edition that some work is for."""

    id: str
    manifest: Manifest | None  # if it is known
    is_stated: bool  # by the work itself. Otherwise we went by its lines, or took it for ours
    others: list[str] = field(default_factory=list)  # the editions that its lines fit as well


def edition_of(files: Mapping[str, bytes], asked: Assignment) -> Edition:
    """By its id, its manifest or the starter's lines in it. With none of these, it is asked's."""
    known = {each.assignment.edition: each for each in reversed(starters_for(files))}
    if stated := EDITION_ID.search(files.get(SCRIPT, b"")):
        return Edition(stated[1].decode(), known.get(stated[1].decode()), is_stated=True)
    for carried in _carried(files):
        return Edition(carried.assignment.edition, carried, is_stated=True)
    theirs = {*map(line_digest, as_text(files.get(SCRIPT, b"")).splitlines())}
    shares = [len(_lines(each) & theirs) / (len(_lines(each)) or 1) for each in starters()]
    fitting = [each for each, share in zip(starters(), shares) if share == max(shares) > 0.5]
    ids = [*dict.fromkeys(each.assignment.edition for each in fitting)]
    # Only a line that asked's own starter never had shows that the work is from another.
    foreign = theirs.difference(
        *(_lines(s) for s in starters() if s.assignment.edition == asked.edition)
    )
    is_another = ids and asked.edition not in ids and foreign & _lines(fitting[0])
    chosen = ids[0] if is_another else asked.edition
    return Edition(chosen, known.get(chosen), False, [each for each in ids if each != chosen])


def _lines(starter: Manifest) -> set[str]:
    """The digests of its script's lines, but for the one with its id."""
    edition = line_digest(EDITION_LINE.format(starter.assignment.edition))
    return {*starter.lines.get(SCRIPT, "").split()} - {edition}


def _built_here() -> list[Manifest]:
    return [Manifest.read(path.read_bytes(), path) for path in sorted(HANDED_OUT.glob("*.json"))]


def remember(built: Manifest) -> None:
    """Keep a starter's manifest. An installed package may be read-only, but is never adapted."""
    content = built.to_bytes()
    with suppress(PermissionError):
        write_whole(HANDED_OUT / f"{digest(content)[:12]}.json", content)
    starters.cache_clear()


def starters_for(files: Mapping[str, bytes]) -> list[Manifest]:
    """Those that we know of, and any whose manifest came with some work."""
    return [*starters(), *_carried(files)]


def _carried(files: Mapping[str, bytes]) -> Iterator[Manifest]:
    for name in (HAND_INS_MANIFEST, MANIFEST):
        with suppress(KeyError, ValueError):
            yield Manifest.read(files[name], name)


def is_supplied(path: str) -> bool:
    """Whether a path is that of some starter's provided code, which is nobody's work."""
    if path in (*ALWAYS_OURS, HAND_INS_MANIFEST, old_starters.ONE_FILE_SELF_CHECK):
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


def without_lock_files(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Word keeps ~$nswers.docx beside answers.docx while that is open.

    One that came alone stays, so that a marker can see that the wrong file was sent.
    """
    locks = [name for name in files if name.rpartition("/")[2].startswith("~$")]
    others = [name for name in files if name not in locks]
    spare = [lock for lock in locks if any(n.endswith(lock.rpartition("~$")[2]) for n in others)]
    return {name: content for name, content in files.items() if name not in spare}


def their_words(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Some work, less all that any starter said."""
    theirs = {name: content for name, content in files.items() if not is_supplied(name)}
    return own_words(without_lock_files(theirs), starters_for(files))


def their_answers(files: Mapping[str, bytes], asked: Assignment) -> str:
    """The answers in some work. The untouched prompts of any version are none."""
    starter = edition_of(files, asked).manifest
    prompts = starter.assignment.prompts if starter else asked.prompts
    others = [] if prompts == asked.prompts else prompts
    answers = find_answers(their_words(files), [*asked.prompts, *others])
    return f"{OTHER_PROMPTS}\n{answers}" if answers and others and asked.questions else answers


def find_feedback(files: Mapping[str, bytes]) -> str:
    """The opening comments of both main files, since students differ on which is the main one."""
    script, other = (opening_comments(as_text(files.get(n, b""))) for n in (SCRIPT, PROBLEM))
    return "\n\n".join(filter(None, [script, other and f"[In {PROBLEM}]\n{other}"]))
