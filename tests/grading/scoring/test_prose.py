"""Text that is not UTF-8 is named as such. It is never guessed at, and never taken for blank."""

import pytest
from grade_folders import mark
from submissions import SCRIPT, rows, write

from grading.grader import grade
from grading.marking.students import originals
from grading.storage.folder import GradeFolder
from grading.storage.showing import BLANK
from self_check.reading.comments import NOT_UTF8

each_encoding = pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("utf-16", "h ≤ 2ⁿ"),
        ("utf-16-le", "h ≤ 2ⁿ"),  # these have no byte order mark
        ("utf-16-be", "h ≤ 2ⁿ"),
        ("utf-16-le", "h <= 2^n"),  # whose bytes are also valid UTF-8
        ("cp1252", "naïve"),
    ],
)


@pytest.fixture
def submit(command, tmp_path, grader):
    """Grade a student whose only answers are in answers.txt. Returns what was printed."""

    def run(content):
        write(tmp_path / "class/a", {SCRIPT: "x = 1", "answers.txt": content})
        status, out, _ = command("grade", "class", "--out", "out")
        assert status == 0
        return out

    return run


@each_encoding
def test_it_is_named_and_not_shown(submit, tmp_path, encoding, words):
    content = f"1. Zebra: {words}\n".encode(encoding)
    submit(content)
    texts = [row["text"] for row in rows(tmp_path / "out/marks.csv")]
    assert len(texts) == 6
    for text in [*texts, (tmp_path / "out/a.txt").read_text("utf-8")]:
        assert "answers.txt" in text and "not UTF-8" in text and BLANK not in text
        assert "Zebra" not in text and "\0" not in text and "\ufffd" not in text
    folder = GradeFolder(tmp_path / "out")
    (record,) = folder.records
    assert record.files["answers.txt"] == NOT_UTF8
    assert originals(folder, record) == {"answers.txt": content}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_utf8_is_shown_as_it_was_written(submit, tmp_path, encoding):
    submit("1. h ≤ 2ⁿ, naïvely\n".encode(encoding))
    assert rows(tmp_path / "out/marks.csv")[0]["text"].endswith("answers.txt]\n1. h ≤ 2ⁿ, naïvely")


@each_encoding
def test_a_change_in_it_reopens_a_mark(submit, command, tmp_path, encoding, words):
    submit(f"1. Yes: {words}\n".encode(encoding))
    mark(tmp_path / "out")
    write(tmp_path / "class/a", {"room.maz": ".."})
    assert "Changed since" not in submit(f"1. Yes: {words}\n".encode(encoding))
    assert "Changed since it was marked: a, q1" in submit(f"1. No: {words}\n".encode(encoding))
    assert command("finish", "out")[0] == 1


def test_the_citation_in_such_a_script_counts_or_goes_to_a_person():
    script = "# I used the provided A* search, naïvely.\n"
    assert grade({SCRIPT: script.encode("cp1252")}).lines["astar"].share == 1
    line = grade({SCRIPT: script.encode("utf-16")}).lines["astar"]
    assert line.share is None and f"{SCRIPT} is not UTF-8" in line.review
