"""Documents are shown as they were written."""

import base64
import io
import time
from functools import partial
from unittest.mock import patch

import pytest

from grading import documents
from grading.marking.hiding import without_name
from grading.storage.folder import Record

SIX = "".join(f"{n}. Answer number {n}.\n" for n in range(1, 7))
ELODIE = Record("key", "stem", "duboiselodie", "4021")
POWER = (
    "<m:oMath><m:sSup><m:e><m:r><m:t>3</m:t></m:r></m:e>"
    "<m:sup><m:r><m:t>k</m:t></m:r></m:sup></m:sSup></m:oMath>"
)


def graphic(kind):
    uri = f"http://schemas.openxmlformats.org/drawingml/2006/{kind}"
    inner = f'<a:graphic><a:graphicData uri="{uri}"/></a:graphic>'
    return f"<w:r><w:drawing><wp:inline>{inner}</wp:inline></w:drawing></w:r>"


def form(value, turn=0):
    """A page with one field, which has a value and no picture of it, as some programs save it."""
    pytest.importorskip("pypdfium2")
    return f"""%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R/AcroForm<</Fields[4 0 R]/DR<</Font<</F 5 0 R>>>>>>>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 600 400]/Rotate {turn}/Annots[4 0 R]>> endobj
4 0 obj <</Type/Annot/Subtype/Widget/FT/Tx/T(a)/V({value})/F 4/Rect[50 300 400 340]
/DA(/F 20 Tf 0 g)>> endobj
5 0 obj <</Type/Font/Subtype/Type1/BaseFont/Helvetica>> endobj
trailer <</Root 1 0 R>>""".encode()


def photograph(width, height):
    file = io.BytesIO()
    pytest.importorskip("PIL.Image").new("RGB", (width, height)).save(file, "PNG")
    return file.getvalue()


def run(text, style=""):
    return f'<w:r><w:rPr>{style}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def word(*paragraphs):
    pytest.importorskip("pypandoc")
    docx, file = pytest.importorskip("docx"), io.BytesIO()
    document, spaces = docx.Document(), docx.oxml.ns.nsdecls("w", "m", "a", "wp")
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


@pytest.fixture
def view(qt):
    from PyQt6.QtTest import QTest

    from grading.marking.viewer import DocumentView

    view = DocumentView()
    view.resize(600, 500)
    view.show()
    QTest.qWaitForWindowActive(view)
    yield view
    view.stop()
    view.close()


def opened(view, files, question=None, hide=lambda text: text.replace("Ada", "(hidden)")):
    from PyQt6.QtTest import QTest

    view.show_files(files, question, hide)
    deadline = time.monotonic() + 40
    while view.browser.toPlainText() == "Opening..." and time.monotonic() < deadline:
        QTest.qWait(5)
    return view.browser.toPlainText()


def test_markdown_is_blind_and_names_nothing_outside(view):
    pytest.importorskip("pypandoc")
    text = b'Ada\n\n1. One\n3. **Three** ![](other.png) <a href="other.md">link</a>'
    words = opened(view, {"Ada.md": text, "b.pdf": b"damaged"})
    assert "Ada" not in words and "3. Three" in words and "can't be shown" in words
    assert "other." not in view.browser.toHtml()


@pytest.mark.slow
def test_a_pdf_opens_at_the_answer(view, tmp_path):
    pages = "".join(f'<p style="page-break-after: always">{x}</p>' for x in SIX.splitlines())
    opened(view, {"a.pdf": pdf(tmp_path, pages)}, 4)
    bar, pages = view.browser.verticalScrollBar(), view.browser.toHtml().count("<img")
    assert int(pages * bar.value() / (bar.maximum() + bar.pageStep())) == 3


def test_a_pdfs_lines_are_told_apart(qt, tmp_path):
    from grading.documents.sheet import lay_out

    sheet = lay_out({"a.pdf": pdf(tmp_path, SIX.replace("\n", "<br>"))}, lambda _: None)
    downs = [sheet.starts[number][1] for number in range(1, 7)]
    assert downs == sorted(set(downs))


