"""Keep every attempt that a student sent, and decide which one counts and what it consists of."""

from __future__ import annotations

import zipfile
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from grading.files import write_whole, zip_bytes
from grading.handing_out.editions import (
    find_feedback,
    is_supplied,
    their_answers,
    their_words,
    without_lock_files,
)
from grading.scoring.prose import typed_and_named
from grading.storage.folder import Attempt, GradeFolder, Record, digest
from grading.uploads import Student
from grading.uploads.tidy import MAIN_FILES, Files, Upload, as_upload
from self_check.definition.assignment import Assignment
from self_check.names import DOCUMENTS, NOTEBOOK, PICTURES, PROBLEM, SCRIPT
from self_check.reading.answers import split, unanswered
from self_check.reading.comments import NOT_UTF8, as_text, is_unreadable_text

_CODE = (".py", ".maz")
_PROSE = (".txt", ".md", ".html")
# A GIF is most likely a film of a plan, and so no reason to think that the answers are there.
_DOCUMENTS = (*DOCUMENTS, *(each for each in PICTURES if each != ".gif"), NOTEBOOK)


def store(folder: GradeFolder, files: Files) -> str:
    """Save some files as a zip that is named after its contents, and return that name."""
    name = f"{digest(sorted(files.items()))[:24]}.zip"
    if not (path := folder.results / "attempts" / name).exists():
        write_whole(path, zip_bytes(files))
    return name


def as_attempt(folder: GradeFolder, student: Student) -> Attempt:
    upload = as_upload(student.files)
    remarks = upload.notes, upload.doubts, upload.may_hold_work, upload.skipped
    return Attempt(
        store(folder, upload), student.attempt, student.late, student.return_as, *remarks
    )


def receive(folder: GradeFolder, record: Record, attempt: Attempt, insist: bool = False) -> bool:
    """Add an attempt if it is new, and return whether it is the one that counts."""
    if number := _number_of(attempt, record):
        # A deadline may have moved, so that it is no longer late.
        record.attempts = [attempt if _is_same(each, attempt) else each for each in record.attempts]
    elif _repeats_what_was_mended(folder, record, attempt):
        record.attempts.append(attempt)
        number, record.current.return_as = len(record.attempts), attempt.return_as
    else:
        number = _add(folder, record, attempt, insist)
    if insist:
        record.attempt = number
    record.current.as_earlier = record.current.late and _came_on_time(folder, record)
    return record.current == attempt


def _repeats_what_was_mended(folder: GradeFolder, record: Record, attempt: Attempt) -> bool:
    """The same work has the same slip, so the mended copy still counts."""
    mended = record.current
    if attempt.by_instructor or not mended.by_instructor or is_before(attempt, mended):
        return False
    theirs = [each for each in record.attempts[: record.attempt] if not each.by_instructor]
    sent = [each for each in theirs if each.when == mended.when][-1:]
    return any(
        _contents(folder, each, theirs) == _contents(folder, attempt, theirs) for each in sent
    )


def _contents(folder: GradeFolder, attempt: Attempt, others: list[Attempt]) -> set[bytes]:
    """Canvas renames a file that is sent again, so names don't count."""
    return {*_completed(folder, attempt, others).values()}


def _came_on_time(folder: GradeFolder, record: Record) -> bool:
    """Whether the same work did."""
    theirs = [each for each in record.attempts if not each.by_instructor]
    sent = record.current
    if sent.by_instructor:
        sent = next((each for each in theirs[::-1] if each.when == sent.when), sent)
    work = _contents(folder, sent, theirs)
    return any(_contents(folder, each, theirs) == work for each in theirs if not each.late)


def as_mended(attempt: Attempt, record: Record) -> Attempt:
    """The instructor's copy stands in the place of the student's attempt, with its time."""
    for each in record.attempts:
        if each.by_instructor and each.files == attempt.files:
            return each
    notes = ["Your instructor mended this work before it was graded.", *attempt.notes]
    old = record.current
    return replace(
        attempt,
        when=old.when,
        late=old.late,
        return_as=old.return_as,
        notes=notes,
        by_instructor=True,
    )


def _add(folder: GradeFolder, record: Record, attempt: Attempt, insist: bool) -> int:
    is_latest = not any(is_before(attempt, each) for each in record.attempts)
    record.attempts.append(attempt)
    number = len(record.attempts)
    if is_latest:
        record.attempt = number
    elif not insist:
        _fill_gaps(folder, record)
    return number


def _is_same(one: Attempt, other: Attempt) -> bool:
    return (one.files, one.when) == (other.files, other.when)


def _number_of(attempt: Attempt, record: Record) -> int:
    """Its latest number if it has been received before, and otherwise 0."""
    return max(
        (n for n, each in enumerate(record.attempts, 1) if _is_same(each, attempt)), default=0
    )


def _fill_gaps(folder: GradeFolder, record: Record) -> None:
    """An older attempt may fill a gap. That is other work than was marked, so it is numbered."""
    record.attempts.append(record.current)
    if work(folder, record, len(record.attempts)) == work(folder, record, record.attempt):
        record.attempts.pop()
    else:
        record.attempt = len(record.attempts)


