"""The table in docs/code.md: what lives where, and which way imports point."""

import ast
import sys
from functools import cache
from graphlib import TopologicalSorter

import pytest
from conftest import ROOT

from grading.starter import starter_files
from self_check.names import OF_A_CLONE, PACKAGES

FIVE = ("search_solution", "maze", "astar_search", "sensorless_problem", "test_sensorless")
# Each may import only itself and those before it.
ORDER = """maze_player search_solution maze astar_search sensorless_problem self_check
    test_sensorless pair_planner blindrobot blindrobot.background blindrobot.planners
    blindrobot.checks blindrobot.watch blindrobot.routes
    grading grading.files grading.tables grading.supplied grading.report grading.running
    grading.handing_out grading.uploads grading.documents grading.scoring grading.grader
    grading.storage grading.quiz grading.finishing grading.marking grading.classroom grading.demo
    grading.gradescope grading.proof grading.starter grading.pytest_options
    grading.conftest grading.test_rubric
    blindrobot.cli""".split()  # noqa: SIM905
PICTURES = {"PIL", "numpy", "scipy"}
LIBRARIES = {
    "maze_player": {"PyQt6", "IPython"},
    "self_check": {"pytest"},
    "blindrobot.watch": {"PyQt6", "PIL"},
    "blindrobot.routes": PICTURES,
    "grading.handing_out": {"markdown_it"},
    "grading.documents": {"PyQt6", "pypdfium2", "pypandoc", "ziamath"},
    "grading.marking": {"PyQt6"},
    "grading.pytest_options": {"pytest"},
    "grading.conftest": {"pytest"},
    "grading.test_rubric": {"pytest"},
}
FILES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for pattern in ("*.py", *(f"{each}**/*.py" for each in (*PACKAGES, "blindrobot/", "grading/")))
    for path in ROOT.glob(pattern)
}


def imports_in(source):
    """However it is done: at any depth of indent, by import_module, or through sys.modules."""
    found = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            found |= {each.name for each in node.names}
        elif isinstance(node, ast.ImportFrom):
            inner = [f"{node.module}.{each.name}" for each in node.names]
            found |= {name if name in FILES else node.module for name in inner}
        elif isinstance(node, (ast.Call, ast.Subscript)):
            how, what = (
                (node.func, node.args) if hasattr(node, "func") else (node.value, [node.slice])
            )
            is_lookup = what and isinstance(what[0], ast.Constant) and what[0].value in FILES
            if is_lookup and ast.unparse(how).endswith(("import_module", "modules", "modules.get")):
                found.add(what[0].value)
    return found


@cache
def imports(module):
    return imports_in(FILES[module].read_bytes()) - {module}


def group(module):
    if module == "blindrobot.__main__":  # it only starts the command
        return "blindrobot.cli"
    inside = [name for name in ORDER if f"{module}.".startswith(f"{name}.")]
    return max(inside, key=len, default=module.partition(".")[0])


def test_hidden_imports_are_seen():
    source = """
def f():
    import maze
    importlib.import_module("pair_planner").x
    sys.modules["grading.report"], sys.modules.get("self_check")
"""
    assert imports_in(source) == {"maze", "pair_planner", "grading.report", "self_check"}


@pytest.mark.parametrize("module", FILES)
def test_imports_follow_the_order(module):
    own, used = group(module), {group(name) for name in imports(module)}
    watched = {*ORDER, *PICTURES, "PyQt6", "pytest"}
    standard = getattr(sys, "stdlib_module_names", used - watched)  # new in Python 3.10
    allowed = {*ORDER[: ORDER.index(own) + 1], *LIBRARIES.get(own, ())}
    if own.startswith("blindrobot"):  # in a starter these are missing, or are the student's
        allowed -= {"pair_planner", "sensorless_problem", "test_sensorless"}
    assert used - standard <= allowed


def test_the_search_knows_nothing_of_mazes():
    assert imports("astar_search") & FILES.keys() == {"search_solution"}


def test_there_is_no_circle():
    graph = {module: imports(module) & FILES.keys() for module in FILES}
    assert len(list(TopologicalSorter(graph).static_order())) == len(FILES)


def test_the_list_of_our_files_is_whole():
    assignment = {*(f"{name}.py" for name in FIVE), "mazes/", "README.md", "ASSIGNMENT.md"}
    listed = assignment | {*PACKAGES, *OF_A_CLONE}
    assert len(listed) == 22 and all((ROOT / name).exists() for name in listed)
    assert {path.name for path in ROOT.glob("*.py")} <= listed


def test_the_starter_is_small():
    assert len(starter_files()) < 100


def test_no_test_file_imports_another():
    for path in ROOT.glob("tests/**/*.py"):
        names = imports_in(path.read_bytes()) - {"test_sensorless"}
        assert not [name for name in names if name.startswith("test_")], path
