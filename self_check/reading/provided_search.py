"""Tell a student's own A* from ours. versions holds the source of each that a starter has held."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Mapping
from difflib import SequenceMatcher
from functools import cache
from hashlib import sha256

from self_check.names import SCRIPT, SEARCH

_NEAR = 0.9  # searches written apart from the handout's description come out below 0.8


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
