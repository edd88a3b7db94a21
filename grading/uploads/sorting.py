"""Sort the files of a download, or of a folder, by whose they are."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from grading.handing_out.editions import starters_folders
from grading.uploads.entries import Entry, in_folder, in_zip
from grading.uploads.platforms import PLATFORMS, Claim, Download, blackboard, refuse_lookalikes
from grading.uploads.tidy import MAIN_FILES, Files, module_name, tidy
from self_check.names import PROBLEM, SCRIPT

_NOT_A_PERSON = re.compile(r"src|tests?|code|blindrobot\.zip", re.I)


@dataclass
class Student:
    """One person in a download, with the files of their latest attempt."""

    name: str
    canvas_id: str = ""  # or the id that another platform gave
    late: bool = False
    files: Files = field(default_factory=dict)
    platform: str = ""
    return_as: str = ""  # the name under which that platform takes feedback
    attempt: str = ""  # sorts by time within one platform; "" if the download doesn't say
    group: bool = False  # known to be a Moodle group; most can be told only from the worksheet


def read_class(path: str | Path, skip: Path | None = None) -> tuple[list[Student], list[str]]:
    """The students in a download or a folder, and the names of files that belong to none."""
    path = Path(path)
    entries = in_folder(path, skip) if path.is_dir() else in_zip(path)
    students, strays = _sort(entries, path.resolve().name)
    if students is None:
        return [Student(_person(path.resolve().name), files=tidy(entries))], []
    return sorted(students, key=lambda student: (student.name, student.canvas_id)), strays


def _sort(entries: Sequence[Entry], called: str) -> tuple[list[Student] | None, list[str]]:
    """The students and the strays, or None if all of this is one student's work."""
    download: dict[str, list[Entry]] = {}
    for entry in entries:
        download.setdefault(entry.parts[0], []).append(entry)
    students, rest = _from_platforms(download, called)
    folders = [top for top in rest if top and _is_folder(top, rest[top])]
    loose = [top for top in rest if top and top not in folders]
    people = [top for top in folders if _may_be_a_person(top)]
    with_work = [top for top in people if _has_work(rest[top])]
    workers = len(with_work) + sum(PROBLEM in student.files for student in students)
    if workers < 2 and _has_work(entry for top in loose for entry in rest[top]):
        return None, []
    if not workers and _has_work(entry for top in folders for entry in rest[top]):
        return None, []
    wrappers = with_work or people
    if not students and len(wrappers) == 1 and len(rest[wrappers[0]][0].parts) > 1:
        inner, strays = _sort(_below(rest[wrappers[0]]), wrappers[0])
        if inner and (inner[0].platform or sum(PROBLEM in each.files for each in inner) > 1):
            return inner, [*(top for top in rest if top != wrappers[0]), *strays]
    people = with_work if students else people  # without a platform, an empty folder is someone's
    for name in dict.fromkeys(map(_person, people)):  # a zip, and the same unzipped, are one person
        theirs = [entry for top in people if _person(top) == name for entry in _below(rest[top])]
        students.append(Student(name, files=tidy(theirs)))
    return students, [top for top in rest if top and top not in people]


def _may_be_a_person(top: str) -> bool:
    return not _NOT_A_PERSON.fullmatch(top) and top.lower() not in starters_folders()


def _is_folder(top: str, entries: Sequence[Entry]) -> bool:
    return len(entries[0].parts) > 1 or top.lower().endswith(".zip")


def _person(top: str) -> str:
    return re.sub(r"(?i)\.zip$", "", top)


def _has_work(entries: Iterable[Entry]) -> bool:
    """The ending of a name is enough, since a platform may have put more in front."""
    return any(module_name(entry.parts[-1]).endswith(MAIN_FILES) for entry in entries)


def _below(entries: Sequence[Entry]) -> list[Entry]:
    """Entries as seen from inside their folder. A zip that wouldn't open keeps its name."""
    return [
        replace(entry, parts=entry.parts[1:] or entry.parts)
        for entry in entries
        if entry.parts[1:] or entry.trouble
    ]


def _from_platforms(download: Download, called: str) -> tuple[list[Student], Download]:
    """The students whom some platform's names reveal, and what is left."""
    students = []
    for platform in PLATFORMS:
        claims = list(
            blackboard(download, called) if platform is blackboard else platform(download)
        )
        by_student: dict[str, list[Claim]] = {}
        for claim in claims:
            by_student.setdefault(claim.id or claim.name, []).append(claim)
        students += [
            _student(platform.__name__, each, download) for who, each in by_student.items() if who
        ]
        claimed = {claim.top for claim in claims}
        download = {top: entries for top, entries in download.items() if top not in claimed}
    refuse_lookalikes(download)
    return students, download


def _student(platform: str, claims: list[Claim], download: Download) -> Student:
    """One student, from their latest attempt."""
    last = max(claims, key=lambda claim: claim.attempt)
    latest = [claim for claim in claims if claim.attempt == last.attempt]
    files = tidy(_entries(latest, download))
    earlier = {module_name(entry.parts[-1]) for entry in _entries(claims, download)}
    left_behind = sorted(earlier & {PROBLEM, SCRIPT} - files.keys())
    files.may_hold_work |= dict.fromkeys(left_behind, "only an earlier attempt has it")
    late = any(claim.late for claim in latest)
    student = Student(last.name, last.id, late, files, platform, _return_as(platform, latest))
    student.attempt = last.attempt
    if file_id := max(claim.order for claim in latest):  # Canvas's ids grow with time
        student.attempt = f"{file_id:020}"
    student.group = platform == "moodle" and not last.id  # only the default group has no number
    return student


def _entries(claims: list[Claim], download: Download) -> list[Entry]:
    """The files of some claims, as the student named them."""
    entries = []
    for claim in claims:
        if claim.is_work:
            top = (claim.filename,) if claim.filename else ()
            for entry in download[claim.top]:
                parts = (*top, *entry.parts[1:]) or ("",)
                entries.append(replace(entry, parts=parts, order=entry.order or claim.order))
    return entries


def _return_as(platform: str, claims: list[Claim]) -> str:
    """Canvas takes feedback only in place of a submitted file, so pick one that can carry it."""

    def fitness(claim: Claim) -> tuple[bool, bool, bool, int]:
        module = module_name(claim.filename)
        return module == SCRIPT, bool(module), claim.filename.lower().endswith(".zip"), claim.order

    best = max(claims, key=fitness)
    if platform == "moodle" and best.id:
        return f"{best.name}_{best.id}_assignsubmission_file_/feedback.txt"
    if platform == "canvas" and best.filename not in ("text.html", "link.html"):
        return best.top
    return ""
