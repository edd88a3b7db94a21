"""The one list of our own files, and the prompts that every starter opens with."""

from __future__ import annotations

import re
from pathlib import Path

PROBLEM, SEARCH, SCRIPT = "sensorless_problem.py", "astar_search.py", "test_sensorless.py"
PAGES = ("ASSIGNMENT.md", "README.md")
GUIDE = "blind_robot.ipynb"
THEIRS = (PROBLEM, SEARCH, SCRIPT, GUIDE, *PAGES)  # a starter's files that a student may write in
ALWAYS_OURS = ("maze.py", "search_solution.py")  # the grader puts these in place of any uploaded
INI = "assignment.ini"
LAUNCHER, TOOLS_FOLDER = "blindrobot.py", "blindrobot/"

# What goes where. A name that ends in / is a whole folder.
PACKAGES = ("maze_player/", "self_check/")
PROVIDED = (*ALWAYS_OURS, *PACKAGES)  # what a student's files need beside them
_PLANNERS = ("blindrobot/*.py", "blindrobot/planners/")
TOOLS = (  # what a starter adds, unless it is built with --no-tools
    LAUNCHER, *_PLANNERS, "blindrobot/checks/", "blindrobot/watch/", "blindrobot/cli/*.py",
    "mazes/challenge/",
)  # fmt: skip
WORKER = (*PROVIDED, *_PLANNERS, "grading/__init__.py", "grading/running/")
AUTOGRADER = (*WORKER, PROBLEM, SEARCH, "grading/")
OF_A_CLONE = (  # what a clone has at its top, besides the assignment
    INI, LAUNCHER, TOOLS_FOLDER, "CHANGELOG.md", "pair_planner.py", "pyproject.toml",
    "requirements.txt", "benchmarks/", "docs/", "examples/", "grading/", "tests/",
)  # fmt: skip
NOT_IN_A_STARTER = (  # only a clone has an assignment.ini to read, or can be installed
    "self_check/definition/ini.py", "self_check/definition/markers.py",
    "self_check/definition/sections.py",
    "self_check/definition/solution.py", "blindrobot/__main__.py",
)  # fmt: skip
ANSWERS = (SCRIPT, INI, "pair_planner.py", "grading/demo.py", "grading/quiz/")  # never a worker's

# The grader passes over these, so --hand-in must not count on them.
ENVIRONMENT = r"(?i)(v|virtual|my)?env[\d.]*|site-packages|node_modules|conda-meta"  # a folder
MAX_FILE = 5 * 2**20  # anything larger is no program or maze
MAX_DOCUMENT = 50 * 2**20
DOCUMENTS = (".pdf", ".docx", ".doc", ".odt", ".rtf", ".pages")
PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".webp", ".tif", ".tiff", ".heic")
NOTEBOOK = ".ipynb"
SCRIPT_SECONDS = 120  # of processor time, with long searches cut short

EDITION_LINE = (
    "# Blind Robot, edition {}. Keep this line: it tells the grader which starter you have."
)
EDITION_ID = re.compile(rb"Blind Robot, edition ([0-9a-f]{8})\b")
HAND_INS_MANIFEST = "starter-manifest.json"  # the starter's, as a hand-in carries it
CITATION_PROMPT = 'Citation (such as "I used the provided A* search."):'
CITATION_PROMPTS = (CITATION_PROMPT, "Citation (say here whose search you used):")  # and until 1.3
FEEDBACK_PROMPTS = ("Time taken:", "What was hard:", "What was easy:", "What was unclear:")


def size_limit(name: str) -> int:
    is_a_document = name.lower().endswith((*DOCUMENTS, *PICTURES, NOTEBOOK))
    return MAX_DOCUMENT if is_a_document else MAX_FILE


def read_files(folder: Path, *names: str) -> dict[str, bytes]:
    """The files that some of the names above stand for, by their paths within a folder."""
    files = {}
    for name in names:
        for path in sorted(folder.glob(f"{name}**/*" if name.endswith("/") else name)):
            inner = path.relative_to(folder).as_posix()
            is_clutter = "/." in inner or "/__pycache__/" in inner
            if path.is_file() and not is_clutter:
                files[inner] = path.read_bytes()
    return files
