"""Lay a student's files out for the viewer. This runs in a child process."""

from __future__ import annotations

import base64
import io
import json
import re
import zipfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from html.parser import HTMLParser

from PyQt6.QtCore import QBuffer, QByteArray, Qt
from PyQt6.QtGui import QImage, QImageReader, QPainter
from PyQt6.QtSvg import QSvgRenderer

from grading.documents import INSTALL, kind, markdown, pandoc, pdf
from self_check.definition.manifest import assignment
from self_check.names import PICTURES
from self_check.reading.answers import find_starts
from self_check.reading.comments import NOT_UTF8, as_text, is_unreadable_text

_WIDTH, _MOST_PAGES, _MOST_LETTERS = 1500, 60, 100_000
_PHOTOGRAPH_WIDTH = 2400  # handwriting may need the zoom
_FORMULA_SIZE, _FORMULA_DENSITY = 18, 4  # in the screen's pixels, and ours to each of those
_FORMULA = re.compile(r"(<math\b.*?</math>)", re.S)
_BLOCKS = r"p|li|h\d|tr|br|pre"
_KEPT = rf"{_BLOCKS}|[biusa]|em|strong|su[bp]|[ou]l|t[dh]|table|code|hr|blockquote|d[ltd]"
_IGNORED = r"span|div|section|col(group)?|t(head|body|foot)|(fig)?caption|figure|mark|label|input"


@dataclass
class Picture:
    jpeg: bytes
    width: int
    height: int
    lines: list[pdf.Line] = field(default_factory=list)  # of a page's text
    is_formula: bool = False

    @property
    def natural_width(self) -> float:
        return self.width / _FORMULA_DENSITY if self.is_formula else self.width


class Markup(str):
    """HTML that we wrote. Any other string is the student's text."""


@dataclass
class Sheet:
    """starts has, for a question, the index of a piece and how far down that piece to go."""

    pieces: list[str | Picture] = field(default_factory=list)
    starts: dict[int, tuple[int, float]] = field(default_factory=dict)
    lacks: list[str] = field(default_factory=list)  # what only the original shows

    def note(self, text: str, tag: str = "i") -> None:
        self.pieces += [Markup(f"<p><{tag}>"), text, Markup(f"</{tag}></p>")]

    def lack(self, what: str, why: str) -> None:
        self.lacks.append(what)
        self.note(why)

    def find_answers(self, lines: list[tuple[str, int, float]]) -> None:
        for start in find_starts([line[0] for line in lines], assignment().prompts):
            self.starts.setdefault(start.number, lines[start.line][1:])


def lay_out(files: Mapping[str, bytes], report: Callable[[Sheet], None]) -> Sheet:
    sheet = Sheet()
    for name in sorted(files, key=lambda name: (name.lower().endswith(PICTURES), name)):
        sheet.note(name, "b")
        report(sheet)  # if this file takes too long, those before it are still shown
        try:
            _add(sheet, name, files[name])
        except ImportError:
            sheet.lack("a whole file", f"This needs the documents extra. {INSTALL}")
        except Exception:  # a damaged file fails in many ways
            sheet.lack("a whole file", "This can't be shown: it may be damaged or locked.")
    return sheet


def _add(sheet: Sheet, name: str, content: bytes) -> None:
    if is_unreadable_text(name, content):
        sheet.lack("a whole file", NOT_UTF8)
    elif kind(name) == "pdf":
        _add_pages(sheet, content)
    elif kind(name) == "docx":
        html, lost = pandoc.word_html(content)
        sheet.lacks += lost
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            _Cleaner(sheet, archive).add(html)
    elif kind(name) in ("md", "ipynb"):
        text = as_text(content)
        _Cleaner(sheet, None).add(markdown.as_html(text if kind(name) == "md" else _notebook(text)))
    elif name.lower().endswith(PICTURES) and (picture := _photograph(content)):
        sheet.pieces += [Markup("<p>"), picture, Markup("</p>")]
    else:
        sheet.lack("a whole file", "This can't be shown here.")


