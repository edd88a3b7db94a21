"""feedback.zip, for Canvas's Re-Upload Submissions or Moodle's feedback upload."""

from __future__ import annotations

from collections.abc import Iterable

from grading.files import zip_bytes
from grading.storage.folder import Record
from grading.uploads.tidy import MAIN_FILES, module_name
from self_check.names import SCRIPT


def feedback_zip(feedback: Iterable[tuple[Record, str]]) -> bytes:
    """Whoever has no platform to take it gets a plain text file, to send some other way."""
    files = {}
    for record, text in feedback:
        files[record.current.return_as or f"{record.stem}.txt"] = _dressed(record, text)
    return zip_bytes(files)


def _dressed(record: Record, text: str) -> bytes:
    """Canvas shows feedback under the name of a submitted file, so make it that kind of file."""
    module = module_name(record.current.return_as)
    if record.current.return_as.lower().endswith(".zip"):
        script = {SCRIPT: _above(record, SCRIPT, text)} if SCRIPT in record.files else {}
        return zip_bytes({"feedback.txt": text.encode(), **script})
    if module:
        main = next((name for name in MAIN_FILES if module.lower().endswith(name)), "")
        return _above(record, main, text)
    return text.encode()


def _above(record: Record, name: str, text: str) -> bytes:
    """The student's own file, with the feedback as a comment at the top."""
    comment = "".join(f"# {line}".rstrip() + "\n" for line in text.replace("\0", "").splitlines())
    return f"{comment}\n{record.files.get(name, '')}".encode(errors="replace")
