"""Convert Word's documents and Markdown with pandoc."""

from __future__ import annotations

import io
import re
import subprocess
import zipfile
from pathlib import Path

from grading.uploads.entries import Allowance

_FILTER = Path(__file__).with_name("plain.lua")
_SHAPE = re.compile(rb"<(mc:AlternateContent|w:pict)\b[^>]*(?<!/)>.*?</\1>", re.S)
_BOX = re.compile(rb"<w:txbxContent[^>]*>(.*?)</w:txbxContent>", re.S)
_LOST = b"</w:r><w:r><w:t>(A %b is here. See the original.)</w:t></w:r><w:r>"


def convert(content: bytes, source: str, target: str, *options: str) -> str:
    """The sandbox lets pandoc read nothing but the content."""
    import pypandoc

    command = [pypandoc.get_pandoc_path(), "+RTS", "-M1g", "-RTS", "--sandbox", "--wrap=none"]
    command += ["--from", source, "--to", target, *options]
    done = subprocess.run(command, input=content, capture_output=True, check=True)
    return done.stdout.decode().replace("\r\n", "\n")


def word_text(content: bytes) -> str:
    plain = "plain-simple_tables-multiline_tables+pipe_tables"
    text = from_word(content, plain, f"--lua-filter={_FILTER}")
    return re.sub(r"\^\((\w)\)(?!\w)", r"^\1", text)


def from_word(content: bytes, target: str, *options: str) -> str:
    try:
        return convert(_mended(content), "docx", target, *options)
    except subprocess.CalledProcessError:  # a text box within a link can't be set apart
        text = convert(content, "docx", target, *options)
        return f"{text}\n(Text in or beside a box may be missing. See the original.)"


def _mended(content: bytes) -> bytes:
    """Without this, pandoc silently drops shapes, comments, and double strike-outs' lines."""
    mended = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(mended, "w") as new:
        Allowance().spend(old.infolist())
        for name in old.namelist():
            part = b"" if name.startswith("word/media/") else old.read(name)  # names are enough
            if name.startswith("word/document"):
                part = _SHAPE.sub(_set_apart, part).replace(b"<w:dstrike", b"<w:strike")
                part = part.replace(b"</w:dstrike", b"</w:strike")
                part = re.sub(rb"(?=<w:commentReference)", _LOST % b"comment", part)
            new.writestr(name, part)
    return mended.getvalue()


def _set_apart(shape: re.Match[bytes]) -> bytes:
    """pandoc keeps either a text box or its paragraph, so the box becomes plain paragraphs."""
    if boxes := _BOX.findall(shape[0].partition(b"<mc:Fallback")[0]):  # the fallback is a copy
        note = _LOST % b"drawing" if len(boxes) > 1 else b""
        return b"%b</w:r></w:p>%b<w:p><w:r>" % (note, b"".join(boxes))
    return shape[0] if b"symEx" in shape[0] else _LOST % b"drawing" + shape[0]  # symEx: an emoji
