"""Take a student's name out of what a marker sees.

A download may give the name only as Canvas does, duboiselodie for Élodie Dubois. So names are
compared by their letters alone, with either end first.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Sequence
from functools import lru_cache

from grading.storage.folder import Record
from self_check.names import DOCUMENTS, PICTURES

_HIDDEN = "(hidden)"
_FILE_NAME = re.compile(r"(?<![\w-])([\w-]{1,150})(\.[a-z]{2,5})\b", re.I)
_ENDINGS = "|".join(map(re.escape, (*DOCUMENTS, *PICTURES, ".md", ".ipynb", ".txt", ".zip")))
_BEFORE_AN_ENDING = re.compile(rf"[\w ,()/-]{{0,60}}({_ENDINGS})\b", re.I)
_WORD = re.compile(r"[^\W\d_]+(?:[\u0300-\u036f]+[^\W\d_]*)*|\d+")  # accents may stand apart
_IN_NO_NAME = re.compile(r"[][(){}=+*/<>:;?!]")
_MOST_WORDS = 6  # in a name
_NO_PLAIN_WORD = 8  # letters. A shorter name, such as max or martin, may be a word of the answer


def without_name(text: str, record: Record, provided: Collection[str] = ()) -> str:
    """Only a whole name, or a file's, is hidden: an answer may need the word max, or will."""
    names = [name for name in (record.name, record.real_name) if re.search(r"[^\W\d]", name)]
    parts = re.findall(r"[^\W_]{2,}", " ".join([*names, record.canvas_id]))

    def hidden(file: re.Match[str]) -> str:
        is_named = any(_letters(part) in _letters(file[1]) for part in parts)
        is_named |= any(_is_an_end(word, names) for word in _WORD.findall(file[1]))
        return _HIDDEN + file[2] if is_named and file[0] not in provided else file[0]

    text = _FILE_NAME.sub(hidden, re.sub(r"(?m)^\[In .*?(\.\w+)(?=[],:; ])", r"[In a file\1", text))
    for name in names:
        text = "\n".join(_without(line, name) for line in text.split("\n"))
    return text


@lru_cache(maxsize=4096)
def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))


def _is_an_end(word: str, names: Sequence[str]) -> bool:
    """Whether it may be their first name or their last."""
    letters = _letters(word)
    ends = (
        end
        for name in map(_letters, names)
        for end in (name[: len(letters)], name[-len(letters) :])
    )
    return len(letters) > 2 and letters in ends


def _without(line: str, name: str) -> str:
    words, twice = [*_WORD.finditer(line)], _letters(name) * 2
    kept, done = [], 0
    for at, word in enumerate(words):
        if word.start() < done or len(word[0]) > 2 * len(name) or _letters(word[0]) not in twice:
            continue
        runs = (words[at : at + length] for length in range(_MOST_WORDS, 0, -1))
        run = next((run for run in runs if _spells(line[word.start() : run[-1].end()], name)), [])
        if not run and _is_an_end(word[0], [name]) and _BEFORE_AN_ENDING.match(line, word.end()):
            run = [word]  # as in Dubois final.pdf
        if run:
            kept += [line[done : word.start()], _HIDDEN]
            done = run[-1].end()
    return "".join(kept) + line[done:]


def _spells(text: str, name: str) -> bool:
    if _IN_NO_NAME.search(text):
        return False
    words, wanted = _WORD.findall(text), _letters(name)
    has_capitals = len(words) > 1 and all(word[0].isupper() for word in words)
    if name.isalpha() and len(wanted) < _NO_PLAIN_WORD and not has_capitals:
        return False
    spellings = [_letters("".join(words))]
    if has_capitals and len(words) == 3:  # the download may lack a middle name
        spellings.append(_letters(words[0] + words[2]))
    return any(len(each) == len(wanted) and each in wanted * 2 for each in spellings)
