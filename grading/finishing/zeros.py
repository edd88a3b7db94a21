"""--zero-missing: who only seems to have sent nothing, because a teammate sent it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator

from grading.storage.folder import GradeFolder, Record, plain
from grading.storage.logs import Owner
from grading.storage.marks import Marks
from grading.storage.names import words

_LIKE_A_GROUP = re.compile(r"team|group|pair", re.I)
_WORD = re.compile(r"[^\W_]+")


def named_like_groups(marks: Marks) -> list[Record]:
    """The hand-ins that are not named for their senders, unless that is just a few odd names."""
    roster = marks.roster
    known = [
        r for r in marks.folder.records if r.source == "canvas" and roster.owners[r.key].listed
    ]
    unlike = [record for record in known if roster.is_a_groups(record.key)]
    is_common = 2 * len(unlike) > len(known)
    return unlike if is_common or any(_LIKE_A_GROUP.search(r.name) for r in unlike) else []


def refuse_unknown_groups(marks: Marks) -> None:
    if unlike := named_like_groups(marks):
        raise ValueError(
            f"the download's names, such as {unlike[0].name}, look like groups' and not the "
            "export's people, so --zero-missing could give teammates 0. Give --groups FILE"
        )


class Mentions:
    """Finds a person's name in all that was handed in. An index saves reading it for each."""

    def __init__(self, folder: GradeFolder) -> None:
        self._texts = {f"the work of {each.shown_name}": _text(each) for each in folder.records}
        for name in folder.logs.strays.read():
            self._texts[f"the name of the skipped file {name}"] = plain(name).replace("_", " ")
        self._holders: dict[str, set[str]] = defaultdict(set)
        for where, text in self._texts.items():
            for word in {*_WORD.findall(text)}:
                self._holders[word].add(where)

    def of(self, person: Owner) -> str:
        """Where their name is, in either order, or their login. It is "" if nowhere."""
        for parts in _ways_to_write(person):
            if holders := [self._holders[word] for word in _WORD.findall(" ".join(parts))]:
                for where in sorted(set.intersection(*sorted(holders, key=len))):
                    name = r"\W+(?:\w+\W+){0,2}".join(map(re.escape, parts))
                    if re.search(rf"(?<!\w){name}(?!\w)", self._texts[where]):
                        return f"they are named in {where}"
        return ""


def _ways_to_write(person: Owner) -> Iterator[list[str]]:
    """Up to two words may stand between the parts of each."""
    family, _, given = person.name.partition(",")
    whole = words(person.name)
    ends = [*words(given)[:1], *words(family)[-1:]] if given else whole[:1] + whole[1:][-1:]
    if len(ends) > 1:
        yield from (ends, ends[::-1])
    yield from ([plain(each)] for each in (*person.logins, person.name) if len(each) > 3)


def _text(record: Record) -> str:
    return plain("\n".join([record.report.searchable, *record.files, *record.files.values()]))
