"""What is shown beside question 1, and the text of documents."""

import io

import oracle
import pytest

from grading.documents import read_document
from grading.marking.evidence import exhibits
from grading.report import Report
from grading.storage.folder import Record
from self_check.definition.manifest import assignment

ROOM = "...\n...\n..."
ANSWERS = [f"Answer number {n}." for n in range(1, 7)]


def shown(answer):
    report = Report({}, answer, "", mazes={"open_room.maz": ROOM})
    return exhibits(Record("a", "a", "a", "", report=report), "q1", answer, assignment())


def test_the_maze_that_they_name_is_used():
    state = {(0, 1), (1, 1), (0, 2), (1, 2)}
    (exhibit,) = shown(f"In my open room, take {state}. On maze1 I got 15.")
    assert f"true cost {oracle.shortest(ROOM, start=state)}: an overestimate" in exhibit.text


def test_a_maze_that_is_not_known_gets_no_verdict():
    (exhibit,) = shown("In my own maze, take (0, 0), (1, 0).")
    assert "isn't clear which maze" in exhibit.title


@pytest.mark.parametrize(
    ("picture", "name"), [("*#**\n****\n**#*", "small"), ("**.\n**.", "drawn")]
)
def test_a_drawn_belief_state(picture, name):
    (exhibit,) = shown(f"Take:\n  {picture}\nIt is too high.")
    assert name in exhibit.title and exhibit.maze.picture(exhibit.state) == picture
    assert f"true cost {oracle.shortest(str(exhibit.maze), start=exhibit.state)}:" in exhibit.text


def has_every_answer(name, content):
    return all(answer in read_document(name, content) for answer in ANSWERS)


@pytest.mark.slow
def test_a_docx_with_automatic_numbers():
    pytest.importorskip("pypandoc")
    document, file = pytest.importorskip("docx").Document(), io.BytesIO()
    for answer in ANSWERS:
        document.add_paragraph(answer, style="List Number")
    document.save(file)
    assert has_every_answer("a.docx", file.getvalue())


def test_a_pdf(qt, tmp_path):
    pytest.importorskip("pypdfium2")
    from PyQt6.QtGui import QFontDatabase, QPdfWriter, QTextDocument

    if not QFontDatabase.families():
        pytest.skip("needs a font, which Qt lacks offscreen on Windows")
    text = QTextDocument("\n".join(f"{n}. {answer}" for n, answer in enumerate(ANSWERS, 1)))
    text.print(QPdfWriter(str(tmp_path / "a.pdf")))
    assert has_every_answer("a.pdf", (tmp_path / "a.pdf").read_bytes())


@pytest.mark.parametrize("name", ["a.pdf", "a.docx", "a.pages"])
def test_what_cannot_be_read_has_no_text(name):
    assert read_document(name, b"damaged") == ""