def _notebook(text: str) -> str:
    """As Markdown. Its outputs are those that were saved: nothing is run."""
    parts = []
    for cell in json.loads(text)["cells"]:
        source = "".join(cell["source"])
        parts.append(source if cell["cell_type"] == "markdown" else f"````\n{source}\n````")
        outputs = [each.get("data", each) for each in cell.get("outputs", [])]
        for data in [*cell.get("attachments", {}).values(), *outputs]:
            if picture := data.get("image/png", data.get("image/jpeg")):
                parts.append(f"![](data:image/png;base64,{''.join(''.join(picture).split())})")
            elif printed := "".join(data.get("text", data.get("text/plain", ""))):
                parts.append(f"````\n{printed[:2000]}{'...' * (len(printed) > 2000)}\n````")
    return "\n\n".join(parts)


def _add_pages(sheet: Sheet, content: bytes) -> None:
    import pypdfium2

    document, lines = pypdfium2.PdfDocument(content), []
    document.init_forms()  # or what they typed into a form is not drawn
    for number in range(min(len(document), _MOST_PAGES)):
        page = document[number]
        scale = min(_WIDTH / page.get_width(), 3 * _WIDTH / page.get_height())
        drawn = page.render(scale, rev_byteorder=True, prefer_bgrx=True)
        pixels, form = bytes(drawn.buffer), QImage.Format.Format_RGBX8888
        picture = _packed(QImage(pixels, drawn.width, drawn.height, drawn.stride, form))
        # A name in a form's field becomes part of the page's text, so that it can be covered.
        pypdfium2.raw.FPDFPage_Flatten(page, pypdfium2.raw.FLAT_NORMALDISPLAY)
        page.close()
        picture.lines = sorted(pdf.lines_of(document[number], drawn), key=_top)
        index = len(sheet.pieces) + 1
        lines += [(line.words, index, _top(line) / picture.height) for line in picture.lines]
        sheet.pieces += [Markup("<p>"), picture, Markup("</p>")]
    sheet.find_answers(lines)
    if len(document) > _MOST_PAGES:
        sheet.lack("the last pages", f"These are {_MOST_PAGES} of its {len(document)} pages.")


def _top(line: pdf.Line) -> int:
    return line.boxes[0][1]


def _formula(mathml: str) -> Picture | None:
    import ziamath

    ziamath.config.svg2 = False  # Qt reads only the older SVG
    mathml = re.sub(r"(?s)</?semantics>|<annotation.*?</annotation>", "", mathml)  # its TeX
    try:
        svg = ziamath.Math(mathml, size=_FORMULA_SIZE * _FORMULA_DENSITY).svg()
    except Exception:  # an odd formula fails in many ways, and the rest must still be shown
        return None
    drawing = QSvgRenderer(QByteArray(svg.encode()))
    image = QImage(drawing.defaultSize(), QImage.Format.Format_RGB32)
    if image.isNull():
        return None
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        drawing.render(painter)
    return replace(_packed(image), is_formula=True)


def _photograph(content: bytes) -> Picture | None:
    file = QBuffer()
    file.setData(QByteArray(content))
    reader = QImageReader(file)
    reader.setAutoTransform(True)  # a phone stores its picture sideways, with a note to turn it
    if reader.format() in (b"svg", b"svgz") or (image := reader.read()).isNull():
        return None  # an SVG can name other files
    if image.width() > _PHOTOGRAPH_WIDTH:
        image = image.scaledToWidth(_PHOTOGRAPH_WIDTH, Qt.TransformationMode.SmoothTransformation)
    return _packed(image)


def _packed(image: QImage) -> Picture:
    paper, file = QImage(image.size(), QImage.Format.Format_RGB32), QBuffer()
    paper.fill(Qt.GlobalColor.white)  # a JPEG can't be transparent
    with QPainter(paper) as painter:
        painter.drawImage(paper.rect(), image)
    paper.save(file, "JPEG", 88)
    return Picture(file.data().data(), image.width(), image.height())


