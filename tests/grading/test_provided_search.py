import ast

import pytest
from submissions import CORRECT, SCRIPT, SEARCH

from grading.grader import grade
from grading.handing_out.editions import our_searches
from self_check.reading.citation import is_near_copy, is_provided

VERSIONS = sorted({*our_searches()})


@pytest.mark.parametrize("source", VERSIONS, ids=range(len(VERSIONS)))
@pytest.mark.slow
def test_every_released_search_needs_a_citation(source):
    reworded = source.replace('"""Find a path', '"""Look for a path')
    for text in (source, reworded, ast.unparse(ast.parse(source)), source.replace("\n", "\r\n")):
        assert is_provided(text.encode(), VERSIONS)
    files = {name: text.encode() for name, text in {**CORRECT, SEARCH: reworded}.items()}
    assert grade(files).lines["astar"].points == 0


def test_other_code_is_not_ours():
    assert not is_provided(CORRECT[SEARCH].encode(), VERSIONS) and not is_provided(
        b"def (", VERSIONS
    )
    assert not is_near_copy(CORRECT[SEARCH].encode(), VERSIONS)


@pytest.mark.parametrize("source", VERSIONS, ids=range(len(VERSIONS)))
@pytest.mark.slow
def test_a_near_copy_needs_a_citation_or_a_look(source):
    files = {**CORRECT, SEARCH: source.replace("frontier", "fringe")}
    report = grade({name: text.encode() for name, text in files.items()})
    assert report.total is None and "nearly the provided" in report.review
    files[SCRIPT] = "# I adapted the provided A*.\n" + files[SCRIPT]
    assert grade({name: text.encode() for name, text in files.items()}).total == 80
