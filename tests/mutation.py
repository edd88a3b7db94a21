"""Break the code at random, with cosmic-ray's operators, and see whether the quick tests notice.

    pip install cosmic-ray
    python tests/mutation.py --sample 100 > mutants.txt
    python tests/mutation.py --survivors mutants.txt

It works in a copy of the project. Read each survivor: some change nothing that matters.
"""

import argparse
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import parso
from cosmic_ray.ast import ast_nodes
from cosmic_ray.mutating import mutate_code
from cosmic_ray.plugins import get_operator, operator_names

ROOT = Path(__file__).resolve().parent.parent
GRADING = (
    "tests/grading/storage tests/grading/finishing tests/grading/uploads/test_worksheets.py "
    "tests/grading/test_model.py tests/grading/test_class_model.py "
    "tests/grading/test_classroom.py"
)
AREAS = {  # the sources, and the tests that answer for them
    "assignment": (
        "astar_search.py sensorless_problem.py search_solution.py maze.py",
        "tests/assignment/test_astar_search.py tests/assignment/test_sensorless_problem.py "
        "tests/assignment/test_maze.py tests/self_check/test_experiments.py "
        "tests/self_check/test_clean_run.py",
    ),
    "script": ("test_sensorless.py", "test_sensorless.py"),
    "storage": ("grading/storage/**/*.py", f"{GRADING} tests/grading/marking"),
    "finishing": ("grading/finishing/*.py", GRADING),
}
DECIDE_NO_GRADE = {"class_page.py", "survey.py"}
SLIPS = re.compile(  # the rest, such as + to << or | to ** in a type, are nobody's mistake
    r"(Add_Sub|Sub_Add|Mul_Div|Div_Mul|_Eq_NotEq|NotEq_Eq|Lt_LtE|LtE_Lt|Gt_GtE|GtE_Gt|Is_IsNot"
    r"|IsNot_Is|Delete_Not|Delete_USub|AddNot|With(True|False|And|Or|Break|Continue)"
    r"|NumberReplacer|ZeroIterationForLoop)$"
)
PATIENCE = 90  # seconds, after which a mutant is taken to be in an endless loop


def mutants():
    """Each as (area, file, operator, occurrence, line)."""
    operators = {name: get_operator(name)() for name in operator_names() if SLIPS.search(name)}
    for area, (sources, _) in AREAS.items():
        paths = sorted(path for pattern in sources.split() for path in ROOT.glob(pattern))
        for path in (each for each in paths if each.name not in DECIDE_NO_GRADE):
            nodes = list(ast_nodes(parso.parse(path.read_text("utf-8"))))
            for name, operator in sorted(operators.items()):
                places = [place for node in nodes for place in operator.mutation_positions(node)]
                for occurrence, ((line, _), _) in enumerate(places):
                    yield area, path.relative_to(ROOT).as_posix(), name, occurrence, line


def passes(copy, area, **variables):
    tests = AREAS[area][1].split()
    command = [sys.executable, "-m", "pytest", "-xq", "--tb=no", "--assert=plain", *tests]
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"} | variables
    try:
        run = subprocess.run(
            command, cwd=copy, env=environment, capture_output=True, timeout=PATIENCE
        )
    except subprocess.TimeoutExpired:
        return False
    return run.returncode == 0


def survives(copy, area, file, operator, occurrence):
    """Whether the tests pass all the same, and the line as it was changed."""
    source = (copy / file).read_text("utf-8")
    mutated = mutate_code(source, get_operator(operator)(), occurrence)
    changed = [new for old, new in zip(source.splitlines(), mutated.splitlines()) if old != new]
    (copy / file).write_text(mutated, "utf-8")
    survived = passes(copy, area, PYTHONDONTWRITEBYTECODE="1")
    (copy / file).write_text(source, "utf-8")
    return survived, "".join(changed[:1]).strip()


def label(mutant):
    return "{1}:{4} {2} {3}".format(*mutant)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--sample", type=int, default=100, help="how many mutants to try")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--areas", nargs="+", choices=AREAS, default=AREAS)
    parser.add_argument("--survivors", type=Path, help="try only those of this earlier output")
    arguments = parser.parse_args()
    every = [each for each in mutants() if each[0] in arguments.areas]
    random.Random(arguments.seed).shuffle(every)
    chosen = every[: arguments.sample]
    if arguments.survivors:
        earlier = arguments.survivors.read_text()
        chosen = [each for each in every if f"SURVIVED {label(each)} " in earlier]
    killed = 0
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copytree(ROOT, Path(folder, "copy"), ignore=shutil.ignore_patterns(".*"))
        for area in sorted({each[0] for each in chosen}):
            if not passes(copy, area, PYTHONDONTWRITEBYTECODE=""):
                sys.exit(f"The tests of {area} fail, or are too slow, with nothing broken.")
        for mutant in chosen:
            survived, line = survives(copy, *mutant[:4])
            killed += not survived
            print("SURVIVED" if survived else "killed", label(mutant), "|", line, flush=True)
    print(f"Killed {killed} of {len(chosen)}, out of {len(every)} mutants in all.")


if __name__ == "__main__":
    main()
