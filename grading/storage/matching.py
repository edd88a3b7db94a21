"""Whose id a hand-in carries, among the people that a platform has told us of."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable

from grading.storage.folder import Record
from grading.storage.logs import Owner


class Senders:
    """Matches by id or by login. What isn't certain matches nobody."""

    def __init__(self, people: Iterable[Owner], records: Iterable[Record]) -> None:
        self._by_id = {person.id: person for person in people}
        self._logins: dict[str, set[str]] = defaultdict(set)
        self._unpadded: dict[str, set[str]] = defaultdict(set)  # a spreadsheet drops leading zeros
        for person in self._by_id.values():
            for login in map(_folded, person.logins):
                self._logins[login].add(person.id)
                self._unpadded[login.lstrip("0")].add(person.id)
        folders = [_folded(each.name) for each in records if not each.source]
        self._prefix = _assignment(folders, self._logins)

    def of(self, record: Record) -> Owner | None:
        if record.source == "canvas":
            return self._by_id.get(f"canvas {record.canvas_id}")
        if record.source == "moodle":
            return None if record.group else self._participant(record.name, record.canvas_id)
        name, _, number = record.name.rpartition("_")  # older Moodle's Team Red-Ann One_13
        in_a_team = self._participant(name, number) if not record.source and "-" in name else None
        return in_a_team or self._by_login(record)

    def _participant(self, name: str, number: str) -> Owner | None:
        """The number may be a participant's or a group's, so the name must agree too."""
        if not (person := self._by_id.get(f"moodle {number}")):
            return None
        theirs, sent = _words(person.name), _words(name)
        is_in_it = theirs and set(theirs) <= set(sent)  # some sites put a login before it
        ends_it = " ".join(sent).endswith(f"-{' '.join(theirs)}")
        return person if is_in_it or ends_it or sent == _words(person.alias) else None

    def _by_login(self, record: Record) -> Owner | None:
        login = _folded(record.canvas_id or record.name)
        if login not in self._logins and not record.canvas_id:
            login = login.removeprefix(self._prefix)
        ids = self._logins.get(login) or self._unpadded[login.lstrip("0")]
        return self._by_id[next(iter(ids))] if len(ids) == 1 else None


def _folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


def _assignment(folders: list[str], logins: Collection[str]) -> str:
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


def _words(name: str) -> list[str]:
    """Moodle drops some punctuation from a folder's name, and makes _ a space."""
    return re.sub(r"[&<>\"`|':\\/]", "", _folded(name).replace("_", " ")).split()
