"""--zero-missing: who sent nothing, and who only seems to have, because a teammate sent it."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from grading.storage.folder import Record, letters, plain
from grading.uploads.gradebooks import Person

_NAMES_NOBODY = re.compile(r"anon_\w+|student\d+")
_LIKE_A_GROUP = re.compile(r"team|group|pair", re.I)


def refuse_unknown_groups(owners: Mapping[Person, Record]) -> None:
    """Canvas names a group's work for the group, and gives it just one member's id."""
    named = {
        person: record
        for person, record in owners.items()
        if record.platform == "canvas" and not _NAMES_NOBODY.fullmatch(record.name)
    }
    unlike = [record.name for person, record in named.items() if not _is_named_for(record, person)]
    if 2 * len(unlike) > len(named) or any(map(_LIKE_A_GROUP.search, unlike)):
        raise ValueError(
            f"the download's names, such as {unlike[0]}, look like groups' and not the export's "
            "people, so --zero-missing could give teammates 0. Give --groups FILE"
        )


def _is_named_for(record: Record, person: Person) -> bool:
    return any(word in letters(record.name) for word in _words(person.name))


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]{2,}", plain(name))


def named_in(person: Person, records: Sequence[Record]) -> Record | None:
    """Work that has a person's name in it, in either order, or their login."""
    words = _words(person.name)
    family, _, given = person.name.partition(",")
    ends = [*_words(given)[:1], *_words(family)[-1:]] if given else words[:1] + words[1:][-1:]
    forms = [r"\W+(?:\w+\W+){0,2}".join(order) for order in (ends, ends[::-1]) if len(ends) > 1]
    forms += [re.escape(plain(each)) for each in (*person.logins, person.name) if len(each) > 3]
    if not forms:
        return None
    name = re.compile(rf"(?<!\w)({'|'.join(forms)})(?!\w)")
    return next((record for record in records if name.search(_all_words(record))), None)


def _all_words(record: Record) -> str:
    return plain("\n".join([record.report.answers, *record.files, *record.files.values()]))