class _Cleaner(HTMLParser):
    """Keeps only the tags that we know, with no attribute that could name anything outside."""

    def __init__(self, sheet: Sheet, archive: zipfile.ZipFile | None) -> None:
        super().__init__()
        self._sheet, self._archive, self._room = sheet, archive, _MOST_LETTERS
        self._lines: list[tuple[str, int, float]] = [("", len(sheet.pieces), 0)]
        self._numbers: list[int] = []  # the next in each open list, or 0 if it has bullets

    def add(self, html: str) -> None:
        for index, part in enumerate(_FORMULA.split(html)):
            if index % 2 == 0:
                self.feed(part)
            elif self._room >= 0:
                self.close()  # the parser may be holding back the words before it
                self._add_picture(_formula(part), "an equation")
        self.close()
        self._sheet.find_answers(self._lines)
        if self._room < 0:
            self._sheet.lack("the end", "The rest is too long to show.")

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given, tag = {name: value or "" for name, value in attrs}, "s" if tag == "del" else tag
        self._room -= 10
        if self._room < 0:
            return
        if re.fullmatch(_BLOCKS, tag) and not re.fullmatch(r" *\d+\. \s*", self._lines[-1][0]):
            self._lines.append((self._number() if tag == "li" else "", len(self._sheet.pieces), 0))
        words, index, down = self._lines[-1]
        if re.fullmatch(r"strong|h\d", tag) and re.fullmatch(r"(\d+\. )?", words):
            self._lines[-1] = (f"**{words}", index, down)  # a heading's 2 is not a list's 2
        if tag in ("ol", "ul"):
            is_numbered = tag == "ol" and given.get("type", "1") == "1"
            self._numbers.append(int(given.get("start", 1)) if is_numbered else 0)
        if any(value is None for _, value in attrs):  # no tag at all, as in a<b and c>d
            self.handle_data(self.get_starttag_text() or "")
        elif tag == "img":
            self._add_picture(self._picture(given.get("src", "")), "a picture")
        elif re.fullmatch(_KEPT, tag):
            names = ("start", "type", "colspan", "rowspan")
            kept = [f'{n}="{given[n]}"' for n in names if re.fullmatch(r"\w\w?", given.get(n, ""))]
            self._sheet.pieces.append(Markup(f"<{' '.join([tag, *kept])}>"))
        elif not re.fullmatch(_IGNORED, tag):
            self.handle_data(self.get_starttag_text() or "")

    def handle_endtag(self, tag: str) -> None:
        if tag in ("ol", "ul"):
            del self._numbers[-1:]
        if re.fullmatch(f"{_KEPT}|del", tag) and tag not in ("br", "hr") and self._room >= 0:
            self._sheet.pieces.append(Markup(f"</{'s' if tag == 'del' else tag}>"))

    def handle_data(self, data: str) -> None:
        if self._room >= 0:
            # Qt's time to wrap a word grows as its length squared.
            self._sheet.pieces.append(re.sub(r"\S{500}", r"\g<0> ", data[: self._room]))
            words, index, down = self._lines[-1]
            self._lines[-1] = (words + data.replace("\n", ""), index, down)
        self._room -= len(data)

    def _add_picture(self, picture: Picture | None, what: str) -> None:
        self._sheet.pieces.append(picture or f"[Not shown here: {what}]")
        if not picture:
            self._sheet.lacks.append(what)

    def _number(self) -> str:
        if len(self._numbers) != 1 or not self._numbers[0]:
            return "- "
        self._numbers[0] += 1
        return f"{self._numbers[0] - 1}. "

    def _picture(self, source: str) -> Picture | None:
        if source.startswith("data:"):
            return _photograph(base64.b64decode(source.partition(",")[2] + "=="))
        if self._archive and f"word/{source}" in self._archive.namelist():
            return _photograph(self._archive.read(f"word/{source}"))
        return None
