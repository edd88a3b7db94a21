"""Pair each row of a gradebook with one student's work. What isn't certain is left out."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Protocol, TypeVar

from grading import Say
from grading.uploads.gradebooks import Gradebook, Person


class Work(Protocol):
    """What a record says of whose work it is."""

    key: str
    name: str
    canvas_id: str
    platform: str
    group: bool


Record = TypeVar("Record", bound=Work)
Offer = tuple[Person, Record, bool]  # and whether the match is exact


def match(book: Gradebook, records: Sequence[Record], say: Say) -> dict[Person, Record]:
    """One to one, but a group's members share a record. Raises ValueError if nobody matches."""
    offers = _by_id(book, records, say) if book.platform == "canvas" else _by_name(book, records)
    exact: dict[Person, list[Record]] = defaultdict(list)
    loose: dict[Person, list[Record]] = defaultdict(list)
    for person, record, is_exact in offers:
        (exact if is_exact else loose)[person].append(record)
    pairs, absent = {}, []
    for person in book.people:
        found = exact[person] or loose[person]
        if len(found) == 1:
            pairs[person] = found[0]
        elif found:
            keys = "; ".join(record.key for record in found)
            say(f"Left out, since {person.name} matches several: {keys}")
        else:
            absent.append(person.name)
    if not pairs:
        raise ValueError(f"no student matches the gradebook. {_likely_cause(book, records)}")
    matched = {record.key for record in pairs.values()}
    if absent:
        say(f"In the gradebook, with no work here: {'; '.join(absent)}")
    if unmatched := [record.key for record in records if record.key not in matched]:
        say(f"Graded, with no match in the gradebook: {'; '.join(unmatched)}")
    return pairs


def _platform(record: Work) -> str:
    """Early releases knew only Canvas's ids, and so saved no platform."""
    return record.platform or ("canvas" if record.canvas_id else "")


def _folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


def _by_id(book: Gradebook, records: Sequence[Record], say: Say) -> Iterator[Offer[Record]]:
    """Canvas's own download has user ids. Any other may have SIS ids or logins."""
    users = {person.id: person for person in book.people}
    logins: dict[str, set[Person]] = defaultdict(set)
    unpadded: dict[str, set[Person]] = defaultdict(set)  # a spreadsheet drops leading zeros
    for person in book.people:
        for login in map(_folded, person.logins):
            logins[login].add(person)
            unpadded[login.lstrip("0")].add(person)
    prefix = _assignment([_folded(each.name) for each in records if not _platform(each)], logins)
    if prefix:
        say(f"Folders named {prefix}LOGIN are matched by their login.")
    for record in records:
        if _platform(record) == "canvas" and record.canvas_id in users:
            yield users[record.canvas_id], record, True
        elif _platform(record) not in ("canvas", "moodle"):
            login = _folded(record.canvas_id or record.name)
            if login not in logins and not record.canvas_id:
                login = login.removeprefix(prefix)
            people = logins.get(login) or unpadded[login.lstrip("0")]
            if len(people) == 1:
                yield next(iter(people)), record, login in logins
            elif people:
                names = "; ".join(sorted(person.name for person in people))
                say(f"Left out, since {record.key} matches several: {names}")


def _assignment(folders: list[str], logins: dict[str, set[Person]]) -> str:
    """The "mazes-" of mazes-login. Most folders must have it, so mary-ann isn't taken for ann."""
    votes = Counter(
        folder[: dash.end()]
        for folder in folders
        for dash in re.finditer("-", folder)
        if folder not in logins and folder[dash.end() :] in logins
    )
    most = max(votes.values(), default=0)
    best = [prefix for prefix in votes if votes[prefix] == most]
    if len(best) == 1 and 2 * sum(each.startswith(best[0]) for each in folders) > len(folders):
        return best[0]
    return ""


def _words(name: str) -> tuple[str, ...]:
    """Moodle drops some punctuation from a folder's name, and makes _ a space."""
    return tuple(re.sub(r"[&<>\"`|':\\/]", "", _folded(name).replace("_", " ")).split())


def _by_name(book: Gradebook, records: Sequence[Record]) -> Iterator[Offer[Record]]:
    """A Moodle folder's number may be a participant's or a group's, so its name must agree too."""
    participants = {person.id: person for person in book.people}
    groups: dict[tuple[str, ...], list[Person]] = defaultdict(list)
    for person in book.people:
        if person.group:
            groups[_words(person.group)].append(person)
    for record in records:
        if team_folder := _of_a_team(record, participants):
            yield team_folder, record, True
            teammates = groups.get(_words(team_folder.group), []) if team_folder.group else []
            yield from ((each, record, False) for each in teammates if each != team_folder)
            continue
        if record.platform != "moodle":
            continue
        words = _words(record.name)
        if words in groups:
            yield from ((member, record, True) for member in groups[words])
        elif not record.group and (owner := participants.get(record.canvas_id)):
            name = set(_words(owner.name))  # some sites put a login before it
            if words == _words(owner.alias) or (name and name <= set(words)):
                yield owner, record, True


def _of_a_team(record: Work, participants: dict[str, Person]) -> Person | None:
    """Older Moodle names a team's folder for one member too, as in Team Red-Ann One_13."""
    name, number = record.name, record.canvas_id
    if not record.platform:
        name, _, number = record.name.rpartition("_")
    if record.platform in ("", "moodle") and (owner := participants.get(number)):
        ending = f"-{' '.join(_words(owner.name))}"
        return owner if " ".join(_words(name)).endswith(ending) else None
    return None


def _likely_cause(book: Gradebook, records: Sequence[Work]) -> str:
    platforms = {_platform(record) for record in records}
    if any(record.name.startswith("anon_") for record in records):
        return "Under anonymous grading no export has the download's ids: post, and download again"
    if book.platform == "moodle" and "moodle" in platforms:
        return "Is it another assignment's worksheet, or a group one without its Group column?"
    if book.platform == "moodle" or "moodle" in platforms:
        return "Moodle's worksheet and Moodle's download match only each other"
    if "canvas" in platforms:
        return "Is it another course's export?"
    return "Each student's id, or folder's name, must be an SIS id or login in the export"
