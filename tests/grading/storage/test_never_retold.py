"""A document is named and copied, but never cut up or quoted. No mark is lost by that.

Release 1.3 wrote grades-1.3-documents.zip: it graded two downloads, was marked after each, and
finished everyone but "changed", whose answer 6 had changed. The downloads are in the zip too.
"""

import base64
import re
import shutil

import pytest
from conftest import ROOT, fake_grade
from grade_folders import final, held, mark, save
from submissions import HANDOUT, SCRIPT, rows, write

from grading.marking.evidence import exhibits
from grading.marking.students import alike, originals
from grading.report import Report
from grading.storage.folder import GradeFolder, Record
from grading.storage.marks import WAS
from grading.storage.showing import UNSPLIT, split_answers

EXTRACTED = re.compile("Zebra|Wombat|base64")


@pytest.fixture
def old(tmp_path):
    shutil.unpack_archive(ROOT / "tests/released/grades-1.3-documents.zip", tmp_path)
    return tmp_path / "grades"


def cells(grades, column):
    return {(row["student"], row["item"]): row[column] for row in rows(grades / "marks.csv")}


def named_in(cell, grades):
    return [(grades / path).read_bytes() for path in re.findall(r"(?m)^\[Open (.*)\]$", cell)]


@pytest.mark.parametrize("downloads", [[], ["first", "second"]])
def test_marks_of_the_last_release_stand(command, old, grader, downloads):
    points, before = cells(old, "points"), final(old)
    assert "Zebra 2" in cells(old, "text")["pdf", "q2"]
    for download in downloads:
        assert command("grade", download, "--out", old)[0] == 0
    for _ in range(2):
        assert held(command("finish", old)[1]) == {"unmarked": ["changed"]}
        assert cells(old, "points") == points
        assert all(row["answers"] == before[who]["answers"] for who, row in final(old).items())
        assert [who for who, row in final(old).items() if not row["total"]] == ["changed"]
    assert cells(old, "text")["remarked", "q1"].startswith(UNSPLIT)
    for path in [old / "marks.csv", old / "report.html", *old.glob("final/*")]:
        assert not EXTRACTED.search(path.read_text("utf-8")), path
    (sent,) = old.parent.glob("first/pdf*.pdf")
    assert named_in(cells(old, "text")["pdf", "q2"], old) == [sent.read_bytes()]


def test_an_older_sheet_saved_before_the_upgrade_approves_nothing(command, old):
    table = rows(old / "marks.csv")
    for row in table:
        row["text"] = row["text"].rpartition(WAS)[2]
    save(old / "marks.csv", [table[0], *(row.values() for row in table)])
    assert held(command("finish", old)[1]) == {"unmarked": ["changed"]}


def test_a_document_is_searched_but_not_shown(command, old, grader, tmp_path):
    pytest.importorskip("pypdfium2")
    pytest.importorskip("pypandoc")
    command("grade", "first", "--out", "new")
    mark(new := tmp_path / "new")
    assert command("finish", new)[0] == 0
    folder = GradeFolder(new)
    assert "Zebra 2" in folder.by_key["pdf"].report.searchable
    assert "Wombat 2" in folder.by_key["word"].report.searchable
    for path in [*new.glob("*.csv"), *new.glob("*.html"), *new.rglob("*.txt")]:
        assert not re.search(rf"{EXTRACTED.pattern}|~\$", path.read_text("utf-8")), path
    assert [*originals(folder, folder.by_key["word"])] == ["answers.docx"]
    feedback = (new / "final/pdf_1.txt").read_text("utf-8")
    assert "answers.pdf" in feedback and "  > " not in feedback


def test_a_changed_document_is_named_twice(command, tmp_path, grader):
    for content in (b"one", b"two"):
        write(tmp_path / "class/a", {SCRIPT: "x = 1", "a.png": content, "run.bat": b"echo"})
        command("grade", "class", "--out", "out")
        mark(out := tmp_path / "out")
    assert named_in(cells(out, "text")["a", "q3"], out) == [b"two", b"echo", b"one", b"echo"]
    assert not [*out.rglob("*.bat")]


def test_a_lock_file_that_came_alone_is_named():
    assert "~$nswers.docx" in fake_grade({SCRIPT: b"x = 1", "~$nswers.docx": b"?"}).answers


def test_a_documents_text_gives_evidence():
    record = Record("a", "a", "a", "", report=Report({}, "x", "", document_text="*#**\n****\n**#*"))
    assert "true cost" in exhibits(record, "q1", "x", HANDOUT)[0].text


def google_docs(picture):
    text = "".join(
        f"{n}\\. It is 2^n \\- {n}.\n\n" + "![][image1]\n\n" * (n == 2) for n in range(1, 7)
    )
    data = base64.b64encode(picture).decode()
    return f"{text}[image1]: <data:image/png;base64,{data}>\n".encode()


def test_google_docs_markdown():
    shown = split_answers(fake_grade({"a.md": google_docs(b"\xff" * 999)}).answers, HANDOUT)
    assert shown["q6"] == "[In a.md]\n6. It is 2^n - 6."
    assert re.fullmatch(r"(?s).*- 2\.\n\n\(Picture \w+ is here\. See the original\.\)", shown["q2"])


def test_other_markdown_keeps_its_backslashes():
    assert r"\(2^n\)" in fake_grade({"a.md": rb"1. It is \(2^n\)."}).answers


def test_answers_with_different_pictures_share_no_mark(command, tmp_path, grader):
    for name in "ab":
        write(tmp_path / "class" / name, {SCRIPT: "x = 1", "a.md": google_docs(name.encode())})
    command("grade", "class", "--out", "out")
    folder = GradeFolder(tmp_path / "out")
    assert alike(folder, "q3") and not alike(folder, "q2")


def test_text_with_only_some_of_the_prompts_is_shown_whole():
    others = "".join(f"Q{n}: answer {n}.\n" for n in range(2, 7))
    sent = {"answers.md": f"Q1: {HANDOUT.prompts[0]}\nfirst\n{others}".encode()}
    assert split_answers(fake_grade(sent).answers, HANDOUT)["q4"].startswith(UNSPLIT)
