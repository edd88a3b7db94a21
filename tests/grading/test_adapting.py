"""An instructor changes assignment.ini, and everything follows."""

import json
import random
import re
import shutil
import subprocess
import sys
import zipfile
from dataclasses import asdict

import pytest
from conftest import ROOT, fake_grade
from submissions import CORRECT, PROBLEM, SCRIPT, SEARCH, rows, write
from test_finish import save, totals

from grading.grader import grade
from grading.handing_out import editions, old_starters
from grading.handing_out.markers import replace_blocks
from grading.marking.evidence import exhibits
from grading.marking.marker import Marker
from grading.starter import starter_files
from grading.storage.showing import BLANK, UNSPLIT, split_answers
from maze import Maze
from self_check.definition import manifest
from self_check.definition.assignment import LINES
from self_check.definition.ini import read_assignment
from self_check.reading.answers import OTHER_VERSION, split

INI = (ROOT / "assignment.ini").read_text("utf-8")
HEAD = INI.partition("[q1]")[0]
NEEDED = "*.py *.ini *.md mazes self_check maze_player blindrobot grading"


@pytest.fixture
def define(tmp_path, monkeypatch):
    """Put another assignment.ini in force, in this process."""
    folder = tmp_path / "definition"
    shutil.copytree(ROOT / "mazes", folder / "mazes")

    def use(text):
        write(folder, {"assignment.ini": text, "maze.py": "", "search_solution.py": ""})
        manifest.look_in(folder)
        editions.starters.cache_clear()

    monkeypatch.setattr("grading.classroom.grade", fake_grade)
    yield use
    manifest.look_in(ROOT)
    editions.starters.cache_clear()


class Clone:
    """A copy of the project, for an instructor to change."""

    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()
        for path in (path for pattern in NEEDED.split() for path in ROOT.glob(pattern)):
            (shutil.copytree if path.is_dir() else shutil.copy)(path, folder / path.name)
        self.edit(SCRIPT, '"maze2.maz", bounding_box_heuristic, moves=25', '"open.maz", BOTH')
        self.edit("assignment.ini", "maze2.maz, split", "open.maz, split")  # which is quicker
        self.edit("ASSIGNMENT.md", "maze2.maz", "open.maz")

    def edit(self, name, old, new):
        text = (self.folder / name).read_text("utf-8")
        assert old in text, old
        write(self.folder, {name: text.replace(old, new)})

    def run(self, *arguments, cwd=None, program="blindrobot.py"):
        command = [sys.executable, "-E", program, *map(str, arguments)]
        done = subprocess.run(command, cwd=cwd or self.folder, capture_output=True, text=True)
        assert "Traceback" not in done.stderr
        return done.returncode, done.stdout + done.stderr

    def starter(self):
        status, said = self.run("starter", "s.zip")
        assert status == 0, said
        with zipfile.ZipFile(self.folder / "s.zip") as archive:
            return {name: archive.read(name).decode() for name in archive.namelist()}, said


@pytest.fixture
def clone(tmp_path):
    return Clone(tmp_path / "clone")


def answered(script, asked):
    for number, prompt in enumerate(asked.prompts, 1):
        script = script.replace(prompt, f"{prompt}\n# My reason is r{number}x.")
    return script.replace("Time taken:", "Time taken: 2 hours")


def finished(starter, asked):
    """A student's files, with nothing that the starter supplies."""
    names = [*asked.required, "a.maz", "b.maz", "c.maz"]
    lines = [f'# To see.\n    experiment("{name}", bounding_box_heuristic)' for name in names]
    script = starter[SCRIPT].replace('# experiment("mine.maz", ALL_THREE)', "\n    ".join(lines))
    return CORRECT | {SCRIPT: answered(script, asked)}


def full_marks(grades):
    marks = rows(grades / "marks.csv")
    if marks:
        save(
            grades / "marks.csv",
            [marks[0], *((r | {"points": r["out_of"]}).values() for r in marks)],
        )


def test_as_shipped_it_is_the_handout():
    assert editions.assignment() == old_starters.handout()
    assert [*editions.assignment().worths.values()] == [
        10,
        20,
        15,
        20,
        15,
        20,
        *[3.25, 3.5, 3.25] * 2,
    ]


