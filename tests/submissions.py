"""A plain correct submission, and edits that make it wrong or merely different."""

import csv
import io
import zipfile
from dataclasses import replace
from functools import cache
from unittest.mock import patch

from grading.starter import starter_files
from self_check.definition.manifest import assignment

HANDOUT = assignment()
QUESTIONS, QUESTION_PROMPTS = [*HANDOUT.questions], HANDOUT.prompts
QUICK = replace(HANDOUT, pictures=HANDOUT.pictures | {"maze2.maz": "....\n.##.\n..#."})

PROBLEM, SEARCH, SCRIPT = "sensorless_problem.py", "astar_search.py", "test_sensorless.py"

CORRECT = {
    PROBLEM: """
from maze import MOVES

class SensorlessProblem:
    def __init__(self, maze, target=None):
        self.maze, self.target = maze, target
        self.start_state = frozenset(maze.floor_squares())

    def is_goal(self, state):
        return len(state) == 1 and (self.target is None or self.target in state)

    def go(self, x, y, dx, dy):
        return (x + dx, y + dy) if self.maze.is_floor(x + dx, y + dy) else (x, y)

    def get_successors(self, state):
        result = []
        for dx, dy in MOVES.values():
            after = frozenset(self.go(x, y, dx, dy) for x, y in state)
            result.append((1, after))
        return result

    def size_heuristic(self, state):
        return len(state) - 1

    def bounding_box_heuristic(self, state):
        xs, ys = zip(*state)
        box = max(xs) - min(xs) + max(ys) - min(ys)
        if self.target is None:
            return box
        away = [abs(x - self.target[0]) + abs(y - self.target[1]) for x, y in state]
        return max(box, max(away))
""",
    SEARCH: """
from heapq import heappop, heappush
from search_solution import SearchSolution

def astar_search(task, h):
    result = SearchSolution(task, "mine")
    frontier, done, pushes = [(0, 0, 0, [task.start_state])], set(), 0
    while frontier:
        _, _, g, path = heappop(frontier)
        state = path[-1]
        if state in done: continue
        done.add(state)
        result.nodes_visited += 1
        if task.is_goal(state):
            result.path, result.cost = path, g
            return result
        for cost, after in task.get_successors(state):
            pushes += 1
            if after not in done:
                heappush(frontier, (g + cost + h(after), pushes, g + cost, path + [after]))
    return result  # no plan
""",
    SCRIPT: """# It took four hours. The proofs were hard.
from astar_search import astar_search
from maze import Maze
from sensorless_problem import SensorlessProblem

big = SensorlessProblem(Maze("maze2.maz")); astar_search(big, big.bounding_box_heuristic)
# A room, a corridor and a corner: which is the quickest to be sure in?
for name in ["small.maz", "split.maz", "a.maz", "b.maz", "c.maz"]:
    problem = SensorlessProblem(Maze(name))
    problem.maze.animate(astar_search(problem, problem.bounding_box_heuristic).path)
problem = SensorlessProblem(Maze("small.maz"), target=(0, 1))
assert astar_search(problem, problem.bounding_box_heuristic).cost == 6
pass  # the end

# 1. One move can merge many squares.
""",
    "a.maz": "...\n...",
    "b.maz": ".....",
    "c.maz": "..\n.#",
}


@cache
def quick_starter(tools=True):
    """The starter, with a maze2 that takes no time to search. Grade its work with asked=QUICK."""
    with patch("grading.starter.assignment", lambda: QUICK):
        return starter_files(tools)


def edited(*edits):
    """Each edit is (file, old, new), or (file,) to leave that file out."""
    files = dict(CORRECT)
    for name, *change in edits:
        if not change:
            del files[name]
        else:
            assert change[0] in files.setdefault(name, ""), change
            files[name] = files[name].replace(*change, 1)
    return files


