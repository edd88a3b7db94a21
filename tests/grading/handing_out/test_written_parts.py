"""Each question is written once: starter keeps ASSIGNMENT.md in step with assignment.ini."""

import re
from dataclasses import replace

import pytest
from clones import INI, finished
from conftest import ROOT
from submissions import SCRIPT, rows, write

from grading import proof
from grading.handing_out import editions, model_answers
from grading.handing_out.written_parts import MARKER, TEXT, filled, points_table
from grading.starter import starter_files
from self_check.definition.assignment import OwnMethod
from self_check.definition.ini import read_assignment

SHIPPED = (ROOT / TEXT).read_text("utf-8")
Q3 = re.search(r"(?s)\[q3\].*?(?=\[q4\])", INI)[0]


@pytest.mark.slow
def test_dropping_a_question_takes_one_edit(clone, tmp_path):
    clone.edit("assignment.ini", Q3, "")
    clone.edit(TEXT, "## Credit", "Due on Friday, café closed.\n\n## Credit")
    path = clone.folder / TEXT
    path.write_bytes(before := b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    starter, said = clone.starter()
    assert "Warning" not in said and "[q4] is question 3" in said

    def outside(content):
        return re.sub(rb"(?s)<!-- BEGIN.*?<!-- END", b"", content)

    assert outside(path.read_bytes()) == outside(before) and path.read_bytes() != before
    assert path.read_bytes().count(b"\n") == path.read_bytes().count(b"\r\n")
    assert path.read_text("utf-8-sig") == starter[TEXT]
    assert "3. **Read your table.**" in starter[TEXT] and "goal's case" not in starter[TEXT]
    assert "# 3. [How the three heuristics" in starter[SCRIPT]
    assert "| – question 5 | *4* |" in starter["README.md"] and "question 6" not in starter[TEXT]

    write(tmp_path / "class/ann", starter | finished(starter, read_assignment(clone.folder)))
    clone.run("grade", tmp_path / "class", "--out", tmp_path / "grades", "--points", "q3=8")
    third = rows(tmp_path / "grades/marks.csv")[2]
    assert "How the three" in third["text"] and "r3x" in third["text"] and third["out_of"] == "8"
    guide = (tmp_path / "grades/marking-guide.txt").read_text("utf-8").partition("[q3]")[2]
    assert re.match(r"(?s)\s*asks = Read your table[^[]*expected = The null heuristic", guide)


@pytest.mark.parametrize(
    ("numbers", "given"),
    [("123456", ["1", "2", "4", "5", "6"]), ("12456", [*"12456"]), ("12345", [*"12", "", "", ""])],
)
def test_after_a_gap_an_answer_with_no_prompt_is_never_guessed(define, monkeypatch, numbers, given):
    answers = "".join(f"# {number}. {number}\n" for number in numbers)
    script = f"# BEGIN SOLUTION answers\n{answers}# END SOLUTION\n"
    monkeypatch.setattr(model_answers, "our_text", lambda name: script)
    define(INI.replace(Q3, ""))
    assert [*model_answers.model_answers(editions.assignment()).values()] == given


def test_the_table_has_every_line_with_the_questions_under_the_answers():
    asked = editions.assignment()
    asked = replace(
        asked,
        methods={"far": OwnMethod("The most |dx|, as in\n1.5 moves. It is slow.\n\nMore.", "")},
        by_hand=["code_style"],
        points=asked.points | {"far": 7, "code_style": 5, "quiz": 10, "is_goal": 0},
    )
    table = points_table(asked)
    assert r"| `far` | 7 | The most \|dx\|, as in 1.5 moves |" in table
    names = re.findall(r"(?m)^\| (.*?) \| \**([\d.]+)", table)
    assert names[4:7] == [("Experiments", "15"), ("Answers", "20"), ("– question 1", "3.25")]
    assert names[-3:] == [("Code style", "5"), ("Quiz", "10"), ("**In all**", "112")]
    assert "is_goal" not in table


def test_a_text_with_no_markers_is_kept_if_it_asks_the_questions(define):
    text = MARKER.sub("", SHIPPED).replace("\n   yours, where", " yours, where")
    assert filled(text, editions.assignment()) == text
    proof._check_questions(text, editions.assignment())
    with pytest.raises(ValueError, match=r"lacks the text of \[q5\]"):
        proof._check_questions(text.replace("an upper bound", "a bound"), editions.assignment())
    define(INI.replace(Q3, ""))
    with pytest.raises(ValueError, match=r"has no \[q3\], so ASSIGNMENT.md must be renumbered"):
        proof._check_questions(text, editions.assignment())


def test_a_text_is_not_part_of_the_edition(define):
    edition = editions.assignment().edition
    define(INI.replace("an upper bound", "a bound"))
    assert editions.assignment().edition == edition
    assert "Put a bound" in starter_files(tools=False)[TEXT]


@pytest.mark.parametrize(
    ("name", "old", "new", "said"),
    [
        (TEXT, "<!-- END QUESTIONS -->", "", "there must be one <!-- BEGIN QUESTIONS"),
        (TEXT, "## The puzzle", "<!-- BEGIN POINTS -->", "there must be one <!-- BEGIN POINTS"),
        (TEXT, "## The puzzle", "<<<<<<< HEAD\nA\n=======\nB\n>>>>>>> b", "finish the merge"),
        (SCRIPT, "Run the searches and", "\n>>>>>>> main\n", "finish the merge"),
        ("grading/handing_out/readme.md", "## Run it", "<<<<<<< HEAD", "finish the merge"),
    ],
)
def test_a_broken_marker_stops_the_build_and_changes_nothing(clone, name, old, new, said):
    clone.edit("assignment.ini", Q3, "")
    clone.edit(name, old, new)
    before = (clone.folder / TEXT).read_bytes()
    status, printed = clone.run("starter", "s.zip")
    line = int(re.search(rf"{name}, line (\d+): {said}", printed)[1])
    assert (clone.folder / name).read_text("utf-8").split("\n")[line - 1][0] in "<>"
    assert status == 2 and (clone.folder / TEXT).read_bytes() == before
    assert not (clone.folder / "s.zip").exists()