def test_the_old_manifests_are_those_of_the_released_zips():
    stored = json.loads(old_starters.FILE.read_bytes())["starters"]
    for path in ROOT.glob("tests/released/starter-?.?.zip"):
        with zipfile.ZipFile(path) as archive:
            files = {name: archive.read(name) for name in archive.namelist()}
        listed = {name: files[name] for name in files if name != manifest.MANIFEST}
        expected = asdict(manifest.Manifest.of(old_starters.handout(), listed))
        assert stored.pop(path.stem[8:]).items() <= expected.items()
        assert editions.their_answers(files, editions.assignment()) == ""
        assert fake_grade(files).feedback == ""
    assert not stored


def test_no_other_source_names_a_required_maze_or_a_question():
    for package in ("self_check", "maze_player", "blindrobot", "grading"):
        for path in ROOT.glob(f"{package}/**/*.py"):
            named = r"maze2|split\.maz|[\"']q\d|[Qq]uestion \d[^ ]|six (questions|answers)"
            assert not re.search(named, path.read_text("utf-8")), path


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("own_mazes = 3", "own_maze = 3", "unknown key, own_maze; did you mean own_mazes?"),
        ("own_mazes = 3", "own_mazes = 2.5", "own_mazes must be a number from 0 to 20"),
        ("astar = 15", "astar = nan", "astar must be a number"),
        ("astar = 15\n", "", "[points] needs a value for astar"),
        ("astar = 15", "astar = 15\nastar = 5", "gives astar a second time"),
        ("provided = yes", "provided = maybe", "provided must be yes or no"),
        ("[search]", "[serch]", "[serch] is unknown"),
        ("[q3]", "[q7]", "there is no [q3]"),
        ("[q3]", "[q2]", "gives [q2] a second time"),
        ("maze2.maz,", "maze3.maz,", "there is no mazes/maze3.maz; did you mean maze"),
        ("[q2]\n", "[q2]\nwhy\n", "is neither a [section] nor a key = value"),
        ("[q2]\n", "[q2]\npoints = 25\n", "leave none of the answers' 20"),
        ("\nasks = With", "\n  asks = With", "asks is indented as if part of prompt"),
        ("J = 50%", "J = half", "must be a share and some words"),
        ("= belief_states", "= states", "evidence must be belief_states or experiments"),
        ("[q6]", "".join(f"[q{n}]\nprompt = {n}\n" for n in range(6, 21)) + "[q21]", "limit is 20"),
    ],
)
def test_a_mistake_gets_one_sentence(define, old, new, said):
    with pytest.raises(ValueError) as error:
        define(INI.replace(old, new))
    assert said in str(error.value) and "\n" not in str(error.value)


def test_it_is_read_as_people_type_it(define):
    typed = INI.replace("own_mazes = 3", "Own_Mazes: 3  # three").replace("[q1]", "[Q1]")
    define("\ufeff" + typed.replace(", split.maz", "\n  split.maz").replace("\n", "\r\n"))
    assert editions.assignment() == old_starters.handout()


def test_a_question_has_its_points_and_the_others_share_the_rest(define):
    define(HEAD + "[q1]\nprompt = A\npoints = 8\n[q2]\nprompt = B\n[q3]\nprompt = C")

    def questions(**chosen):
        return [*editions.assignment().with_points(chosen).worths.values()][5:]

    assert questions() == [20, 8, 6, 6]
    assert questions(answers=10) == [10, 4, 3, 3]
    assert questions(q1=0) == [20, 0, 10, 10]
    assert questions(q1=0, q2=0, q3=0) == [0, 0, 0, 0]


@pytest.mark.parametrize(
    "marker", ["#BEGIN SOLUTION x", "  # begin solution x ", "# BEGIN SOLUTION: x"]
)
def test_a_marker_as_people_type_it(marker):
    source = f"a\n{marker}\nsecret\n# END SOLUTION \nb\n# BEGIN SOLUTION\nsecret\n#END SOLUTION"
    assert replace_blocks("f", source, {"x": "blank\n", "": ""}).split() == ["a", "blank", "b"]


