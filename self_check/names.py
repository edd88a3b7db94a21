"""The assignment's files, and the starter's prompts, which must not be taken for answers."""

PROBLEM, SEARCH, SCRIPT = "sensorless_problem.py", "astar_search.py", "test_sensorless.py"
ALWAYS_OURS = ("maze.py", "search_solution.py")  # the grader puts these in place of any uploaded
PROVIDED_MAZES = ("small.maz", "maze1.maz", "maze2.maz", "split.maz")
TOOLS = (  # what the paths in a starter's blindrobot folder start with
    "__init__.py", "__main__.py", "background.py", "children.py",
    "checks/", "cli/", "planners/", "watch/",
)  # fmt: skip

CITATION_PROMPT = "Citation (say here whose search you used):"
FEEDBACK_PROMPTS = ("Time taken:", "What was hard:", "What was easy:", "What was unclear:")
QUESTION_PROMPTS = (
    "[A belief state that the size heuristic overestimates, and what follows]",
    "[Why the bounding box never overestimates, and is consistent]",
    "[Why the distance to the goal never overestimates, nor does the larger of two]",
    "[How the three heuristics compared, and where the box helped least]",
    "[A bound on the number of belief states, and why most are never reached]",
    "[Getting sure first and then walking to the goal: is that shortest?]",
)
EXPERIMENTS_PROMPT = "Test maze2.maz, split.maz and at least three mazes of your own, like this:"


def is_supplied(path: str) -> bool:
    """Whether a file came with some starter. An earlier one held self_check as one file."""
    modules = (*ALWAYS_OURS, "self_check.py")
    folders = ("self_check/", "maze_window/", "maze_drawing/")
    tools = tuple(f"blindrobot/{start}" for start in TOOLS)
    return path in modules or path.startswith(folders + tools)
