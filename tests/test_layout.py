"""The table in docs/code.md: what lives where, and which way imports point."""

import ast
import sys
from graphlib import TopologicalSorter

import pytest
from conftest import ROOT

FIVE = {"maze", "sensorless_problem", "astar_search", "search_solution", "test_sensorless"}
STARTER = FIVE | {"self_check", "maze_window", "maze_drawing", "maze_help"}
# The tools run in a starter too, where the other three of the five are the student's.
SUPPLIED = {"maze", "search_solution", "self_check", "maze_window", "maze_drawing", "maze_help"}
PLANNERS = SUPPLIED | {"blindrobot.planners", "blindrobot.children"}
CHECKS = PLANNERS | {"blindrobot.checks", "blindrobot.background"}
WATCH = CHECKS | {"blindrobot.routes", "blindrobot.watch"}
PICTURES = {"PIL", "numpy", "scipy"}

MAY_IMPORT = {
    **dict.fromkeys(FIVE, STARTER),
    "astar_search": {"search_solution"},
    "self_check": STARTER | {"pytest"},
    "maze_window": {"maze_window", "maze_drawing", "PyQt6"},
    "maze_drawing": {"maze_drawing"},
    "maze_help": {"maze_help", "maze_window", "maze_drawing"},
    "pair_planner": FIVE,
    "blindrobot.planners": PLANNERS,
    "blindrobot.children": set(),
    "blindrobot.background": PLANNERS,
    "blindrobot.checks": CHECKS,
    "blindrobot.routes": {"blindrobot.routes", "astar_search", *PICTURES},
    "blindrobot.watch": WATCH | PICTURES | {"PyQt6"},
    "grading": WATCH | FIVE | {"grading", "PyQt6", "pytest", "pypdfium2", "pypandoc"},
    "blindrobot.cli": WATCH | {"grading", "blindrobot.cli"},
    "blindrobot": {"blindrobot.cli"},
}

PACKAGES = ("self_check", "maze_drawing", "maze_window", "maze_help", "blindrobot", "grading")
FORWARDERS = {path for path in ROOT.glob("*.py") if "An old import name" in path.read_text("utf-8")}
FILES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for pattern in ("*.py", *(f"{package}/**/*.py" for package in PACKAGES))
    for path in ROOT.glob(pattern)
    if path not in FORWARDERS
}


def imports(path):
    """The modules that a file imports, at any depth of indent."""
    found = set()
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            found |= {each.name for each in node.names}
        elif isinstance(node, ast.ImportFrom):
            inner = [f"{node.module}.{each.name}" for each in node.names]
            found |= {name if name in FILES else node.module for name in inner}
    return found


def group(module):
    inside = [name for name in MAY_IMPORT if f"{module}.".startswith(f"{name}.")]
    return max(inside, key=len, default=module.partition(".")[0])


@pytest.mark.parametrize("module", FILES)
def test_imports_follow_the_table(module):
    used = {group(name) for name in imports(FILES[module])}
    watched = {*MAY_IMPORT, *PICTURES, "PyQt6", "pytest", *(path.stem for path in FORWARDERS)}
    standard = getattr(sys, "stdlib_module_names", used - watched)  # new in Python 3.10
    assert used - standard <= MAY_IMPORT[group(module)]


def test_there_is_no_circle():
    graph = {module: imports(path) & FILES.keys() for module, path in FILES.items()}
    assert len(list(TopologicalSorter(graph).static_order())) == len(FILES)


def test_forwarders_are_alike_and_unused():
    texts = [path.read_text().splitlines() for path in FORWARDERS]
    assert len({(len(lines), lines[0]) for lines in texts}) == 1 and len(texts[0]) == 3
    for path in [*ROOT.glob("tests/**/*.py"), *ROOT.glob("benchmarks/*.py")]:
        assert not imports(path) & {each.stem for each in FORWARDERS}, path
