"""Find the citation, the feedback and the answers in a file, even one with a syntax error."""

from __future__ import annotations

import re

from grading.starter import CITATION_PROMPT

# A run of comment lines, or a triple-quoted string that is used as a comment.
_COMMENT = re.compile(r"(?:^[ \t]*#.*\n(?:[ \t]*\n)*)+|^[ \t]*r?(\"\"\"|''')[\s\S]*?\1", re.M)
_IMPORTS = re.compile(r"^(?:from \S+ import \([^)]*\)|(?:from|import) .*|sys\.path.*)", re.M)

_SEARCH = r"a\s?\*|a[-_ ]?star|search"
_SOURCE = (
    r"provided|given|supplied|starter|\bcit(?:e|ing|ation)|credit|instructor|prof|staff|handout"
    r"|(?<!of )course|textbook|(?:with|from|in) (?:the )?(?:class|assignment)|astar_search\.py"
)


def _text(source: bytes) -> str:
    return "\n".join(source.decode("utf-8-sig", errors="replace").splitlines()) + "\n"


def _is_code(text: str) -> bool:
    return bool(_IMPORTS.sub("", text).strip())


def opening_comments(source: bytes) -> str:
    """The comments that come before any code other than imports."""
    text, found, end = _text(source), [], 0
    for comment in _COMMENT.finditer(text):
        if _is_code(text[end : comment.start()]):
            break
        found.append(comment[0].rstrip())
        end = comment.end()
    return "\n".join(found)


def closing_comments(source: bytes) -> str:
    """The comments after the last code, and any earlier ones that are headed as answers."""
    text = _text(source)
    found, start = [], len(text)
    for comment in reversed(list(_COMMENT.finditer(text))):
        if not text[comment.end() : start].strip():
            start = comment.start()
            found.append(comment[0].rstrip())
        elif re.search(r"^\W*(part 5|answer|question|q?[1-6][.):])", comment[0], re.I | re.M):
            found.append(comment[0].rstrip())
    return "\n".join(reversed(found))


def cites_provided_search(source: bytes) -> bool:
    """Whether the opening comments speak of the search and, close by, of where it came from."""
    opening = " ".join(opening_comments(source).replace("#", " ").split())
    opening, _, after_prompt = opening.partition(CITATION_PROMPT)
    if re.search(f"{_SOURCE}|{_SEARCH}", after_prompt.partition("Feedback")[0][:200], re.I):
        return True
    close_by = f"({_SEARCH}).{{0,80}}({_SOURCE})|({_SOURCE}).{{0,80}}({_SEARCH})|astar_search\\.py"
    return bool(re.search(close_by, f"{opening} {after_prompt}", re.I))