@pytest.mark.parametrize(
    "source",
    [
        "a\n# BEGIN SOLUTON\n# END SOLUTON",
        "a\nx = 1  # BEGIN SOLUTION",
        "a\n# END SOLUTION",
        "a\n# Begin soluton\n# End soluton",
        "a\n# BEGIN SOLUTION",
        "# BEGIN SOLUTION\n# BEGIN SOLUTION\n# END SOLUTION",
        "a\n# BEGIN SOLUTION other\n# END SOLUTION",
    ],
)
def test_a_marker_that_is_not_understood_stops_the_cut(source):
    with pytest.raises(ValueError, match="f, line 2: "):
        replace_blocks("f", source, {"": ""})


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("name", "old", "new", "said"),
    [
        ("ASSIGNMENT.md", "split.maz", "it", "ASSIGNMENT.md does not name split.maz"),
        ("ASSIGNMENT.md", "# Blind", "Use `return len(state) - 1`\n#", "ASSIGNMENT.md, line 1: "),
        ("assignment.ini", ", maze1.maz", "", r"test_sensorless.py, line \d+: .* uses maze1.maz"),
        (
            SEARCH,
            "def backchain",
            "# BEGIN SOLUTION astar_search\n# END SOLUTION\ndef backchain",
            "provided = no",
        ),
        ("assignment.ini", "open.maz, s", "maze1.maz, s", r"py, line \d+: .* free points"),
        (
            SCRIPT,
            "goal.\n# END SOLUTION",
            "goal.\n# END SOLUTION\n# 7. So.",
            "looks like an answer",
        ),
        (SCRIPT, "SOLUTION answers", "SOLUTION", "one block marked BEGIN SOLUTION answers"),
        (
            "mazes/maze1.maz",
            ".##.#.",
            "....#.",
            r"maze1.maz as it was.*should take 14 moves.*test_sensorless.py, line \d+",
        ),
        slow(
            "assignment.ini",
            "own_mazes = 3",
            "own_mazes = 9",
            r"py, line \d+: .* not earn experiments",
        ),
        slow(
            PROBLEM,
            "        # BEGIN SOLUTION size",
            "        return ~-len(state)\n        # BEGIN SOLUTION size",
            "untouched starter earns",
        ),
    ],
)
def test_starter_stops_and_writes_nothing(clone, name, old, new, said):
    clone.edit(name, old, new)
    status, printed = clone.run("starter", "s.zip")
    assert status == 2 and re.search(said, printed, re.S), printed
    assert not [*clone.folder.glob("s.zip"), *clone.folder.glob("grading/handed_out")]


def test_the_starters_own_words_are_no_answers_however_they_are_changed(clone, tmp_path):
    clone.edit("ASSIGNMENT.md", "Give a crowd", "Hand a crowd")
    clone.edit("ASSIGNMENT.md", "can sense a little.", "can sense a little.\n\n1. Due on Friday.")
    clone.edit(SCRIPT, "Run the searches and watch", "Our course: run the searches, and watch")
    clone.edit("assignment.ini", "[q6]", "[q7]\nprompt = A seventh\n[q6]")
    starter, said = clone.starter()
    assert 'says "six prompts"' in said and "q7 has no model answer" in said
    files = starter | {PROBLEM: CORRECT[PROBLEM], "pair_planner.py": ""}
    printed = clone.run("--table", cwd=write(tmp_path / "me", files), program=SCRIPT)[1]
    assert printed.count("Answer question") == 7 and "Add the feedback" in printed
    assert "out of 100 points: is_goal 10, " in printed and "| astar | 15 |" in starter["README.md"]
    clone.run("grade", tmp_path / "me", "--out", tmp_path / "grades")
    assert [row["text"] for row in rows(tmp_path / "grades/marks.csv")] == [BLANK] * 7


