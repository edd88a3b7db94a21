"""Find the feedback and the answers among a student's files, even ones with a syntax error."""

from __future__ import annotations

import ast
import re
import textwrap
import warnings
from collections.abc import Callable, Iterator, Mapping
from importlib.util import decode_source

from self_check.names import (
    CITATION_PROMPT,
    FEEDBACK_PROMPTS,
    PROBLEM,
    QUESTION_PROMPTS,
    SCRIPT,
)

Reader = Callable[[str, bytes], str]  # a document's text, from its name and content

DOCUMENTS = (".pdf", ".docx", ".doc", ".odt", ".rtf", ".pages")
UNREAD = "(This document can't be shown here. Open the original.)"
GARBLED = ", which is not UTF-8, so some of it is garbled"

_HASH_LINES = r"(?:^[ \t]*#.*\n)+"
_NAMED_OR_PRINTED = r"\w+ *= *|print\( *"  # as in ANSWERS = """...""", or print("""...""")
_LONG_STRING = r"[rf]?(?P<quotes>\"\"\"|''')(?P<string>[\s\S]*?)(?P=quotes)"
_COMMENT = re.compile(
    rf"{_HASH_LINES}|^[ \t]*(?:{_NAMED_OR_PRINTED})?{_LONG_STRING}(?: *\))?", re.M
)
_IMPORTS = re.compile(r"^(?:from \S+ import \([^)]*\)|(?:from|import) .*|sys\.path.*)", re.M)
_ENCODING = r"(en)?coding[:=] *(?i:utf|latin|iso|cp|ascii)[-\w]*\W*"  # -*- coding: utf-8 -*-
_NOT_WORDS = re.compile(rf"\W*((BEGIN|END) SOLUTION.*|!/.*|{_ENCODING})")
_HEADING = re.compile(r"\W*(part \w+\W*)?(answers?|questions?|feedback)?\W*(q?[1-6]\W*)?", re.I)
_PICTURE = re.compile(r"[.#]\*|\*[.#]|^\*{1,10}$")  # a row such as *#**, which is no ruled line
_PART_5 = re.compile(r"^[^\w\n]*part (5|five|v)\b", re.I | re.M)
_ANSWERS = re.compile(r"^[^\w\n]*(part (5|five|v)\b|answer|question|q[1-6]\b)", re.I | re.M)
_NUMBERED = re.compile(r"^[^\w\n]*[1-6][.):]", re.M)
_KEYWORD = r"^(import|from|def|for|if|while|return|pass|else)\b"
_LIKE_CODE = re.compile(rf"{_KEYWORD}|\w\w\(|\w = [\[\"']")  # run(x), but not O(n)
_PLACEHOLDER = re.compile(  # "TODO: do this later", but no more, since that may be an answer
    r"\b((TODO|TBD|FIXME)([ :.-]+[A-Za-z]+){0,4}|(?i:to ?do|tbd|your answer here))[ :.!]*$", re.M
)
# How the docstrings, the first comments and the README of every released starter begin.
_STARTER_TEXT = ("Run the searches and watch their plans.", "The blind robot as a search problem.")
_STARTER_COMMENTS = ("A heuristic takes (state)", "A test can take a function that shows")
_STARTER_PAGE = re.compile(  # the README of any release, or ASSIGNMENT.md, as far as its last words
    r"(You will plan moves for a robot that has a map|Give a crowd of blindfolded robots)[\s\S]*?"
    r"(that seems to be missing\.|only sees that they are there\.|can sense a little\.|\Z)"
)


def as_text(name: str, content: bytes) -> str:
    """A file's text. A script is read as Python reads it, which honours a coding line."""
    try:
        text = decode_source(content) if name.endswith(".py") else content.decode("utf-8-sig")
    except (SyntaxError, UnicodeError, LookupError):
        text = content.decode("utf-8-sig", errors="replace")
    return "\n".join(text.replace("\0", "").splitlines()) + "\n"


def _words(comment: re.Match[str]) -> str:
    """A comment as it was written, without the # that starts each line."""
    text = comment["string"]
    text = re.sub(r"^[ \t]*#", "", comment[0], flags=re.M) if text is None else text
    lines = [line.rstrip() for line in text.splitlines() if not _NOT_WORDS.fullmatch(line[:200])]
    return textwrap.dedent("\n".join(lines)).strip("\n")


def _is_code(line: str) -> bool:
    """Whether a line is a statement that someone commented out. An equation is not."""
    line = line.strip()
    if len(line) > 200 or not _LIKE_CODE.search(line):
        return False
    if line.endswith(":"):  # a statement that needs a body
        line = "pass" if line == "else:" else f"{line} pass"
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            statement = ast.parse(line).body[0]
    except (SyntaxError, ValueError, RecursionError, MemoryError, IndexError):
        return False
    return not isinstance(statement, (ast.Expr, ast.AnnAssign)) or isinstance(
        statement.value, ast.Call
    )


