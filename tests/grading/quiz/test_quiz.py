"""Every key is worked out again from what the sheet shows, with the oracle."""

import json
import re
from itertools import combinations
from random import Random

import oracle
import pytest
from grade_folders import WORK

from blindrobot.cli.quiz import _same
from grading.quiz import questions
from grading.quiz.heuristics import UNSEEN
from grading.quiz.pages import page
from grading.quiz.sheets import make, practice_json, sheet, small_mazes
from grading.starter import starter_files
from grading.storage.folder import GradeFolder
from grading.storage.seating import numbered

OWN = "...#...\n.#.....\n.....#.\n..#....\n.......\n.#..#..\n......."


def plan_in(text):
    return re.findall("north|east|south|west", text)


def listed(state):
    return " ".join(f"({x},{y})" for x, y in sorted(state))


def moves(question):
    (start,) = question.figures
    return listed(oracle.ends(str(start.maze), plan_in(question.text), start.state))


def plan_works(question):
    end = moves(question)
    return f"{'yes' if end == listed([question.figures[0].goal]) else 'no'}, {end}"


def measures(question):
    ((_, _, state, (a, b)),) = question.figures
    xs, ys = map(sorted, zip(*state))
    box = xs[-1] - xs[0] + ys[-1] - ys[0]
    return f"{len(state) - 1}, {box}, {max(box, *(abs(x - a) + abs(y - b) for x, y in state))}"


def frontier(question):
    stale = re.search(r"(\w) was explored", question.text)[1]
    first, second, *_ = sorted((g + h, n, s) for s, n, g, h in question.table[1:] if s != stale)
    assert first[:2] < second[:2] and "fewer steps" in question.text
    return first[2]


def consistent(question):
    before, after = question.figures
    assert after.state == oracle.ends(str(before.maze), plan_in(after.caption), before.state)
    a, b = (
        len(s) - 1 if "size" in question.text else len(dict(s)) + len({y for _, y in s}) - 2
        for s in (before.state, after.state)
    )
    return f"{a}, {b}, {'yes' if a <= 1 + b else 'no'}"


def admissible(question):
    (heuristic,) = (each for each in UNSEEN if f"be {each.words}." in question.text)
    if heuristic.reason:
        return "yes"  # which the next test checks
    _, maze, state, goal = question.working[0]
    assert oracle.ends(str(maze), plan_in(question.why), state) == {goal}
    assert f"h is {heuristic.value(state, goal)}," in question.why
    assert heuristic.value(state, goal) > oracle.shortest(str(maze), goal, state)
    return "no"


@pytest.mark.parametrize("seeds", [16, pytest.param(600, marks=pytest.mark.slow)])
@pytest.mark.parametrize("solve", [moves, plan_works, measures, frontier, consistent, admissible])
def test_keys(solve, seeds):
    for seed in range(seeds):
        own = small_mazes([oracle.random_case(seed, 7, 7)[0]]) if seed > 13 else []
        question = make(getattr(questions, solve.__name__), Random(seed), seed, own)
        assert question.answer == solve(question)
        assert 0 < len(question.mistakes) == len(dict(question.mistakes))
        assert not any(_same(wrong, question.answer) for wrong, _ in question.mistakes)


@pytest.mark.parametrize("seeds", [12, pytest.param(300, marks=pytest.mark.slow)])
def test_admissible_ones_never_overestimate(seeds):
    for seed in range(seeds):
        text, goal = oracle.random_case(2 * seed + 1, 4, 3)
        floor, chance = sorted(oracle.floor(text)), Random(seed)
        for _ in range(8):
            state = frozenset(chance.sample(floor, chance.randint(1, len(floor))))
            if (cost := oracle.shortest(text, goal, state)) is not None:
                assert all(each.value(state, goal) <= cost for each in UNSEEN if each.reason)


def test_unseen_values_by_hand():
    state = frozenset({(0, 0), (1, 0), (3, 2)})
    assert [each.value(state, (1, 1)) for each in UNSEEN] == [2, 5, 2, 2, 6, 11, 8, 1]


def test_neighbours_are_asked_different_things():
    sheets = [sheet(1, number) for number in range(8)]
    assert len({each[-1].text for each in sheets}) == 8
    for one, other in combinations(sheets[:4], 2):
        assert {each.text[:9] for each in one} != {each.text[:9] for each in other}


def test_no_habit_earns_marks():
    asked = [question for number in range(16) for question in sheet(4, number)]
    plans = [each.answer[:2] for each in asked if "plan that works" in each.text]
    assert plans.count("no") == 4 == plans.count("ye")
    values = [each.answer.split(", ") for each in asked if "three numbers" in each.text]
    assert sum(box == aimed for _, box, aimed in values) == 8
    tables = [sorted((g + h, s) for s, _, g, h in each.table[1:]) for each in asked if each.table]
    assert {len({f for f, _ in rows[:2]}) for rows in tables} == {1, 2}
    assert sum("explored again" in str(each.mistakes) for each in asked) == 4


def test_a_maze_where_nothing_moves_gives_way():
    own = small_mazes([".#.#.#.\n#.#.#.#"])
    assert own and "your maze" not in make(questions.moves, Random(0), 0, own).figures[0].caption


def test_practice_marks_the_goal_and_adds_to_the_drawing():
    for pool in json.loads(practice_json()):
        for each in pool:
            assert each["working"] != each["drawing"]
            assert bool(re.search("[G@]", each["drawing"])) == bool(
                re.search(r"goal (is|at) \(", each["text"])
            )