def citing(files):
    """The same work with the provided A*, cited. An A* of one's own takes seconds to check."""
    files = {name: text for name, text in files.items() if name != SEARCH}
    return files | {SCRIPT: f"# I used the provided A* search.\n{files[SCRIPT]}"}


def encoded(files):
    return {name: text.encode() for name, text in files.items()}


def write(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
    return folder


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def inside(prefix, files):
    return {prefix + name: text for name, text in files.items()}


def rows(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


AFTER = "frozenset(self.go(x, y, dx, dy) for x, y in state)"
APPEND = "result.append((1, after))"
BOX = "max(xs) - min(xs) + max(ys) - min(ys)"
END = "pass  # the end"
PUSH = "            if after not in done:\n"
IN_PLACE = """set(state)
            for x, y in state:
                after.discard((x, y))
                after.add(self.go(x, y, dx, dy))
            after = frozenset(after)"""
ON_PUSH = """            if task.is_goal(after):
                result.path, result.cost = path + [after], g + cost
                return result
"""
LOOP = "        for dx, dy in MOVES.values():\n            after = "
SHARED_CACHE = """state, known={}):
        if state in known: return known[state]
        result = known[state] = []"""
VANISH = "frozenset((x + dx, y + dy) for x, y in state) & self.start_state"
FARTHEST = "max(abs(x - u) + abs(y - v) for x, y in state for u, v in state)"
CITE = (SCRIPT, "# It took", "# I use the A* search\n# that came with the assignment.\n# It took")

SEARCH_BIG = "astar_search(big, big.bounding_box_heuristic)"
GIVES_UP = (
    "import self_check; self_check.experiment(big.maze, big.bounding_box_heuristic, limit={})"
)
STALE_END = "while state in done: _, _, g, path = heappop(frontier); state = path[-1]"
OVERWRITES = (
    CORRECT[SEARCH]
    .replace("    while frontier:", "    latest = {}\n    while frontier:")
    .replace("done.add(state)", "done.add(state); g, path = latest.get(state, (g, path))")
    .replace(PUSH, PUSH + "                latest[after] = g + cost, path + [after]\n")
)

# (the line that must lose points, words that the feedback must have, edit)
WRONG = [
    *[
        ("get_successors", words, (PROBLEM, old, new))
        for words, old, new in [
            ("a frozenset", "after = frozenset(", "after = tuple("),
            ("a frozenset", "after = frozenset(", "after = list("),
            ("a frozenset", "after = frozenset(", "after = set("),
            ("maze.robotloc", "result = []", "result = []; self.maze.robotloc = list(state)"),
            ("all four", "return result", "return list(set(result))"),
            ("costs 1", APPEND, "result.append((int(after != state), after))"),
            ("all four", APPEND, f"if after != state: {APPEND}"),
            ("cost first", APPEND, "result.append((after, 1))"),
            (
                "blocked robot",
                AFTER,
                VANISH,
            ),
            ("no others", "MOVES.values()", "[*MOVES.values(), (0, 0)]"),
            ("MOVES.values()", "MOVES.values()", "MOVES"),
            ("is_floor", "y + dy) else", "y + dy) and x + dx < self.maze.height else"),
            ("afresh", AFTER, IN_PLACE),
            ("slid", "(x + dx, y + dy) if", "self.go(x + dx, y + dy, dx, dy) if"),
            (
                "share one set",
                f"[]\n{LOOP}{AFTER}",
                f"[]; after = frozenset()\n{LOOP}after | {AFTER}",
            ),
            ("Nothing moved", AFTER, "state"),
            ("another maze", "state):\n        result = []", SHARED_CACHE),
            ("while True", "result = []", "while True: print('flood' * 99)"),
            ("input()", "result = []", "result = input()"),
        ]
    ],
    *[
        ("is_goal", words, (PROBLEM, "return len(state) == 1 and", new))
        for words, new in [
            ("goal location", "return len(state) == 1  #"),
            ("never equals", "return state == self.target if self.target else len(state) == 1  #"),
            ("sys.exit", "raise SystemExit(0)  #"),
            ("crashed", "import os; os.abort()  #"),
        ]
    ],
    *[
        ("heuristics", words, (PROBLEM, old, new))
        for words, old, new in [
            ("Subtract 1", "len(state) - 1", "len(state)"),
            ("no notice", "len(state) - 1", "len(state - {self.target}) - (not self.target)"),
            ("smallest", BOX, BOX.replace("min(ys)", "min(5, *ys)")),
            (
                "must still walk",
                "is None:\n            return box",
                "is None or not box: return box",
            ),
            ("farthest two", BOX, FARTHEST),
            ("counting rows", BOX, "len(set(xs)) + len(set(ys)) - 2"),
            ("diagonal", BOX, "((max(xs) - min(xs)) ** 2 + (max(ys) - min(ys)) ** 2) ** 0.5"),
            *[
                ("largest Manhattan", "max(away)", wrong)
                for wrong in ("sum(away)", "min(away)", "sum(away) / len(away)", "away[0]")
            ],
        ]
    ],
    *[
        ("astar", words, (SEARCH, old, new))
        for words, old, new in [
            ("already been explored", "if state in done: continue", "pass"),
            ("isn't always 1", "pushes += 1", "pushes += 1; cost = 1"),
            ("problem.maze", '"mine"', "str(task.maze.width)"),
            ("goal's path cost", "path, g\n", "path, len(path) - 1\n"),
            ("when it is pushed", "pushes += 1", "pushes += 1; result.nodes_visited = pushes"),
            ("runs out", "return result  # no plan", "return None"),
            ("runs out", "return result  # no plan", "heappop(frontier)"),
            ("heuristic alone", "g + cost + h(after)", "h(after)"),
            ("path cost + heuristic", "g + cost + h(after)", "g + cost"),
            ("Test the start", "if task.is_goal(state):", "if g and task.is_goal(state):"),
            ("not when you push", PUSH, ON_PUSH + PUSH),
            ("only with heappush", "heappush(frontier, ", "frontier.append("),
            ("first push", PUSH, "            if all(e[3][-1] != after for e in frontier):\n"),
            ("counter", "h(after), pushes,", "h(after), 0,"),
            ("counts for too much", "+ h(after)", "+ 1.1 * h(after)"),
            ("G comes out before A", "+ h(after)", "+ 0.9 * h(after)"),
            ("G comes out before", "h(after)", "h(state)"),
            ("from the start to the goal", "path, g\n", "path[::-1], g\n"),
            ("set no limit", "while frontier:", "while frontier and len(done) < 100_000:"),
            (
                "set no limit",
                "if task.is_goal(state):",
                "if task.is_goal(state) or len(done) > 5000:",
            ),
        ]
    ],
    ("astar", "worse way", (SEARCH, CORRECT[SEARCH], OVERWRITES)),
    ("astar", "while you are skipping", (SEARCH, "if state in done: continue", STALE_END)),
    ("astar", "no citation", (SEARCH,)),
    ("experiments", "Load maze2", (SCRIPT, "; astar_search(big, big.bounding_box_heuristic)", "")),
    ("experiments", "gave up", (SCRIPT, SEARCH_BIG, GIVES_UP.format(2))),
    ("experiments", "gave up", (SCRIPT, SEARCH_BIG, GIVES_UP.format(60))),
    ("experiments", "Load split", (SCRIPT, '"split.maz", ', "")),
    ("experiments", "three different", (SCRIPT, '"c.maz"', '"maze1.maz"')),
    ("experiments", "not uploaded", (SCRIPT, '"c.maz"', '"corridor.maz"')),  # one of ours
    ("experiments", "ZeroDivisionError", (SCRIPT, END, "1 / 0")),
    ("experiments", "out of time", (SCRIPT, "big = ", "while True: pass\nbig = ")),
    ("experiments", "is missing", (SCRIPT,)),
]

NULL_ON_MAZE1 = 'print(astar_search(SensorlessProblem(Maze("maze1.maz")), lambda s: 0))'
COUNTED = """problem = SensorlessProblem(Maze("half.maz"))
assert astar_search(problem, lambda s: 0).nodes_visited == 13112"""

HEAD = (
    CORRECT[SCRIPT].partition("big = ")[0]
    + """
# A room, a corridor and a corner: which is the quickest to be sure in?
NAMES = ["maze2.maz", "split.maz", "a.maz", "b.maz", "c.maz"]
def run(name):
    problem = SensorlessProblem(Maze(name))
    return len(astar_search(problem, problem.bounding_box_heuristic).path)
"""
)
GUARD = 'if __name__ == "__main__":\n    '
SCRIPTS = {
    "parametrized": "import pytest\n@pytest.mark.parametrize('name', NAMES)\n"
    "def test_it(name): run(name)",
    "pytest_class": "class TestMazes:\n    def test_all(self): [*map(run, NAMES)]",
    "unittest": "import unittest\nclass Mazes(unittest.TestCase):\n"
    "    def test_all(self): [*map(run, NAMES)]",
    "unittest_main": "import unittest\nclass Mazes(unittest.TestCase):\n"
    f"    def test_all(self): [*map(run, NAMES)]\n{GUARD}unittest.main()",
    "input": "for name in NAMES: run(name); input('Press Enter')",
    "pool": f"import multiprocessing\n{GUARD}multiprocessing.Pool(2).map(run, NAMES)",
    "process": f"from multiprocessing import Process\n{GUARD}for name in NAMES:\n"
    "        p = Process(target=run, args=[name]); p.start(); p.join(0.01); p.terminate()",
    "alarm": "import signal\ndef ring(*_): raise TimeoutError\n"
    "signal.signal(signal.SIGALRM, ring)\n"
    "for name in NAMES: signal.alarm(30); run(name); signal.alarm(0)",
    "os_exit": "import os; [*map(run, NAMES)]; os._exit(0)",
    "experiment": "from self_check import experiment\n"
    "for name in NAMES: experiment(name, SensorlessProblem.bounding_box_heuristic)",
}

DIFFERENT = {
    **{
        name: [
            (SCRIPT, CORRECT[SCRIPT], f"{HEAD}{code}\n\n# 1. One move can merge many squares.\n")
        ]
        for name, code in SCRIPTS.items()
    },
    "late_helper": [
        ("limits.py", "", "ONE = 1"),
        (PROBLEM, "result = []", "import limits; result = [][: limits.ONE]"),
    ],
    "plain": [],
    "reversed": [(PROBLEM, "return result", "return tuple(result[::-1])")],
    "newest_first": [(SEARCH, "h(after), pushes", "h(after), -pushes")],
    "keyword_only": [(PROBLEM, "maze, target=None", "maze, *, target=None")],
    "cited": [(SEARCH,), CITE],
    "own_maze_py": [("maze.py", "", "raise RuntimeError")],
    "helper": [("planners.py", "", "ONE = 1"), (PROBLEM, "\n", "from planners import ONE\n")],
    "drawing": [
        ("maze_player.py", "", "ONE = 1"),
        (PROBLEM, "\n", "from maze_player import ONE\n"),
    ],
    "shared_helper": [
        (SEARCH, "\n", "ONE = 1\n"),
        (PROBLEM, "\n", "from astar_search import ONE\n"),
    ],
    "folders": [(SCRIPT, '"a.maz"', r'r"C:\\mazes\\A.maz"')],
    "slow": [(SCRIPT, "big = ", f"{NULL_ON_MAZE1}\nimport time; time.sleep(999)\nbig = ")],
    "counted": [("half.maz", "", "..#..\n.....\n.###.\n.....\n..#.."), (SCRIPT, END, COUNTED)],
    "exits": [(SCRIPT, END, "raise SystemExit")],
    "pytest_style": [(SCRIPT, "big = ", "def test_big(): big = ")],
}
