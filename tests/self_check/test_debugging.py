"""What a student is told about prints, a breakpoint, and some common slips."""

import re

import pytest
from finished_work import CLEAN, LAST
from real_grader import graded_quickly, lost
from submissions import AFTER, APPEND, CORRECT, IN_PLACE, PROBLEM, SCRIPT

from self_check.checks.cases import Check, Recorder, pack, unpack
from self_check.checks.methods import calls, table
from self_check.definition.manifest import assignment
from self_check.rubric import judge, judge_method

PRINTS = (PROBLEM, "result = []", "result = []; print('at', sorted(state))")
BREAKS = (PROBLEM, "result = []", "result = []; breakpoint()")
LINE = CORRECT[PROBLEM].partition("result = []")[0].count("\n") + 1
GOAL = "len(state) == 1 and (self.goal is None or self.goal in state)"
AWAY = "abs(x - self.goal[0]) + abs(y - self.goal[1])"


@pytest.mark.parametrize(
    ("method", "old", "new", "hint"),
    [
        ("get_successors", APPEND, f"{APPEND}; return result", "return inside the loop"),
        (
            "bounding_box_heuristic",
            "return max(box, max(away))",
            f"for x, y in state: return max(box, {AWAY})",
            "return inside the loop",
        ),
        ("is_goal", GOAL, "state == frozenset(self.goal)", "holds two numbers"),
        (
            "is_goal",
            GOAL,
            "state == frozenset(self.goal) if self.goal else len(state) == 1",
            "holds two numbers",
        ),
        (
            "is_goal",
            "self.goal in",
            "self.goal_location in",
            "no self.goal_location. The constructor sets self.maze, self.goal,",
        ),
        ("bounding_box_heuristic", "max(away)", "min(away)", "the nearest square's"),
        ("bounding_box_heuristic", "max(box,", "min(box,", "not the smaller"),
    ],
)
def test_a_common_slip_gets_its_own_hint(tmp_path, method, old, new, hint):
    source = CORRECT[PROBLEM].replace("target", "goal")
    assert old in source
    (path := tmp_path / PROBLEM).write_text(source.replace(old, new))
    exec(compile(path.read_text(), path, "exec"), names := {})
    recorder, row = Recorder(seconds=10), table(assignment())[method]
    recorder.record(calls(method, row.examples, names["SensorlessProblem"]))
    assert any(hint in each.hint for each in judge_method(row, recorder.answers).failed)


def test_only_the_failing_call_is_heard(student):
    printed = student(PRINTS, (PROBLEM, AFTER, IN_PLACE), arguments=["-S", SCRIPT, "part_1"])
    squares = re.search(r"get_successors\(frozenset\({(.*)}\)\)", printed)[1]
    assert re.findall(r"\bat \[(.*)\]", printed) == [squares] and "That call printed" in printed
    assert len(printed.splitlines()) < 30


@pytest.mark.slow
def test_a_check_that_passes_prints_nothing_of_theirs(student):
    printed = student(PRINTS, arguments=["-S", SCRIPT, "part_1"])
    assert "get_successors: passed" in printed and "at [" not in printed


@pytest.mark.slow
def test_a_breakpoint_is_named(student):
    printed = student(BREAKS, typed="")
    assert f"breakpoint() was left in {PROBLEM}, line {LINE}. Take it out." in printed
    assert "Not met" not in printed and "BdbQuit" not in printed


@pytest.mark.slow
def test_a_breakpoint_can_be_used_but_is_never_a_clean_run(student):
    printed = student((SCRIPT, LAST, f"{LAST}; breakpoint(); pass"), typed="p 6 * 7007\nc\n")
    assert "42042" in printed and "Code: breakpoint() was left in" in printed
    assert CLEAN not in printed


@pytest.mark.slow
def test_a_breakpoint_goes_to_a_person():
    report = graded_quickly(BREAKS)
    assert lost(report) == ["get_successors"] and report.total is None
    assert f"breakpoint() was left in {PROBLEM}, line {LINE}." in report.review


@pytest.mark.slow
def test_the_scripts_heuristics_do_not_fit_the_search_itself(student):
    loop = 'for h in ALL_THREE: astar_search(SensorlessProblem(Maze("a.maz")), h)'
    printed = student((SCRIPT, LAST, f"    {loop}"), arguments=["-S", SCRIPT, "part_4"])
    assert "Pass problem.size_heuristic in its place" in printed and loop in printed


def test_a_check_that_trips_is_not_passed():
    verdict = judge([Check(lambda subject: 1 / 0)], None)
    assert [result.credit for result in verdict.failed] == [0]
    assert "could not judge" in verdict.review


def test_an_empty_generator_is_true_as_a_search_would_see_it():
    assert unpack(pack(each for each in ()))
