"""Tell a syntax error from syntax that is newer than the grader's Python."""

from __future__ import annotations

import re
import sys

_NEW_IN = {
    (3, 10): r"^\s*(match|case)\b.*:|^\s*with \(",  # match move:
    (3, 11): r"\bexcept\s*\*|\w\[.*\*\w",  # table[*square]
    (3, 12): r"(?i:\b(r?f|fr)[\"'])|f-string|^\s*(type \w|(def|class) \w+\[)",  # f"{row["x"]}"
    (3, 13): r"^\s*(type|def|class) \w+\[.*=",  # class Node[State = int]:
    (3, 14): r"\bt[\"']|^\s*except [\w.]+,",  # except KeyError, ValueError:
    (3, 15): r"^\s*lazy |[\[{(]\s*\*.* for ",  # [*each for each in lists]
}


def might_be_newer(error: SyntaxError) -> bool:
    """Whether the line at fault looks like something that a later Python added."""
    evidence = f"{error.text or ''}\n{error.msg}"
    newer = (pattern for version, pattern in _NEW_IN.items() if version > sys.version_info[:2])
    return any(re.search(pattern, evidence) for pattern in newer)
