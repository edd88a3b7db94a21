"""An instructor changes assignment.ini, and everything follows."""

import json
import random
import re
import shutil

import pytest
from clones import HEAD, INI, answered, finished, full_marks
from conftest import ROOT, fake_grade
from grade_folders import totals
from submissions import CORRECT, PROBLEM, SCRIPT, SEARCH, rows, write

from grading.grader import grade
from grading.handing_out import editions
from grading.marking.evidence import exhibits
from grading.marking.marker import Marker
from grading.starter import starter_files
from grading.storage.showing import BLANK, UNSPLIT, split_answers
from grading.supplied import our_text
from maze import Maze
from self_check.definition import manifest
from self_check.definition.assignment import LINES
from self_check.definition.ini import read_assignment
from self_check.reading.answers import OTHER_VERSION, split


@pytest.mark.slow
def test_the_starters_own_words_are_no_answers_however_they_are_changed(clone, tmp_path):
    clone.edit("ASSIGNMENT.md", "Give a crowd", "Hand a crowd")
    clone.edit("ASSIGNMENT.md", "can sense a little.", "can sense a little.\n\n1. Due on Friday.")
    clone.edit(SCRIPT, "Run the searches and watch", "Our course: run the searches, and watch")
    clone.edit("assignment.ini", "[q6]", "[q7]\nprompt = A seventh\n[q6]")
    starter, said = clone.starter()
    assert "q7 has no text" in said and "q7 has no model answer" in said
    files = starter | {PROBLEM: CORRECT[PROBLEM], "pair_planner.py": ""}
    printed = clone.run("--table", cwd=write(tmp_path / "me", files), program=SCRIPT)[1]
    assert "Answer questions 1, 2, 3, 4, 5, 6, 7," in printed and "Add the feedback" in printed
    assert "out of 100 points: is_goal 10, " in printed and "| A* | 15 |" in starter["README.md"]
    clone.run("grade", tmp_path / "me", "--out", tmp_path / "grades")
    assert [row["text"] for row in rows(tmp_path / "grades/marks.csv")] == [BLANK] * 7


@pytest.mark.slow
def test_a_change_since_their_starter_costs_students_nothing_once_accepted(clone, tmp_path):
    first = read_assignment(clone.folder)
    work, accept = finished(clone.starter()[0], first), ["--accept-edition", first.edition]
    untold = re.sub("# Test open.*", "", work[SCRIPT])
    write(tmp_path / "class/early", work | {SCRIPT: untold})
    write(tmp_path / "class/idle", work | {SCRIPT: work[SCRIPT].replace('t("split', 't("small')})

    def experiments(out, *options):
        clone.run("grade", tmp_path / "class", "--out", tmp_path / out, *options)
        return [row["experiments"] for row in rows(tmp_path / out / "grades.csv")]

    # The maze that is about to be redrawn doesn't become one of their own.
    two = {SCRIPT: work[SCRIPT].replace("c.maz", "maze1.maz"), "maze1.maz": str(Maze("maze1.maz"))}
    write(tmp_path / "class/two", work | two)
    clone.edit("mazes/maze1.maz", ".#.##.\n......", ".#.##.\n.....#")  # where the goal was
    assert experiments("redrawn") == ["", "", ""]
    assert experiments("redrawn", *accept) == ["15", "11.25", "11.25"]
    clone.edit("assignment.ini", "open.maz, split", "corridor.maz, split")
    assert experiments("replaced") == ["", "", ""]
    assert experiments("replaced", *accept) == ["15", "11.25", "11.25"]
    assert experiments("redrawn") == ["15", "11.25", "11.25"]


HARDEST_PAIR = """
    def hardest_pair(self, state):
        if not hasattr(self, "apart"):
            floor = self.start_state
            self.apart, moves = {(a, a): 0 for a in floor}, 0
            while found := [
                (a, b) for a in floor for b in floor if (a, b) not in self.apart and any(
                    (self.go(*a, *step), self.go(*b, *step)) in self.apart
                    for step in MOVES.values()
                )
            ]:
                moves += 1
                self.apart |= dict.fromkeys(found, moves)
        return max(self.apart.get((a, b), float("inf")) for a in state for b in state)
"""