def test_a_photograph_is_turned(view):
    image, file = pytest.importorskip("PIL.Image").new("RGB", (80, 40)), io.BytesIO()
    (exif := image.getexif())[0x0112] = 6
    image.save(file, "JPEG", exif=exif)
    opened(view, {"a.jpg": file.getvalue()})
    assert 'width="40" height="80"' in view.browser.toHtml()


def test_a_slow_document_is_a_note(view, monkeypatch):
    monkeypatch.setattr("grading.marking.viewer.SECONDS", 0)
    assert "too large to show" in opened(view, {"a.md": b"words"})


def ink(view):
    """How many of the pixels in sight are nearly black."""
    image = view.browser.viewport().grab().toImage()
    places = ((x, y) for x in range(image.width()) for y in range(image.height()))
    return sum(image.pixel(x, y) & 0xFF < 70 for x, y in places)


@pytest.mark.parametrize("turn", [0, 90])
def test_a_form_is_drawn_and_its_name_is_covered(view, turn):
    files = {"Dubois final.pdf": form("Elodie Dubois", turn)}
    assert "Dubois" not in opened(view, files, hide=partial(without_name, record=ELODIE))
    covered = ink(view)
    opened(view, files, hide=str)
    with_name = ink(view)
    opened(view, {"(hidden) final.pdf": form("", turn)}, hide=str)
    assert covered == ink(view) < with_name - 100


@pytest.mark.parametrize(
    "text",
    [
        "\u00c9lodie Dubois",
        "E\u0301lodie Dubois",
        "DUBOIS, \u00c9lodie",
        "\u00c9lodie M. Dubois",
        "ElodieDubois2026.pdf",
        "\u00c9lodie_answers.docx",
        "Dubois homework 3.pdf",
        "Dubois answers.md",
    ],
)
def test_a_name_is_known_from_canvass_letters(text):
    hidden = without_name(f"By {text} today", ELODIE).lower()
    assert "lodie" not in hidden and "dubois" not in hidden and hidden.endswith(" today")


def test_a_short_name_takes_no_words_from_an_answer():
    text = "He An\nan heuristic, he answers, and he an"
    assert without_name(text, Record("", "", "hean", "1")) == text.replace("He An", "(hidden)")


def test_word_keeps_its_meaning(view):
    pytest.importorskip("ziamath")
    box = f"<v:textbox><w:txbxContent><w:p>{run('boxed')}</w:p></w:txbxContent></v:textbox>"
    content = word(
        run("Take ") + POWER + run("never", "<w:dstrike/>"),
        run("beside") + f"<w:r><w:pict><v:shape>{box}</v:shape></w:pict></w:r>",
    )
    words = opened(view, {"a.docx": content}).split()
    assert words == ["a.docx", "Take", "\ufffcnever", "beside", "boxed"]  # U+FFFC is a picture
    assert "line-through" in view.browser.toHtml() and not view.banner.isVisible()
    assert "beside boxed" in " ".join(documents.read_document("a.docx", content).split())


def test_a_heading_keeps_its_automatic_number():
    style = '<w:pStyle w:val="Heading1"/><w:numPr><w:ilvl w:val="0"/><w:numId w:val="5"/></w:numPr>'
    heading = f"<w:pPr>{style}</w:pPr><w:r><w:t>Why</w:t></w:r>"
    content = word(heading, run("Because."), heading)
    assert documents.read_document("a.docx", content).split()[-2:] == ["2.", "Why"]
    assert "<strong>Why</strong>" in documents.pandoc.word_html(content)[0]


