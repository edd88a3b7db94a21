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
    sent = letters(download)  # a short name may lie within any word, as Ed does in teamred
    return not any(sent.startswith(w) or (len(w) > 2 and w in sent) for w in words(person))


def is_surely_named(download: str, names: list[str]) -> bool:
    """Whether the name in Canvas's download is one of these, or at least no group's."""
    return bool(_NAMES_NOBODY.fullmatch(download)) or any(forms(download) & forms(n) for n in names)
