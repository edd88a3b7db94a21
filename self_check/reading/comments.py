"""Find the feedback and the answers among a student's files, even ones with a syntax error."""

from __future__ import annotations

import ast
import re
import textwrap
import warnings
from collections.abc import Iterator, Mapping
from importlib.util import decode_source

from self_check.names import CITATION_PROMPT, FEEDBACK_PROMPTS, PROBLEM, QUESTION_PROMPTS, SCRIPT

_HASH_LINES = r"(?:^[ \t]*#.*\n)+"
_NAMED_OR_PRINTED = r"\w+ *= *|print\( *"  # as in ANSWERS = """...""", or print("""...""")
_LONG_STRING = r"[rf]?(?P<quotes>\"\"\"|''')(?P<string>[\s\S]*?)(?P=quotes)"
_COMMENT = re.compile(
    rf"{_HASH_LINES}|^[ \t]*(?:{_NAMED_OR_PRINTED})?{_LONG_STRING}(?: *\))?", re.M
)
_IMPORTS = re.compile(r"^(?:from \S+ import \([^)]*\)|(?:from|import) .*|sys\.path.*)", re.M)
_RULE = re.compile(r"[\s#*=~_+-]{4,}|(BEGIN|END) SOLUTION.*|!/.*|.*\bcoding[:=].*")
_HEADING = re.compile(r"\W*(part \w+\W*)?(answers?|questions?|feedback)?\W*(q?[1-6]\W*)?", re.I)
_ANSWERS = re.compile(r"^\W*(part (5|five|v)\b|answer|question|q[1-6]\b)", re.I | re.M)
_NUMBERED = re.compile(r"^\W*[1-6][.):]", re.M)
_PLACEHOLDER = re.compile(r"\b(TODO|TBD|FIXME)\b.*|(?i:\b(to ?do|tbd|your answer here)\W*$)", re.M)
# How the docstrings, the first comments and the README of every released starter begin.
_STARTER_TEXT = ("Run the searches and watch their plans.", "The blind robot as a search problem.")
_STARTER_COMMENTS = ("A heuristic takes (state)", "A test can take a function that shows")
_STARTER_README = "You will plan moves for a robot that has a map and a compass"
_STARTER_README_END = re.compile(r"that seems to be missing\.|only sees that they are there\.|\Z")


def as_text(name: str, content: bytes) -> str:
    """A file's text. A script is read as Python reads it, which honours a coding line."""
    try:
        text = decode_source(content) if name.endswith(".py") else content.decode("utf-8-sig")
    except (SyntaxError, UnicodeError, LookupError):
        text = content.decode("utf-8-sig", errors="replace")
    return "\n".join(text.replace("\0", "").splitlines()) + "\n"


def _words(comment: re.Match[str]) -> str:
    """A comment without its marks, its ruled lines, or the starter's prompts for answers."""
    text = comment["string"]
    text = re.sub(r"^[ \t]*#+", "", comment[0], flags=re.M) if text is None else text
    for prompt in QUESTION_PROMPTS:
        text = text.replace(prompt, "")
    lines = [line.rstrip() for line in text.splitlines() if not _RULE.fullmatch(line.strip())]
    return textwrap.dedent("\n".join(lines)).strip("\n")


def _is_code(line: str) -> bool:
    """Whether a line is a statement that someone commented out. An equation is not."""
    line = line.strip()
    if not re.search(r"\w\(|^(import|from|def|for|if|while|return|pass|else)\b|\w = [\[\"']", line):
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
    for prompt in (CITATION_PROMPT, *FEEDBACK_PROMPTS):
        text = text.replace(prompt, "")
    return all(_HEADING.fullmatch(line[:200]) or _is_code(line) for line in text.splitlines())


def says_nothing(text: str) -> bool:
    """Whether a text is blank, but for notes such as TODO."""
    return is_blank(_PLACEHOLDER.sub("", text))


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
    found = []
    for run, end in runs:
        # A number alone is kept, for the answer in the next paragraph.
        words = "\n\n".join(
            w for w in run if not is_blank(w) or _NUMBERED.search(w) or _ANSWERS.search(w)
        )
        if _ANSWERS.search(words) or _NUMBERED.search(words) or not text[end:].strip():
            found.append(words)
    return "\n\n".join(words for words in found if not is_blank(words))


def find_answers(files: Mapping[str, bytes]) -> str:
    """The answers from the script, and from wherever else students put them."""
    found = []
    for name in sorted(files, key=lambda name: (name != SCRIPT, name != PROBLEM, name)):
        if name in (SCRIPT, PROBLEM):
            text = as_text(name, files[name])
            words = closing_comments(text).removeprefix(_feedback_only(text))
        elif name.lower().endswith((".txt", ".md")):
            words = _prose(name, as_text(name, files[name]))
        elif name.lower().endswith((".pdf", ".docx", ".doc", ".odt", ".rtf", ".pages")):
            words = "(This document can't be shown here. Open it in the download.)"
        else:
            continue
        if words.strip():
            found.append(words.strip("\n") if name == SCRIPT else f"[In {name}]\n{words.strip()}")
    return "\n\n".join(found)


def _feedback_only(text: str) -> str:
    """Opening comments that only look like answers, because the feedback is numbered too."""
    opening = opening_comments(text)
    return "" if re.search(r"part (5|five)|^\W*q?[56][.):]", opening, re.I | re.M) else opening


def _prose(name: str, text: str) -> str:
    """A text file's words, or "" if it is a maze, a script, or came with the starter."""
    other = re.search(r"requirements|licen[sc]e|\.(py|maz)\b|/.*/", name, re.I)
    if _STARTER_README in text:
        text = _STARTER_README_END.split(text, maxsplit=1)[-1]  # all that was added to it
    return "" if other or is_blank(text) else text[:30_000]


def find_feedback(files: Mapping[str, bytes]) -> str:
    """The opening comments of both main files, since students differ on which is the main one."""
    script, other = (opening_comments(as_text(n, files.get(n, b""))) for n in (SCRIPT, PROBLEM))
    return "\n\n".join(filter(None, [script, other and f"[In {PROBLEM}]\n{other}"]))
