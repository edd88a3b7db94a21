"""The assignment's files, and the prompts that every starter opens with."""

PROBLEM, SEARCH, SCRIPT = "sensorless_problem.py", "astar_search.py", "test_sensorless.py"
PAGES = ("ASSIGNMENT.md", "README.md")
GUIDE = "blind_robot.ipynb"
THEIRS = (PROBLEM, SEARCH, SCRIPT, GUIDE, *PAGES)  # a starter's files that a student may write in
ALWAYS_OURS = ("maze.py", "search_solution.py")  # the grader puts these in place of any uploaded
BESIDE_MAZE = (  # what those need, with no window
    "maze_help/*.py",
    "self_check/**/*.py",
    "self_check/checks/examples.json",
    *(f"maze_drawing/*.{kind}" for kind in ("py", "html", "js")),
)

# The grader passes over these, so --hand-in must not count on them.
ENVIRONMENT = r"(?i)(v|virtual|my)?env[\d.]*|site-packages|node_modules|conda-meta"  # a folder
MAX_FILE = 5 * 2**20  # anything larger is no program or maze
MAX_DOCUMENT = 50 * 2**20
DOCUMENTS = (".pdf", ".docx", ".doc", ".odt", ".rtf", ".pages")
PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".webp", ".tif", ".tiff", ".heic")
NOTEBOOK = ".ipynb"
SCRIPT_SECONDS = 120  # of processor time, with long searches cut short

CITATION_PROMPT = "Citation (say here whose search you used):"
FEEDBACK_PROMPTS = ("Time taken:", "What was hard:", "What was easy:", "What was unclear:")


def size_limit(name: str) -> int:
    is_a_document = name.lower().endswith((*DOCUMENTS, *PICTURES, NOTEBOOK))
    return MAX_DOCUMENT if is_a_document else MAX_FILE
