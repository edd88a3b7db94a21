"""Documents keep their meaning as text, and are shown as they were written."""

import io
import json
import time

import pytest

from grading import documents
from grading.scoring.prose import read_prose
from grading.storage.showing import BLANK, split_answers
from grading.uploads.entries import Entry
from grading.uploads.tidy import as_upload, tidy
from self_check.definition.manifest import assignment

SIX = "".join(f"{n}. Answer number {n}.\n" for n in range(1, 7))
CELLS = [
    {"cell_type": "markdown", "source": ["1. It is $2^n$.\n", "3. ~~No~~ yes."]},
    {"cell_type": "code", "source": "run()\n# 4. Never."},
]
NOTEBOOK = json.dumps({"cells": CELLS}).encode()


def shown(files):
    return split_answers(read_prose(as_upload(files), assignment()).answers, assignment())


def run(text, style=""):
    return f'<w:r><w:rPr>{style}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def word(*paragraphs):
    pytest.importorskip("pypandoc")
    docx, file = pytest.importorskip("docx"), io.BytesIO()
    document, spaces = docx.Document(), docx.oxml.ns.nsdecls("w", "m")
    for each in paragraphs:
        xml = f'<w:p {spaces} xmlns:v="urn:schemas-microsoft-com:vml">{each}</w:p>'
        document.element.body.insert(-1, docx.oxml.parse_xml(xml))
    document.save(file)
    return file.getvalue()


def pdf(tmp_path, html):
    pytest.importorskip("pypdfium2")
    from PyQt6.QtGui import QFontDatabase, QPdfWriter, QTextDocument

    if not QFontDatabase.families():
        pytest.skip("needs a font, which Qt lacks offscreen on Windows")
    text = QTextDocument()
    text.setHtml(html)
    text.print(QPdfWriter(str(tmp_path / "a.pdf")))
    return (tmp_path / "a.pdf").read_bytes()


def test_word_keeps_its_meaning():
    power = "<m:e><m:r><m:t>3</m:t></m:r></m:e><m:sup><m:r><m:t>k</m:t></m:r></m:sup>"
    box = f"<v:textbox><w:txbxContent><w:p>{run('boxed')}</w:p></w:txbxContent></v:textbox>"
    content = word(
        run("2") + run("n", '<w:vertAlign w:val="superscript"/>'),
        f"<m:oMath><m:sSup>{power}</m:sSup></m:oMath>",
        run("not", "<w:strike/>") + run(" or ") + run("never", "<w:dstrike/>"),
        run("beside") + f"<w:r><w:pict><v:shape>{box}</v:shape></w:pict></w:r>",
    )
    words = " ".join(documents.read_document("a.docx", content).split())
    assert words == "2^n 3^k ~~not~~ or ~~never~~ beside boxed"


def test_a_pdf_keeps_its_meaning(qt, tmp_path):
    content = pdf(tmp_path, "<p>It is <s>not</s> 2<sup>n</sup> - 1, or 2<sup>n+1</sup>.</p>")
    assert "It is ~~not~~ 2^n - 1, or 2^(n+1)." in documents.read_document("a.pdf", content)


def test_without_the_extra(monkeypatch):
    monkeypatch.setattr(documents, "LIBRARIES", [])
    assert "a.pdf" in shown({"a.pdf": b"%PDF"})["q2"]


def test_a_notebook_is_read():
    answers = shown({"answers.ipynb": NOTEBOOK})
    assert "1. It is $2^n$." in answers["q1"] and "4. Never.\n(Code is" in answers["q4"]


@pytest.mark.parametrize("name", ["a.jpg", "a.xlsx", "a.ipynb", "a.rar", "answers"])
def test_no_answer_is_blank_beside_an_unshown_file(name):
    assert {*shown({}).values()} == {BLANK}
    assert all(f"[In {name}" in text for text in shown({name: b"?"}).values())


def test_an_oversize_document_is_named():
    upload = tidy([Entry(("a.pdf",), trouble="it is over the limit")])
    assert "a.pdf" in shown(upload)["q6"] and "over the limit" in shown(upload)["q6"]


def test_stray_text_is_shown_once():
    answers = shown({"a.txt": SIX.encode(), "sensorless_problem.py": b"x = 1\n# That is all\n"})
    assert [question for question in answers if "That is all" in answers[question]] == ["q1"]


@pytest.fixture
def view(qt):
    from grading.marking.viewer import DocumentView

    view = DocumentView()
    view.resize(600, 500)
    view.show()
    yield view
    view.stop()
    view.close()


def opened(view, files, question=None):
    from PyQt6.QtTest import QTest

    view.show_files(files, question, lambda text: text.replace("Ada", "(hidden)"))
    deadline = time.monotonic() + 40
    while view.browser.toPlainText() == "Opening..." and time.monotonic() < deadline:
        QTest.qWait(5)
    return view.browser.toPlainText()


def test_markdown_is_blind_and_names_nothing_outside(view):
    pytest.importorskip("pypandoc")
    text = b'Ada\n\n1. One\n3. **Three** ![](other.png) <a href="other.md">link</a>'
    words = opened(view, {"Ada.md": text, "b.pdf": b"damaged"})
    assert "Ada" not in words and "3. Three" in words and "Open the original" in words
    assert "other." not in view.browser.toHtml()


@pytest.mark.slow
def test_a_pdf_opens_at_the_answer(view, tmp_path):
    pages = "".join(f'<p style="page-break-after: always">{x}</p>' for x in SIX.splitlines())
    opened(view, {"a.pdf": pdf(tmp_path, pages)}, 4)
    bar, pages = view.browser.verticalScrollBar(), view.browser.toHtml().count("<img")
    assert int(pages * bar.value() / (bar.maximum() + bar.pageStep())) == 3


def test_a_photograph_is_turned(view):
    image, file = pytest.importorskip("PIL.Image").new("RGB", (80, 40)), io.BytesIO()
    (exif := image.getexif())[0x0112] = 6
    image.save(file, "JPEG", exif=exif)
    opened(view, {"a.jpg": file.getvalue()})
    assert 'width="40" height="80"' in view.browser.toHtml()


def test_a_slow_document_is_a_note(view, monkeypatch):
    monkeypatch.setattr("grading.marking.viewer.SECONDS", 0)
    assert "too large to show" in opened(view, {"a.md": b"words"})
