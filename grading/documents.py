"""The text of a .pdf or a .docx, if the documents extra is installed."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec

from self_check.reading.comments import UNREAD

LIBRARIES = [name for name in ("pypdf", "docx") if find_spec(name)]
_INSTALL = '(To read it here: python -m pip install ".[documents]", and grade again.)'
_LIST_OF = (  # the outer list that a paragraph is in, if any
    "./w:pPr/w:numPr[not(w:ilvl) or w:ilvl/@w:val=0]/w:numId/@w:val"
    " | ./w:pPr/w:pStyle/@w:val[. = 'ListNumber']"
)
_TEXT_ONLY = "(This is only its text. Pictures and formulas are in the original.)"


def read_document(name: str, content: bytes, questions: int = 0) -> str:
    """Its text, or a line that says why that can't be shown."""
    readers: dict[str, Callable[[io.BytesIO], Iterator[str]]]
    readers = {"pdf": _pdf, "docx": partial(_docx, questions=questions)}
    if not (reader := readers.get(name.lower().rpartition(".")[2])):
        return UNREAD
    try:
        text = "\n".join(reader(io.BytesIO(content)))
    except ImportError:
        return f"{UNREAD} {_INSTALL}"
    except Exception:  # a damaged file fails in many ways, and must not stop the class
        return UNREAD
    return f"{text.strip()}\n{_TEXT_ONLY}" if text.strip() else UNREAD


def _pdf(file: io.BytesIO) -> Iterator[str]:
    import pypdf

    return (page.extract_text().replace("\t", " ") for page in pypdf.PdfReader(file).pages)


def _docx(file: io.BytesIO, questions: int) -> Iterator[str]:
    """Word doesn't store a list's numbers. One with an item for each question is taken."""
    import docx

    paragraphs = docx.Document(file).element.body.xpath(".//w:p")  # those in tables too
    lists = [paragraph.xpath(_LIST_OF) for paragraph in paragraphs]
    items = [place for place, each in enumerate(lists) if each]
    is_answers = len(items) == questions and len({lists[place][0] for place in items}) == 1
    for place, paragraph in enumerate(paragraphs):
        # paragraph.text would leave out tracked changes and formulas.
        parts = paragraph.xpath(".//w:t | .//m:t | .//w:br")
        text = "".join("\n" if part.tag.endswith("}br") else part.text or "" for part in parts)
        yield f"{items.index(place) + 1}. {text}" if is_answers and place in items else text
