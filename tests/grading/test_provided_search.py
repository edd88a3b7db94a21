import ast

import pytest
from conftest import ROOT
from submissions import CORRECT, SEARCH

from grading.grader import grade
from grading.provided_search import RELEASED, is_provided

VERSIONS = [path.read_text(encoding="utf-8") for path in sorted(RELEASED.glob("astar_search-*"))]


def test_todays_search_is_on_record():
    message = "astar_search.py has changed: add a copy to grading/released, and keep the old ones"
    assert (ROOT / SEARCH).read_text(encoding="utf-8") in VERSIONS, message


@pytest.mark.parametrize("source", VERSIONS, ids=range(len(VERSIONS)))
def test_every_released_search_needs_a_citation(source):
    reworded = source.replace('"""Find a path', '"""Look for a path')
    for text in (source, reworded, ast.unparse(ast.parse(source)), source.replace("\n", "\r\n")):
        assert is_provided(text.encode())
    files = {name: text.encode() for name, text in {**CORRECT, SEARCH: reworded}.items()}
    assert grade(files).lines["astar"].points == 0


def test_other_code_is_not_ours():
    assert not is_provided(CORRECT[SEARCH].encode()) and not is_provided(b"def (")
