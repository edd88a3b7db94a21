"""Copies of students' documents and pictures, for someone who marks in a spreadsheet."""

from __future__ import annotations

from pathlib import Path

from grading.documents import worth_showing
from grading.files import write_whole
from grading.storage.attempts import work
from grading.storage.folder import GradeFolder, Record
from self_check.names import DOCUMENTS, NOTEBOOK, PICTURES
from self_check.reading.comments import PROSE, SEE_ORIGINAL

_SAFE_TO_OPEN = (*DOCUMENTS, *PICTURES, *PROSE, NOTEBOOK)


def with_copies(text: str, folder: GradeFolder, record: Record, attempt: int) -> str:
    """A cell that sends the marker to an original starts with the files to open."""
    if SEE_ORIGINAL not in text or not 1 <= attempt <= len(record.attempts):
        return text
    try:
        paths = _copies(folder, record, attempt)
    except (OSError, ValueError):  # this system may refuse a file's name
        paths = [folder.results / "attempts" / record.attempts[attempt - 1].files]
    lines = [f"[Open {path.relative_to(folder.path).as_posix()}]" for path in paths]
    return "\n".join([*lines, text])


def safe_to_open(name: str) -> str:
    """With some endings, a file would be run."""
    return name if name.lower().endswith(_SAFE_TO_OPEN) else f"{name}.txt"


def _copies(folder: GradeFolder, record: Record, attempt: int) -> list[Path]:
    place = folder.path / "documents" / record.stem / f"attempt-{attempt}"
    if not place.exists():
        draft = place.with_suffix(".part")  # so that a crash leaves no folder half filled
        for name, content in worth_showing(work(folder, record, attempt)).items():
            write_whole(draft / safe_to_open(name), content)
        if draft.exists():
            draft.rename(place)
    return sorted(path for path in place.rglob("[!.]*") if path.is_file())