def test_a_list_within_an_answer_is_not_scrolled_to(qt):
    pytest.importorskip("pypandoc")
    from grading.documents.sheet import lay_out

    text = b"# 1. Moves\n1. north\n2. east\n# 2. Proof"
    sheet = lay_out({"a.md": text}, lambda _: None)
    assert sheet.pieces[sheet.starts[2][0] + 1] == "2. Proof"


def test_a_banner_leads_to_what_cannot_be_shown(view):
    content = word(run("See") + graphic("chart"), graphic("diagram"))
    assert "See[Not shown here: a chart]" in opened(view, {"a.docx": content})
    assert view.banner.isVisible() and "a chart, SmartArt" in view.lacks.text()
    with patch("grading.marking.viewer.open_file") as open_file:
        view.original.click()
    assert open_file.call_args[0][0].read_bytes() == content


def test_markdown_keeps_the_notation(view):
    pytest.importorskip("pypandoc")
    lines = ["*#**", "****", "####", "* * *", "2**n - 1, and 2**10", "__init__, a*b or c*d"]
    lines += ["A* and h*(n), a<b and c>d", "3) Three"]
    picture = base64.b64encode(photograph(9, 9)).decode()
    more = "\n\n**1\\. A\\* wins** `2**n` ![][a]\n\n[a]: <data:image/png;base64,"
    text = "\r\n".join(lines) + f"{more}{picture}>"
    shown = opened(view, {"a.md": text.encode()}).strip().splitlines()
    assert shown == ["a.md", *lines, "1. A* wins 2**n \ufffc"]


def test_zoom_by_button_key_and_wheel_keeps_the_place(view):
    from PyQt6.QtCore import QPoint, QPointF, Qt
    from PyQt6.QtGui import QWheelEvent
    from PyQt6.QtTest import QTest
    from PyQt6.QtWidgets import QApplication, QToolButton

    opened(view, {"a.png": photograph(1000, 4000)})
    control, bar = Qt.KeyboardModifier.ControlModifier, view.browser.verticalScrollBar()
    bar.setValue(1000)
    view.zoom_buttons.findChildren(QToolButton)[-1].click()
    QTest.keyClick(view, Qt.Key.Key_Equal, control)
    at, notch, phase = QPointF(9, 9), QPoint(0, 120), Qt.ScrollPhase.NoScrollPhase
    wheel = QWheelEvent(at, at, QPoint(), notch, Qt.MouseButton.NoButton, control, phase, False)
    QApplication.sendEvent(view.browser.viewport(), wheel)
    assert bar.value() == pytest.approx(1000 * 1.2**3, rel=0.02)
    assert view.browser.horizontalScrollBar().maximum() > 300
    QTest.keyClick(view, Qt.Key.Key_0, control)
    assert (bar.value(), view.browser.horizontalScrollBar().maximum()) == (1000, 0)


def test_each_students_place_is_remembered(view):
    first, second = ({"a.png": photograph(1000, height)} for height in (4000, 4001))
    bar = view.browser.verticalScrollBar()

    def visit(files, question, leave_at):
        opened(view, files, question)
        found_at = bar.value()
        bar.setValue(leave_at)
        return found_at

    assert [visit(first, 1, 300), visit(second, 1, 50)] == [0, 0]
    assert [visit(first, 2, 900), visit(second, 2, 0), visit(first, 1, 0)] == [300, 50, 300]


def test_a_page_gets_most_of_the_window_and_the_rubric_stays_put(qt, demo):
    from PyQt6.QtTest import QTest

    from grading.marking.marker import Marker
    from grading.marking.window import MarkingWindow

    with patch("grading.marking.work.originals", return_value={}) as originals:
        window = MarkingWindow(Marker(demo))
        window.resize(1366, 768)
        window.show()
        before = window.work.width(), window.rubric.width()
        originals.return_value = {"a.png": photograph(9, 9)}
        window.next.click()
        QTest.qWait(10)
        assert window.work.width() > max(before[0], 1366 / 2)
        assert window.rubric.width() == pytest.approx(before[1], abs=4)
        window.close()
