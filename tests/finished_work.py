"""The quick starter, as a student leaves it when all is done."""

from submissions import CORRECT, PROBLEM, QUESTION_PROMPTS, SCRIPT, quick_starter

from self_check.names import CITATION_PROMPT

EXPERIMENTS = """
    experiment("maze2.maz", bounding_box_heuristic)
    experiment("split.maz", BOTH)
    # No walls.
    experiment("a.maz", BOTH)
    experiment("b.maz", BOTH)  # A corridor.

    # A corner.
    experiment("c.maz", BOTH)
"""
CLEAN, CITED = "Nothing seems to be missing", f"{CITATION_PROMPT} provided"
LAST = '    experiment("c.maz", BOTH)'


def finished_starter(*edits, tools=True):
    """Each edit is (file, old, new). With None for old, new is the whole file."""
    files = quick_starter(tools) | {n: CORRECT[n] for n in (PROBLEM, "a.maz", "b.maz", "c.maz")}
    for name, old, new in [
        (SCRIPT, '# experiment("mine.maz", ALL_THREE)', EXPERIMENTS),
        (SCRIPT, CITATION_PROMPT, CITED),
        (SCRIPT, "Time taken:", "Time taken: 3 hours"),
        *((SCRIPT, each, f"{each}\n# Reason {len(each)}.") for each in QUESTION_PROMPTS),
        *edits,
    ]:
        assert old is None or old in files[name], old
        files[name] = new if old is None else files[name].replace(old, new)
    return files
