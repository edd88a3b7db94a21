"""Whose A* it is: the student's own or ours, and whether a comment cites ours."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Mapping
from difflib import SequenceMatcher
from functools import cache
from hashlib import sha256

from self_check.names import (
    CITATION_PROMPTS,
    FEEDBACK_PROMPTS,
    PROBLEM,
    SCRIPT,
    SEARCH,
)
from self_check.reading.comments import as_text, comments, is_blank, opening_comments, says_nothing

_SEARCH = re.compile(r"\ba ?\*|\ba[-_ ]?star|\bsearch\b", re.I)
_LABEL = re.compile(r"^\W*(citations?|credits?|sources?)\s*[:-]\W*", re.I)
_A_STAR = r"(a ?\*|a[-_ ]?star(_search(\.py)?)?|search)"
_GIVEN = r"(provided|given|supplied|starter|course|class|assignment|handout|instructor)(['’]s)?"
_FROM = rf"((that|which) )?((was|is|came) )?((from|with|in|by) )?(the |our )?{_GIVEN}"
_PROVIDED_SEARCH = (
    rf"(the |your )?({_GIVEN} {_A_STAR}|{_A_STAR}( (search|code|algorithm))* {_FROM})"
)
_I = r"(i|we|this \w+|my \w+)(['’]m|['’]re| am| are| have| only| just)?"
_I_USED = rf"({_I} )?(us(e|es|ed|ing)|rel(y|ied) on)"
_NOUNS = r"( (search|code|algorithm|implementation|function|file))*"
_GOES_ON = r"and|as is|for|from|in|that|to|unchanged|unmodified|which|with|without"
_ENDS = rf"{_NOUNS}(\s*($|[.,;:!()-])| ({_GOES_ON})\b)"  # so not "as a model"
_PLAIN = re.compile(rf"(^\W*|; ){_I_USED} {_PROVIDED_SEARCH}{_ENDS}", re.I)
_PLAIN_AFTER_A_LABEL = re.compile(
    rf"({_I_USED} )?({_PROVIDED_SEARCH}{_ENDS}|(the )?provided( one)?\W*$)", re.I
)
_NOT_MEANT = re.compile(rf"{'|'.join(map(re.escape, FEEDBACK_PROMPTS))}|\W*to ?do\b", re.I)
_NEAR = 0.9  # searches written apart from the handout's description come out below 0.8


def find_citation(files: Mapping[str, bytes]) -> tuple[bool, str]:
    """Whether the script opens with a plain citation. If not, any words about the search."""
    # A citation is plain ASCII, so it counts even in a file that is not UTF-8.
    script, other = (
        as_text(files.get(name, b"").decode(errors="replace").encode())
        for name in (SCRIPT, PROBLEM)
    )
    opening, is_aside = _sentences(opening_comments(script)), False
    for sentence in opening:
        if _NOT_MEANT.match(sentence) or _LABEL.match(sentence):  # feedback, or a reminder
            is_aside = not _LABEL.match(sentence)
        if _plainly_cites(sentence) and not is_aside:
            return True, ""
    about = [s for s in opening if _SEARCH.search(s) or (_LABEL.match(s) and _LABEL.sub("", s))]
    elsewhere = [each for text in (script, other) for c in comments(text) for each in _sentences(c)]
    return False, " ".join(about or filter(_plainly_cites, elsewhere))[:300]


def _plainly_cites(sentence: str) -> bool:
    """As in "I used the provided A*", or "Citation: the A* from the course"."""
    words = _LABEL.sub("", sentence).replace("`", "")
    is_plain = _PLAIN.search(words) or (
        _LABEL.match(sentence) and _PLAIN_AFTER_A_LABEL.match(words)
    )
    return bool(is_plain) and not words.endswith("?")


def has_feedback(files: Mapping[str, bytes]) -> bool:
    """Whether either main file opens with more than a citation."""
    openings = (opening_comments(as_text(files.get(name, b""))) for name in (SCRIPT, PROBLEM))
    sentences = (sentence for text in openings for sentence in _sentences(text))
    return any(
        not (is_blank(s) or says_nothing(s) or _plainly_cites(s) or _LABEL.match(s))
        for s in sentences
    )


def _sentences(text: str) -> list[str]:
    """A sentence may run over lines. One that answers the starter's prompt starts "Citation:"."""
    for prompt in map(re.escape, CITATION_PROMPTS):
        text = re.sub(rf"{prompt}\s*(?=Feedback|\Z)", "", text)
        text = re.sub(rf"{prompt}\s*", "\n\nCitation: ", text)
    for prompt in FEEDBACK_PROMPTS:
        text = text.replace(prompt, f"\n\n{prompt}")
    parts = re.split(r"(?<=[.!?])\s+|\n\s*\n|\n\s*(?=[A-Z][a-z]|I )", text)
    return [" ".join(part.split()) for part in parts if part.strip()]


