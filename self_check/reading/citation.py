"""Decide whether a comment cites the provided A*: clearly, doubtfully, or not at all."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping

from self_check.names import CITATION_PROMPT, FEEDBACK_PROMPTS, PROBLEM, SCRIPT, SEARCH
from self_check.reading.comments import as_text, comments, is_blank, opening_comments, says_nothing
from self_check.reading.provided_search import is_near_copy

_SEARCH = re.compile(r"\ba ?\*|\ba[-_ ]?star|\bsearch\b", re.I)
_GIVEN = r"provided|given|supplied|starter|(with|from|in) (the )?(class|assignment|zip)"
_CREDITED = r"\bcit(e|ed|ing|ations?)\b|credit"
_GIVER = r"instructor|\bprof|staff|handout|(?<!of )course|textbook"
_SOURCE = re.compile(f"{_GIVEN}|{_CREDITED}|{_GIVER}", re.I)  # "the A* from class"
_USE = re.compile(r"\bus(e|es|ed|ing)\b|\brel(y|ies|ied)\b|\bcit|credit|thank", re.I)
_DENIAL = re.compile(r"\b(not|no|none|never|without|instead|own|myself|scratch|\w+n['’]t)\b", re.I)
_NOT_MY_OWN = re.compile(  # "didn't write my own" and "instead of my own" take nothing back
    r"(\bnot|\w+n['’]t|instead of|rather than)( \w+)? (my|our) own", re.I
)
_OPINION = re.compile(r"hard|eas[yi]|clear|confus|difficult|underst|read|help", re.I)
_LABEL = re.compile(r"^\W*(citations?|credits?|sources?)\W*", re.I)


def find_citation(files: Mapping[str, bytes]) -> tuple[bool, str]:
    """Whether the script's opening comments clearly cite. If not, any words that might."""
    script, other = (as_text(name, files.get(name, b"")) for name in (SCRIPT, PROBLEM))
    opening = _sentences(opening_comments(script))
    if any(map(_clearly_cites, opening)):
        return True, ""
    doubtful = [sentence for sentence in opening if _might_cite(sentence)]
    elsewhere = [each for text in (script, other) for c in comments(text) for each in _sentences(c)]
    doubtful = doubtful or [
        each for each in elsewhere if _clearly_cites(each) and _USE.search(each)
    ]
    return False, " ".join(doubtful)[:300]


def lacks_citation(files: Mapping[str, bytes], versions: Iterable[str]) -> bool:
    """Whether the search is ours, or nearly, and no comment clearly says so."""
    is_ours = SEARCH not in files or is_near_copy(files[SEARCH], versions)
    return is_ours and not find_citation(files)[0]


def has_feedback(files: Mapping[str, bytes]) -> bool:
    """Whether either main file opens with more than a citation."""
    openings = (opening_comments(as_text(name, files.get(name, b""))) for name in (SCRIPT, PROBLEM))
    sentences = (sentence for text in openings for sentence in _sentences(text))
    return any(
        not (is_blank(s) or says_nothing(s) or _clearly_cites(s) or _LABEL.match(s))
        for s in sentences
    )


def _sentences(text: str) -> list[str]:
    """A sentence may run over lines. One that answers the starter's prompt starts "Citation:"."""
    text = re.sub(re.escape(CITATION_PROMPT) + r"\s*(?=Feedback|\Z)", "", text)
    text = re.sub(re.escape(CITATION_PROMPT) + r"\s*", "\n\nCitation: ", text)
    for prompt in FEEDBACK_PROMPTS:
        text = text.replace(prompt, f"\n\n{prompt}")
    parts = re.split(r"(?<=[.!?])\s+|\n\s*\n|\n\s*(?=[A-Z][a-z]|I )", text)
    return [" ".join(part.split()) for part in parts if part.strip()]


def _clearly_cites(sentence: str) -> bool:
    labelled, words = _LABEL.match(sentence), _NOT_MY_OWN.sub("", _LABEL.sub("", sentence))
    search, source = _SEARCH.search(words), _SOURCE.search(words)
    names_file = "astar_search.py" in words and (labelled or _USE.search(words))
    if not (names_file or (source and (search or labelled))):
        return False
    claim = words[: max(match.end() for match in (search, source) if match)]
    # "...and did not change it" takes nothing back, but "...but wrote my own" does.
    denied = _DENIAL.search(claim) or re.search(r"\bown\b|not (be )?used|n't use|not use", words)
    return not denied and bool(labelled or _USE.search(words) or not _OPINION.search(words))


def _might_cite(sentence: str) -> bool:
    search, source = _SEARCH.search(sentence), _SOURCE.search(sentence)
    borrowed_code = source and _USE.search(sentence) and re.search(r"code|one|file", sentence)
    answered = _LABEL.match(sentence) and _LABEL.sub("", sentence)
    return bool(answered or borrowed_code or (search and (source or _USE.search(sentence))))
