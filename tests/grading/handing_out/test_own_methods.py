"""An instructor writes only a method's solution. We make its examples, and draw its failures."""

from dataclasses import replace

import pytest
from clones import INI
from submissions import CORRECT, PROBLEM, QUICK, write

from grading import SOLUTION
from grading.grader import grade
from grading.handing_out import contents, own_methods
from self_check.checks.cases import Recorder, examples
from self_check.checks.methods import calls, table
from self_check.definition.ini import read_assignment
from self_check.rubric import judge_method

OURS = (SOLUTION / PROBLEM).read_text("utf-8")
SPLIT = "(self.maze.height == 2)"
NEXT = "    def size_heuristic("


def with_method(body, name="mine", docstring='"""What the instructor wants."""'):
    lines = [docstring, f"# BEGIN SOLUTION {name}", *body.split("\n"), "# END SOLUTION"]
    method = f"    def {name}(self, state):\n" + "".join(f"        {line}\n" for line in lines)
    return OURS.replace(NEXT, f"{method}\n{NEXT}")


@pytest.fixture
def build(tmp_path, monkeypatch, define):
    """Read and vet a clone's definition, as starter does."""
    folder = tmp_path / "definition"
    monkeypatch.setattr(own_methods, "SOLUTION", folder)

    def run(source, points="mine = 10"):
        write(
            folder,
            {PROBLEM: source, "assignment.ini": INI.replace("[points]", f"[points]\n{points}")},
        )
        own_methods.vet(asked := read_assignment(folder))
        return asked

    return run


def judged(asked, body):
    exec(with_method(body), names := {})
    recorder, method = Recorder(seconds=10), table(asked)["mine"]
    recorder.record(calls("mine", method.examples, names["SensorlessProblem"]))
    (result,) = judge_method(method, recorder.answers).results
    return result


@pytest.mark.parametrize(
    ("solution", "right", "wrong", "shown"),
    [
        (
            "return 2 * len(state)",
            "return len([*state, *state])",
            "return 2 * len(state) + 1",
            "1 too high",
        ),
        (
            "return len(state) / 7",
            "return sum(1 / 7 for _ in state)",
            "return len(state) // 7",
            "0.142857143",
        ),
        ("return len(state) % 2 == 1", "return len(state) & 1", "return True", "False"),
        (
            "return max(state)",
            "return list(sorted(state)[-1])",
            "return min(state)",
            "state    expected    actual",
        ),
        (
            "return 'east' if len(state) > 2 else 'west'",
            "return ['west', 'east'][len(state) > 2]",
            "return 'east'",
            "'west'",
        ),
        (
            "return self.start_state - state",
            "return {*self.start_state} - state",
            "return state",
            ".*#*",
        ),
        (
            "return {x for x, _ in state}",
            "return frozenset(dict(state))",
            "return [*dict(state)]",
            "Return a set",
        ),
        (
            "return sorted(state)",
            "return tuple(sorted(state))",
            "return sorted(state)[::-1]",
            ")]    [(",
        ),
        (
            "return self.goal in state",
            "return bool({self.goal} & state)",
            "return False",
            "self.goal change",
        ),
        (
            "return len(state) if self.goal else float('inf')",
            "return len(state) if self.goal else 1e400",
            "return -len(state)",
            "actual",
        ),
    ],
)
def test_each_kind_of_answer(build, solution, right, wrong, shown):
    asked = build(with_method(solution))
    assert judged(asked, right).credit == 1
    failed = judged(asked, wrong)
    assert failed.credit == 0 and shown in failed.case + failed.hint
    assert failed.requirement.endswith("What the instructor wants.") and "expected" in failed.case


def test_the_smallest_failing_case_is_drawn_and_a_near_miss_earns_something(build):
    failed = judged(build(with_method("return len(state)")), "return min(len(state), 8)")
    assert failed.credit == 0.4 and failed.case.count("*") == 9


@pytest.mark.parametrize(
    ("body", "why"),
    [
        ("import random\nreturn random.random()", "not deterministic"),
        ("self.calls = getattr(self, 'calls', 0) + 1\nreturn self.calls", "on another call"),
        ("return min(state, key=sum)", "another order. Break ties"),
        ("return list(state)", "another order"),
        ("return min(set(state), key=sum)", "another order"),
        ("return min({*MOVES}, key=lambda move: (len(move) + len(state)) % 2)", "from run to run"),
        ("self.maze.last = state\nreturn len(state)", "changes the maze"),
        ("self.goal = min(state)\nreturn len(state)", "changes the maze, the goal"),
        ("state.add((0, 0))\nreturn len(state)", "fails in the solution: AttributeError"),
        ("return 7", "returns 7 for every case"),
        ("return dict(state)", "can compare only a number"),
        ("return float('nan')", "returns nan, but"),
        ("return self.goal[0]", r"mine\(frozenset.* fails in the solution: TypeError"),
    ],
)
def test_a_method_that_would_be_unfair_is_refused(build, body, why):
    with pytest.raises(ValueError, match=why):
        build(with_method(body))


