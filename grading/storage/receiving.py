"""Add a download's attempts to the records that they belong to."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence

from grading import Say
from grading.storage import attempts
from grading.storage.folder import Record, plain
from grading.storage.marks import Marks
from grading.storage.migrations.folders import recognise
from grading.storage.names import names_another
from grading.uploads import Student
from grading.uploads.tidy import as_upload


def receive(
    marks: Marks, students: Sequence[Student], only: str, insisted: Sequence[str], say: Say
) -> list[Record]:
    """The students' records, with this download's attempts added. Nothing is saved yet."""
    folder, download = marks.folder, _Download(marks, students, say)
    sent = download.by_key
    marks.take_roll()
    keys = {name: _key_in(sent, marks, name) for name in (only, *insisted) if name}
    if only:
        sent = {keys[only]: sent[keys[only]]}
    for key, student in sent.items():
        record, attempt = folder.by_key[key], attempts.as_attempt(folder, student)
        if key in download.mended:
            attempt = attempts.as_mended(attempt, record)
        else:
            folder.rename(record, student.name, student.canvas_id)
            record.platform, record.group = student.platform, student.group
            recognise(record, attempt, as_upload(student.files), marks.sheet)
        if not attempts.receive(folder, record, attempt, key in map(keys.get, insisted)):
            say(f"{key}: another attempt counts. If this one should, give --use-attempt")
    return [folder.by_key[key] for key in sent]


def _key_in(sent: dict[str, Student], marks: Marks, name: str) -> str:
    owner = marks.roster.called(name)
    work = marks.teams.work_of(owner)
    for key in (name, *owner.works, work.key if work else ""):
        if key in sent:
            return key
    raise ValueError(f"nobody in this download is called {name!r}")


class _Download:
    """Which record each student in a download belongs to."""

    def __init__(self, marks: Marks, students: Sequence[Student], say: Say) -> None:
        self._marks, self._folder, self._roster = marks, marks.folder, marks.roster
        self._senders: dict[str, set[str]] = defaultdict(set)  # ids, by the name in the download
        self._named: dict[str, list[Record]] = defaultdict(list)
        for student in students:
            self._senders[plain(student.name)].add(student.canvas_id)
        for record in self._folder.records:
            self._named[plain(record.name)].append(record)
        self.by_key: dict[str, Student] = {}
        self.mended: set[str] = set()
        names = Counter(student.name for student in students)
        known = [self._known(each) for each in students]  # before any new record is made
        for student, found in zip(students, known):
            if not found:
                found = self._mends(student)
                if found and found.key not in self.by_key:
                    self.mended.add(found.key)
                    say(f"{student.name} is taken as your mended copy of the work of {found.key}")
            if not found or found.key in self.by_key:
                found = self._new(student, names[student.name] > 1, say)
            self.by_key[found.key] = student

    def _known(self, student: Student) -> Record | None:
        record = self._folder.find(student.name, student.canvas_id, student.platform)
        if student.platform != "canvas":
            return record
        if same := self._same_hand_in(student):
            return same
        if group := self._roster.group_named(student.name, student.canvas_id):
            works = [self._folder.by_key[key] for key in group.works]
            named = [each for each in works if plain(each.name) == plain(student.name)]
            if any(each is record for each in works):
                return record
            return named[-1] if named else None
        if record and plain(record.name) != plain(student.name) and self._has_left(record, student):
            return None
        return record

    def _same_hand_in(self, student: Student) -> Record | None:
        """Canvas may put a group's files, with their ids, under another member's id next time."""
        name = plain(student.name)
        for record in self._named[name]:
            is_free = record.canvas_id not in self._senders[name] - {student.canvas_id}
            if is_free and student.attempt in {each.when for each in record.attempts} - {""}:
                return record
        return None

    def _has_left(self, record: Record, student: Student) -> bool:
        """Whether a new name under an id means that a member has left the work of their group."""
        name = plain(record.name)
        if self._senders[name] - {each.canvas_id for each in self._named[name]}:
            return True  # that group is still here, under someone else's id
        sender = self._roster.by_id.get(f"canvas {student.canvas_id}")
        owner = self._roster.owners[record.key]
        if not (owner.is_group and sender):
            return False
        return sender.group != owner.id or not names_another(student.name, sender.name)

    def _mends(self, student: Student) -> Record | None:
        """The work from a platform that a plain folder is named for."""
        if student.platform or student.canvas_id or not any(self._named):
            return None
        if not (owner := self._roster.find(student.name)):
            return None
        named = [key for key in owner.works if self._is_named(key, student.name)]
        work = self._folder.by_key[named[0]] if named else self._marks.teams.work_of(owner)
        return work if work and work.source else None

    def _is_named(self, key: str, name: str) -> bool:
        return plain(name) in (plain(key), plain(self._folder.by_key[key].stem))

    def _new(self, student: Student, has_namesake: bool, say: Say) -> Record:
        record = self._folder.new_record(student.name, student.canvas_id, has_namesake)
        record.platform, record.group = student.platform, student.group
        if not record.source and any(each.source for each in self._folder.by_key.values()):
            say(f"{student.name} has no work here yet, so that folder is taken for a new hand-in")
        if record.key != student.name:
            say(f"There is more than one {student.name}, so this one is called {record.key}")
        return record