def is_before(one: Attempt, other: Attempt) -> bool:
    """Whether it is known to be. An earlier release may have kept only that work was late."""
    if other.upgraded and not other.when:
        return other.late and not one.late
    return bool(one.when) and one.when < other.when


def work(folder: GradeFolder, record: Record, number: int) -> Upload:
    """An attempt's files, with whatever it lacks taken from the attempts before it."""
    return _completed(folder, record.attempts[number - 1], record.attempts[: number - 1])


def _completed(folder: GradeFolder, attempt: Attempt, others: list[Attempt]) -> Upload:
    upload = Upload()
    upload.update(_unzip(folder.results / "attempts" / attempt.files))
    upload.notes, upload.doubts = [*attempt.notes], [*attempt.doubts]
    earlier = [each for each in others if not is_before(attempt, each)]
    for each in sorted(earlier, key=lambda each: each.when)[::-1]:
        files = _unzip(folder.results / "attempts" / each.files)
        while lacking := [name for name in files if _lacks(upload, name, folder.asked)]:
            upload.update({name: files[name] for name in lacking})
    upload.skipped = {**attempt.skipped}
    upload.may_hold_work = {
        path: why
        for path, why in attempt.may_hold_work.items()
        if path not in upload or path.lower().endswith(NOTEBOOK)  # which is there, but is not run
    }
    return upload


def borrowed(folder: GradeFolder, record: Record, upload: Upload) -> list[str]:
    """Which files of the work that counts came from earlier attempts."""
    own = _unzip(folder.results / "attempts" / record.current.files)
    return [] if record.current.by_instructor else sorted(upload.keys() - own.keys())


def _lacks(files: Files, name: str, asked: Assignment) -> bool:
    """Whether some work still needs an earlier file. One that it doesn't was dropped on purpose."""
    if name in files or is_supplied(name):
        return False
    if name.lower().endswith(_CODE):
        code = b"\n".join(files[each] for each in files if each.endswith(".py"))
        return name in MAIN_FILES or Path(name).stem.encode() in code
    if name.lower().endswith(_PROSE + _DOCUMENTS) and SCRIPT in files:
        has_its_own = any(
            each.lower().endswith((*DOCUMENTS, ".png", ".jpg", ".jpeg")) for each in files
        )
        return not has_its_own and bool(unanswered(their_answers(files, asked), asked))
    return False


def _unzip(path: Path) -> Files:
    return _unzip_as_of(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=4)  # marking asks for one student's files again and again
def _unzip_as_of(path: Path, changed: int) -> Files:
    try:
        with zipfile.ZipFile(path) as archive:
            return {name: archive.read(name) for name in archive.namelist()}
    except zipfile.BadZipFile:
        raise ValueError(f"{path} is damaged. Delete it, and grade its download again") from None


def documents(files: Files) -> list[bytes]:
    """We can't read all that is in these, so any answer may be in them."""
    return sorted(files[n] for n in without_lock_files(files) if _is_a_document(n, files[n]))


def _is_a_document(name: str, content: bytes) -> bool:
    return name.lower().endswith(_DOCUMENTS) or is_unreadable_text(name, content)


def readable(files: Files) -> dict[str, str]:
    """The files that a marker may need to read, or that feedback is returned in."""
    return {
        name: as_text(content) or (NOT_UTF8 if content else "")
        for name, content in files.items()
        if name.lower().endswith(_CODE + _PROSE) and not is_supplied(name)
    }


class Comparer:
    """Tells whether an item's work differs between two attempts, both read by today's code."""

    def __init__(self, folder: GradeFolder) -> None:
        self._folder = folder
        self._read = lru_cache(maxsize=None)(self._read_afresh)

    def changed(self, record: Record, item: str, since: int) -> bool:
        if since == record.attempt:
            return False
        if not 1 <= since <= len(record.attempts):
            return True
        return (
            self._read(record.key, since)[1][item]
            != self._read(record.key, record.attempt)[1][item]
        )

    def answers(self, record: Record, number: int) -> str:
        return self._read(record.key, number)[0]

    def _read_afresh(self, key: str, number: int) -> tuple[str, dict[str, str]]:
        """An attempt's answers, and a digest of its work for each item."""
        files = work(self._folder, self._folder.by_key[key], number)
        asked = self._folder.asked
        answers, unread = their_answers(files, asked), digest(documents(files))
        texts = {name: text.splitlines() for name, text in sorted(readable(files).items())}
        digests = dict.fromkeys([*asked.lines, "files", "group"], digest(texts, unread))
        if PROBLEM in files:  # then these lines don't depend on the script, or on any prose
            code = [texts[name] for name in texts if name.endswith(".py") and name != SCRIPT]
            digests |= dict.fromkeys(asked.code.keys() - {"astar"}, digest(code))
        # If none were found, the marker went by the comments that open the script.
        words = answers or find_feedback(their_words(files))
        digests["answers"] = digest(words.split(), unread)
        parts = split(answers, asked)
        for question in asked.questions:  # one that wasn't found may lie within any other
            own = digest(parts.by_question[question].split(), parts.unsplit.split(), unread)
            digests[question] = digests["answers"] if parts.is_empty(question) else own
        return typed_and_named(files, asked), digests