@pytest.mark.slow
def test_the_variant_from_starter_to_gradebook(clone, tmp_path):
    shutil.copytree(ROOT / "examples/own_search", clone.folder, dirs_exist_ok=True)
    (starter, said), asked = clone.starter(), read_assignment(clone.folder)
    assert "Warning" not in said and "def backchain" not in "".join(starter.values())
    assert not any(
        item[4:] in "".join(starter.values())
        for q in asked.questions.values()
        for item in q.items.values()
    )
    work, ours = finished(starter, asked), (ROOT / SEARCH).read_text("utf-8")
    assert "need to meet" in starter[PROBLEM] and "_moves_to_meet" not in starter[PROBLEM]
    public = write(tmp_path / "class/di", starter | work | {PROBLEM: our_text(PROBLEM)})
    assert "no method hardest_pair" in clone.run("--table", cwd=public, program=SCRIPT)[1]
    told = clone.run("--hand-in", "../../w.zip", cwd=public, program=SCRIPT)[1]
    assert "10 points: 10 not yet" in told
    work[PROBLEM] += HARDEST_PAIR
    home = write(tmp_path / "class/ann", starter | work)
    assert "Nothing seems to be missing" in clone.run("--table", cwd=home, program=SCRIPT)[1]
    assert "replays your A*" in clone.run("watch", "small.maz", "--search", cwd=home)[1]
    checked = clone.run("check", "small.maz", "--heuristic", "hardest_pair", cwd=home)[1]
    assert "Admissible: yes" in checked
    earlier = starter | work | {SCRIPT: work[SCRIPT].replace(asked.edition, "0123abcd")}
    moved = write(tmp_path / "moved", earlier)
    status, told = clone.run("--hand-in", "w.zip", cwd=moved, program=SCRIPT)
    assert status == 1 and "from edition 0123abcd" in told and ": earned" not in told
    cites = work | {SCRIPT: f"# I used the provided A* search.\n{work[SCRIPT]}"}
    write(tmp_path / "class/bo", {name: cites[name] for name in cites if name != SEARCH})
    write(tmp_path / "class/cy", cites | {SEARCH: ours})
    grades = tmp_path / "grades"
    clone.run("grade", tmp_path / "class", "--out", grades)
    assert [row["astar"] for row in rows(grades / "grades.csv")] == ["30", "0", "", "30"]
    assert [row["hardest_pair"] for row in rows(grades / "grades.csv")] == ["10", "10", "10", "0"]
    assert "expected = \n" not in (grades / "marking-guide.txt").read_text("utf-8")
    full_marks(grades)
    export = (
        "Student,ID,SIS Login ID,Section,A* (1)\nAnn,1,ann,S,\nBo,2,bo,S,\nCy,3,cy,S,\nDi,4,di,S,"
    )
    write(tmp_path, {"export.csv": export})
    assert clone.run("finish", grades, "--gradebook", tmp_path / "export.csv")[0] == 0
    assert [row["A* (1)"] for row in rows(grades / "gradebook.csv")] == ["100", "70", "100", "90"]

    clone.run("gradescope", "a.zip")
    shutil.unpack_archive(clone.folder / "a.zip", tmp_path / "source")
    write(tmp_path / "submission", work)
    program = "import sys; sys.path[0] = 'source'; from grading.gradescope import main; main()"
    clone.run(program, cwd=tmp_path, program="-c")
    assert json.loads((tmp_path / "results/results.json").read_bytes())["score"] == 75