@pytest.mark.slow
def test_a_change_since_their_starter_costs_students_nothing(clone, tmp_path):
    work = finished(clone.starter()[0], read_assignment(clone.folder))
    untold = re.sub("# Test open.*", "", work[SCRIPT])
    write(tmp_path / "class/early", work | {SCRIPT: untold})
    write(tmp_path / "class/idle", work | {SCRIPT: work[SCRIPT].replace('t("split', 't("small')})

    def experiments(out):
        clone.run("grade", tmp_path / "class", "--out", tmp_path / out)
        return [row["experiments"] for row in rows(tmp_path / out / "grades.csv")]

    # The maze that is about to be redrawn doesn't become one of their own.
    two = {SCRIPT: work[SCRIPT].replace("c.maz", "maze1.maz"), "maze1.maz": str(Maze("maze1.maz"))}
    write(tmp_path / "class/two", work | two)
    clone.edit("mazes/maze1.maz", ".#.##.\n......", ".#.##.\n.....#")  # where the goal was
    assert experiments("redrawn") == ["15", "11.25", "11.25"]
    clone.edit("assignment.ini", "open.maz, split", "corridor.maz, split")
    assert experiments("replaced") == ["", "", ""]
    assert experiments("redrawn") == ["15", "11.25", "11.25"]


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
    home = write(tmp_path / "class/ann", starter | work)
    assert "Nothing seems to be missing" in clone.run("--table", cwd=home, program=SCRIPT)[1]
    assert "replays your A*" in clone.run("watch", "small.maz", "--search", cwd=home)[1]
    cites = work | {SCRIPT: f"# I used the provided A* search.\n{work[SCRIPT]}"}
    write(tmp_path / "class/bo", {name: cites[name] for name in cites if name != SEARCH})
    write(tmp_path / "class/cy", cites | {SEARCH: ours})
    grades = tmp_path / "grades"
    clone.run("grade", tmp_path / "class", "--out", grades)
    assert [row["astar"] for row in rows(grades / "grades.csv")] == ["30", "0", ""]
    assert "expected = \n" not in (grades / "marking-guide.txt").read_text("utf-8")
    full_marks(grades)
    export = "Student,ID,SIS Login ID,Section,A* (1)\nAnn,1,ann,S,\nBo,2,bo,S,\nCy,3,cy,S,"
    write(tmp_path, {"export.csv": export})
    assert clone.run("finish", grades, "--gradebook", tmp_path / "export.csv")[0] == 0
    assert [row["A* (1)"] for row in rows(grades / "gradebook.csv")] == ["100", "70", "100"]

    clone.run("gradescope", "a.zip")
    shutil.unpack_archive(clone.folder / "a.zip", tmp_path / "source")
    write(tmp_path / "submission", work)
    program = "import sys; sys.path[0] = 'source'; from grading.gradescope import main; main()"
    clone.run(program, cwd=tmp_path, program="-c")
    assert json.loads((tmp_path / "results/results.json").read_bytes())["score"] == 75


@pytest.mark.parametrize("seed", range(8))
def test_random_definitions_from_starter_to_totals(define, command, tmp_path, seed):
    chance = random.Random(seed)
    count = [0, 1, 20][seed] if seed < 3 else chance.randint(2, 19)
    points = {line: chance.randint(1, 4) * 10 for line in LINES}
    mazes = chance.sample(["open.maz", "corridor.maz", "split.maz"], chance.randint(0, 3))
    lines = ["[experiments]", f"mazes = {', '.join(mazes)}", f"own_mazes = {chance.randint(0, 3)}"]
    lines += ["[search]", f"provided = {chance.choice(['yes', 'no'])}", "[points]"]
    lines += [f"{line} = {worth}" for line, worth in points.items()]
    questions = [f"[q{n}]\nprompt = Why is {n}% of # {seed} so?" for n in range(1, count + 1)]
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
    assert status == 0 and totals(grades) == [str(expected)] * 2 and "other questions" in said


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
    answers = split("1. [North, East] merges them.\n2. [Answer] Yes.", editions.assignment())
    assert not answers.unsplit and answers.by_question["q2"] == "2. [Answer] Yes."


def test_a_1_2_folder_keeps_the_handout_and_can_drop_a_question(define, command, tmp_path):
    shutil.unpack_archive(ROOT / "tests/released/grades-1.2.zip", tmp_path)
    define(HEAD.replace("astar = 15", "astar = 50") + "[q1]\nprompt = Something new")
    grades = tmp_path / "grades"
    assert "keeps its own" in command("finish", grades)[1] and totals(grades) == ["97.75", "84"]
    assert command("finish", grades, "--points", "q3=0")[0] == 0
    assert totals(grades) == ["100", "86.25"] and "q3" not in Marker(grades).queues
    command("finish", grades, "--points", "q3=3.25")
    assert totals(grades) == ["97.75", "84"]


@pytest.mark.slow
def test_an_unknown_starters_mazes_go_to_a_person(define):
    define(INI)
    write(manifest._folder, {"mazes/split.maz": ".#."})
    define(INI)
    theirs = {name: text.encode() for name, text in (starter_files(False) | CORRECT).items()}
    assert grade(theirs, asked=old_starters.handout()).total == 80  # the clone knows that starter
    manifest.look_in(ROOT)
    editions.starters.cache_clear()
    assert "a starter that we don't know" in grade(theirs).review
