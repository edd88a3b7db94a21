"""Tell a student's own A* from the provided one, in any version that a starter has held."""

from __future__ import annotations

import ast
from functools import cache
from pathlib import Path

from grading import SOLUTION

# Students keep a starter for a term or longer, so every astar_search.py that shipped is kept here.
RELEASED = Path(__file__).with_name("released")


def is_provided(source: bytes) -> bool:
    """Whether this is a provided astar_search.py, but for comments, docstrings and layout."""
    tree = _code(source)
    return tree is not None and any(ast.dump(tree) == ast.dump(each) for each in _versions())


@cache
def _versions() -> list[ast.AST]:
    paths = [SOLUTION / "astar_search.py", *RELEASED.glob("astar_search-*.txt")]
    return [tree for path in paths if (tree := _code(path.read_bytes()))]


class _DropDocstrings(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.Expr | None:
        return None if isinstance(node.value, ast.Constant) else node


def _code(source: bytes) -> ast.AST | None:
    """What Python would run, or None if it can't be parsed."""
    try:
        return _DropDocstrings().visit(ast.parse(source))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