@pytest.mark.parametrize(
    ("solution", "wrong"),
    [
        ("return 4 ** (9 + len(state))", "return 4 ** (9 + len(state)) - 1"),
        ("return len(state) > 2", "return 2 < len(state) < 11"),
        (f"return {SPLIT} or len(state)", "return len(state)"),
    ],
)
def test_large_counts_whole_floors_and_a_split_maze_are_tried(build, solution, wrong):
    assert judged(build(with_method(solution)), wrong).credit < 1


def test_a_method_need_not_answer_in_a_split_maze(build):
    asked = build(with_method(f"assert not {SPLIT}\nreturn len(state)"))
    assert judged(asked, "return len(state)").credit == 1


def test_a_slow_method_is_refused(build, monkeypatch):
    monkeypatch.setattr(own_methods, "_SECONDS", -1)
    with pytest.raises(ValueError, match="mine is too slow"):
        build(with_method("return len(state)"))


@pytest.mark.parametrize(
    ("name", "points", "why"),
    [
        ("mine", "mien = 10", "unknown key, mien; did you mean mine"),
        ("mine", "", "such as mine = 10"),
        ("mine", "mine = 1\nsize_heuristic = 5", "unknown key, size_heuristic"),
        ("total", "total = 1", "total already means something"),
        ("hardestPair", "hardestPair = 1", "must be in lower case"),
    ],
)
def test_the_name_must_agree_with_the_points(build, name, points, why):
    with pytest.raises(ValueError, match=why):
        build(with_method("return len(state)", name), points)


def test_students_must_be_told_what_to_return(build):
    with pytest.raises(ValueError, match="put a docstring above"):
        build(with_method("return len(state)", docstring=""))


def test_other_answers_are_another_edition_but_other_words_are_not(build):
    first = build(with_method("return len(state)")).edition
    assert build(with_method("return len([*state])", docstring='"""Reworded."""')).edition == first
    assert build(with_method("return len(state) + 1")).edition != first


def test_a_table_of_the_starters_answers_goes_to_a_person_with_the_drawn_case():
    answers = {tuple(sorted(each.state)): each.expected["size_heuristic"] for each in examples()}
    by_rote = "return TABLE.get(tuple(sorted(state)), 0)"
    source = CORRECT[PROBLEM].replace("return len(state) - 1", by_rote) + f"\nTABLE = {answers}"
    files = {name: text.encode() for name, text in (CORRECT | {PROBLEM: source}).items()}
    report = grade(files, asked=QUICK)
    line = report.lines["heuristics"]
    assert line.points is None and "only the grader has" in line.review
    assert "size_heuristic(frozenset" in str(line) and "*" in str(line)
    assert report.lines["is_goal"].share == report.lines["experiments"].share == 1


@pytest.fixture
def course_with(build, monkeypatch, define, tmp_path):
    """Put an added method in force, and give a function that grades a student's body for it."""
    monkeypatch.setattr("grading.scoring.unseen.SOLUTION", tmp_path / "definition")
    real = contents.our_text

    def our_text(name):
        return (
            (tmp_path / "definition" / name).read_text("utf-8") if name == PROBLEM else real(name)
        )

    monkeypatch.setattr(contents, "our_text", our_text)

    def use(solution):
        asked = replace(build(with_method(solution)), pictures=QUICK.pictures)
        define((tmp_path / "definition/assignment.ini").read_text("utf-8"))
        return asked

    return use


def line_for(asked, body, old="", new=""):
    source = f"{CORRECT[PROBLEM].replace(old, new)}\n    def mine(self, state):\n        {body}\n"
    return grade({PROBLEM: source.encode()}, asked=asked).lines["mine"]


@pytest.mark.slow
def test_when_the_grader_scores_an_added_method_and_when_it_asks(course_with):
    body = "return min(len(after) for _, after in self.get_successors(state))"
    asked = course_with(body)
    assert line_for(asked, body).share == 1
    assert line_for(asked, "return -1").share == 0
    assert "uses get_successors" in line_for(asked, body, "else (x, y)", "else (0, 0)").review
    on_small_mazes = f"{body} + (self.maze.height == 8)"
    assert "only the grader has" in line_for(asked, on_small_mazes).review
    course_with("return len(state)")  # the clone moves on, but the folder keeps its edition
    assert "not that of their edition" in line_for(asked, body).review
    assert "solution has changed since" in line_for(asked, "return -1").review