def test_a_seed_repeats_and_no_key_is_lost(command, python, tmp_path):
    assert command("quiz", "--sheets", 2, "--seed", 5)[0] == 0
    key = (tmp_path / "quiz/key.html").read_text()
    assert "Answer" in key and "Answer" not in (tmp_path / "quiz/sheets.html").read_text()
    assert python("-m", "blindrobot", "quiz", "--sheets", 2, "--seed", 5).returncode == 0
    assert "another --out" in command("quiz", "--sheets", 2, "--seed", 6)[2]
    assert (tmp_path / "quiz/key.html").read_text() == key
    assert command("quiz", "--sheets", 0)[0] == command("quiz", "--grades", "nowhere")[0] == 2


def test_named_sheets(command, tmp_path):
    folder = GradeFolder(tmp_path / "grades")
    record = folder.new_record("<b>one</b>", "1")
    record.report.mazes = {"a.maz": OWN, "big.maz": "." * 30, "tiny.maz": ".", "bad.maz": "?"}
    folder.save(record)
    before = {path: path.stat().st_mtime_ns for path in folder.path.rglob("*")}
    assert command("quiz", "--grades", "grades", "--seed", 1)[0] == 0
    sheets = (tmp_path / "quiz/sheets.html").read_text()
    assert "&lt;b&gt;one" in sheets and "A maze, 7 by 7" in sheets
    assert "30 by 1" not in sheets and "your maze" in sheets
    assert "your maze" not in page([("", sheet(1, 0))], 1, False)
    assert before == {path: path.stat().st_mtime_ns for path in folder.path.rglob("*")}


def test_practice_explains_a_wrong_answer(command, monkeypatch):
    chance = Random(3)
    asked = [chance.choice(pool) for pool in json.loads(practice_json(3))]
    wrong, mistake = asked[0]["mistakes"][0]
    unclear = ["what?", "yes", "1 2 3"]
    replies = iter(
        [*unclear, wrong, *(each["answer"].lower().replace(",", " ") for each in asked[1:])]
    )
    monkeypatch.setattr("builtins.input", lambda _: next(replies))
    printed = command("quiz", "--practice", "--seed", 3)[1]
    assert mistake in printed and asked[0]["working"] in printed and "4 of 5 right" in printed
    assert printed.count("in this form: (x,y) for each square") == 3
    assert _same("Y 2,1 0,3", "yes, (0,3) (2,1)") and not _same("1,2 0,3", "(0,3) (2,1)")


def test_the_starter_only_asks(python, tmp_path):
    files = starter_files()
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    program = """import io, sys
from blindrobot.cli import main
sys.stdin = io.StringIO("\\n" * 5)
main(["quiz", "--practice"])
main(["quiz", "--help"])"""
    printed = python("-S", "-c", program, PYTHONPATH=None).stdout
    assert "0 of 5 right" in printed and "--practice" in printed and "--sheets" not in printed
    assert not re.search("admissib|overestim", files["blindrobot/cli/practice.json"])


@pytest.mark.slow
@pytest.mark.parametrize("paper", ["A4", "Letter"])
@pytest.mark.parametrize("key", [False, True])
def test_each_sheet_is_one_page(tab, tmp_path, paper, key):
    sheets = [("W" * 150, sheet(2, n, small_mazes([OWN] if n % 3 else []))) for n in range(16)]
    tab.set_content(page(sheets, 2, key))
    tab.pdf(path=tmp_path / "quiz.pdf", format=paper)
    assert len(pytest.importorskip("pypdf").PdfReader(tmp_path / "quiz.pdf").pages) == 16


@pytest.mark.slow
@pytest.mark.parametrize("own", [OWN, "..\n" * 6 + ".#", "...#...\n.......", ""])
def test_axis_numbers_can_be_read_in_print(tab, tmp_path, own):
    tab.set_content(page([("Name", sheet(2, 1, small_mazes([own])))], 2, False))
    tab.add_style_tag(content="body { visibility: hidden } .axes { visibility: visible }")
    tab.pdf(path=tmp_path / "quiz.pdf", format="Letter")
    points = []

    def measure(text, page_matrix, text_matrix, font, size):
        if text.strip():
            points.append(abs(size * page_matrix[0] * text_matrix[0]))

    (printed,) = pytest.importorskip("pypdf").PdfReader(tmp_path / "quiz.pdf").pages
    printed.extract_text(visitor_text=measure)
    assert 8 <= min(points) <= max(points) <= 10


def test_the_seed_is_on_the_key_and_not_on_the_sheets(command, tmp_path):
    assert command("quiz", "--sheets", 1, "--seed", 918273)[0] == 0
    assert "918273" in (tmp_path / "quiz/key.html").read_text("utf-8")
    assert "918273" not in (tmp_path / "quiz/sheets.html").read_text("utf-8")


def test_a_late_student_changes_nobody_elses_sheet(course, command, tmp_path):
    def sheets(out):
        command("quiz", "--grades", "out", "--seed", 1, "--out", out)
        found = re.findall(
            r"<bdi>(.*?)</bdi>(.*?)</section>",
            (tmp_path / out / "sheets.html").read_text("utf-8"),
            re.S,
        )
        return dict(found)

    course.grade(**{"zoë_1": WORK, "émile_2": WORK, "bo_3": WORK})
    first = sheets("a")
    course.grade(cy_4=WORK)
    second = sheets("b")
    assert [*second] == ["bo", "cy", "émile", "zoë"] and first.items() <= second.items()


def test_neighbours_differ_however_the_class_grows():
    numbers, names = {}, []
    for name in Random(0).sample(range(60), 60):
        names = sorted([*names, name])
        numbers = numbered(names, numbers)
        assert all((numbers[a] - numbers[b]) % 4 for a, b in zip(names, names[1:]))
