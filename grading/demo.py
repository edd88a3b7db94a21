"""A small made-up class, so that an instructor can try every step before the term starts."""

from __future__ import annotations

import re
from pathlib import Path

from grading.files import write_whole
from grading.handing_out.old_starters import handout
from grading.storage.folder import GradeFolder
from grading.supplied import our_text
from grading.tables import table_bytes
from grading.uploads import Student, our_solution
from self_check.definition.manifest import assignment
from self_check.definition.markers import replace_blocks
from self_check.names import PROBLEM, SCRIPT, SEARCH

# For each of the handout's questions: a good answer, a thin one and a wrong one.
_ANSWERS = [
    (
        "In small.maz, {(2, 2), (3, 2), (2, 1), (3, 1)} has size estimate 3, but north and then\n"
        "east are enough. So plans need not be shortest, and on maze1 I got 15 moves against 14.",
        "The start state, since one move can merge several squares.",
        "{(0, 0), (3, 2)} is overestimated, because the two squares are so far apart.",
    ),
    (
        "A move shifts only x or only y, by 1 at most, so the box shrinks by 1 at most, which is\n"
        "what the move costs. That is consistency, and h is 0 at a goal, so it is admissible too.",
        "The robot has to cross the box, so that is never too much.",
        "It is admissible because it always found the shortest plan when I ran it.",
    ),
    (
        "The farthest robot must walk at least that far, a square at a time. The larger of two\n"
        "lower bounds is one of them, so it is still a lower bound.",
        "Walls can only make the way longer.",
        "The larger one is admissible because it is closer to the truth.",
    ),
    (
        "Null explored the most. The box helped least on my winding maze, where the squares are\n"
        "close together but the way between them is long.",
        "The box was usually best, and null was worst.",
        "They all explored about the same number.",
    ),
    (
        "2^n, one for each set. All robots make the same move, so a set only shifts or shrinks,\n"
        "and squares with a wall behind them are left empty.",
        "There are 2^n at most.",
        "n squared, since there are n rows and n columns.",
    ),
    (
        "By an ordinary search from the known square. That need not be shortest overall: on\n"
        "maze1 it takes 14 + 10 moves, where planning for (5, 0) from the start takes 16.",
        "Use breadth-first search from there. It might be longer.",
        "Yes, since two shortest plans put together make a shortest plan.",
    ),
]
_FEEDBACK = [
    ("3 hours", "The proof of consistency.", "Nothing."),
    (
        "about 5 hours",
        "get_successors, until I stopped editing a copy.",
        "Whether a blocked move costs 1.",
    ),
    ("90 minutes", "Making mazes that A* could finish.", "What is meant by a bound."),
    ("4-6 hrs", "The counterexample.", "Which way y points."),
]
_CITED = "I used the provided A* search."
# Each student's citation, and a slip in their code as (right, wrong).
_CLASS = [
    (_CITED, ("", "")),
    (_CITED, ("len(state) - 1", "len(state)")),
    (_CITED, ("(1, frozenset(", "(1, tuple(")),
    ("I looked at a search before I began, and used some of it.", ("", "")),
    (_CITED, ("max(box, max(abs", "max(box, sum(abs")),
    ("", ("len(state) - 1", "len(state)")),
    (_CITED, ("return state == {self.goal}", "return len(state) == 1")),
    (_CITED, ("", "")),
]
_MAZES = {"room": "....\n.#..\n....", "hook": "....\n###.\n....", "ring": "....\n.##.\n...."}
_ANY_ANSWER = ("A made-up answer, with its reasons.", "A made-up answer.", "I don't know.")
_OWN = {
    "room": "One pillar in a room: does it help to gather the squares?",
    "hook": "A winding maze, where the box should be a poor guess.",
    "ring": "A ring, where robots can chase each other.",
}


def demo_class(out: str | Path) -> list[Student]:
    """The students, as if from Canvas. A gradebook for them is written to out, for finish."""
    students = [_student(number) for number in range(len(_CLASS))]
    folder = GradeFolder(out)
    real = {record.name for record in folder.records} - {student.name for student in students}
    if real or (not folder.records and (folder.path / "grades.csv").exists()):
        raise ValueError(f"{out} holds a real class; give the demo a folder of its own")
    rows = [
        ["Student", "ID", "Section", "Blind Robot (301)"],
        ["    Points Possible", "", "", f"{sum(assignment().points.values()):.2f}"],
    ]
    rows += [[student.name, student.canvas_id, "Demo", ""] for student in students]
    write_whole(folder.path / "demo-export.csv", table_bytes(rows))
    return students


def _student(number: int) -> Student:
    ours, (citation, slip) = our_solution(), _CLASS[number]
    time, hard, unclear = _FEEDBACK[number % len(_FEEDBACK)]
    twin = number % 7  # the last student's work is much like the first's
    asked, known = assignment(), dict(zip(handout().prompts, _ANSWERS))
    choices = (known.get(prompt, _ANY_ANSWER) for prompt in asked.prompts)
    answers = (f"{q}. {each[(twin * q + twin // 3) % 3]}" for q, each in enumerate(choices, 1))
    experiments = [f'experiment("{name}", bounding_box_heuristic)\n' for name in asked.required]
    experiments += [f'# {why}\nexperiment("{name}.maz", ALL_THREE)\n' for name, why in _OWN.items()]
    blocks = {
        "citation": _comment(citation),
        "feedback": _comment(
            f"Time taken: {time}\nWhat was hard: {hard}\nWhat was unclear: {unclear}"
        ),
        "experiments": "".join(experiments),
        "": "",
        "answers": _comment("\n".join(answers)),
    }
    files = {
        SCRIPT: replace_blocks(SCRIPT, our_text(SCRIPT), blocks).encode(),
        PROBLEM: re.sub(r".* SOLUTION.*\n", "", ours[PROBLEM].decode()).replace(*slip).encode(),
        SEARCH: ours[SEARCH],
    }
    for name, picture in _MAZES.items():  # each student's mazes have their own size
        rows = [row[:2] + row[2] * (twin % 3 + 1) + row[3:] for row in picture.split()]
        files[f"{name}.maz"] = "\n".join(rows + rows[-1:] * (twin // 3)).encode()
    name, canvas_id, late = f"student{number + 1:02}", str(1001 + number), number == 4
    label = f"{name}_LATE" if late else name
    return_as = f"{label}_{canvas_id}_{5001 + number}_{SCRIPT}"
    return Student(name, canvas_id, late, files, "canvas", return_as)


def _comment(text: str) -> str:
    return "".join(f"# {line}\n" for line in text.splitlines())
