"""The forms that one name takes, in a platform's download and in what an instructor types."""

from __future__ import annotations

import re

from grading.storage.folder import plain, plain_id

_NAMES_NOBODY = re.compile(r"anon_\w+|student\d+")


def letters(name: str) -> str:
    """As much of a name as Canvas keeps in a download."""
    return re.sub(r"[\W_]", "", plain(name))


def words(name: str) -> list[str]:
    """Those of two letters or more."""
    return re.findall(r"[^\W\d_]{2,}", plain(name))


def forms(name: str) -> set[str]:
    """Its words in any order, and as Canvas runs them together, with the family name first."""
    *given, family = plain_id(name).split() or [""]
    together = letters(name if "," in name else family + "".join(given))
    in_any_order = sorted(plain(plain_id(name)).replace(",", " ").split())
    return {" ".join(in_any_order), together} - {""}


def names_another(download: str, person: str) -> bool:
    """Whether the name in Canvas's download is not that of the person whose id it carries."""
    if _NAMES_NOBODY.fullmatch(download) or not words(person):
        return False
    return not any(word in letters(download) for word in words(person))