def is_blank(text: str) -> bool:
    """Whether there is nothing here but headings, numbers, prompts and commented-out code."""
    return all(_is_frame(line) or _is_code(line) for line in without_prompts(text).splitlines())


def says_nothing(text: str) -> bool:
    """Whether there is nothing here but headings, numbers, prompts and notes such as TODO."""
    return all(map(_is_frame, _PLACEHOLDER.sub("", without_prompts(text)).splitlines()))


def without_prompts(text: str) -> str:
    """Only the student's own words."""
    for prompt in (CITATION_PROMPT, *FEEDBACK_PROMPTS, *QUESTION_PROMPTS):
        text = text.replace(prompt, "")
    return text


def _is_frame(line: str) -> bool:
    line = line.strip()[:200]
    is_picture = " " not in line and not re.search(r"\w", line) and _PICTURE.search(line)
    return bool(_HEADING.fullmatch(line.replace("_", "-")) and not is_picture)


def comments(text: str) -> Iterator[str]:
    """Every comment in a script."""
    return map(_words, _COMMENT.finditer(text))


def opening_comments(text: str) -> str:
    """The student's comments before any code other than imports."""
    found, end = [], 0
    for comment in _COMMENT.finditer(text):
        if _IMPORTS.sub("", text[end : comment.start()]).strip():
            break
        end, words = comment.end(), _words(comment)
        if words.startswith(_STARTER_TEXT):
            words = re.sub(r"(?s).*(only check the results|top down\.|might be on\.)", "", words)
        if not is_blank(words) and not words.startswith(_STARTER_COMMENTS):
            found.append(words.strip("\n"))
    return "\n\n".join(found)


def closing_comments(text: str) -> str:
    """The comments after the last code, and any earlier ones that are headed as answers."""
    runs: list[tuple[list[str], int]] = []  # comments with only space between them, and their end
    for comment in _COMMENT.finditer(text):
        joined = runs and not text[runs[-1][1] : comment.start()].strip()
        runs.append(([*(runs.pop()[0] if joined else []), _words(comment)], comment.end()))
    found, have_begun = [], False
    for run, end in runs:
        words = "\n\n".join(run)
        is_headed = _ANSWERS.search(words) or _NUMBERED.search(words)
        if is_headed or have_begun or not text[end:].strip():
            found.append(words)
        # Code between two paragraphs doesn't end an answer.
        have_begun |= bool(_PART_5.search(words) or QUESTION_PROMPTS[0] in words)
    answers = "\n\n".join(found)
    return answers if _may_answer(answers) else ""


def _may_answer(text: str) -> bool:
    """Under a number, even pow(2, n) is an answer, and not code that was commented out."""
    is_numbered = _NUMBERED.search(text) and not says_nothing(text)
    return bool(is_numbered) or not is_blank(text)


def find_answers(files: Mapping[str, bytes], read_document: Reader | None = None) -> str:
    """The answers from the script, and from wherever else students put them."""
    found = []
    for name in sorted(files, key=lambda name: (name != SCRIPT, name != PROBLEM, name)):
        if name in (SCRIPT, PROBLEM):
            text = as_text(name, files[name])
            words = closing_comments(text).removeprefix(_feedback_only(text))
        elif name.lower().endswith((".txt", ".md", ".tex")):
            words = _prose(name, as_text(name, files[name]))
        elif name.lower().endswith(DOCUMENTS):
            words = read_document(name, files[name]) if read_document else UNREAD
        else:
            continue
        if not _may_answer(words):
            continue
        if "\N{REPLACEMENT CHARACTER}" in words:
            found.append(f"[In {name}{GARBLED}]\n{words.strip()}")
        else:
            found.append(words.strip("\n") if name == SCRIPT else f"[In {name}]\n{words.strip()}")
    return "\n\n".join(found)


def _feedback_only(text: str) -> str:
    """Opening comments that only look like answers, because the feedback is numbered too."""
    opening = opening_comments(text)
    return "" if re.search(r"part (5|five)|^[^\w\n]*q?[56][.):]", opening, re.I | re.M) else opening


def _prose(name: str, text: str) -> str:
    """A text file's words, or "" if it is a maze, a script, or came with the starter."""
    other = re.search(r"requirements|licen[sc]e|\.(py|maz)\b|self_check/", name, re.I)
    is_a_maze = not text.strip(".#\n \t")
    if page := _STARTER_PAGE.search(text):
        text = text[page.end() :]  # all that was added to it
    return "" if other or is_a_maze else text


def find_feedback(files: Mapping[str, bytes]) -> str:
    """The opening comments of both main files, since students differ on which is the main one."""
    script, other = (opening_comments(as_text(n, files.get(n, b""))) for n in (SCRIPT, PROBLEM))
    return "\n\n".join(filter(None, [script, other and f"[In {PROBLEM}]\n{other}"]))