def is_provided(source: bytes, versions: Iterable[str]) -> bool:
    """Whether this is a provided astar_search.py, but for comments, docstrings and layout."""
    tree = _code(source)
    return tree is not None and ast.dump(tree) in map(ast.dump, _trees(*versions))


def is_near_copy(source: bytes, versions: Iterable[str]) -> bool:
    """Whether this is nearly a provided astar_search.py, whatever its names and annotations."""
    tree = _code(source)
    if tree is None or len(shape := _shape(tree)) > 2000:
        return False
    shapes = map(_shape, _trees(*versions))
    matchers = (SequenceMatcher(None, shape, each, autojunk=False) for each in shapes)
    return any(each.quick_ratio() >= _NEAR and each.ratio() >= _NEAR for each in matchers)


def shape_digest(source: bytes) -> str:
    """It tells a copy, whatever its names, and gives nothing of the original away."""
    tree = _code(source)
    return sha256(" ".join(_shape(tree)).encode()).hexdigest() if tree else ""


def unchecked_search(files: Mapping[str, bytes]) -> str:
    """Where a student has an A* that is not the astar_search which gets checked, or ""."""
    script = files.get(SCRIPT, b"")
    for name, source in files.items():
        if name not in (SEARCH, SCRIPT) and name.removesuffix(".py").encode() not in script:
            continue  # the script doesn't use it
        if name.endswith(".py") and "/" not in name and b"heappop" in source:
            body = getattr(_code(source), "body", [])
            searches = [each.name for each in body if _is_search(each)]
            expected = 1 if name == SEARCH else 0
            if len(searches) > expected:
                other = next((each for each in searches[::-1] if each != "astar_search"), "")
                return f"{other or 'astar_search'}, in {name},"
    return ""


def _is_search(node: ast.AST) -> bool:
    if not isinstance(node, (ast.FunctionDef, ast.ClassDef)):
        return False
    return all(word in ast.dump(node) for word in ("heappop", "get_successors", "is_goal"))


def _shape(node: ast.AST, in_function: bool = False) -> list[str]:
    """The kinds of node in the functions' bodies, in order."""
    if isinstance(node, ast.FunctionDef):
        return [kind for statement in node.body for kind in _shape(statement, True)]
    annotation = getattr(node, "annotation", None)
    children = [child for child in ast.iter_child_nodes(node) if child is not annotation]
    name = type(node).__name__.removeprefix("Ann")  # so that an annotated assignment is a plain one
    own = [name] if in_function and not isinstance(node, ast.expr_context) else []
    return own + [kind for child in children for kind in _shape(child, in_function)]


@cache
def _trees(*versions: str) -> list[ast.AST]:
    return [tree for each in {*versions} if each and (tree := _code(each.encode()))]


class _DropDocstrings(ast.NodeTransformer):
    """Removes each statement that is only a constant."""

    def visit_Expr(self, node: ast.Expr) -> ast.Expr | None:
        return None if isinstance(node.value, ast.Constant) else node


def _code(source: bytes) -> ast.AST | None:
    """What Python would run, or None if it can't be parsed."""
    try:
        return _DropDocstrings().visit(ast.parse(source))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
