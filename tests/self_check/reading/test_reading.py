"""Citations, answers and feedback, as students really write them."""

import pytest
from submissions import HANDOUT, PROBLEM, QUESTIONS, SCRIPT, encoded, quick_starter

from grading.handing_out.editions import find_feedback
from grading.storage.showing import UNSPLIT, split_answers
from self_check.names import CITATION_PROMPT
from self_check.reading.citation import find_citation
from self_check.reading.comments import find_answers


@pytest.mark.parametrize(
    ("source", "verdict"),
    [
        ("# Uses the provided A* search.\nimport os", "clear"),
        ('"""Credit: astar_search.py is from the course."""', "clear"),
        ("\ufeffimport os\r\n# We used the given A-star\r\nx = 1", "clear"),
        ("# A-star was given to us", "doubtful"),
        ("# I used the provided A* and did not change it.", "clear"),
        (f"# {CITATION_PROMPT} the provided one", "clear"),
        ("# I used the provided A* search, not my own.", "clear"),
        ("# I didn't write my own; I used the provided astar_search.py.", "clear"),
        ("# Of course, A* was hard.", "doubtful"),
        ("# Of course, it was hard.\nfrom astar_search import astar_search", "none"),
        ("# I did no research for this course.", "none"),
        (f"# {CITATION_PROMPT}\n#\n# Feedback", "none"),
        ("x = 1\n# Uses the provided A* search.", "doubtful"),
        ("# I did not use the provided A* search.", "doubtful"),
        ("# The provided A* was hard to read.", "doubtful"),
        ("# I used the provided A* search and my own mazes", "clear"),
        (f"# {CITATION_PROMPT}\n# I used the provided A* search.", "clear"),
        ("# TODO: cite the search", "doubtful"),
        ("# Time taken: 3 hours, mostly on the search in the assignment", "doubtful"),
        ("# What was easy: I used the provided A* search.", "doubtful"),
        ("# What was easy: Part 1.\n# I used the provided A* search.", "doubtful"),
        ("# Time taken: 3 hours\n# Citation: I used the provided A* search.", "clear"),
        ("# I used the provided A* search?", "doubtful"),
        ("# I relied on the supplied A-star.", "clear"),
        ("# I used the provided A* as a model and wrote my own.", "doubtful"),
        ("# I used the course search engine", "doubtful"),
        ("# TODO: cite it, e.g.\n# I used the provided A* search.", "doubtful"),
        ("# time taken: 3 hours. I used the provided A* search.", "doubtful"),
    ],
)
def test_citations(source, verdict):
    cited, words = find_citation(encoded({SCRIPT: source}))
    assert ("clear" if cited else "doubtful" if words else "none") == verdict


def test_the_prompt_is_no_citation_but_its_example_is():
    assert find_citation(encoded({SCRIPT: quick_starter()[SCRIPT]})) == (False, "")
    example = CITATION_PROMPT.split('"')[1]
    script = quick_starter()[SCRIPT].replace(CITATION_PROMPT, f"{CITATION_PROMPT} {example}")
    assert find_citation(encoded({SCRIPT: script})) == (True, "")


@pytest.mark.parametrize(
    "files",
    [
        {SCRIPT: 'x = (\n# setup\ny = 1\n"""\nPart 5\n1. Because.\n"""\nif __name__: main()\n'},
        {SCRIPT: "x = 1\nANSWERS = '''\n1. Because.\n'''"},
        {SCRIPT: "x = 1", PROBLEM: "x = 1\n# 1. Because."},
        {SCRIPT: "x = 1", "answers.md": "1. Because."},
        {"Part5.TXT": "\ufeff1. Because.\r\n"},
    ],
)
def test_answers_are_found(files):
    answers = find_answers(encoded(files))
    assert "1. Because." in answers and "setup" not in answers


@pytest.mark.parametrize(
    "filler",
    [
        "# " + "-" * 40,
        "# print(path)\n# for x in y:\n#     run(x)",
        "# Part 5: answers\n#\n# 1.\n# 2.",
    ],
)
def test_filler_is_blank(filler):
    files = encoded({SCRIPT: f"{filler}\nx = 1\n{filler}\n"})
    assert (find_answers(files), find_feedback(files)) == ("", "")


WORDS = ["alpha", "bravo", "charlie", "delta", "echo", "foxtrot"]


@pytest.mark.parametrize(
    "labels",
    [
        *(
            [form.format(n) for n in "123456"]
            for form in (
                "{}.",
                "{})",
                "({})",
                "{}:",
                "{} -",
                "Q{}",
                "Q{}:",
                "**{}.**",
                "## Question {}\n",
                "5.{}",
                "[{}]",
                "#{}",
                "Answer {}:",
                "--- Q{} ---\n",
            )
        ),
        [f"Question {n}:" for n in ("one", "two", "three", "four", "five", "six")],
        [f"({letter})" for letter in "abcdef"],
        [f"{n}." for n in ("i", "ii", "iii", "iv", "v", "vi")],
    ],
    ids=lambda labels: labels[1],
)
def test_numberings(labels):
    text = "\n".join(f"{label} {word}, over\n2.5 lines" for label, word in zip(labels, WORDS))
    answers = split_answers(f"Part 5\n{text}", HANDOUT)
    assert [[word for word in WORDS if word in answers[q]] for q in QUESTIONS] == [
        [w] for w in WORDS
    ]


def test_a_title_and_lists_within_answers():
    text = "Ann Lee\n1. alpha\n   1. one\n   2. two\n2. bravo\n(a) x\n3. c\n4. d\n5.\n6. end"
    answers = split_answers(text, HANDOUT)
    assert answers["q1"].startswith("Ann Lee") and answers["q1"].endswith("2. two")
    assert (answers["q2"], answers["q5"]) == ("2. bravo\n(a) x", "5.")


MOVES = "".join(f"{n}. north\n" for n in range(1, 7))


@pytest.mark.parametrize(
    "text",
    [
        "No numbers at all.",
        "1. alpha\n2. bravo\n1. again\n2. and again",
        "1. alpha\n2. bravo\n4. delta\n5. echo\n6. foxtrot",
        "1. alpha\nQ2: bravo\n3) charlie\nQuestion 4. delta\n(5) echo\n6. foxtrot",
        f"1. My plan\n{MOVES}2. bravo\n3. charlie\n4. delta\n5. echo\n6. foxtrot",
        f"It overestimates, as this plan shows:\n{MOVES}There are 2^n states.",
    ],
)
def test_what_cannot_be_split_is_shown_whole(text):
    assert set(split_answers(text, HANDOUT).values()) == {f"{UNSPLIT}\n{text}"}
