"""Convert Word's documents and Markdown with pandoc."""

from __future__ import annotations

import io
import re
import subprocess
import zipfile

from grading.uploads.entries import Allowance

_SHAPE = re.compile(rb"<(mc:AlternateContent|w:pict)\b[^>]*(?<!/)>.*?</\1>", re.S)
_BOX = re.compile(rb"<w:txbxContent[^>]*>(.*?)</w:txbxContent>", re.S)
_GRAPHIC = re.compile(rb'<a:graphicData\b[^>]*uri="[^"]*/(\w+)"')
_GRAPHICS = {b"chart": "a chart", b"chartex": "a chart", b"diagram": "SmartArt"}
_HEADING = re.compile(rb'(w:styleId="([^"]*)"[^>]*>\s*<w:name w:val=")[Hh]eading')
_STYLES = "word/styles.xml"
_PARAGRAPH = re.compile(rb'<w:pStyle w:val="([^"]*)".*?</w:p>', re.S)
_RUN = re.compile(rb"<w:r[ >].*?</w:r>", re.S)


def convert(content: bytes, source: str, target: str, *options: str) -> str:
    """The sandbox lets pandoc read nothing but the content."""
    import pypandoc

    command = [pypandoc.get_pandoc_path(), "+RTS", "-M1g", "-RTS", "--sandbox", "--wrap=none"]
    command += ["--from", source, "--to", target, *options]
    done = subprocess.run(command, input=content, capture_output=True, check=True)
    return done.stdout.decode().replace("\r\n", "\n")


def word_text(content: bytes) -> str:
    """For searching. It is never shown."""
    return _from_word(content, "plain", [])


def word_html(content: bytes) -> tuple[str, list[str]]:
    """The document, and what it has that the HTML lacks, such as "a chart"."""
    lost: list[str] = []
    return _from_word(content, "html", lost), lost


def _from_word(content: bytes, target: str, lost: list[str]) -> str:
    try:
        return convert(_mended(content, lost), "docx", target, "--mathml")
    except subprocess.CalledProcessError:  # a text box within a link can't be set apart
        lost.append("text in or beside a box")
        return convert(content, "docx", target, "--mathml")


def _mended(content: bytes, lost: list[str]) -> bytes:
    """Without this, pandoc silently drops shapes, headings' numbers and double strike-outs."""
    mended = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(mended, "w") as new:
        Allowance().spend(old.infolist())
        styles = old.read(_STYLES) if _STYLES in old.namelist() else b""
        headings = [style for _, style in _HEADING.findall(styles)]
        for name in old.namelist():
            part = b"" if name.startswith("word/media/") else old.read(name)  # names are enough
            if name.startswith(("word/document", "word/footnotes", "word/endnotes")):
                part = _SHAPE.sub(lambda shape: _set_apart(shape[0], lost), part)
                part = _RUN.sub(lambda run: _noted(run[0], lost), part)
                part = re.sub(rb"(</?w:)dstrike", rb"\1strike", part)
                part = _PARAGRAPH.sub(lambda p: _bold(p[0]) if p[1] in headings else p[0], part)
            elif name == _STYLES:  # as a bold paragraph, a heading keeps its number
                part = _HEADING.sub(rb"\1level", part)
            new.writestr(name, part)
    return mended.getvalue()


def _bold(paragraph: bytes) -> bytes:
    styled = re.sub(rb"(<w:r(?: [^>]*)?>)(?!\s*<w:rPr>)", rb"\1<w:rPr></w:rPr>", paragraph)
    return styled.replace(b"<w:rPr>", b"<w:rPr><w:b/>")


def _note(what: str, lost: list[str]) -> bytes:
    """A run of text that stands where the thing was."""
    lost.append(what)
    return f"<w:r><w:t>[Not shown here: {what}]</w:t></w:r>".encode()


def _set_apart(shape: bytes, lost: list[str]) -> bytes:
    """pandoc keeps either a text box or its paragraph, so the box becomes plain paragraphs."""
    shown = shape.partition(b"<mc:Fallback")[0]  # the fallback is a copy
    if b"symEx" in shown:  # an emoji
        return shape
    boxes = _BOX.findall(shown)
    note = b"" if len(boxes) == 1 else _note("a drawing", lost)
    if not boxes:
        return b"</w:r>%b<w:r>%b" % (note, shape)
    return b"</w:r>%b</w:p>%b<w:p><w:r>" % (note, b"".join(boxes))


def _noted(run: bytes, lost: list[str]) -> bytes:
    """The run, after a note of whatever pandoc would leave out of it."""
    graphics = [] if b"<mc:Choice" in run else _GRAPHIC.findall(run)  # a shape is noted already
    things = [_GRAPHICS.get(kind, "a drawing") for kind in graphics if kind != b"picture"]
    if b"<w:commentReference" in run:
        things.append("a comment")
    if b"<w:object" in run:
        things.append("an embedded object")
    return b"".join(_note(what, lost) for what in things) + run
