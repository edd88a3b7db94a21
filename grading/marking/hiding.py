"""Take a student's name out of what a marker sees."""

from __future__ import annotations

import re
from collections.abc import Collection

from grading.storage.folder import Record

_FILE_NAME = re.compile(r"(?<![\w-])[\w-]{1,150}(\.[a-z]{2,5})\b", re.I)


def without_name(text: str, record: Record, provided: Collection[str] = ()) -> str:
    """Only a whole name, or a file's, is hidden: an answer may need the word max, or will."""
    words = re.findall(
        r"[^\W_]{2,}", f"{record.name} {record.real_name} {record.canvas_id}".lower()
    )

    def hidden(file: re.Match[str]) -> str:
        is_named = file[0] not in provided and any(word in file[0].lower() for word in words)
        return f"(hidden){file[1]}" if is_named else file[0]

    text = _FILE_NAME.sub(hidden, re.sub(r"(?m)^\[In .*?(\.\w+)(?=[],:; ])", r"[In a file\1", text))
    for name in (record.name, record.real_name):
        if not name.isalpha() and re.search(r"[^\W\d]", name):
            parts = re.findall(r"[^\W_]+", name)
            either = "|".join(r"[ ,_-]*".join(order) for order in (parts, parts[::-1]))
            text = re.sub(rf"(?i)\b({either})\b", "(hidden)", text)
    return text