@pytest.mark.parametrize(
    "seed", [*range(3), *(pytest.param(n, marks=pytest.mark.slow) for n in range(3, 8))]
)
def test_random_definitions_from_starter_to_totals(define, command, tmp_path, seed):
    chance = random.Random(seed)
    count = [0, 1, 20][seed] if seed < 3 else chance.randint(2, 19)
    points = {line: chance.randint(1, 4) * 10 for line in LINES}
    mazes = chance.sample(["open.maz", "corridor.maz", "split.maz"], chance.randint(0, 3))
    lines = ["[experiments]", f"mazes = {', '.join(mazes)}", f"own_mazes = {chance.randint(0, 3)}"]
    lines += ["[search]", f"provided = {chance.choice(['yes', 'no'])}", "[points]"]
    lines += [f"{line} = {worth}" for line, worth in points.items()]
    questions = [f"[q{n}]\nprompt = Why is {n}% of #{seed} so?" for n in range(1, count + 1)]
    define("\n".join([*lines, *chance.sample(questions, count)]))
    asked, starter = editions.assignment(), starter_files(tools=False)
    assert {name[6:] for name in starter if name.endswith(".maz")} == {
        "small.maz",
        "maze1.maz",
        *mazes,
    }
    write(tmp_path / "class/ann", starter | finished(starter, asked))
    numbered = "".join(f"# {n}) My reason is r{n}x.\n" for n in range(1, count + 1))
    write(tmp_path / "class/bo", CORRECT | {SCRIPT: f"x = 1\n{numbered}"})
    assert command("grade", "class", "--out", "grades")[0] == 0
    grades, marks = tmp_path / "grades", rows(tmp_path / "grades/marks.csv")
    assert [re.findall(r"r(\d+)x", row["text"]) for row in marks] == [
        [str(n)] for n in range(1, count + 1)
    ] * 2
    define(INI)  # the folder keeps its own
    marker = Marker(grades)
    for queue in marker.queues[:-1]:
        marker.open(queue)
        while marker.left(queue):
            marker.give(marker.out_of)
    status, said, _ = command("finish", "grades")
    expected = sum(points.values()) - (0 if count else points["answers"])
    assert status == 0 and totals(grades) == [str(expected)] * 2
    assert re.search("another edition.*the questions", said)


def test_evidence_and_model_answers_follow_a_reordered_question(define, command, tmp_path):
    define(INI.replace("[q1]", "[x]").replace("[q4]", "[q1]").replace("[x]", "[q4]"))
    write(tmp_path / "class/ann", CORRECT)
    command("grade", "class", "--out", "grades")
    marker = Marker(tmp_path / "grades")
    assert marker.marks.guide["q4"].expected.startswith("Take the start state of small.maz")
    assert "true cost" in exhibits(marker.record, "q4", "(0, 0), (1, 0)", marker.asked)[0].text


def test_another_versions_prompts(define):
    old = starter_files(tools=False)[SCRIPT]
    work = answered(old, editions.assignment())
    define(HEAD + "[q1]\nprompt = Something new\n[q2]\nprompt = And more")
    asked = editions.assignment()
    assert fake_grade({SCRIPT: old.encode()}).answers == ""
    report = fake_grade({SCRIPT: work.encode()})
    shown = split_answers(report.answers, asked)["q2"]
    assert report.review == OTHER_VERSION and UNSPLIT in shown and "r1x" in shown and "r6x" in shown


def test_a_question_added_since_their_starter_is_flagged(define):
    work = answered(starter_files(tools=False)[SCRIPT], editions.assignment())
    define(f"{INI}[q7]\nprompt = New")
    assert fake_grade({SCRIPT: work.encode()}).review == OTHER_VERSION


def test_an_answer_in_brackets_is_no_prompt():
    answers = split(
        "1. [North, East] merges them.\n2. [Answer] Yes.\n3.\n4.\n5.\n6.", editions.assignment()
    )
    assert not answers.unsplit and answers.by_question["q2"] == "2. [Answer] Yes."


@pytest.mark.slow
def test_an_unknown_starters_mazes_go_to_a_person(define):
    define(INI)
    write(manifest._folder, {"mazes/split.maz": ".#."})
    define(INI)
    theirs = {name: text.encode() for name, text in (starter_files(False) | CORRECT).items()}
    edition = editions.assignment().edition
    shutil.copy(ROOT / "mazes/split.maz", manifest._folder / "mazes")
    define(INI)
    assert "It differs in split.maz" in grade(theirs).review
    assert grade(theirs, accepted=[edition]).total == 80
